"""A dense copy of a block and the eight around it."""

from typing import NamedTuple

import numpy as np

from minelab.addressing import BLOCK, TILE, shifted
from minelab.cells import HIDDEN, MINE
from minelab.compiled import i64, inline, routine
from minelab.solver.known import Known

SIDE = 3 * BLOCK
STEPS = (-SIDE - 1, -SIDE, -SIDE + 1, -1, 1, SIDE - 1, SIDE, SIDE + 1)


class Window(NamedTuple):
    codes: np.ndarray
    risk: np.ndarray  # 1 on mines, 0 on open cells, the density on untouched ones
    untouched: np.ndarray  # running sums over rectangles, one row and column larger
    # Room to work:
    reach: np.ndarray  # all zeros between calls
    queue: np.ndarray
    given_mine: np.ndarray  # what a mine in the cell described does to each risk; all ones between calls
    clues: np.ndarray
    outcomes: np.ndarray
    weights: np.ndarray


def new_window() -> Window:
    size = SIDE * SIDE
    copy = np.zeros(size, np.uint8), np.zeros(size), np.zeros((SIDE + 1, SIDE + 1), np.int32)
    for_blasts = np.zeros(size), np.zeros(size, np.int64), np.ones(size)
    return Window(
        *copy, *for_blasts, np.zeros((24, 3), np.int64), np.zeros((9, 4), np.int64), np.zeros(256 + 9)
    )


@inline
def place(cell: int) -> int:
    """Where a cell lies in the window of its block."""
    return (BLOCK + cell // TILE % BLOCK) * SIDE + BLOCK + cell % BLOCK


@inline
def distance(a: int, b: int) -> int:
    return max(abs(a // SIDE - b // SIDE), abs(a % SIDE - b % SIDE))


@routine
def load_window(known: Known, corner: int, density: float, window: Window) -> None:
    """Copy the surroundings of the block whose top-left cell is `corner`."""
    for j in range(3):
        starts = (
            shifted(known.tiles, corner, i64(-BLOCK), (j - 1) * BLOCK),
            shifted(known.tiles, corner, i64(0), (j - 1) * BLOCK),
            shifted(known.tiles, corner, i64(BLOCK), (j - 1) * BLOCK),
        )
        for row in range(BLOCK):
            y, in_row = j * BLOCK + row, 0
            for i in range(3):
                for column in range(BLOCK):
                    x, cell = i * BLOCK + column, np.uint64(starts[i] + row * TILE + column)
                    code, risk, at = known.cells[cell], known.risk[cell], np.uint64(y * SIDE + x)
                    window.codes[at] = code
                    window.risk[at] = (risk if risk else density) if code == HIDDEN else 1.0 * (code == MINE)
                    in_row += (code == HIDDEN) & (risk == 0)
                    window.untouched[y + 1, x + 1] = window.untouched[y, x + 1] + in_row
