"""This kernel compares a captured patch of cells with what storage already holds."""

from typing import NamedTuple

import numpy as np

from minelab.cells import FLAG, HIDDEN, MINE, QUESTION, UNREAD, UNSEEN
from minelab.kernels.jit import i64, inline, kernel
from minelab.storage.status import NEVER_CAPTURED


class PatchDiff(NamedTuple):
    """A PatchDiff lists what a patch changes.

    Each array has a column for each cell, which begins with x and y.
    """

    changed: np.ndarray  # A third row holds the new code. The cells that opened come first.
    opened: int
    points: int  # This is the sum of the opened cells' digits.
    rewritten: int  # This is the column of a cell that was already open and now reads differently, or -1.
    captured: np.ndarray  # These cells were captured for the first time.
    beyond: np.ndarray  # These cells were not read, but may have changed. A cell may be listed twice.


@inline
def _is_covered(code: int) -> bool:
    return (code == HIDDEN) | (code == FLAG)


@inline
def _on_board(seen: int) -> int:
    return HIDDEN if seen == QUESTION else seen


@inline
def _put(cells: np.ndarray, column: int, x: int, y: int) -> int:
    cells[0, column], cells[1, column] = x, y
    return column + 1


@kernel
def diff_patch(seen: np.ndarray, held: np.ndarray, notes: np.ndarray, left: int, top: int) -> PatchDiff:
    """Compare a patch with storage in two passes: the first counts the changes, and the second lists them.

    All three arrays cover the same cells, starting at (left, top). In `seen`, the patch has a border of
    UNSEEN on every side that is not a wall.
    """
    height, width = seen.shape
    changes = firsts = opened = 0
    for y in range(height):
        for x in range(width):
            if seen[y, x] != UNSEEN:
                code = _on_board(i64(seen[y, x]))
                changes += code != held[y, x]
                opened += code != held[y, x] and not _is_covered(code)
                firsts += notes[y, x] == NEVER_CAPTURED
    changed, captured = np.empty((3, changes), np.int64), np.empty((2, firsts), np.int64)
    beyond = np.empty((2, 8 * opened), np.int64)
    next_opened, next_marked, firsts, unread, points, rewritten = 0, opened, 0, 0, 0, -1
    for y in range(height):
        for x in range(width):
            if seen[y, x] == UNSEEN:
                continue
            if notes[y, x] == NEVER_CAPTURED:
                firsts = _put(captured, firsts, left + x, top + y)
            code, before = _on_board(i64(seen[y, x])), i64(held[y, x])
            if code == before:
                continue
            column = next_marked if _is_covered(code) else next_opened
            changed[2, column] = code
            if rewritten < 0 and not _is_covered(before) and not (before == UNREAD and code <= 8):
                rewritten = column
            if _is_covered(code):
                next_marked = _put(changed, column, left + x, top + y)
                continue
            next_opened = _put(changed, column, left + x, top + y)
            points += code if code <= 8 else 0
            spreads = (code == 0) | (code == MINE)
            for j in range(max(y - 1, 0), min(y + 2, height)):
                for i in range(max(x - 1, 0), min(x + 2, width)):
                    may_differ = notes[j, i] == NEVER_CAPTURED or (spreads and _is_covered(i64(held[j, i])))
                    if seen[j, i] == UNSEEN and may_differ:
                        unread = _put(beyond, unread, left + i, top + j)
    return PatchDiff(changed, opened, points, rewritten, captured, beyond[:, :unread])
