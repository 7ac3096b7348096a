"""Plays a walled game to its end from each of several guesses, to learn what each was worth."""

import math

import numpy as np

from minelab.cells import HIDDEN
from minelab.game.rules import SPREAD, World, begin_opening
from minelab.kernels.jit import LIMIT, i64, inline, kernel, subkernel, subroutine
from minelab.solver.state.arrays import DONE, MINES_LEFT, UNDECIDED, Known
from minelab.strategies.advancing import COMPLETE, advance
from minelab.strategies.safest import safest_walled
from minelab.strategies.walled.endgame import MOST_CELLS, list_layouts, search
from minelab.strategies.walled.trial import copy_known, survey

_LAYOUTS = 200  # a rollout ends with the exact chance to win from this many
_CELLS = 40
_REMEMBERED = 1000


@subroutine
def _restart(world: World, known: Known, spare_world: World, spare: Known) -> None:
    copy_known(known, spare)
    for cell in range(len(world.shown)):
        spare_world.shown[cell], spare.risk[cell] = world.shown[cell], 0.0
    spare_world.opened[0] = spare_world.flagged[0] = spare_world.tally[SPREAD] = 0


@inline
def _fingerprint(known: Known) -> int:
    key = np.uint64(0)
    for code in known.cells:
        key = (key + np.uint64(code)) * np.uint64(0x100000001B3)
    return i64(key)


@subkernel
def _exact_chance(known: Known, trial: Known) -> float:
    """The chance to win, or -1 if there are too many layouts."""
    copy_known(known, trial)
    if known.tally[UNDECIDED] > _CELLS or survey(trial, np.zeros(2, np.int64)) > math.log(_LAYOUTS):
        return -1.0
    cells, count = np.empty(known.tally[UNDECIDED], np.int64), 0
    for cell in range(len(known.cells)):
        if known.cells[cell] == HIDDEN:
            cells[count], count = cell, count + 1
    meter, mines = np.zeros(2, np.int64), known.tally[MINES_LEFT]
    meter[LIMIT] = 1_000_000
    layouts = list_layouts(known, cells, mines, mines, i64(_LAYOUTS + 1), meter)
    best = -1
    if len(layouts):
        for wins in search(known, cells, layouts, i64(MOST_CELLS), np.bool_(False), meter):
            best = max(best, wins)
    return best / len(layouts) if best > 0 else -1.0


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
        _restart(world, known, spare_world, spare)
        learnt[0] = 0
        cell, first_new, value = cells[c], met, 0.0
        while not world.mined[cell]:
            begin_opening(spare_world, cell)
            status, _, interior_risk = advance(spare_world, spare, learnt, 1.0, i64(2**62), i64(COMPLETE))
            if status != DONE or not spare.tally[UNDECIDED]:
                value += 1.0 if status == DONE else 0.5
                break
            key, earlier = _fingerprint(spare), 0
            while earlier < first_new and keys[earlier] != key:
                earlier += 1
            if earlier < first_new:
                value += worth[earlier]
                break
            if met < _REMEMBERED:
                keys[met], worth[met], met = key, -value, met + 1
            chance = _exact_chance(spare, trial)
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
