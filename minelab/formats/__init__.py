"""Opens a position in any format that minelab knows."""

import json
import os
import re
from pathlib import Path

from minelab.board import Board
from minelab.errors import FormatError, UsageError
from minelab.text.reader import MAX_CHARACTERS

_MOST_BYTES = 2 * MAX_CHARACTERS + 4  # in UTF-16, enough for the reader to see that a text is too long
_FILE_NAME = re.compile(r"[/\\]|[a-eg-z]{2}", re.IGNORECASE)


def load(
    path_or_code: str | os.PathLike[str], mines: int | None = None, density: float | None = None
) -> Board:
    """The board in a file or a string: board text, or the last position of a recording's file."""
    if not isinstance(path_or_code, str | os.PathLike):
        raise UsageError(f"load takes a path or board text, not {type(path_or_code).__name__}")
    if isinstance(path_or_code, str) and not _names_a_file(path_or_code):
        return Board.from_text(path_or_code, mines, density)
    path = Path(os.path.expanduser(path_or_code))
    if not is_recording(path):
        return Board.from_text(_read(path, _MOST_BYTES), mines, density)

    from minelab.storage.recording import load_recording

    final = load_recording(path).final
    if final is None:
        raise FormatError("this recording was cut off within its header, so it holds no board", 1)
    if mines is None and density is None:
        return final
    return Board(final.codes, mines, density, final.origin, final.standing)


def is_recording(path: Path) -> bool:
    """Whether a file holds JSON, and so no board text. A pipe is left unread."""
    return path.is_file() and _read(path, 64).lstrip().startswith("{")


def _names_a_file(source: str) -> bool:
    one_line = source.splitlines() == [source]
    return one_line and (os.path.isfile(source) or bool(_FILE_NAME.search(source)))


def _read(path: Path, most_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes)
    except OSError as error:
        raise FormatError(f"cannot read {path}: {error.strerror}") from None
    return data.decode(json.detect_encoding(data), "replace")
