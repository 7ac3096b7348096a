"""This kernel makes the quick plan for counting, a *sweep*, which joins a component's zones one by one."""

import numpy as np

from minelab.kernels.jit import i64, subroutine
from minelab.solver.counting.circuit import SLOTS


@subroutine
def plan_sweep(clues: np.ndarray, zones: np.ndarray, plan: np.ndarray, spare: np.ndarray) -> bool:
    """Order the zones greedily, so that few clues are partly covered at any time.

    The kernel fills in the plan and the clues' slots. It returns False if more clues are partly covered at
    once than there are slots. `spare` must have room for SLOTS + 2 * len(zones) numbers.
    """
    for c in range(len(clues)):
        clues[c].unplaced, clues[c].slot = clues[c].degree, -1
    for z in range(len(zones)):
        zones[z].placed = False
    # `spare` holds the clue in each slot, and after those the last table of each component.
    steps, roots_end = 0, SLOTS
    # The last clue gathered lies at one end of its component, which is the best place to start.
    for start in range(len(clues) - 1, -1, -1):
        if not clues[start].unplaced:
            continue
        current, table, slots_used = start, -1, 0
        while current >= 0:
            for i in range(clues[current].degree):
                z = clues[current].zones[i]
                zone = zones[z]
                if zone.placed:
                    continue
                zone.placed = True
                for j in range(zone.degree):
                    clue = clues[zone.clues[j]]
                    if clue.slot < 0:
                        slot = 0
                        while slot < slots_used and spare[slot] >= 0:
                            slot += 1
                        if slot == SLOTS:
                            return False
                        slots_used = max(slots_used, slot + 1)
                        clue.slot, spare[slot] = slot, zone.clues[j]
                for j in range(zone.degree):
                    clue = clues[zone.clues[j]]
                    clue.unplaced -= 1
                    if not clue.unplaced:
                        spare[clue.slot] = -1
                if table < 0:
                    table = z
                else:
                    plan[steps, 0], plan[steps, 1] = table, z
                    table = len(zones) + steps
                    steps += 1
            current, least = -1, 2**30
            for slot in range(slots_used):
                if spare[slot] < 0:
                    continue
                clue = clues[spare[slot]]
                cost = i64(clue.unplaced)
                for i in range(clue.degree):
                    zone = zones[clue.zones[i]]
                    if not zone.placed:
                        for j in range(zone.degree):
                            cost += 4 * (clues[zone.clues[j]].slot < 0)
                if cost < least:
                    current, least = spare[slot], cost
        spare[roots_end] = table
        roots_end += 1
    # Components are joined in a balanced tree, so that few of their weight vectors are long.
    root = SLOTS
    while root + 1 < roots_end:
        plan[steps, 0], plan[steps, 1] = spare[root], spare[root + 1]
        spare[roots_end] = len(zones) + steps
        root, roots_end, steps = root + 2, roots_end + 1, steps + 1
    return True
