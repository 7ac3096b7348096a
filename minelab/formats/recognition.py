"""Tells a format by its content."""

import os
import re
from typing import Any

from minelab import checks
from minelab.errors import FormatError, UsageError
from minelab.formats import analysis, arrays, mbf, mine, pttacg, screenshot, tatham, toollib_board
from minelab.formats.replays import avf, evf, mvf, rmv
from minelab.formats.source import Source
from minelab.text.reader import check_length
from minelab.text.rows import lines_of

REPLAYS = {"rmv": rmv, "avf": avf, "evf": evf, "mvf": mvf}
CODES = {"analysis": analysis, "pttacg": pttacg, "tatham": tatham}
SHEETS = {"board": toollib_board, "mine": mine, "array": arrays}
FORMATS = ("text", *SHEETS, "minesweepr", *CODES, "mbf", *REPLAYS, "recording", "screenshot")
SUFFIXES = {f".{name}": name for name in ("mine", "board", "mbf", *REPLAYS)} | {".abf": "mbf", ".txt": "text"}

_BINARY = {"screenshot": screenshot, "mbf": mbf, **REPLAYS}
_FILE_NAME = re.compile(r"[/\\]|[a-eg-z]{2}", re.IGNORECASE)
_CELLS = re.compile(r"[0-8.*xX\s]+")
_TELLING_START = 50_000  # characters
_LONGEST_WITH_A_CODE = 5_000_000


def identified(given: Any, format: str | None) -> tuple[Source, str]:
    """The content of a path, a string or bytes, and its format."""
    if format is not None:
        checks.one_of(format, "format", FORMATS)
    if isinstance(given, bytes | bytearray):
        source = Source(bytes(given))
    elif isinstance(given, str) and not _names_a_file(given, format):
        source = Source.of_text(given)
    elif isinstance(given, str | os.PathLike):
        source = Source.of_file(given)
    else:
        raise UsageError(f"expected a path, text or a file's bytes, not {type(given).__name__}")
    if not source.data:
        raise FormatError("the file is empty")
    return source, format or _format_of(source)


def _names_a_file(text: str, format: str | None) -> bool:
    if text.splitlines() != [text]:
        return False
    if os.path.isfile(os.path.expanduser(text.replace("\0", ""))):
        return True
    if format == "analysis" and text.isalnum():
        return False
    return bool(_FILE_NAME.search(text)) and not _CELLS.fullmatch(text) and not _code_in(text)


def _format_of(source: Source) -> str:
    for name, module in _BINARY.items():
        if module.recognises(source.data):
            return name
    if source.text.lstrip().startswith("{"):
        return "recording"
    if not source.is_text:
        if SUFFIXES.get(source.suffix) in _BINARY:
            return SUFFIXES[source.suffix]  # whose reader can say what is wrong
        raise FormatError(
            "this is not a position, layout, replay or picture that minelab knows, or it is damaged"
        )
    check_length(source.text)
    start = source.text[:_TELLING_START]
    sheet = next((name for name, module in SHEETS.items() if module.recognises(start)), None)
    return sheet or _code_in(source.text) or "text"


def _code_in(text: str) -> str | None:
    """A link in a remark above rows of cells is not the board."""
    if len(text) > _LONGEST_WITH_A_CODE:
        return None
    name = next((name for name, module in CODES.items() if module.recognises(text)), None)
    if name and sum(line.is_row and bool(line.cells.strip("#")) for line in lines_of(text)) < 2:
        return name
    return None
