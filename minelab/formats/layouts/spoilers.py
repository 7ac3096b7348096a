"""Games in a chat such as Discord, where each covered cell is an emoji in a spoiler: ||:one:||||:bomb:||."""

import re

import numpy as np

from minelab.cells import HIDDEN, count_around, first_cell
from minelab.core.board import Board
from minelab.core.text.alphabet import with_emoji
from minelab.core.text.lines import lines_of
from minelab.display import counted
from minelab.errors import FormatError
from minelab.formats.format import Format, Request
from minelab.formats.source import Source
from minelab.game.layout import Layout, check_size

_TWO_SPOILERS = re.compile(r"\|\| ?[^|\s][^|\n]{0,40}\|\|[^|\n]{0,400}\|\| ?[^|\s][^|\n]{0,40}\|\|")
_CELL = re.compile(r"<a?:\w+:\d+>|:\w+:|[^\s`]")
_BOMBS = set("💣💥*")
_MOST_OTHER_SYMBOLS = 3


def _recognises(source: Source) -> bool:
    return "||" in source.start and bool(_TWO_SPOILERS.search(source.start))


def _read(source: Source, request: Request) -> Board | Layout:
    """Return the position in which the cells outside spoilers are open, or the layout if all are covered."""
    symbols, covered = _cells(source.text)
    mined = _mines(symbols)
    if (covered | mined).all():
        return Layout(mined)
    return Board(np.where(covered | mined, HIDDEN, count_around(mined)), int(mined.sum()))


def _read_layout(source: Source) -> Layout:
    return Layout(_mines(_cells(source.text)[0]))


def _cells(text: str) -> tuple[np.ndarray, np.ndarray]:
    """Return each cell's symbol, and whether it is in a spoiler. Lines of words around the rows are left out."""
    lines = lines_of(text)
    parts = [with_emoji(line.text).split("||") for line in lines]
    rows = [
        [(cell, place % 2) for place, part in enumerate(own) for cell in _CELL.findall(part)] for own in parts
    ]
    is_row = [
        bool(row) and not re.search(r"[^\W\d]{2}", _without_names(line.text))
        for line, row in zip(lines, rows, strict=True)
    ]
    places = [place for place, own in enumerate(is_row) if own]
    if not places:
        raise FormatError("the text has no rows of cells in spoilers, such as ||:one:||||:bomb:||")
    kept = [place for place in range(places[0], places[-1] + 1) if rows[place]]
    width = len(rows[kept[0]])
    check_size(width, len(kept))
    for place in kept:
        if len(parts[place]) % 2 == 0:
            raise FormatError("a spoiler in this row is not closed with ||", place + 1)
        if len(rows[place]) != width:
            raise FormatError(
                f"this row has {counted(len(rows[place]), 'cell')} and line {kept[0] + 1} has {width}",
                place + 1,
            )
    symbols = np.array([[cell[:60] for cell, _ in rows[place]] for place in kept], object)
    return symbols, np.array([[is_covered for _, is_covered in rows[place]] for place in kept], bool)


def _without_names(text: str) -> str:
    return re.sub(r"<a?:\w+:\d+>|:\w+:", " ", text)


def _mines(symbols: np.ndarray) -> np.ndarray:
    """Find which emoji is the mine. Each bot chooses its own, so a reading counts only if every number confirms it."""
    numbers = np.zeros(symbols.shape, np.uint8)
    for clue in range(1, 9):
        numbers[symbols == str(clue)] = clue
    others = set(symbols.flat) - set("012345678")
    if len(others) > _MOST_OTHER_SYMBOLS or not numbers.any():
        raise FormatError(
            "cells in spoilers must be the numbers 0 to 8, an emoji for a mine, and perhaps one for 0"
        )
    readings = [others & _BOMBS] if others & _BOMBS else [{symbol} for symbol in sorted(others)] or [set()]
    for reading in readings:
        mined = np.isin(symbols, list(reading))
        wrong = ~mined & (numbers != count_around(mined))
        if not wrong.any():
            return mined
    raise FormatError(
        f"the cell at {first_cell(wrong)} does not count the mines around it: "
        "the spoilers are damaged, or a part of the board is missing"
    )


FORMAT = Format("spoilers", (), _recognises, _read, _read_layout)
