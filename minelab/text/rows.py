"""The lines of board text that hold cells, and how to tell them from prose."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np

from minelab.cells import FLAG, HIDDEN, MINE, SYMBOLS, Codes
from minelab.errors import FormatError

_CODES = {symbol: code for code, symbol in enumerate(SYMBOLS)} | dict.fromkeys("?Hh#", HIDDEN) | {"f": FLAG}
_CELL_CHARACTERS = "".join(_CODES)
_BYTE_TO_CODE = bytes.maketrans(_CELL_CHARACTERS.encode(), bytes(_CODES.values()))
_WITHOUT_CELLS = str.maketrans("", "", _CELL_CHARACTERS)
_WITHOUT_PADDING = str.maketrans("", "", ' \t,;"')
_OUTLINE = str.maketrans(_CELL_CHARACTERS + ";", "c" * len(_CODES) + ",", '"')
_TYPOGRAPHY = str.maketrans("“”", '""', "\N{ZERO WIDTH NO-BREAK SPACE}\N{ZERO WIDTH SPACE}")
_LETTERS_TYPED_FOR_CELLS = set("fhxoil")
_LEGEND = "cells are 0-8, '.' (hidden), 'F' (flag), '*' (known mine) and '+' (open, not read yet)"


class Line(NamedTuple):
    number: int  # from 1
    text: str
    cells: str  # the text without separators and quotes

    @classmethod
    def of(cls, number: int, text: str) -> "Line":
        return cls(number, text, text.translate(_WITHOUT_PADDING))

    @property
    def is_row(self) -> bool:
        return not self.cells.translate(_WITHOUT_CELLS)


def lines_of(source: str) -> list[Line]:
    """The lines, rid of no-break spaces, full-width digits and "..." turned into an ellipsis."""
    return [
        Line.of(
            number, text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
        )
        for number, text in enumerate(source.splitlines(), 1)
    ]


def count_cell_characters(text: str) -> int:
    return sum(map(text.count, _CELL_CHARACTERS))


def is_comment(line: Line, width: int) -> bool:
    """Whether a line that starts with '#' is a remark, and not a row that starts with a hidden cell."""
    if not line.cells.startswith("#"):
        return False
    if line.is_row:
        return line.cells == "#" and width > 1
    mark, *words = line.text.strip(' \t,;"').split()
    is_heading = not mark.strip("#") and any(map(str.isalpha, words))
    return ((mark == "#" or is_heading) and 2 * len(words) <= len("".join(words))) or is_prose(line, width)


def is_prose(line: Line, width: int) -> bool:
    """Whether a line is surely words. In doubt it is a damaged row, which is refused and not dropped."""
    if _holds_a_row(line, width):
        return False
    letters = set(filter(str.isalpha, line.cells.lower())) - _LETTERS_TYPED_FOR_CELLS
    mostly_cells = 2 * count_cell_characters(line.cells) >= len(line.cells)
    if len(line.cells) == width:
        return len(letters) >= 4 and not mostly_cells
    starts_with_word = len(letters) >= 3 and line.cells[:3].isalpha() and abs(len(line.cells) - width) > 1
    return starts_with_word or (len(letters) >= 2 and not mostly_cells)


def to_codes(rows: list[Line], model: Line) -> Codes:
    """The rows as one array. Each must be as wide as `model`."""
    for row in rows:
        _check_characters(row, first=row is rows[0])
    margins = {row.number: _empty_fields_before(row) for row in rows if len(row.text) > len(row.cells)}
    margin = min(margins.values(), default=0)
    for row in rows:
        if margins.get(row.number, margin) > margin:
            raise _empty_cell(row)
        if len(row.cells) != len(model.cells):
            raise FormatError(
                f"this row has {len(row.cells)} cells and line {model.number} has {len(model.cells)}: make "
                "the rows equally long, with '.' for each hidden cell and '0' for each empty one",
                row.number,
            )
    codes = "".join(row.cells for row in rows).encode().translate(_BYTE_TO_CODE)
    return np.frombuffer(codes, np.uint8).reshape(len(rows), len(model.cells))


def check_dots(rows: list[Line], codes: Codes) -> None:
    """Where another character is used for hidden and none for zero, dots may be the zeros."""
    cells = "".join(row.cells for row in rows)
    if "." not in cells or "0" in cells or not any(symbol in cells for symbol in "?Hh#"):
        return
    dots = np.frombuffer(cells.encode(), np.uint8).reshape(codes.shape) == ord(".")
    covered = np.pad(~dots & (codes >= HIDDEN) & (codes <= MINE), 1)
    beside_covered = np.lib.stride_tricks.sliding_window_view(covered, (3, 3)).any(axis=(2, 3))
    if not (dots & beside_covered).any():  # which no zero is
        raise FormatError(
            "'.' may mean hidden or zero here, as the board has another character for hidden: write '0' for "
            "zero, or one character for all hidden cells; the format 'minesweepr' reads '.' as zero",
            next(row.number for row in rows if "." in row.cells),
        )


def _holds_a_row(line: Line, width: int) -> bool:
    """Whether cells stand among the words. A number after a word, as in "Game 1234", is not cells."""
    fields = re.findall(r'[^\s,;"]+', line.text)
    runs = [field for field in fields if not field.translate(_WITHOUT_CELLS) and field.strip("#")]
    if sum(len(run) == 1 for run in runs) >= max(2, width - 1):
        return True
    return any(len(run) == width and (run == fields[0] or not run.isdigit()) for run in runs)


def _check_characters(row: Line, first: bool) -> None:
    if unknown := row.cells.translate(_WITHOUT_CELLS)[:1]:
        place = f"{unknown!r} in column {row.text.index(unknown) + 1}"
        if unknown in "xX":
            cause = (
                f"{place} may mean hidden or a mine: write '.' (hidden), 'F' (flag) or '*' (known mine), "
                "or name the format 'minesweepr', in which 'x' is hidden and '.' is zero"
            )
        else:
            cause = f"{place} is not a cell: {_LEGEND}"
        advice = "; if this line is a title, start it with '# '" if first else ""
        raise FormatError(cause + advice, row.number)


def _empty_fields_before(row: Line) -> int:
    """Check a row's separators, and count the empty spreadsheet columns to its left."""
    outline = row.text.translate(_OUTLINE)
    inner = outline.strip(" \t,")
    if "cc" in inner and len(inner) > len(row.cells):
        raise FormatError(
            "a field of this row has several characters, and a cell has one: separate all or none of "
            "the cells, and write '0' for an empty cell and '.' for a hidden one",
            row.number,
        )
    separator = "\t" if "\t" in inner and "," not in inner else ","
    if separator * 2 in inner.replace(" ", ""):
        raise _empty_cell(row)
    return outline.partition("c")[0].count(separator)


def _empty_cell(row: Line) -> FormatError:
    return FormatError("a blank cell may mean hidden or empty: write '.' (hidden) or '0' (empty)", row.number)
