"""Finds a one-line code for a board in a text, where it may stand inside a link or among words."""

import re
from urllib.parse import unquote

from minelab.core.text.lines import lines_of
from minelab.core.text.rows import row_of
from minelab.errors import FormatError
from minelab.formats.source import Source

_LONGEST_WITH_A_CODE = 10_000_000  # bytes


def is_the_board(pattern: re.Pattern[str], source: Source) -> bool:
    """Whether the text's board is a code that matches `pattern`. A link in a comment above rows of cells is not."""
    if len(source.data) > _LONGEST_WITH_A_CODE or not holds(pattern, source.text):
        return False
    return sum(row_of(line).is_cells and bool(line.squeezed.strip("#")) for line in lines_of(source.text)) < 2


def holds(pattern: re.Pattern[str], text: str) -> bool:
    return bool(pattern.search(unquote(text)))


def the_only(pattern: re.Pattern[str], text: str, wanted: str) -> re.Match[str]:
    matches = pattern.finditer(unquote(text))
    first = next(matches, None)
    if first is None:
        raise FormatError(f"the text does not hold {wanted}")
    if any(other.groups() != first.groups() for other in matches):
        raise FormatError("the text holds several boards: keep one")
    return first
