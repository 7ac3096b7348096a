"""Users' names in any script: with a font that has their letters, or else spelt out."""

import unicodedata
from contextlib import suppress
from functools import cache

from matplotlib.font_manager import FontProperties, findfont, fontManager
from matplotlib.ft2font import FT2Font


def legible(text: str) -> str:
    """A character that no font has becomes an escape such as \\u96f7, as on the command line, and not a box."""
    return "".join(
        character if _family_with(character) is not None else character.encode("unicode_escape").decode()
        for character in text
    )


def width_of(text: str) -> int:
    """In Latin letters, of which a Chinese character takes two."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def families_for(text: str) -> list[str]:
    """The fonts that it needs beside the usual one."""
    return sorted(set(filter(None, map(_family_with, set(text)))))


@cache
def _family_with(character: str) -> str | None:
    """Empty for the usual font."""
    if character.isascii() or _has(findfont(FontProperties()), character):
        return ""
    # The Last Resort font has everything, as boxes.
    upright = (font for font in fontManager.ttflist if font.style == "normal" and "Last" not in font.name)
    regular = sorted((font.name, font.fname) for font in upright if font.weight == 400)
    families = (name for name, path in regular if _has(path, character))
    return next((name for name in families if _has(findfont(FontProperties(family=[name])), character)), None)


def _has(path: str, character: str) -> bool:
    with suppress(OSError, RuntimeError):  # Matplotlib's list may name a font that has gone
        return bool(FT2Font(path).get_char_index(ord(character)))
    return False
