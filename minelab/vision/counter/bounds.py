"""This module says which totals a board's clues allow, and which of those are likely."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import coo_array

from minelab.cells import Codes, beside, is_clue

_DENSITIES = 0.03, 0.45  # Few games have fewer or more mines for each cell.
_DEVIATIONS = 3.5


class Bounds(NamedTuple):
    """The cells that touch a clue hold between `least` and `most` mines. `inner` cells touch none."""

    least: int
    most: int
    inner: int
    cells: int

    def allow(self, total: int) -> bool:
        return max(1, self.least) <= total <= min(self.most + self.inner, self.cells - 1)

    def make_likely(self, total: int) -> bool:
        """Say whether so many mines, spread evenly, could well leave the explored part with those that it has."""
        if not (self.allow(total) and _DENSITIES[0] <= total / self.cells <= _DENSITIES[1]):
            return False
        unexplored = self.inner / self.cells
        expected = total * (1 - unexplored)
        spread = _DEVIATIONS * (expected * unexplored) ** 0.5 + 1
        return self.least - spread <= expected <= self.most + spread


def bounds(codes: Codes) -> Bounds:
    """Bound the mines of a whole board by linear programming, which is quick on any board but not always tight.

    If the clues contradict each other, the bounds allow no total.
    """
    clues = is_clue(codes)
    frontier = beside(clues) & ~clues
    count, inner = int(frontier.sum()), int((~clues & ~frontier).sum())
    if not count:
        return Bounds(0, 0, inner, codes.size)
    variables = np.where(frontier, frontier.cumsum().reshape(codes.shape), 0)
    around = sliding_window_view(np.pad(variables, 1), (3, 3))[clues].reshape(-1, 9)
    rows, places = np.nonzero(around)
    matrix = coo_array((np.ones(len(rows)), (rows, around[rows, places] - 1)), (len(around), count))
    rules = LinearConstraint(matrix, codes[clues], codes[clues])
    least, most = (milp(np.full(count, sign), constraints=rules, bounds=(0, 1)) for sign in (1, -1))
    if not (least.success and most.success):
        return Bounds(0, 0, 0, codes.size)
    return Bounds(int(np.ceil(least.fun - 1e-6)), int(1e-6 - most.fun), inner, codes.size)
