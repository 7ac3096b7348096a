"""These kernels draw the layouts for rollouts.

The layouts of one seed differ as little as they can, so that luck cancels out (common random numbers).
"""

import numpy as np

from minelab.cells import HIDDEN, MINE
from minelab.game.seeding import uniform_at
from minelab.kernels.jit import LIMIT, SPENT, i64, subkernel
from minelab.solver.counting.count import count_up
from minelab.solver.counting.risks import QUICK_WORK, gather_whole
from minelab.solver.counting.sampling import fill_zones, find_paths
from minelab.solver.state.arrays import DONE, Known
from minelab.solver.state.reduction import reduce


@subkernel
def shuffled(known: Known, seed: int) -> np.ndarray:
    """Return the undecided cells in the order in which the interior gets its mines, by a Fisher-Yates shuffle."""
    order, count = np.empty(len(known.cells), np.int64), 0
    for cell in range(len(known.cells)):
        if known.cells[cell] == HIDDEN:
            place = int(uniform_at(seed, i64(-1), count) * (count + 1))
            order[count] = order[place]
            order[place], count = cell, count + 1
    return order[:count]


@subkernel
def draw_layout(
    known: Known, order: np.ndarray, seed: int, turn: int, mined: np.ndarray, meter: np.ndarray
) -> bool:
    """Fill `mined` with a layout drawn uniformly from those that fit. Return False if that is too hard.

    The frontier is drawn anew for each `turn`. The interior always takes the first cells of `order`. That
    stays uniform however the game has gone, because nothing has told one interior cell from another.
    """
    if reduce(known) != DONE:
        return False
    clues, zones, prior = gather_whole(known)
    meter[LIMIT] = meter[SPENT] + QUICK_WORK
    counted = count_up(clues, zones, np.empty((0, 2), np.int32), prior, meter)
    if counted.status != DONE:
        return False
    paths, tables = find_paths(clues, zones, counted, prior), len(counted.tables)
    uniforms, totals = np.empty((1, tables), np.float64), np.empty(1, np.int64)
    for i in range(tables):
        uniforms[0, i] = uniform_at(seed, turn, i)
    rest = 0.0
    for share in paths.shares:
        rest += share
    rest *= uniform_at(seed, turn, tables)
    for i in range(len(paths.shares)):
        if paths.shares[i] > 0 and rest >= 0:
            totals[0], rest = counted.states[counted.root].low + i, rest - paths.shares[i]
    layout, places = np.zeros((1, len(mined)), np.bool_), np.empty((len(zones), 8), np.int64)
    in_zone = np.zeros(len(mined), np.uint8)
    for z in range(len(zones)):
        for i in range(zones[z].extent):
            places[z, i], in_zone[zones[z].cells[i]] = zones[z].cells[i], 1
    fill_zones(counted, paths, zones, places, totals, uniforms, np.empty((tables, 2), np.int64), layout)
    for cell in range(len(mined)):
        mined[cell] = layout[0, cell] or known.cells[cell] == MINE
    left = prior.mines - totals[0]
    for cell in order:
        if left and known.cells[cell] == HIDDEN and not in_zone[cell]:
            mined[cell], left = 1, left - 1
    return True
