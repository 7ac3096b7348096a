"""The ?b=..&m=.. layout links of PTTACG and LlamaSweeper: a size, and five cells to a character."""

import re

import numpy as np

from minelab.display import counted
from minelab.errors import FormatError
from minelab.formats import links
from minelab.formats.format import Format, Request
from minelab.formats.source import Source
from minelab.game.layout import Layout, check_size, from_bits

_LEVELS = {"1": (9, 9), "2": (16, 16), "3": (30, 16)}
_ALPHABET = "0123456789abcdefghijklmnopqrstuv"
_SIZE, _MINES = (re.compile(rf"(?:^|[?&;\s]){key}=(\w*)", re.IGNORECASE | re.ASCII) for key in "bm")
_WANTED = "a link such as ?b=43&m=g40"


def _recognises(source: Source) -> bool:
    return links.is_the_board(_SIZE, source) and (
        "?b=" in source.text.lower() or links.holds(_MINES, source.text)
    )


def _read(source: Source, request: Request) -> Layout:
    text = source.text
    size, code = links.the_only(_SIZE, text, _WANTED)[1], links.the_only(_MINES, text, _WANTED)[1].lower()
    if size not in _LEVELS and not re.fullmatch(r"\d{2,30}", size):
        raise FormatError(f"b must be 1, 2, 3, or a width and a height such as 3016, not {size[:40]!r}")
    width, height = _LEVELS.get(size) or (int(size[: len(size) // 2]), int(size[len(size) // 2 :]))
    check_size(width, height)
    if len(code) != (length := -(-width * height // 5)):
        raise FormatError(
            f"on a {width}x{height} board m has {counted(length, 'character')}, not {len(code):,}"
        )
    if unknown := set(code) - set(_ALPHABET):
        raise FormatError(f"m is written in 0-9 and a-v, so it cannot hold {min(unknown)!r}")
    fives = np.array([_ALPHABET.index(character) for character in code], np.uint8)
    return Layout(from_bits(width, height, np.unpackbits(fives[:, None], axis=1)[:, 3:].ravel()))


def _write_layout(layout: Layout) -> str:
    height, width = layout.mined.shape
    digits = len(str(max(width, height)))
    levels = {size: level for level, size in _LEVELS.items()}
    size = levels.get((width, height), f"{width:0{digits}}{height:0{digits}}")
    fives = np.pad(layout.mined.ravel(), (0, -layout.mined.size % 5)).reshape(-1, 5) @ [16, 8, 4, 2, 1]
    return f"?b={size}&m={''.join(_ALPHABET[five] for five in fives)}"


FORMAT = Format("pttacg", (), _recognises, _read, write_layout=_write_layout, is_link=True)
