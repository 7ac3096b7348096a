"""Plays a walled game to its end from each of several guesses, to learn what each was worth."""

import math

import numpy as np

from minelab.game.rules import World, begin_opening
from minelab.kernels.jit import i64, kernel
from minelab.solver.state.arrays import DONE, UNDECIDED, Known
from minelab.strategies.advancing import COMPLETE, advance
from minelab.strategies.safest import safest_walled
from minelab.strategies.walled.play_outs import exact_chance, fingerprint, restart
from minelab.strategies.walled.trial import copy_known, survey

_REMEMBERED = 1000


@kernel
def roll_out(
    world: World, known: Known, cells: np.ndarray, spare_world: World, spare: Known, trial: Known
) -> np.ndarray:
    """For each safe cell, an unbiased estimate of the chance that `safest` wins after it. NaN for a mine.

    Most of the luck of later guesses is taken out again, by a correction whose mean is zero.
    """
    values = np.full(len(cells), np.nan)
    keys, worth = (
        np.empty(_REMEMBERED, np.int64),
        np.empty(_REMEMBERED, np.float64),
    )  # of positions already met
    learnt, met = np.zeros(1, np.int64), 0
    for c in range(len(cells)):
        if world.mined[cells[c]]:
            continue
        restart(known, spare_world, spare)
        learnt[0] = 0
        cell, first_new, value = cells[c], met, 0.0
        while not world.mined[cell]:
            begin_opening(spare_world, cell)
            status, _, interior_risk = advance(spare_world, spare, learnt, 1.0, i64(2**62), i64(COMPLETE))
            if status != DONE or not spare.tally[UNDECIDED]:
                value += 1.0 if status == DONE else 0.5
                break
            key, earlier = fingerprint(spare), 0
            while earlier < first_new and keys[earlier] != key:
                earlier += 1
            if earlier < first_new:
                value += worth[earlier]
                break
            if met < _REMEMBERED:
                keys[met], worth[met], met = key, -value, met + 1
            copy_known(spare, trial)
            meter = np.zeros(2, np.int64)
            chance = exact_chance(spare, survey(trial, meter), meter)
            if chance >= 0:
                value += chance
                break
            cell = safest_walled(spare, interior_risk)
            risk = spare.risk[cell] if spare.risk[cell] else interior_risk
            value += (world.mined[cell] - risk) * (0.55 + 0.2 * math.exp(-spare.tally[UNDECIDED] / 60))
        for i in range(first_new, met):
            worth[i] += value
        values[c] = value
    return values
