"""Splits a text into numbered lines, and replaces typographic characters with plain ones."""

import unicodedata
from typing import NamedTuple

_WITHOUT_PADDING = str.maketrans("", "", ' \t,;"')
_TYPOGRAPHY = str.maketrans(
    "“”‘’\N{MINUS SIGN}",
    "\"\"''-",
    "\N{ZERO WIDTH NO-BREAK SPACE}\N{ZERO WIDTH SPACE}\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}"
    "\N{COMBINING ENCLOSING KEYCAP}",
)


class Line(NamedTuple):
    number: int  # from 1
    text: str
    squeezed: str  # the text without separators and quotes

    @classmethod
    def of(cls, number: int, text: str) -> "Line":
        return cls(number, text, text.translate(_WITHOUT_PADDING))


def lines_of(source: str) -> list[Line]:
    return [Line.of(number, plain(text)) for number, text in enumerate(source.splitlines(), 1)]


def plain(text: str) -> str:
    """Replace no-break spaces, full-width digits, keycap emoji, curly quotes and ellipses with plain characters."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
