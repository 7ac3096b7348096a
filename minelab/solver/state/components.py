"""Groups the undecided cells into zones and components. What follows needs no geometry."""

import numpy as np

from minelab.cells import HIDDEN
from minelab.kernels.addressing import around
from minelab.kernels.jit import i64, kernel, subroutine
from minelab.kernels.records import record
from minelab.solver.state.arrays import ACTIVE, Known, put_if, remaining_counts, stack_marked

CLUE = record(
    ("cell", "i4"),
    ("component", "i4"),
    ("need", "i4"),  # 0 < need < room, since reduction has run
    ("room", "i4"),
    ("slot", "i4"),  # where counting packs it
    ("unplaced", "i4"),  # for the sweep
    ("degree", "i4"),
    ("zones", "i4", (8,)),
)
ZONE = record(
    ("risk", "f8"),  # of each of its cells, once counted
    ("signature", "i4"),
    ("placed", "i4"),  # for the sweep
    ("extent", "i4"),  # its number of cells
    ("degree", "i4"),
    ("cells", "i4", (8,)),
    ("clues", "i4", (8,)),
)

# Where each neighbour lies in a 5x5 square, from the cell before it in reading order.
_PLACES = (0, 1, 2, 5, 7, 10, 11, 12)


@kernel
def gather(known: Known, seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The clues and zones of the seeds' components, each component in one run. Nothing waits to be reduced."""
    capacity, spare = max(len(seeds) + 8, 48), np.empty((3, 9), np.int32)
    while True:
        clues, zones = np.empty(capacity, CLUE), np.empty(3 * capacity, ZONE)
        clue_count, zone_count, fitted = _gather_into(known, seeds, clues, zones, spare)
        if fitted:
            return clues[:clue_count], zones[:zone_count]
        capacity *= 3


@kernel
def active_clues(known: Known) -> np.ndarray:
    active = np.empty(len(known.marks) + 1, np.int32)
    stack_marked(known.marks, i64(ACTIVE), active)
    return active[1 : active[0] + 1]


@subroutine
def _gather_into(
    known: Known, seeds: np.ndarray, clues: np.ndarray, zones: np.ndarray, spare: np.ndarray
) -> tuple[int, int, bool]:
    number = known.scratch  # one more than the index of each clue met, and 1 on each cell met
    clue_count = zone_count = done = component = 0
    fitted = True
    new_cells, places, its_clues = spare[0], spare[1], spare[2]  # stacks, whose lengths are kept apart
    for seed in seeds:
        if number[seed] or not known.marks[seed] & ACTIVE:
            continue
        if clue_count == len(clues):
            fitted = False
            break
        clues[clue_count].cell, clues[clue_count].degree = seed, 0
        clue_count += 1
        number[seed] = clue_count
        while done < clue_count and fitted:
            clue = clues[done]
            clue.component = component
            clue.need, clue.room = remaining_counts(known, i64(clue.cell))
            # A zone's cells are all met from the same clue, so only this clue's new zones can match.
            first_new = zone_count
            cells = around(known.tiles, known.stride, i64(clue.cell))
            new = 0
            for i in range(8):
                is_new = (known.cells[np.uint64(cells[i])] == HIDDEN) & (number[np.uint64(cells[i])] == 0)
                places[np.uint64(new + 1)] = _PLACES[i]
                new = put_if(new_cells, new, cells[i], is_new)
            for i in range(new):
                cell = i64(new_cells[i + 1])
                beside = around(known.tiles, known.stride, cell)
                signature = degree = 0
                for j in range(8):
                    is_clue = known.cells[np.uint64(beside[j])] <= 8
                    signature |= i64(is_clue) << _PLACES[j]
                    degree = put_if(its_clues, degree, beside[j], is_clue)
                signature <<= i64(places[i + 1])
                z = first_new
                while z < zone_count and zones[z].signature != signature:
                    z += 1
                if z == zone_count:
                    if z == len(zones) or clue_count + degree > len(clues):
                        fitted = False
                        break
                    zone_count += 1
                    zone = zones[z]
                    zone.signature, zone.extent, zone.degree = signature, 0, degree
                    for j in range(degree):
                        other = np.uint64(its_clues[j + 1])
                        if not number[other]:
                            clues[clue_count].cell, clues[clue_count].degree = other, 0
                            clue_count += 1
                            number[other] = clue_count
                        linked = clues[number[other] - 1]
                        linked.zones[linked.degree] = z
                        linked.degree += 1
                        zone.clues[j] = number[other] - 1
                zones[z].cells[zones[z].extent] = cell
                zones[z].extent += 1
                number[cell] = 1
            done += 1
        component += 1
    for c in range(clue_count):
        number[clues[c].cell] = 0
    for z in range(zone_count):
        for i in range(zones[z].extent):
            number[zones[z].cells[i]] = 0
    return clue_count, zone_count, fitted


def in_clue_order(known: Known, cells: np.ndarray) -> np.ndarray:
    """Cells of one clue together and the interior last, so that listing layouts meets few dead ends."""
    zones = gather(known, active_clues(known))[1]
    frontier = zones["cells"][np.arange(8) < zones["extent"][:, None]].tolist()
    wanted = dict.fromkeys(cells.tolist())
    return np.array([*dict.fromkeys(cell for cell in frontier if cell in wanted) | wanted])
