"""`load`, `load_game` and `load_replay`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from minelab import checks
from minelab.board import Board
from minelab.errors import FormatError, UsageError
from minelab.formats import arrays, mbf, mine, minesweepr, screenshot, toollib_board
from minelab.formats.layout import Layout
from minelab.formats.position import Total
from minelab.formats.recognition import CODES, REPLAYS, SHEETS, identified
from minelab.formats.replays.playback import play_back
from minelab.formats.replays.replay import Replay
from minelab.formats.source import Source
from minelab.text.plain import printable
from minelab.text.reader import check_length

if TYPE_CHECKING:
    from minelab.game.game import Game
    from minelab.storage.recording import Recording

_FILE_OR_TEXT = str | bytes | bytearray | os.PathLike
_MOST_REPLAY_BYTES = 16_000_000
_WITH_BOTH = {"mine": mine, "board": toollib_board}  # a position and a layout


def load(
    path_or_code: Any, mines: int | None = None, density: float | None = None, format: str | None = None
) -> Board:
    """The position in a file, text, link, array or picture. `mines` and `density` override its own.

    A replay or a recording gives its last position, and a layout the position at the start.
    """
    found = load_any(path_or_code, mines, density, format)
    if isinstance(found, Board):
        return found
    board = found.board if isinstance(found, Layout) else found.final
    if board is None:
        raise FormatError("this recording was cut off within its header, so it holds no board", 1)
    return Total(mines, density).imposed_on(board)


def load_game(path_or_code: Any, format: str | None = None) -> "Game":
    """A new game on the layout in a file, link, id, array or replay."""
    return load_layout(path_or_code, format).game()


def load_replay(
    path: Any, format: str | None = None, encoding: str = "utf-8", unfinished: bool = False
) -> Replay:
    """The game in an AVF, EVF, RMV or MVF file, or in its bytes. `encoding` is that of the player's name.

    A game that is neither won nor lost is taken for damage, unless its file or `unfinished` says that it may be.
    """
    with _naming(path):
        source, format = identified(path, format)
        if format == "recording":
            raise FormatError("this is one of minelab's own recordings: open it with load_recording")
        if format not in REPLAYS:
            raise FormatError("this is not an AVF, EVF, RMV or MVF replay; load opens positions and layouts")
        return _replay(source, format, encoding, unfinished)


def load_any(
    given: Any, mines: int | None = None, density: float | None = None, format: str | None = None
) -> "Board | Layout | Replay | Recording":
    """Whatever `given` holds."""
    if mines is not None and density is not None:
        raise FormatError("both a mine total (walled) and a density (endless) are given: pass only one")
    total = Total(mines, density)
    if not isinstance(given, _FILE_OR_TEXT):
        return _from_value(given, format, total)
    with _naming(given):
        return _read(*identified(given, format), total)


def load_layout(given: Any, format: str | None = None) -> Layout:
    no_total = Total(mines=0)  # lets a position be read, so that the error below names the real trouble
    with _naming(given):
        if isinstance(given, _FILE_OR_TEXT):
            source, format = identified(given, format)
            if format in _WITH_BOTH:
                return _WITH_BOTH[format].read_layout(source.text)
            found = _read(source, format, no_total)
        else:
            found = given if isinstance(given, Replay) else _from_value(given, format, no_total)
        if isinstance(found, Replay):
            return Layout(found.layout)
        if not isinstance(found, Layout):
            raise FormatError("this is a position, not a layout: it does not say where every mine is")
        return found


def _read(source: Source, format: str, total: Total) -> "Board | Layout | Replay | Recording":
    if format in REPLAYS:
        return _replay(source, format)
    if format == "mbf":
        return mbf.read(source.data)
    if format == "screenshot":
        return screenshot.read(source.data, total)
    if format == "recording":
        return _recording(source)
    check_length(source.text)
    if format == "text":
        return Board.from_text(source.text, *total)
    return {**SHEETS, **CODES, "minesweepr": minesweepr}[format].read(source.text, total)


def _from_value(value: Any, format: str | None, total: Total) -> Board | Layout:
    if isinstance(value, Board):
        return total.imposed_on(value)
    is_picture = hasattr(value, "getpixel") or getattr(value, "ndim", 0) == 3
    if not (is_picture or isinstance(value, list | tuple) or hasattr(value, "__array__")):
        raise UsageError(f"expected a path, text, a list, an array or a picture, not {type(value).__name__}")
    if is_picture:
        checks.one_of(format or "screenshot", "the format of a picture", ["screenshot"])
        return screenshot.read(value, total)
    if format == "minesweepr" and np.iterable(value) and all(isinstance(row, str) for row in value):
        return minesweepr.read("\n".join(value), total)
    checks.one_of(format or "array", "the format of a list or an array", ["array", "text"])
    return arrays.from_values(value, total)


def _replay(source: Source, format: str, encoding: str = "utf-8", unfinished: bool = False) -> Replay:
    if len(source.data) > _MOST_REPLAY_BYTES:
        raise FormatError(f"the file is over the limit of {_MOST_REPLAY_BYTES:,} bytes for a replay")
    tape = REPLAYS[format].read(source.data)
    if unfinished:
        tape = replace(tape, endings=tape.endings | {"playing"})
    try:
        player = tape.player.decode(encoding, "replace")
    except (LookupError, TypeError, ValueError):
        raise UsageError(f"encoding must name a text encoding, such as 'gbk', not {encoding!r}") from None
    return Replay(play_back(tape), player, format, source.path)


def _recording(source: Source) -> "Recording":
    from minelab.storage.recording import load_recording

    if source.path is None or not source.path.is_file():
        raise FormatError("JSON is read only as a minelab recording, and only from a file")
    return load_recording(source.path)


@contextmanager
def _naming(given: Any) -> Iterator[None]:
    """Adds the file's name to an error about its content."""
    try:
        yield
    except FormatError as error:
        if isinstance(given, str | os.PathLike) and os.path.isfile(given):
            error.add_note(f"in {printable(os.fspath(given))}")
        raise
