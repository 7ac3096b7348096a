"""These kernels forecast which chords will be made later, and average the estimates over each cell's surroundings.

A premium (see `estimates`) treats a chord as if it were the only one. In fact chords compete for the lone numbers that
they open, and share their flags. The forecast allows for both by mean-field iteration: it works out each chord's
chance of being made from the chances of the others, several times over. The kernels see no mine.
"""

import numpy as np

from minelab.cells import MOST_NEIGHBOURS
from minelab.clicks.estimates import (
    DEMAND,
    LONE,
    MINED,
    OPENED,
    PREMIUM,
    PROGRESS,
    SAFE,
    TELLS,
    UNSURE,
    UNSURE_NEAR,
    ZERO,
    risk_of,
)
from minelab.kernels.jit import i64, inline, subkernel, subroutine
from minelab.strategies.network import feature_row

_AVERAGED = feature_row(
    "chance", "chance_variance", "worth", "waiting_premium", "demand", "progress", "risk", "lone"
)
OUTLOOK = feature_row(
    "chance",  # This is the chance that a chord will be made on the cell.
    "margin",  # This is what that chord would save, given the chances of the others.
    "untouched",  # This is the chance that no chord will open or flag the cell.
    "worth",  # This is what a further chord would gain by opening the cell, or lose by flagging it.
    "premium",  # This is one more than the premium, but at least 0, times the chance that the cell is safe.
    # For a telling cell, these are means over the unsure cells beside it.
    "asked_zero",
    "asked_doubt",
    "asked_chance",
    ("near", _AVERAGED),  # These are means over the cell's neighbours.
    ("far", _AVERAGED),  # These are the means of those means.
)
_WIDTH, _AVERAGED_WIDTH = OUTLOOK.itemsize // 8, _AVERAGED.itemsize // 8
_NEAR, _FAR = _WIDTH - 2 * _AVERAGED_WIDTH, _WIDTH - _AVERAGED_WIDTH
# A click sums the outlook over its own cell, the cells that it opens, the lone ones among those, and its new flags.
OUTLOOK_SUMS = feature_row(*((name, OUTLOOK) for name in ("clicked", "opened", "cleared", "flagged")))
_CLICKED, _OPENED, _CLEARED, _FLAGGED = range(0, 4 * _WIDTH, _WIDTH)

_STEPS = 3  # Only the cells within this many steps of a safe cell are forecast.
_ITERATIONS = 4
_SHARPNESS = 3.0  # The log-odds of a chord are this many times its margin.
_DELAY = 0.3  # A chord that waits for unsure cells loses this much, times the square root of their number.


@subkernel
def outlook_of(near: np.ndarray, states: np.ndarray, risks: np.ndarray, facts: np.ndarray) -> np.ndarray:
    """Return a row of OUTLOOK for each cell of an area. It is filled in for the cells that a click can change."""
    cells, changeable = _cells_by_distance(near, states)
    outlook, values = np.zeros((len(states), _WIDTH)), np.zeros((len(states), _AVERAGED_WIDTH))
    rows, sources = outlook.reshape(-1).view(OUTLOOK), values.reshape(-1).view(_AVERAGED)
    chances, margins, untouched, worths = _forecast(near, states, risks, facts, cells)
    for cell in cells:
        row, source, risk = rows[cell], sources[cell], risk_of(states, risks, cell)
        row.chance, row.margin, row.untouched = chances[cell], margins[cell], untouched[cell]
        row.worth = worths[cell] * untouched[cell]
        row.premium = max(0.0, facts[cell, PREMIUM] + 1) * (1 - risk)
        source.chance, source.chance_variance = row.chance, row.chance * (1 - row.chance)
        source.worth, source.waiting_premium = row.worth, row.premium * (facts[cell, UNSURE_NEAR] > 0)
        source.demand, source.progress = facts[cell, DEMAND], facts[cell, PROGRESS]
        source.risk, source.lone = risk, facts[cell, LONE]
        for side in range(MOST_NEIGHBOURS if facts[cell, TELLS] else 0):
            other = i64(near[cell, side])
            share, risk = (states[other] == UNSURE) / facts[cell, UNSURE_NEAR], abs(risks[other])
            row.asked_zero += share * facts[other, ZERO]
            row.asked_doubt += share * risk * (1 - risk)
            row.asked_chance += share * chances[other]
    _average(near, cells, values, 0, outlook, _NEAR)
    _average(near, cells[:changeable], outlook, _NEAR, outlook, _FAR)
    return outlook


