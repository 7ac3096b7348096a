"""A quick look-ahead: what each number that a cell could show would prove, from the clues close by."""

import math

from minelab.cells import HIDDEN, MINE
from minelab.compiled import count_ones, i64, routine
from minelab.strategies.endless.window import SIDE, STEPS, Window

_SHARED, _NEED, _OUTSIDE = range(3)  # of a clue: its cells beside ours, as bits; its mines; its other cells
_EVER_MINED, _EVER_SAFE, _UNMET, _UNFILLED = range(4)  # of a number: bits of cells, then bits of clues
_TOTALS = 256  # where the weight of each number is kept, after those of the patterns
_MOST_CELLS, _MOST_RISK = 7, 0.45  # past these, a safe guess is worth too little to look into


@routine
def foresee(window: Window, at: int) -> tuple[float, float, float, float]:
    """Given that the cell is safe: the chance of proving another safe, the mean root of how many, the mean number
    of mines proved, and the chance of its likeliest number. Neighbours are weighed as if independent.
    """
    codes, clues, outcomes, weights, cells = (
        window.codes,
        window.clues,
        window.outcomes,
        window.weights,
        window.queue,
    )
    count = 0
    for step in STEPS:
        if codes[at + step] == HIDDEN:
            cells[count], count = at + step, count + 1
    if count > _MOST_CELLS or window.risk[at] > _MOST_RISK:
        return 0.0, 0.0, 0.0, 0.0
    weights[0] = 1.0
    for i in range(count):
        risk = window.risk[cells[i]]
        for pattern in range(1 << i):
            weights[pattern | 1 << i] = weights[pattern] * risk
            weights[pattern] *= 1 - risk
    clue_count = 0
    for dy in range(-2, 3):
        for dx in range(-2, 3):
            clue = at + dy * SIDE + dx
            if codes[clue] > 8:
                continue
            shared, need, room = 0, i64(codes[clue]), 0
            for step in STEPS:
                need -= codes[clue + step] == MINE
                room += (codes[clue + step] == HIDDEN) & (clue + step != at)
            for i in range(count if room else 0):
                gap = abs(cells[i] - clue)
                shared |= i64((gap == 1) | (abs(gap - SIDE) <= 1)) << i
            if shared:
                clues[clue_count, _SHARED], clues[clue_count, _NEED] = shared, need
                clues[clue_count, _OUTSIDE] = room - count_ones(shared)
                clue_count += 1

    for number in range(count + 1):
        weights[_TOTALS + number] = 0.0
        for field in range(4):
            outcomes[number, field] = 0
    total = 0.0
    for pattern in range(1 << count):
        fits, unmet, unfilled = True, 0, 0
        for c in range(clue_count):
            left = clues[c, _NEED] - count_ones(pattern & clues[c, _SHARED])
            if left < 0 or left > clues[c, _OUTSIDE]:
                fits = False
                break
            unmet, unfilled = unmet | i64(left > 0) << c, unfilled | i64(left < clues[c, _OUTSIDE]) << c
        if fits:
            number = count_ones(pattern)
            weights[_TOTALS + number] += weights[pattern]
            total += weights[pattern]
            outcomes[number, _EVER_MINED] |= pattern
            outcomes[number, _EVER_SAFE] |= ~pattern
            outcomes[number, _UNMET] |= unmet
            outcomes[number, _UNFILLED] |= unfilled

    progress = freed = found = likeliest = 0.0
    for number in range(count + 1):
        if weights[_TOTALS + number] > 0:
            chance, beyond_safe, beyond_mined = weights[_TOTALS + number] / total, 0, 0
            for c in range(clue_count):
                beyond_safe = max(beyond_safe, clues[c, _OUTSIDE] * (~outcomes[number, _UNMET] >> c & 1))
                beyond_mined = max(beyond_mined, clues[c, _OUTSIDE] * (~outcomes[number, _UNFILLED] >> c & 1))
            safe = count - count_ones(outcomes[number, _EVER_MINED]) + beyond_safe
            progress, freed = progress + chance * (safe > 0), freed + chance * math.sqrt(safe)
            found += chance * (count_ones(~outcomes[number, _EVER_SAFE]) + beyond_mined)
            likeliest = max(likeliest, chance)
    return progress, freed, found, likeliest
