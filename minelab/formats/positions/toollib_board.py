"""ms_toollib's .board text: a few fields, then a [real] section, a [view] section, or both."""

import re
from typing import NamedTuple

import numpy as np

from minelab.cells import FLAG, HIDDEN, MINE, Codes, count_around, first_cell
from minelab.core.board import Board
from minelab.core.text.lines import Line, lines_of
from minelab.display import counted
from minelab.errors import FormatError
from minelab.formats.format import Format, Request
from minelab.formats.position import spelled, writable_codes
from minelab.formats.source import Source
from minelab.game.layout import Layout, check_size, not_a_layout

_CLUES = {str(clue): clue for clue in range(9)}
_SECTIONS = {
    "[REAL]": _CLUES | {"*": MINE, "@": MINE},
    "[VIEW]": _CLUES | dict.fromkeys("U?H", HIDDEN) | {"F": FLAG, "#": FLAG, "X": MINE, "@": MINE},
}
_FROM_EMOJI = str.maketrans("⬜🚩❓💥💣❌", "UF?X@#")
_FIELD = re.compile(r"(ROWS|COLUMNS|MINES)[:=]?(\d{1,30})")


class _Contents(NamedTuple):
    mines: int
    layout: Layout | None
    view: Codes | None


def _recognises(source: Source) -> bool:
    return bool(
        re.search(r"MINESWEEPER-BOARD|\[(?:real|view)\]\W*$", source.start, re.IGNORECASE | re.MULTILINE)
    )


def _read(source: Source, request: Request) -> Board | Layout | None:
    mines, layout, view = _parsed(source.text)
    return layout if view is None else Board(view, mines)


def _read_layout(source: Source) -> Layout:
    layout = _parsed(source.text).layout
    if layout is None:
        raise not_a_layout("it has no [real] section")
    return layout


def _write(board: Board) -> str:
    rows = spelled(writable_codes(board, "board", "F*"), {".": "U", "*": "@"})
    return _text(rows, board.mines or 0, "[view]")


def _write_layout(layout: Layout) -> str:
    rows = spelled(np.where(layout.mined, MINE, count_around(layout.mined)), {})
    return _text(rows, int(layout.mined.sum()), "[real]")


def _text(rows: list[str], mines: int, section: str) -> str:
    fields = [f"rows: {len(rows)}", f"columns: {len(rows[0])}", f"mines: {mines}", "game_mode: classic"]
    return "\n".join(["# MINESWEEPER-BOARD v0.1", "# Render: ascii", "", *fields, "", section, *rows, ""])


def _parsed(text: str) -> _Contents:
    fields: dict[str, int] = {}
    sections: dict[str, list[Line]] = {}
    rows: list[Line] = []
    for line in lines_of(text.translate(_FROM_EMOJI).upper()):
        if line.squeezed in sections:
            raise FormatError(
                f"a second {line.squeezed.lower()} section: keep one board in a file", line.number
            )
        if line.squeezed in _SECTIONS:
            rows = sections[line.squeezed] = []
        elif field := _FIELD.fullmatch(line.squeezed):
            if fields.setdefault(field[1], int(field[2])) != int(field[2]):
                raise FormatError(f"'{field[1].lower()}' is given twice: delete one", line.number)
        elif line.squeezed:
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
        unknown = [character for character in line.squeezed if character not in codes]
        is_comment = line.squeezed.startswith("#") and (
            line.squeezed == "#"
            and width > 1
            or unknown
            and len(line.squeezed) != width
            or len(unknown) > width / 2
        )
        if is_comment or (unknown and len(rows) == height):
            continue
        if unknown:
            raise FormatError(
                f"{unknown[0]!r} is not a cell of {section.lower()}: {' '.join(codes)}", line.number
            )
        if len(line.squeezed) != width:
            raise FormatError(
                f"this row has {counted(len(line.squeezed), 'cell')}, and 'columns' is {width}", line.number
            )
        rows.append([codes[character] for character in line.squeezed])
    if len(rows) != height:
        raise FormatError(f"{section.lower()} has {counted(len(rows), 'row')}, and 'rows' is {height}")
    return np.array(rows, np.uint8)


def _layout(real: Codes, view: Codes | None, mines: int) -> Layout:
    mined = real == MINE
    if mined.sum() != mines:
        raise FormatError(f"[real] has {counted(mined.sum(), 'mine')}, and 'mines' is {mines}")
    if (wrong := ~mined & (real != count_around(mined))).any():
        raise FormatError(f"in [real], the number at {first_cell(wrong)} does not count the mines around it")
    if view is not None and (wrong := ~np.isin(view, (HIDDEN, FLAG)) & (view != real)).any():
        raise FormatError(f"[view] and [real] disagree at {first_cell(wrong)}")
    return Layout(mined)


FORMAT = Format("board", (".board",), _recognises, _read, _read_layout, _write, _write_layout)
