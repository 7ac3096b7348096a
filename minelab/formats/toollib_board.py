"""ms_toollib's .board text: a few fields, then a [real] section, a [view] section, or both."""

import re
from typing import NamedTuple

import numpy as np

from minelab.board import Board
from minelab.cells import FLAG, HIDDEN, MINE, Codes
from minelab.errors import FormatError
from minelab.formats.layout import Layout, check_size, count_around, first_cell
from minelab.formats.position import Total, spelled, writable_codes
from minelab.text.rows import Line, lines_of

_CLUES = {str(clue): clue for clue in range(9)}
_SECTIONS = {
    "[REAL]": _CLUES | {"*": MINE, "@": MINE},
    "[VIEW]": _CLUES | dict.fromkeys("U?H", HIDDEN) | {"F": FLAG, "#": FLAG, "X": MINE, "@": MINE},
}
_FROM_EMOJI = str.maketrans(
    "⬜🚩❓💥💣❌", "UF?X@#", "\N{VARIATION SELECTOR-16}\N{COMBINING ENCLOSING KEYCAP}"
)
_FIELD = re.compile(r"(ROWS|COLUMNS|MINES)[:=]?(\d{1,30})")


class _Contents(NamedTuple):
    mines: int
    layout: Layout | None
    view: Codes | None


def recognises(text: str) -> bool:
    return bool(re.search(r"MINESWEEPER-BOARD|\[(?:real|view)\]\W*$", text, re.IGNORECASE | re.MULTILINE))


def read(text: str, total: Total) -> Board | Layout:
    mines, layout, view = _parsed(text)
    if view is None:
        assert layout
        return layout
    return total.imposed_on(Board(view, mines))


def read_layout(text: str) -> Layout:
    layout = _parsed(text).layout
    if layout is None:
        raise FormatError("this is a position, not a layout: it has no [real] section")
    return layout


def write(board: Board) -> str:
    rows = spelled(writable_codes(board, "board", "F*"), "012345678UF@")
    return _text(rows, board.mines or 0, "[view]")


def write_layout(layout: Layout) -> str:
    rows = spelled(np.where(layout.mined, 9, count_around(layout.mined)), "012345678*")
    return _text(rows, int(layout.mined.sum()), "[real]")


def _text(rows: list[str], mines: int, section: str) -> str:
    fields = [f"rows: {len(rows)}", f"columns: {len(rows[0])}", f"mines: {mines}", "game_mode: classic"]
    return "\n".join(["# MINESWEEPER-BOARD v0.1", "# Render: ascii", "", *fields, "", section, *rows, ""])


def _parsed(text: str) -> _Contents:
    fields: dict[str, int] = {}
    sections: dict[str, list[Line]] = {}
    rows: list[Line] = []
    for line in lines_of(text.translate(_FROM_EMOJI).upper()):
        if line.cells in sections:
            raise FormatError(f"a second {line.cells.lower()} section: keep one board in a file", line.number)
        if line.cells in _SECTIONS:
            rows = sections[line.cells] = []
        elif field := _FIELD.fullmatch(line.cells):
            if fields.setdefault(field[1], int(field[2])) != int(field[2]):
                raise FormatError(f"'{field[1].lower()}' is given twice: delete one", line.number)
        elif line.cells:
            rows.append(line)
    for name in ("ROWS", "COLUMNS", "MINES"):
        if name not in fields:
            raise FormatError(f"a .board file needs a line such as '{name.lower()}: 10'")
    check_size(fields["COLUMNS"], fields["ROWS"])
    if not sections:
        raise FormatError("a .board file needs a [real] or a [view] section")
    grids = {name: _grid(name, lines, fields["COLUMNS"], fields["ROWS"]) for name, lines in sections.items()}
    real, view = grids.get("[REAL]"), grids.get("[VIEW]")
    return _Contents(fields["MINES"], None if real is None else _layout(real, view, fields["MINES"]), view)


def _grid(section: str, lines: list[Line], width: int, height: int) -> Codes:
    codes = _SECTIONS[section]
    rows: list[list[int]] = []
    for line in lines:
        unknown = [character for character in line.cells if character not in codes]
        is_comment = line.cells.startswith("#") and (
            line.cells == "#"
            and width > 1
            or unknown
            and len(line.cells) != width
            or len(unknown) > width / 2
        )
        if is_comment or (unknown and len(rows) == height):
            continue
        if unknown:
            raise FormatError(
                f"{unknown[0]!r} is not a cell of {section.lower()}: {' '.join(codes)}", line.number
            )
        if len(line.cells) != width:
            raise FormatError(f"this row has {len(line.cells)} cells, and 'columns' is {width}", line.number)
        rows.append([codes[character] for character in line.cells])
    if len(rows) != height:
        raise FormatError(f"{section.lower()} has {len(rows)} rows, and 'rows' is {height}")
    return np.array(rows, np.uint8)


def _layout(real: Codes, view: Codes | None, mines: int) -> Layout:
    mined = real == MINE
    if mined.sum() != mines:
        raise FormatError(f"[real] has {mined.sum()} mines, and 'mines' is {mines}")
    if (wrong := ~mined & (real != count_around(mined))).any():
        raise FormatError(f"in [real], the number at {first_cell(wrong)} does not count the mines around it")
    if view is not None and (wrong := ~np.isin(view, (HIDDEN, FLAG)) & (view != real)).any():
        raise FormatError(f"[view] and [real] disagree at {first_cell(wrong)}")
    return Layout(mined)
