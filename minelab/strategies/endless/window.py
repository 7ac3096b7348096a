"""A dense copy of a block and the eight around it."""

from functools import cache
from typing import NamedTuple

import numpy as np

from minelab.cells import HIDDEN, MINE
from minelab.kernels.addressing import BLOCK, TILE, shifted
from minelab.kernels.jit import i64, inline, subroutine
from minelab.kernels.records import record
from minelab.solver.state.arrays import Known

SIDE = 3 * BLOCK
STEPS = (-SIDE - 1, -SIDE, -SIDE + 1, -1, 1, SIDE - 1, SIDE, SIDE + 1)
LOW_RISK = 0.25
LAYOUTS = 64  # that a blast is tried on at once
QUEUE = 1024  # a power of two, with room for every cell

# Of one cell. The first four have a bit for each layout.
_FLOOD = record(
    ("mined", "i8"),
    ("lit", "i8"),  # the blast has come to it
    ("waiting", "i8"),  # it is about to explode
    ("spreads", "i4"),  # the blast is followed on from it
    ("is_edge", "i4"),
)

# One running sum holds four, each in its own bits. Risks are summed in whole steps, so that no rounding is left.
_UNDECIDED, _MINES, _LOW_RISKS = 10, 20, 40
_STEPS_OF_RISK = 1000.37  # no simple fraction falls on the edge of a step


class Window(NamedTuple):
    codes: np.ndarray
    risk: np.ndarray  # 1 on mines, 0 on open cells, the density on untouched ones
    sums: np.ndarray  # running sums over rectangles, one row and column larger
    dice: np.ndarray  # [row, n]: a word in which n bits are set. Each draw starts at another row
    # Room to work:
    flood: np.ndarray  # of _FLOOD; nothing is lit between calls
    met: np.ndarray
    queue: np.ndarray
    given_mine: np.ndarray  # what a mine in the cell described does to each risk; all ones between calls


def new_window() -> Window:
    size = SIDE * SIDE
    copy = np.zeros(size, np.uint8), np.zeros(size), np.zeros((SIDE + 1, SIDE + 1), np.int64)
    met, queue = np.zeros((2, QUEUE), np.int64)
    return Window(*copy, _dice(), np.zeros(size, _FLOOD), met, queue, np.ones(size))


@cache
def _dice() -> np.ndarray:
    order = np.random.RandomState(0).rand(QUEUE, LAYOUTS).argsort()  # NumPy never changes this stream
    return np.pad(np.bitwise_or.accumulate(np.int64(1) << order, axis=1), ((0, 0), (1, 0)))


@inline
def place(cell: int) -> int:
    """Where a cell lies in the window of its block."""
    return (BLOCK + cell // TILE % BLOCK) * SIDE + BLOCK + cell % BLOCK


@inline
def distance(a: int, b: int) -> int:
    return max(abs(a // SIDE - b // SIDE), abs(a % SIDE - b % SIDE))


@inline
def square(window: Window, at: int, radius: int) -> tuple[float, float, float, float]:
    """Of a square, as far as the window holds it: the shares that are untouched (undecided, and beside no clue),
    undecided and mined, and the sum of what its undecided cells' risks lack to LOW_RISK.
    """
    y, x, sums = at // SIDE, at % SIDE, window.sums
    top, left = np.uint64(max(y - radius, 0)), np.uint64(max(x - radius, 0))
    bottom, right = np.uint64(min(y + radius + 1, SIDE)), np.uint64(min(x + radius + 1, SIDE))
    total = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
    share = 1 / i64((bottom - top) * (right - left))
    return (
        share * (total & 1023),
        share * (total >> _UNDECIDED & 1023),
        share * (total >> _MINES & 0xFFFFF) * (1 / _STEPS_OF_RISK),
        (total >> _LOW_RISKS) * (1 / _STEPS_OF_RISK),
    )


@inline
def untouched(window: Window, at: int, radius: int) -> float:
    return square(window, at, radius)[0]


@subroutine
def load_window(known: Known, corner: int, density: float, window: Window) -> None:
    """Copy the surroundings of the block whose top-left cell is `corner`."""
    fresh = 1 | 1 << _UNDECIDED | i64(density * _STEPS_OF_RISK) << _MINES
    for j in range(3):
        starts = (
            shifted(known.tiles, corner, i64(-BLOCK), (j - 1) * BLOCK),
            shifted(known.tiles, corner, i64(0), (j - 1) * BLOCK),
            shifted(known.tiles, corner, i64(BLOCK), (j - 1) * BLOCK),
        )
        for row in range(BLOCK):
            y, in_row = np.uint64(j * BLOCK + row), 0
            for i in range(3):
                for column in range(BLOCK):
                    x, cell = np.uint64(i * BLOCK + column), np.uint64(starts[i] + row * TILE + column)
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
    _bound_blasts(window)


@inline
def _bound_blasts(window: Window) -> None:
    """A blast is followed on from cells that are not on the edge, and not among untouched cells alone."""
    for at in range(SIDE * SIDE):
        window.flood[at].is_edge, window.flood[at].spreads = True, 0
    sums, side = window.sums, np.uint64(3)
    for top in range(np.uint64(SIDE - 2)):
        for left in range(np.uint64(SIDE - 2)):
            total = (
                sums[top + side, left + side]
                - sums[top, left + side]
                - sums[top + side, left]
                + sums[top, left]
            )
            flood = window.flood[top * np.uint64(SIDE) + left + np.uint64(SIDE + 1)]
            flood.is_edge, flood.spreads = False, -i64(total & 1023 < 9)