@subroutine
def sum_outlook(
    near: np.ndarray, states: np.ndarray, facts: np.ndarray, outlook: np.ndarray, click: int, sums: np.ndarray
) -> None:
    """Fill in a row of OUTLOOK_SUMS for one click."""
    is_chord = states[click] == OPENED
    for column in range(_WIDTH):
        sums[_CLICKED + column] = outlook[click, column]
    for side in range(MOST_NEIGHBOURS if is_chord else 1):
        cell = i64(near[click, side]) if is_chord else click
        if states[cell] == SAFE:
            for column in range(_WIDTH):
                sums[_OPENED + column] += outlook[cell, column]
                sums[_CLEARED + column] += outlook[cell, column] * facts[cell, LONE]
        elif states[cell] == MINED:
            for column in range(_WIDTH):
                sums[_FLAGGED + column] += outlook[cell, column]


@subkernel
def _cells_by_distance(near: np.ndarray, states: np.ndarray) -> tuple[np.ndarray, int]:
    """Return the cells within _STEPS of a safe cell, nearest first, and how many come before the last step."""
    cells, is_listed = np.empty(len(states) + 1, np.int64), np.zeros(len(states), np.bool_)
    first, count = 0, 0
    for cell in range(len(states)):
        cells[count], is_listed[cell] = cell, cell == 0 or states[cell] == SAFE
        count += states[cell] == SAFE
    for _ in range(_STEPS):
        ring, first = range(first, count), count
        for number in ring:
            for side in range(MOST_NEIGHBOURS):
                cells[count] = other = near[cells[number], side]
                count += not is_listed[other]
                is_listed[other] = True
    return cells[:count], first


@subkernel
def _forecast(
    near: np.ndarray, states: np.ndarray, risks: np.ndarray, facts: np.ndarray, cells: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return each cell's chance of a chord, that chord's margin, its chance of being untouched, and its worth."""
    size = len(states)
    chances, margins, untouched, worths = np.zeros(size), np.zeros(size), np.ones(size), np.zeros(size)
    chords, bases, count = np.empty(len(cells), np.int64), np.empty(len(cells)), 0
    for cell in range(size):
        worths[cell] = facts[cell, LONE] - risk_of(states, risks, i64(cell))
    for cell in cells:
        if facts[cell, PREMIUM] > -np.inf:
            zero = 0.0
            for side in range(MOST_NEIGHBOURS):
                zero = max(zero, facts[near[cell, side], ZERO])
            chords[count], bases[count] = cell, zero - 1 - _DELAY * np.sqrt(facts[cell, UNSURE_NEAR])
            count += 1
    for _ in range(_ITERATIONS):
        for number in range(count):
            cell, gain = chords[number], 0.0
            for side in range(MOST_NEIGHBOURS):
                gain += worths[near[cell, side]] * untouched[near[cell, side]]
            # A hidden cell must be opened first, unless another chord does that.
            entry = (states[cell] != OPENED) * untouched[cell] * (1 - facts[cell, LONE])
            margins[cell] = bases[number] + gain / (1 - chances[cell]) - entry
        for number in range(count):
            cell = chords[number]
            is_number = max(0.0, 1 - risk_of(states, risks, cell) - facts[cell, ZERO])
            # Going only half of the way damps the swings between rivals, and keeps every chance below 1.
            change = (is_number / (1 + np.exp(-_SHARPNESS * margins[cell])) - chances[cell]) / 2
            factor = 1 - change / (1 - chances[cell])
            chances[cell] += change
            for side in range(MOST_NEIGHBOURS):
                untouched[near[cell, side]] *= factor
    return chances, margins, untouched, worths


@inline
def _average(
    near: np.ndarray, cells: np.ndarray, values: np.ndarray, start: int, means: np.ndarray, means_start: int
) -> None:
    """Write the means over each cell's neighbours, for _AVERAGED_WIDTH columns from `start` on."""
    for cell in cells:
        for column in range(_AVERAGED_WIDTH):
            total = 0.0
            for side in range(MOST_NEIGHBOURS):
                total += values[near[cell, side], start + column]
            means[cell, means_start + column] = total / MOST_NEIGHBOURS
