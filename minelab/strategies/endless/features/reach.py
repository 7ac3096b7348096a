"""The ground within reach of a blast's deep mines, in patches of 4x4 cells.

Deep mines that lie together would open the same ground, and one beside an open region has little to open.
"""

from typing import NamedTuple

import numpy as np

from minelab.kernels.jit import count_ones, i64, inline, subroutine
from minelab.strategies.endless.window import SIDE, Window, square_at

REACH = ("reach_0", "reach_1", "reach_2", "reach_3", "reach_into_open", "reach_to_frontier")

PATCH = 4
ACROSS = SIDE // PATCH + 2  # with a border that is never reached
_FIRST, _END = ACROSS + 1, ACROSS * (ACROSS - 1) - 1
_LEAST_UNTOUCHED = 0.3001  # of a patch that a blast can cross


class Patches(NamedTuple):
    ground: np.ndarray  # [patch]: the shares that are untouched, far into the open, and frontier
    passable: np.ndarray  # all bits, or none
    reached: np.ndarray  # a bit for each layout; none between blasts
    beside: np.ndarray


def new_patches() -> Patches:
    return Patches(np.zeros((ACROSS * ACROSS, 3)), *np.zeros((3, ACROSS * ACROSS), np.int64))


@inline
def patch_of(at: int) -> int:
    return _FIRST + at // SIDE // PATCH * ACROSS + at % SIDE // PATCH


@subroutine
def measure_patches(window: Window, patches: Patches) -> None:
    """The ground beyond the window is taken to be like its edge."""
    for top in range(0, SIDE, PATCH):
        for left in range(0, SIDE, PATCH):
            x = min(max(left + 1, window.first), window.end - 1)
            y = min(max(top + 1, window.first), window.end - 1)
            fresh, undecided, _, _ = square_at(window, x, y, i64(2))
            patch = patch_of(top * SIDE + left)
            ground = patches.ground[patch]
            ground[0], ground[1], ground[2] = (
                fresh,
                square_at(window, x, y, i64(4))[0] ** 3,
                undecided - fresh,
            )
            patches.passable[patch] = -i64(fresh > _LEAST_UNTOUCHED)


@inline
def _weigh(patches: Patches) -> tuple[float, float, float]:
    fresh = in_the_open = frontier = 0.0
    for patch in range(_FIRST, _END):
        if patches.reached[patch]:
            layouts, ground = count_ones(patches.reached[patch]), patches.ground[patch]
            fresh += layouts * ground[0]
            in_the_open += layouts * ground[1]
            frontier += layouts * ground[2]
    return fresh, in_the_open, frontier


@subroutine
def _grow(patches: Patches) -> tuple[float, float, float]:
    reached, beside, passable = patches.reached, patches.beside, patches.passable
    for patch in range(_FIRST, _END):
        beside[patch] = (reached[patch - 1] | reached[patch] | reached[patch + 1]) & passable[patch]
    for patch in range(_FIRST, _END):
        reached[patch] = (beside[patch - ACROSS] | beside[patch] | beside[patch + ACROSS]) & passable[patch]
    return _weigh(patches)


@subroutine
def add_reach(patches: Patches, row: np.record) -> None:
    """Add the REACH features' totals over the layouts to the row, and clear `patches.reached`."""
    row.reach_0 += _weigh(patches)[0]
    one, two, three = _grow(patches), _grow(patches), _grow(patches)
    row.reach_1 += one[0]
    row.reach_2 += two[0]
    row.reach_3 += three[0]
    row.reach_into_open += two[1]
    row.reach_to_frontier += one[2]
    for patch in range(_FIRST, _END):
        patches.reached[patch] = 0
