"""These kernels measure the area within reach of a blast's deep mines, in patches of 4x4 cells.

Counting the deep mines is not enough. Those that lie together would open the same cells, and one beside an
open region has little to open.
"""

from typing import NamedTuple

import numpy as np

from minelab.kernels.jit import count_ones, i64, inline, subroutine
from minelab.strategies.endless.window import SIDE, Window, square_at

REACH = ("reach_0", "reach_1", "reach_2", "reach_3", "reach_into_open", "reach_to_frontier")

PATCH = 4
ACROSS = SIDE // PATCH + 2  # This includes a border that is never reached.
_FIRST, _END = ACROSS + 1, ACROSS * (ACROSS - 1) - 1
_LEAST_UNTOUCHED = 0.3001  # A blast can cross a patch only if more than this share of it is untouched.


class Patches(NamedTuple):
    """Patches holds a coarse map of a window, on which a blast is extended beyond its deep mines."""

    # For each patch, this holds the shares that are untouched, far from any clue, and on the frontier.
    ground: np.ndarray
    passable: np.ndarray  # Each word has all its bits set, or none.
    reached: np.ndarray  # Each word has a bit for each layout. All are clear between blasts.
    beside: np.ndarray


def new_patches() -> Patches:
    """Allocate the patches of one window."""
    return Patches(np.zeros((ACROSS * ACROSS, 3)), *np.zeros((3, ACROSS * ACROSS), np.int64))


@inline
def patch_of(at: int) -> int:
    """Return the patch that holds a place of the window."""
    return _FIRST + at // SIDE // PATCH * ACROSS + at % SIDE // PATCH


@subroutine
def measure_patches(window: Window, patches: Patches) -> None:
    """Measure each patch of a window. The area beyond the window is assumed to be like its edge."""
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
def _sum_reached(patches: Patches) -> tuple[float, float, float]:
    """Sum the three shares over the reached patches and the layouts."""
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
    """Dilate the reached area by one patch, in all layouts at once, and return its new sums."""
    reached, beside, passable = patches.reached, patches.beside, patches.passable
    for patch in range(_FIRST, _END):
        beside[patch] = (reached[patch - 1] | reached[patch] | reached[patch + 1]) & passable[patch]
    for patch in range(_FIRST, _END):
        reached[patch] = (beside[patch - ACROSS] | beside[patch] | beside[patch + ACROSS]) & passable[patch]
    return _sum_reached(patches)


@subroutine
def add_reach(patches: Patches, row: np.record) -> None:
    """Add the totals of the REACH features over the layouts to the row, and clear `patches.reached`."""
    row.reach_0 += _sum_reached(patches)[0]
    one, two, three = _grow(patches), _grow(patches), _grow(patches)
    row.reach_1 += one[0]
    row.reach_2 += two[0]
    row.reach_3 += three[0]
    row.reach_into_open += two[1]
    row.reach_to_frontier += one[2]
    for patch in range(_FIRST, _END):
        patches.reached[patch] = 0
