"""This module lists the fonts that are installed on this machine, so that training sees many shapes of digits."""

from collections import defaultdict
from functools import cache

from matplotlib import font_manager

# These families are in Debian's packages, which CONTRIBUTING.md lists. Other fonts may hold symbols in place of digits.
_PROPORTIONAL = (
    *("Cabin", "Cantarell", "Carlito", "Comic Neue", "FreeSans", "FreeSerif", "Inter", "Lato", "Open Sans"),
    *("Liberation Sans", "Liberation Sans Narrow", "Liberation Serif", "Nimbus Sans", "Quicksand", "Roboto"),
    *("URW Bookman", "URW Gothic", "P052", "DejaVu Sans"),
)
_MONOSPACED = (
    *("DejaVu Sans Mono", "Fira Code", "FreeMono", "Inconsolata", "JetBrains Mono", "Liberation Mono"),
    *("Nimbus Mono PS", "Terminus (TTF)"),
)
_EACH = (
    6  # Each family is listed this many times, so that one with many weights is no likelier than the others.
)


def installed() -> tuple[str, ...]:
    """Return the paths of upright fonts, as names for `lettering.font`."""
    return _paths(_PROPORTIONAL + _MONOSPACED)


def monospaced() -> tuple[str, ...]:
    return _paths(_MONOSPACED)


@cache
def _paths(families: tuple[str, ...]) -> tuple[str, ...]:
    files = defaultdict(list)
    for entry in sorted(_entries(), key=lambda entry: (abs(float(entry.weight) - 540), entry.fname)):
        if entry.name in families and entry.style == "normal":
            files[entry.name].append(entry.fname)
    return tuple(paths[n % len(paths)] for _, paths in sorted(files.items()) for n in range(_EACH))


@cache
def _entries() -> list[font_manager.FontEntry]:
    # Matplotlib's own list is cached on disk, and lacks fonts that were installed later.
    return font_manager.FontManager().ttflist
