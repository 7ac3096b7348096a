"""Lets figures show users' names in any script, with a font that has their letters or else as escapes."""

import unicodedata
from contextlib import suppress
from functools import cache

from matplotlib.font_manager import FontProperties, findfont, fontManager
from matplotlib.ft2font import FT2Font


def legible(text: str) -> str:
    """Replace each character that no font has with an escape such as \\u96f7. Matplotlib would draw an empty box."""
    return "".join(
        character if _family_with(character) is not None else character.encode("unicode_escape").decode()
        for character in text
    )


def width_of(text: str) -> int:
    """Return a text's width in Latin letters. A Chinese character counts as two."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def families_for(text: str) -> list[str]:
    """Return the font families that a text needs besides the default one."""
    return sorted(set(filter(None, map(_family_with, set(text)))))


@cache
def _family_with(character: str) -> str | None:
    """Return a font family that has a character: "" for the default font, or None if there is none."""
    if character.isascii() or _has(findfont(FontProperties()), character):
        return ""
    # The Last Resort font is skipped, because it draws every character as a box.
    upright = (font for font in fontManager.ttflist if font.style == "normal" and "Last" not in font.name)
    regular = sorted((font.name, font.fname) for font in upright if font.weight == 400)
    families = (name for name, path in regular if _has(path, character))
    return next((name for name in families if _has(findfont(FontProperties(family=[name])), character)), None)


def _has(path: str, character: str) -> bool:
    with suppress(OSError, RuntimeError):  # Matplotlib's list may name a font that has gone
        return bool(FT2Font(path).get_char_index(ord(character)))
    return False
