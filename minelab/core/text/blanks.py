"""Refuses a grid whose blanks may be cells, since leaving them out would give a smaller board."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from minelab.cells import HIDDEN, UNREAD, count_around
from minelab.core.text.lines import Line
from minelab.core.text.rows import SPACED, TOUCHING, Row
from minelab.core.text.symbols import UnclearSymbols
from minelab.errors import FormatError

_BLANK = -9
_ADVICE = "write '.' for each hidden cell and '0' for each empty one"
_LEAST_HEIGHT_OF_TWO_BOARDS = 3


def blank_cell(line: int) -> FormatError:
    return UnclearSymbols(f"a blank cell may mean hidden or empty: {_ADVICE}", line, {" ": None})


def check_fields(rows: list[Row], between: Sequence[Line]) -> None:
    """Refuse rows with blank fields. `between` are the lines among the rows that hold no cells."""
    for line in between:
        if _has_fields(line, rows[0]):
            raise UnclearSymbols(
                f"this row of blank cells may be hidden, empty, or part two boards: {_ADVICE}, or keep one board",
                line.number,
                {" ": None},
            )
    width = max(len(row.fields) for row in rows)
    margin = min((row.margins[0] for row in rows if row.separator not in (TOUCHING, SPACED)), default=0)
    for row in rows:
        if not isinstance(row.fields, str) and "" in row.fields:
            if all(list(other.fields[row.fields.index("") :][:1]) == [""] for other in rows):
                raise _gap(row)
            raise blank_cell(row.number)
        if row.separator not in (TOUCHING, SPACED) and row.margins[0] > margin:
            raise blank_cell(row.number)
        if row.margins[1] and len(row.fields) < width:
            raise blank_cell(row.number)


def check_gaps(rows: list[Row]) -> None:
    """Refuse rows of spaced cells in which a gap is wide enough to hold another cell."""
    spaced = [row for row in rows if row.separator == SPACED and len(row.fields) > 2]
    if not any("  " in row.spaced_text.strip() for row in spaced):
        return
    gaps = [[start - end for (_, end), (start, _) in pairwise(row.spans())] for row in spaced]
    usual = min(map(min, gaps))
    # Numbers of different lengths, labels among them, are padded to one width.
    padding = max(len(field) for row in spaced for field in set(row.fields)) - 1
    padding = max(padding, len(str(len(spaced[0].fields))) - 1)
    in_every_row = len(spaced) > 1 and any(
        min(column) > usual + padding for column in zip(*gaps, strict=False)
    )
    for row, own in zip(spaced, gaps, strict=True):
        if in_every_row or max(own) > 2 * usual + padding:
            raise _gap(row)


def check_edges(rows: list[Row], values: np.ndarray, blank_lines: Sequence[Line]) -> None:
    """Refuse margins and empty lines that could stand for cells. Any others are only padding."""
    for line, padded in _with_blanks(rows, values, blank_lines):
        blank = padded == _BLANK
        around = count_around(blank) > 0
        beside = padded[around & ~blank]
        may_be_zeros = (
            not (values == 0).any() and not ((beside >= HIDDEN) & (beside != UNREAD) | (beside < 0)).any()
        )
        may_be_hidden = not ((values == HIDDEN) | (values < 0)).any() and not (beside == 0).any()
        if may_be_zeros or (may_be_hidden and values.max() > 1):
            raise blank_cell(line)
    empty = {line.number for line in blank_lines}
    starts = [n for n, row in enumerate(rows) if not n or row.number - 1 in empty]
    heights = {end - start for start, end in pairwise([*starts, len(rows)])}
    if len(starts) > 1 and len(heights) == 1 and min(heights) >= _LEAST_HEIGHT_OF_TWO_BOARDS:
        raise FormatError(
            "this empty line may part two boards: keep one, or delete the line", rows[starts[1]].number - 1
        )


def check_margins(rows: list[Row], values: np.ndarray) -> None:
    """Refuse a blank margin beside a hidden cell, in a text whose blanks are zeros.

    If the margin were only padding, reading it as zeros would wrongly prove that cell safe.
    """
    for turned in (values, values[::-1], values.T, values.T[::-1]):
        margin = int(turned.any(axis=1).argmax())
        if margin and (turned[margin] == HIDDEN).any():
            raise FormatError(
                "the blanks along an edge of the board touch hidden cells, so they may be padding and not zeros: "
                "delete the padding, or write '0' for each zero",
                rows[0].number,
            )


def _with_blanks(
    rows: list[Row], values: np.ndarray, blank_lines: Sequence[Line]
) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each board that the blanks could make if they were cells, with the number of a line that shows them."""
    for side, pad in enumerate([(1, 0), (0, 1)]):
        if all(row.margins[side] for row in rows):
            yield rows[0].number, np.pad(values, ((0, 0), pad), constant_values=_BLANK)
    numbers = [row.number for row in rows]
    gaps = {int(np.searchsorted(numbers, line.number)): line for line in blank_lines[::-1]}
    is_double_spaced = len(rows) > 2 and gaps.keys() >= set(range(1, len(rows)))
    for place, line in sorted(gaps.items()):
        is_outside = place in (0, len(rows))
        if (is_outside and _has_fields(line, rows[0])) or not (is_outside or is_double_spaced):
            yield line.number, np.insert(values, place, _BLANK, axis=0)
    if all(row.separator in (TOUCHING, SPACED) for row in rows) and any(row.spaced_text for row in rows):
        yield from _indented(rows, values)


def _has_fields(line: Line, row: Row) -> bool:
    """Whether a line without cells is a row of blank fields, as in a spreadsheet or a table."""
    return bool(set(line.text) & {*",;|│", *row.separator.strip(" ")})


def _indented(rows: list[Row], values: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    spans = [row.spans()[:2] for row in rows]
    pitch = spans[0][1][1] - spans[0][0][1] if len(spans[0]) > 1 else 1
    ends = np.array([own[0][1] for own in spans])
    shifts = (ends - ends.min()) // pitch
    if 0 < shifts.max() <= values.shape[1]:
        padded = np.full((len(rows), values.shape[1] + shifts.max()), _BLANK)
        np.put_along_axis(padded, shifts[:, None] + np.arange(values.shape[1]), values, axis=1)
        yield rows[int(shifts.argmax())].number, padded


def _gap(row: Row) -> FormatError:
    return UnclearSymbols(
        f"the gap in this row may be blank cells, or may part two boards: {_ADVICE}, or keep one board",
        row.number,
        {" ": None},
    )
