"""These kernels count a position as it would be under an assumption, without changing the real one."""

import math

import numpy as np

from minelab.cells import HIDDEN, MINE
from minelab.kernels.jit import kernel, subroutine
from minelab.solver.counting.risks import count_quickly, total_prior
from minelab.solver.state.arrays import DONE, Known
from minelab.solver.state.components import active_clues, gather
from minelab.solver.state.reduction import reduce


@subroutine
def copy_known(source: Known, target: Known) -> None:
    """Copy a position into `target`, and empty its queues.

    No clue of `source` may be waiting for reduction.
    """
    for cell in range(len(source.cells)):
        target.cells[cell], target.marks[cell] = source.cells[cell], source.marks[cell]
    for i in range(len(source.tally)):
        target.tally[i] = source.tally[i]
    target.to_reduce[0] = target.to_process[0] = target.to_count[0] = target.found[0] = 0


@kernel
def count_all_risks(known: Known, meter: np.ndarray) -> float:
    """Count the board, write every cell's risk, and return the logarithm of the number of layouts.

    The risk is 1 on mines, and 0 on open cells and walls. The result is -inf if the position is impossible or
    too hard.
    """
    if reduce(known) != DONE:
        return -math.inf
    clues, zones = gather(known, active_clues(known))
    status, interior_risk, log_layouts = count_quickly(clues, zones, total_prior(known, zones), meter)
    if status != DONE:
        return -math.inf
    cells, risk = known.cells, known.risk
    for cell in range(len(cells)):
        risk[cell] = interior_risk if cells[cell] == HIDDEN else 1.0 if cells[cell] == MINE else 0.0
    for z in range(len(zones)):
        for i in range(zones[z].extent):
            risk[zones[z].cells[i]] = zones[z].risk
    return log_layouts
