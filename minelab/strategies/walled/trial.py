"""These kernels count a position as it would be under an assumption, without changing the real one."""

import math

import numpy as np

from minelab.cells import HIDDEN, MINE
from minelab.kernels.jit import SPENT, borrowed, i64, inline, routine, subkernel, subroutine
from minelab.solver.counting.risks import count_quickly, total_prior
from minelab.solver.state.arrays import DONE, Known
from minelab.solver.state.components import active_clues, gather
from minelab.solver.state.reduction import reduce
from minelab.strategies.walled.count_cache import CountCache, key_of, slot_of, store


@subroutine
def copy_known(source: Known, target: Known) -> None:
    """Copy a position into `target`, and empty its queues.

    No clue of `source` may be waiting for reduction.
    """
    for cell in range(np.uint64(len(source.cells))):
        target.cells[cell] = source.cells[cell]
    for cell in range(np.uint64(len(source.cells))):
        target.marks[cell] = source.marks[cell]
    for i in range(len(source.tally)):
        target.tally[i] = source.tally[i]
    target.to_reduce[0] = target.to_process[0] = target.to_count[0] = target.found[0] = 0


@routine
def count_all_risks(known: Known, cache: CountCache, meter: np.ndarray) -> float:
    """Count the board, write every cell's risk, and return the logarithm of the number of layouts.

    The risk is 1 on mines, and 0 on open cells and walls. The result is -inf if the position is impossible or
    too hard.
    """
    if reduce(known) != DONE:
        return -math.inf
    key = key_of(known) if len(cache.counts) else i64(0)
    if not key or cache.counts[slot_of(key)].key != key:
        return _count_afresh(borrowed(known), borrowed(cache), key, meter)
    count = cache.counts[slot_of(key)]
    meter[SPENT] += count.work
    _fill_risks(known.cells, count.interior_risk, known.risk)
    for i in range(np.uint64(count.start), np.uint64(count.end)):
        known.risk[np.uint64(cache.risks[i].cell)] = cache.risks[i].risk
    return count.log_layouts


@inline
def _fill_risks(cells: np.ndarray, interior_risk: float, risk: np.ndarray) -> None:
    for cell in range(np.uint64(len(cells))):
        # A sum has no branch, so the compiler can vectorise this loop.
        risk[cell] = (interior_risk if cells[cell] == HIDDEN else 0.0) + (1.0 if cells[cell] == MINE else 0.0)


@subkernel
def _count_afresh(known: Known, cache: CountCache, key: int, meter: np.ndarray) -> float:
    spent = meter[SPENT]
    clues, zones = gather(known, active_clues(known))
    status, interior_risk, log_layouts = count_quickly(clues, zones, total_prior(known, zones), meter)
    if status != DONE:
        return -math.inf
    _fill_risks(known.cells, interior_risk, known.risk)
    for z in range(len(zones)):
        for i in range(zones[z].extent):
            known.risk[np.uint64(zones[z].cells[i])] = zones[z].risk
    if key:
        store(cache, key, zones, log_layouts, interior_risk, meter[SPENT] - spent)
    return log_layouts
