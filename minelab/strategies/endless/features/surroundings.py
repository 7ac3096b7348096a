"""These kernels describe a cell from the risks around it, without counting anything again."""

import math

import numpy as np

from minelab.cells import HIDDEN, MINE
from minelab.kernels.jit import i64, subroutine
from minelab.strategies.endless.layouts import SampledLayouts, resample
from minelab.strategies.endless.window import SIDE, STEPS, Window, distance, square

GLANCE = (
    "density", "risk", "log_risk", "open_ground", "beside_mines", "all_clear", "variance",
    "untouched_1", "undecided_1", "mined_1", "untouched_2", "undecided_2", "mined_2", "low_risks_2",
    "untouched_4", "undecided_4", "mined_4", "low_risks_4", "untouched_8", "low_risks_8",
    "untouched_14", "alone",
)  # fmt: skip
SURVEY = ("beside_clues", "subset_clears", "mine_frees", "safe_forces", "least_room")


@subroutine
def glance(window: Window, at: int, density: float, open_ground: float, row: np.record) -> None:
    """Write the GLANCE features, the cheapest ones, for a cell in the window's middle block."""
    mines, variance, clear, own = 0.0, 0.0, 1.0, window.risk[at]
    for step in STEPS:
        risk = window.risk[np.uint64(at + step)]
        mines, variance = mines + (risk == 1), variance + risk * (1 - risk)
        clear *= 1 - risk * (risk < 1)
    row.density = density
    row.risk = own
    row.log_risk = math.log(max(own, 0.01))
    row.open_ground = open_ground
    row.beside_mines = mines
    row.all_clear = clear * (variance > 0)
    row.variance = variance
    row.untouched_1, row.undecided_1, row.mined_1, _ = square(window, at, i64(1))
    row.untouched_2, row.undecided_2, row.mined_2, row.low_risks_2 = square(window, at, i64(2))
    row.untouched_4, row.undecided_4, row.mined_4, row.low_risks_4 = square(window, at, i64(4))
    row.untouched_8, _, _, row.low_risks_8 = square(window, at, i64(8))
    row.untouched_14 = square(window, at, i64(14))[0]
    row.alone = 1.0 * (row.untouched_8 > 0.999)


@subroutine
def survey(window: Window, layouts: SampledLayouts, at: int, row: np.record) -> None:
    """Write the SURVEY features, which say what single clues would prove about a cell's neighbours.

    It also lowers the layouts' risks as those clues alone would if the cell were a mine, ready for its blast.
    """
    codes, risks = window.codes, window.risk
    undecided = clues = frees = forces = 0
    subset, clear, least_room = 0.0, 1.0, 8
    for step in STEPS:
        if codes[at + step] == HIDDEN:
            undecided, clear = undecided + 1, clear * (1 - risks[at + step])
    for dy in range(-2, 3):
        for dx in range(-2, 3):
            clue = at + dy * SIDE + dx
            if codes[clue] > 8 or not codes[clue]:
                continue
            need, room, shared, shared_clear = i64(codes[clue]), 0, 0, 1.0
            for step in STEPS:
                need -= codes[clue + step] == MINE
                if codes[clue + step] == HIDDEN:
                    room += 1
                    if distance(clue + step, at) == 1:
                        shared, shared_clear = shared + 1, shared_clear * (1 - risks[clue + step])
            beside = max(abs(dx), abs(dy)) == 1
            if 0 < shared < undecided and shared == room - beside:
                # The cell's number will say how many mines lie outside this clue's cells.
                subset = max(subset, clear / shared_clear)
            if beside:
                clues, least_room = clues + 1, min(least_room, room)
                frees, forces = max(frees, (room - 1) * (need == 1)), max(forces, need * (need == room - 1))
                factor = (need - 1) / (need - risks[at])
                for step in STEPS:
                    if codes[clue + step] == HIDDEN and 0 <= factor < 1:
                        resample(layouts, clue + step, risks[clue + step] * factor, True)
    row.beside_clues = clues
    row.subset_clears = subset
    row.mine_frees = math.sqrt(frees)
    row.safe_forces = math.sqrt(forces)
    row.least_room = least_room
