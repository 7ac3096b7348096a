"""Removes the row and column labels from a grid's edges, where they cannot be cells."""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise

from minelab.core.text.alphabet import value_of
from minelab.core.text.rows import TOUCHING, Row
from minelab.errors import FormatError

_NUMBERED = re.compile(r"([A-Za-z_ ]*)(-?\d{1,10})")
_HIGHEST_ON_AN_ENDLESS_EDGE = 6
_ADVICE = "delete them, or label both the rows and the columns"


def is_heading(row: Row) -> bool:
    """Whether a line may hold the columns' labels."""
    return any(len(labels) > 2 and _are_consecutive(labels) for labels in _readings(row))


def may_be_touching_labels(symbols: str) -> bool:
    """Whether a first or last row of standard symbols could be column labels.

    If neither row could, `without_labels` changes nothing.
    """
    return len(symbols) < 3 or symbols[1:] in "012345678 876543210"


def without_labels(rows: list[Row], is_endless: bool, is_table: bool) -> list[Row]:
    """Return the rows without their labels. `is_table` says that a rule follows the first row, as in Markdown."""
    if len(rows) < 2:
        return rows
    if len(rows) > 2 and _are_tens(rows[0], rows[1]):
        rows = rows[1:]
    if inside := _within_both(rows):
        return inside
    for end, inner in ((0, 1), (-1, -2)):
        edge = rows[end]
        if len(rows) > 1 and len(edge.fields) == len(rows[inner].fields):
            apart = (is_table and not end) or (edge.separator == TOUCHING) != (
                rows[inner].separator == TOUCHING
            )
            if _are_labels(edge.fields, rows[inner].fields, "column", edge, apart, is_endless):
                rows = rows[1:] if not end else rows[:-1]
    for end, inner in ((0, 1), (-1, -2)):
        if all(len(row.fields) > 1 for row in rows):
            labels, beside = ([row.fields[place] for row in rows] for place in (end, inner))
            apart = all(row.set_off[end] for row in rows)
            if (apart and (_are_consecutive(labels) or len(rows) == 1)) or (
                rows[0].separator != TOUCHING
                and _are_labels(labels, beside, "row", rows[0], apart, is_endless)
            ):
                rows = [row.without(not end, bool(end)) for row in rows]
    return rows


def _within_both(rows: list[Row]) -> list[Row] | None:
    """Return the grid inside labels on two or more edges, or None. Labels on one edge confirm those on another."""
    for head, body in ((rows[0], rows[1:]), (rows[-1], rows[:-1])):
        if len(body) > 1 and head is rows[0] and _readings(body[-1])[0] == _readings(head)[0]:
            body = body[:-1]  # the same labels again below
        if not all(len(row.fields) > 1 for row in body):
            continue
        left, right = ([row.fields[end] for row in body] for end in (0, -1))
        for first, last in ((True, True), (True, False), (False, True)):
            sides = [side for side, wanted in ((left, first), (right, last)) if wanted]
            if not all(_are_consecutive(side) and side == sides[0] for side in sides):
                continue
            for labels in _readings(head):
                fits = len(labels) == len(body[0].fields) - len(sides) and _are_consecutive(labels)
                if fits and not _may_be_a_row(head, labels, sides[0], body[0]):
                    return [row.without(first, last) for row in body]
    return None


def _may_be_a_row(head: Row, labels: list[str], side: list[str], below: Row) -> bool:
    """Whether a heading whose corner is not empty could be the first row of cells instead."""
    has_corner = len(head.fields) == len(below.fields) and bool(head.fields[0])
    if min(len(labels), len(side)) < 2:
        return has_corner or len(labels) < 2 or head.separator == TOUCHING
    if not (has_corner and _are_cells(labels)):
        return False
    if _are_consecutive([head.fields[0], *side]) and len(labels) < 4:
        return True
    is_slight = min(len(labels), len(side)) < 3 or head.separator == below.separator == TOUCHING
    return is_slight and _are_cells([*head.fields, *side])


def _readings(row: Row) -> list[list[str]]:
    """Return the two ways to read a heading's labels: all its fields, or all but the one in the corner."""
    fields = list(dropwhile(lambda field: not field, row.fields))
    return [fields, fields[1:]]


def _are_labels(
    labels: Sequence[str], beside: Sequence[str], kind: str, row: Row, apart: bool, is_endless: bool
) -> bool:
    """Whether one edge, judged by itself, holds labels. Raise FormatError if they could as well be cells."""
    if len(labels) < 2 or not _are_consecutive(labels):
        return False
    shown = " ".join(labels[:5]) + (" ..." if len(labels) > 5 else "")
    if all(label.isalpha() for label in labels):
        if _are_cells(labels) or (row.separator == TOUCHING and len(labels) < 3):
            return False
        if apart or "0" in beside:  # No hidden cell lies beside a zero.
            return True
        raise FormatError(
            f"the letters {shown} may be {kind} labels, or names of hidden cells: write '.' for each, or {_ADVICE}",
            row.number,
        )
    if not _are_cells(labels):
        return len(labels) > 2 or not all(label.lstrip("-").isdigit() for label in labels)
    numbers = [int(label) for label in labels if label.isdigit()]
    if len(numbers) < 3 or numbers[0] > 1 and len(numbers) == 3:
        return False
    # On a wall, open cells in a line show 3 at most, and those at its ends 2.
    if len(numbers) > 3 and (apart or row.separator != TOUCHING):
        if not is_endless or max(numbers) > _HIGHEST_ON_AN_ENDLESS_EDGE:
            return True
    elif row.separator == TOUCHING and not apart and (is_endless or len(numbers) == 3):
        return False
    raise FormatError(
        f"{shown} may be {kind} labels, or clues: {_ADVICE}; if they are clues, write rows as in '012.'",
        row.number,
    )


def _are_cells(fields: Sequence[str]) -> bool:
    return all(value_of(field) is not None and not re.fullmatch(r"\d+\.", field) for field in fields)


def _are_consecutive(labels: Sequence[str]) -> bool:
    """Whether labels count up or down by one: as numbers, last digits, letters, or digits and then letters."""
    bare = [re.sub(r"^[(\[]|[:)\]]$|\.0*$", "", label) for label in labels]
    numbered = [_NUMBERED.fullmatch(label) for label in bare]
    if bare and all(numbered) and len({match[1] for match in numbered if match}) == 1:
        numbers = [int(match[2]) for match in numbered if match]
    elif bare and all(label.isascii() and label.isalpha() and len(label) <= 2 for label in bare):
        numbers = [26 * (len(label) - 1) * (int(label[0], 36) - 9) + int(label[-1], 36) for label in bare]
    elif bare and all(label.isascii() and label.isalnum() and len(label) == 1 for label in bare):
        numbers = [int(label, 36) for label in bare]
    else:
        return False
    steps = {later - earlier for earlier, later in pairwise(numbers) if {earlier, later} != {0, 9}}
    return steps in ({1}, {-1}) or len(numbers) == 1


def _are_tens(upper: Row, lower: Row) -> bool:
    """Whether the columns' numbers are written downwards, on two lines."""
    units, written = _readings(lower)[0], "".join(upper.fields)
    if (
        len(units) < 10
        or units[0] not in ("0", "1")
        or not _are_consecutive(units)
        or max(map(len, units)) > 1
    ):
        return False
    tens = "".join(str(number // 10 % 10) for number in range(int(units[0]), int(units[0]) + len(units)))
    return written.lstrip("0") in (tens.lstrip("0"), "".join(dict.fromkeys(tens)).lstrip("0")) and bool(
        written
    )
