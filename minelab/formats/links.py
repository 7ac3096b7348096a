"""Finds a one-line code in text, where it may stand in a link or among words."""

import re
from urllib.parse import unquote

from minelab.errors import FormatError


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
