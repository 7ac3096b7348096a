"""Reads what is pasted or dropped on the page, as `load` would."""

import re
import tempfile
from pathlib import Path

from minelab.core.board import Board
from minelab.core.text.header import UNKNOWN
from minelab.display import printable
from minelab.errors import FormatError, MinelabError
from minelab.explanations.phrases import counted
from minelab.explorer.editing import TITLE, Edit
from minelab.explorer.reading import Reading
from minelab.explorer.scene import Scene
from minelab.formats import recordings
from minelab.formats.loading import load
from minelab.formats.positions import screenshot
from minelab.formats.registry import identified
from minelab.vision.capture import read_capture

MOST_BYTES = 8_000_000  # Jupyter's server drops the connection at a message of 10 MiB
_LONGEST_NAME = 60


def dropped(current: Board, data: bytes, name: str | None, size: int) -> Edit:
    """`name` is that of a file, or None for text. The page sends no `data` if `size` is over the limit."""
    shown = "the pasted text" if name is None else f"“{_shortened(printable(name))}”"
    if max(size, len(data)) > MOST_BYTES:
        raise FormatError(
            f"{shown} is over the limit of {MOST_BYTES // 10**6} MB: crop it, or open it with ml.explore(path)"
        )
    # As a file's content, text cannot pass for a path. Of the name, only a plain suffix is of use to a reader.
    suffix = re.search(r"\.[A-Za-z0-9]{1,8}\Z", name or "")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"dropped{suffix[0] if suffix else ''}")
        path.write_bytes(data)
        try:
            return _read(path, current, shown)
        except MinelabError as error:
            raise FormatError(f"cannot read {shown}, so the board is as it was: {error}") from None


def _read(path: Path, current: Board, shown: str) -> Edit:
    source, format = identified(path, None)
    if format is screenshot.FORMAT:
        capture = read_capture(source.data)
        return _keeping_the_total(current, capture.board, Reading.of(capture), f"Read {shown}.")
    is_a_game = format.holds_replays or format is recordings.FORMAT
    notice = f"Read {'the last position of ' * is_a_game}{shown}."
    try:
        return Edit(Scene(load(path), TITLE), notice)
    except FormatError as error:
        if error.line is not None:  # a total from outside would hide a bad header
            raise
    board = load(path, None if current.endless else UNKNOWN, current.density)
    return _keeping_the_total(current, board, None, notice)


def _keeping_the_total(current: Board, board: Board, reading: Reading | None, notice: str) -> Edit:
    """A board of the same size is probably the same game, or the next one."""
    is_alike = board.region == current.region and not (reading and reading.is_cut)
    if board.lacks_total and current.mines is not None and is_alike:
        board = board.with_total(current.mines)
        notice += f" It gives no total, so the board keeps its {counted(current.mines, 'mine')}."
    return Edit(Scene(board, TITLE, reading=reading), notice)


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 11]}…{name[-10:]}"
