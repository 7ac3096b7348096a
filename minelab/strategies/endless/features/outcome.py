"""This kernel describes the position that would follow if a cell showed one of its numbers."""

import math

import numpy as np

from minelab.kernels.jit import i64, inline, subroutine
from minelab.strategies.endless.window import LOW_RISK, STEPS, Window, distance, untouched

OUTCOME = (
    "progress", "root_freed", "freed", "root_found", "linked_cells", "risks_moved", "mines_moved_outward",
    "freed_digits", "freed_into_open", "freed_far_into_open", "freed_exposes", "freed_enclosed", "freed_in_tight",
    "freed_clearest", "freed_clears", "freed_clears_outward", "freed_surest", "freed_linked",
    "least_risk", "log_least_risk", "least_risk_before", "least_risk_open", "least_risk_clear",
    "low_risks", "low_risks_added", "blast_offer",
)  # fmt: skip
OUT_OF_SIGHT = -1  # This is the place of a cell that is not in the window together with all its neighbours.


@inline
def _around(window: Window, guessed: int, at: int) -> tuple[float, float, float, int, int]:
    """Describe a cell's neighbours.

    The results are the mean and the variance of their mines, the chance that no undecided one is a mine, the
    number that are undecided, and the number that are untouched.
    """
    mines, variance, clear, undecided, fresh = 0.0, 0.0, 1.0, 0, 0
    for step in STEPS:
        risk = window.risk[at + step]
        mines += risk
        if 0 < risk < 1:
            variance, clear, undecided = variance + risk * (1 - risk), clear * (1 - risk), undecided + 1
            fresh += distance(at + step, guessed) > 1 and untouched(window, at + step, i64(0)) > 0
    return mines, variance, clear * (undecided > 0), undecided, fresh


@subroutine
def describe_outcome(
    window: Window, guessed: int, zones: np.ndarray, places: np.ndarray, before: np.ndarray, row: np.record
) -> None:
    """Write the OUTCOME features. The zones and the window hold the new risks, and `before` holds the old ones.

    `places` has a row for each zone, with the places of its cells in the window.
    """
    freed = found = cells = exposes = enclosed = linked = 0
    moved = outward = low = added = offer = digits = near = far = tight = 0.0
    clearest = clears = clears_outward = surest = 0.0
    least, least_before, least_at = 0.5, 0.5, guessed
    for z in range(len(zones)):
        risk, extent = zones[z].risk, zones[z].extent
        cells, freed, found = cells + extent, freed + extent * (risk == 0), found + extent * (risk == 1)
        moved, least_before = moved + abs(risk - before[z]) * extent, min(least_before, before[z])
        if risk:
            low += max(LOW_RISK - risk, 0.0) * extent
            added += max(min(before[z], LOW_RISK) - risk, 0.0) * extent
        for i in range(extent):
            at = places[z, i]
            if at == OUT_OF_SIGHT:
                continue
            openness = untouched(window, at, i64(3))
            outward, offer = outward + (risk - before[z]) * openness, offer + (risk * openness) ** 2
            if 0 < risk < least - 1e-9:
                least, least_at = risk, at
            if not risk:
                mines, variance, clear, undecided, fresh = _around(window, guessed, at)
                digits, near, far = digits + mines, near + openness, far + untouched(window, at, i64(7)) ** 2
                exposes, enclosed, linked = (
                    exposes + fresh,
                    enclosed + (not fresh),
                    linked + undecided - fresh,
                )
                tight, clearest, clears = (
                    tight + (fresh > 0) * 0.6**fresh,
                    max(clearest, clear),
                    clears + clear,
                )
                clears_outward += clear * fresh * openness
                surest += (undecided > 0) / (1 + 3 * variance)
    row.progress = 1.0 * (freed > 0)
    row.root_freed = math.sqrt(freed)
    row.freed = min(freed, 10)
    row.root_found = math.sqrt(found)
    row.linked_cells = math.log1p(cells)
    row.risks_moved = math.log1p(moved)
    row.mines_moved_outward = outward
    row.freed_digits = math.sqrt(digits)
    row.freed_into_open = math.sqrt(near)
    row.freed_far_into_open = math.sqrt(far)
    row.freed_exposes = math.sqrt(exposes)
    row.freed_enclosed = math.sqrt(enclosed)
    row.freed_in_tight = math.sqrt(tight)
    row.freed_clearest = clearest
    row.freed_clears = math.sqrt(clears)
    row.freed_clears_outward = math.sqrt(clears_outward)
    row.freed_surest = math.sqrt(surest)
    row.freed_linked = math.sqrt(linked)
    row.least_risk = least
    row.log_least_risk = math.log(max(least, 0.01))
    row.least_risk_before = least_before
    row.least_risk_open = untouched(window, least_at, i64(4))
    row.least_risk_clear = _around(window, guessed, least_at)[2]
    row.low_risks = math.log1p(low)
    row.low_risks_added = math.log1p(added)
    row.blast_offer = math.sqrt(offer)
