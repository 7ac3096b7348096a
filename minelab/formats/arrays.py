"""Lists and arrays, [row][column], with ms_toollib's numbers; and the same printed or saved as text."""

import re
from typing import Any

import numpy as np

from minelab.board import Board
from minelab.cells import FLAG, HIDDEN, MINE
from minelab.errors import FormatError
from minelab.formats.layout import Layout, check_size, count_around, first_cell
from minelab.formats.position import Total, writable_codes
from minelab.text import header
from minelab.text.rows import lines_of

# 12 is a cell that someone took to be safe, and 18 one that is pressed: neither is open.
_CODES = {clue: clue for clue in range(9)}
_CODES |= {10: HIDDEN, 11: FLAG, 12: HIDDEN, 14: FLAG, 15: MINE, 16: MINE, 18: HIDDEN}
_NUMBERS = np.array([*range(9), 10, 11, 15])
_LEGEND = "0-8 (open), 10 (hidden), 11 (flag) and 15 (known mine); for minelab's own codes, use Board(codes)"
_OPENING = re.compile(r"\[\s*\[\s*(?=-?\d)")
_SEPARATORS = re.compile(r'[\s,;"]+')
_NUMBER = re.compile(r"-?[0-9]{1,2}(\.[0-9]{0,20})?([eE][-+]0?[01])?")
_BLANK_FIELD = re.compile(r"[,;][\s\"]*[,;]|\t *\t")
_COVERED_OR_MINED = (-1, 10, 11)


def recognises(text: str) -> bool:
    if _OPENING.search(text):
        return True
    rows = [fields for line in lines_of(text) if len(fields := _fields(line.text)) > 1]
    rows = [row for row in rows if all(_NUMBER.fullmatch(field) and not field.endswith(".") for field in row)]
    return len(rows) > 1 and any(float(field) in _COVERED_OR_MINED for row in rows for field in row)


def read(text: str, total: Total) -> Board | Layout:
    lines = lines_of(text)
    settings = [setting for line in lines if (setting := header.setting_in(line.text, line.number))]
    if settings and total == Total():
        total = Total(*header.total_or_density(settings))
    return from_values(_printed_rows(text) if _OPENING.search(text) else _saved_rows(text), total)


def from_values(values: Any, total: Total) -> Board | Layout:
    if isinstance(values, list | tuple) and values:
        if all(isinstance(row, str) for row in values):
            return Board.from_text("\n".join(values), *total)
        if all(isinstance(row, list | tuple | np.ndarray) and np.iterable(row) for row in values):
            _check_lengths(values)
    try:
        array = np.asarray(values)
    except ValueError:
        raise FormatError("an array's rows must all have one length, and a value for each cell") from None
    if array.ndim == 1 and array.dtype.kind == "U":
        return from_values(array.tolist(), total)
    if array.ndim != 2:
        raise FormatError(f"an array of cells has rows and columns, not the shape {array.shape}")
    check_size(array.shape[1], array.shape[0])
    return _from_numbers(array, total) if array.dtype.kind in "biuf" else _from_characters(array, total)


def write(board: Board) -> list[list[int]]:
    return _NUMBERS[writable_codes(board, "array", "F*")].tolist()


def write_layout(layout: Layout) -> list[list[int]]:
    return np.where(layout.mined, -1, count_around(layout.mined).astype(int)).tolist()


def _check_lengths(rows: Any) -> None:
    check_size(len(rows[0]), len(rows))
    for y, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise FormatError(f"row {y} has {len(row)} cells and row 0 has {len(rows[0])}: make them equal")


def _from_characters(array: np.ndarray, total: Total) -> Board:
    characters = array.astype("U20")
    if (wrong := ~np.isin(characters, list("012345678.F*+?Hh#f"))).any():
        x, y = first_cell(wrong)
        raise FormatError(f"{str(characters[y, x])!r} at {(x, y)} is not a cell: write 0-8, '.', 'F' or '*'")
    return Board.from_text("\n".join(map("".join, characters.tolist())), *total)


def _from_numbers(array: np.ndarray, total: Total) -> Board | Layout:
    if np.isin(array, (0, 1)).all():  # as a position, it would have clues and no room for a mine
        return Layout(array.astype(bool))
    if (mined := array == -1).any():
        if (wrong := ~mined & (array != count_around(mined))).any():
            raise FormatError(
                f"-1 is a mine in a layout, but the number at {first_cell(wrong)} does not count the mines "
                "around it; if -1 means hidden, write 10 for it"
            )
        return Layout(mined)
    if (unknown := ~np.isin(array, list(_CODES))).any():
        x, y = first_cell(unknown)
        raise FormatError(f"{array[y, x]} at {(x, y)} is not a cell: cells are {_LEGEND}")
    if total == Total():
        raise FormatError(
            "an array holds no mine total: pass mines (walled) or density (endless) as an option"
        )
    return Board(np.select([array == number for number in _CODES], list(_CODES.values())), *total)


def _printed_rows(text: str) -> list[list[int]]:
    """From nested brackets, as Python, NumPy and JSON write them."""
    body = _OPENING.split(text, 1)[1]
    end = re.search(r"\][\s,]*\]", body)
    if end is None:
        raise FormatError("the array is cut short: it does not end with ']]'")
    if _OPENING.search(body):
        raise FormatError("the text holds several arrays: keep one")
    return [_numbers(_fields(row)) for row in re.split(r"\][\s,]*\[", body[: end.start()])]


def _saved_rows(text: str) -> list[list[int]]:
    """From lines of numbers. Words above and below them are passed over."""
    lines = [
        line
        for line in lines_of(text)
        if line.cells
        and not line.text.lstrip().startswith("# ")
        and not header.setting_in(line.text, line.number)
    ]
    places = [place for place, line in enumerate(lines) if _is_mostly_numbers(_fields(line.text))]
    rows = lines[places[0] : places[-1] + 1] if places else []
    for row in rows:
        if _BLANK_FIELD.search(row.text.strip(' \t,;"')):
            raise FormatError(f"a cell is blank: cells are {_LEGEND}", row.number)
    return [_numbers(_fields(row.text), row.number) for row in rows]


def _fields(text: str) -> list[str]:
    return list(filter(None, _SEPARATORS.split(text)))


def _is_mostly_numbers(fields: list[str]) -> bool:
    numbers = sum(bool(_NUMBER.fullmatch(field)) for field in fields)
    return 2 * numbers > len(fields) or (2 * numbers == len(fields) > 0 and not fields[0].isalpha())


def _numbers(fields: list[str], line: int | None = None) -> list[int]:
    for field in fields:
        if not _NUMBER.fullmatch(field) or float(field) % 1:
            raise FormatError(f"{field[:20]!r} is not a cell: cells are {_LEGEND}", line)
    return [int(float(field)) for field in fields]
