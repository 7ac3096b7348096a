"""A dense copy of the ground around a block."""

from typing import NamedTuple

import numpy as np

from minelab.cells import HIDDEN, MINE
from minelab.kernels.addressing import BLOCK, TILE, shifted
from minelab.kernels.jit import i64, inline, subroutine
from minelab.solver.state.arrays import Known

NEAR, WIDE = 1, 2  # rings of blocks that a window may hold
SIDE = (2 * WIDE + 1) * BLOCK
STEPS = (-SIDE - 1, -SIDE, -SIDE + 1, -1, 1, SIDE - 1, SIDE, SIDE + 1)
LOW_RISK = 0.25

# One running sum holds four, each in its own bits. Risks are summed in whole steps, so that no rounding is left.
_UNDECIDED, _MINES, _LOW_RISKS = 11, 22, 43
_COUNT_MASK, _MINES_MASK = (1 << _UNDECIDED) - 1, (1 << _LOW_RISKS - _MINES) - 1
_STEPS_OF_RISK = 1000.37  # no simple fraction falls on the edge of a step


class Window(NamedTuple):
    first: int  # it holds the rows and columns from this one
    end: int  # up to this one, so that a cell has the same place in a near window as in a wide one
    codes: np.ndarray
    risk: np.ndarray  # 1 on mines, 0 on open cells, the density on untouched ones
    sums: np.ndarray  # running sums over rectangles, one row and column larger


def new_window(rings: int) -> Window:
    first, size = (WIDE - rings) * BLOCK, SIDE * SIDE
    sums = np.zeros((SIDE + 1, SIDE + 1), np.int64)
    return Window(first, SIDE - first, np.zeros(size, np.uint8), np.zeros(size), sums)


@inline
def place(cell: int) -> int:
    """Where a cell lies in a window of its block."""
    return (WIDE * BLOCK + cell // TILE % BLOCK) * SIDE + WIDE * BLOCK + cell % BLOCK


@inline
def distance(a: int, b: int) -> int:
    return max(abs(a // SIDE - b // SIDE), abs(a % SIDE - b % SIDE))


@inline
def _total(sums: np.ndarray, left: int, top: int, right: int, bottom: int) -> int:
    x, y, end_x, end_y = np.uint64(left), np.uint64(top), np.uint64(right), np.uint64(bottom)
    return sums[end_y, end_x] - sums[y, end_x] - sums[end_y, x] + sums[y, x]


@inline
def is_deep(window: Window, x: int, y: int) -> bool:
    """Whether a cell that is not on the edge is untouched, and all its neighbours too."""
    return _total(window.sums, x - 1, y - 1, x + 2, y + 2) & _COUNT_MASK == 9


@inline
def square(window: Window, at: int, radius: int) -> tuple[float, float, float, float]:
    """Of a square, as far as the window holds it: the shares that are untouched (undecided, and beside no clue),
    undecided and mined, and the sum of what its undecided cells' risks lack to LOW_RISK.
    """
    y, x = divmod(np.uint32(at), np.uint32(SIDE))
    return square_at(window, i64(x), i64(y), radius)


@inline
def square_at(window: Window, x: int, y: int, radius: int) -> tuple[float, float, float, float]:
    left, right = max(x - radius, window.first), min(x + radius + 1, window.end)
    top, bottom = max(y - radius, window.first), min(y + radius + 1, window.end)
    total, share = _total(window.sums, left, top, right, bottom), 1 / ((bottom - top) * (right - left))
    return (
        share * (total & _COUNT_MASK),
        share * (total >> _UNDECIDED & _COUNT_MASK),
        share * (total >> _MINES & _MINES_MASK) * (1 / _STEPS_OF_RISK),
        (total >> _LOW_RISKS) * (1 / _STEPS_OF_RISK),
    )


@inline
def untouched(window: Window, at: int, radius: int) -> float:
    return square(window, at, radius)[0]


@subroutine
def load_window(known: Known, corner: int, density: float, window: Window) -> None:
    """Copy the surroundings of the block whose top-left cell is `corner`."""
    fresh = 1 | 1 << _UNDECIDED | i64(density * _STEPS_OF_RISK) << _MINES
    for y in range(np.uint64(window.first), np.uint64(window.end)):
        in_row = 0
        for left in range(window.first, window.end, BLOCK):
            start = shifted(known.tiles, corner, left - WIDE * BLOCK, i64(y) - WIDE * BLOCK)
            for column in range(BLOCK):
                x, cell = np.uint64(left + column), np.uint64(start + column)
                code, risk, at = known.cells[cell], known.risk[cell], y * np.uint64(SIDE) + x
                window.codes[at] = code
                if code != HIDDEN:
                    window.risk[at] = code == MINE
                    in_row += (code == MINE) * i64(_STEPS_OF_RISK) << _MINES
                elif risk:
                    window.risk[at] = risk
                    in_row += 1 << _UNDECIDED | i64(risk * _STEPS_OF_RISK) << _MINES
                    in_row += i64(max(LOW_RISK - risk, 0.0) * _STEPS_OF_RISK) << _LOW_RISKS
                else:
                    window.risk[at] = density
                    in_row += fresh
                x += np.uint64(1)
                window.sums[y + np.uint64(1), x] = window.sums[y, x] + in_row
