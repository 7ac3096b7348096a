"""Plays a position to its end from each of several guesses, on sampled layouts, to learn what each is worth.

A rollout never dies. A guess that would hit a mine is made on a layout drawn again without that mine, and the
result is the chance of having survived them all. That has the mean of a win or a loss, and far less noise.
"""

import math
from typing import NamedTuple

import numpy as np

from minelab.cells import HIDDEN, UNREAD
from minelab.game.rules import SPREAD, World, begin_opening, new_world
from minelab.kernels.jit import LIMIT, SPENT, i64, kernel, routine, subkernel, subroutine
from minelab.kernels.records import record
from minelab.solver.state.arrays import (
    ACTIVE,
    DONE,
    MINES_LEFT,
    UNDECIDED,
    UNFINISHED,
    Known,
    learn,
    remaining_counts,
)
from minelab.solver.state.knowledge import Knowledge, PositionKey
from minelab.strategies.advancing import COMPLETE, advance
from minelab.strategies.network import Network
from minelab.strategies.walled.endgame import MOST_CELLS, list_layouts, search
from minelab.strategies.walled.fifty_fifties import LEAST_5050, exposure
from minelab.strategies.walled.rollout_layouts import draw_layout, shuffled
from minelab.strategies.walled.rollout_policy import rollout_guess
from minelab.strategies.walled.trial import copy_known, survey

_LAYOUTS = 200  # a rollout ends with the exact chance to win from this many
_CELLS = 40
_UNKNOWN_CHANCE = 0.5  # of a position that is too hard to count
_NEXT_CANDIDATES, _LATER_CANDIDATES = 6, 3  # that the look-ahead weighs
_WORK_A_CELL = 450  # of opening it, and of the logic that follows
_CHOICES = 1 << 16
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_REMEMBERED = 256  # positions of one layout

# What was decided in a position: a guess and its safety, or the cell -1 and the chance to win.
CHOICE = record(("key", "i8"), ("cell", "i8"), ("chance", "f8"))


class Table(NamedTuple):
    """What rollouts are made on. Each Known has the size of the position."""

    world: World
    game: Known  # that is being played
    surveyed: Known  # the same, for a guess
    trial: Known
    choices: np.ndarray  # of CHOICE, by the low bits of their keys

    @classmethod
    def of(cls, key: PositionKey) -> "Table":
        game, surveyed, trial = (Knowledge.from_key(key).known for _ in range(3))
        world = new_world(game.cells.copy(), game.tiles, key.stride)
        return cls(world, game, surveyed, trial, np.zeros(_CHOICES, CHOICE))


@subroutine
def _restart(known: Known, world: World, game: Known) -> None:
    copy_known(known, game)
    for cell in range(len(world.shown)):
        world.shown[cell], game.risk[cell] = known.cells[cell], 0.0
    world.opened[0] = world.flagged[0] = world.tally[SPREAD] = 0


@routine
def fingerprint(known: Known) -> int:
    """Of what is left to solve, whatever the cleared part shows."""
    key = np.uint64(known.tally[MINES_LEFT] + 1) * _MIXER
    for cell in range(len(known.cells)):
        if known.cells[cell] == HIDDEN or known.marks[cell] & ACTIVE:
            need = 0 if known.cells[cell] == HIDDEN else remaining_counts(known, i64(cell))[0]
            key = (key ^ key >> np.uint64(29) ^ np.uint64(8 * cell + need)) * _MIXER
    return i64(key ^ key >> np.uint64(32))


@subkernel
def _exact_chance(known: Known, log_layouts: float, meter: np.ndarray) -> float:
    """The chance to win, or -1 if there are too many layouts."""
    if known.tally[UNDECIDED] > _CELLS or log_layouts > math.log(_LAYOUTS):
        return -1.0
    cells, count = np.empty(known.tally[UNDECIDED], np.int64), 0
    for cell in range(len(known.cells)):
        if known.cells[cell] == HIDDEN:
            cells[count], count = cell, count + 1
    meter[LIMIT], mines = meter[SPENT] + 1_000_000, known.tally[MINES_LEFT]
    layouts = list_layouts(known, cells, mines, mines, i64(_LAYOUTS + 1), meter)
    best = -1
    if len(layouts):
        for wins in search(known, cells, layouts, i64(MOST_CELLS), np.bool_(False), meter):
            best = max(best, wins)
    return best / len(layouts) if best > 0 else -1.0


@subkernel
def _choose(table: Table, network: Network, candidates: int, meter: np.ndarray) -> tuple[int, float]:
    """The rollout policy is a faster `best`, with a small endgame and few candidates."""
    known = table.surveyed
    copy_known(table.game, known)
    log_layouts = survey(known, meter)
    if log_layouts == -math.inf:
        return -1, _UNKNOWN_CHANCE
    chance = _exact_chance(known, log_layouts, meter)
    if chance >= 0:
        return -1, chance
    shares = exposure(known, table.trial, log_layouts, LEAST_5050, meter)
    cell = rollout_guess(known, table.trial, log_layouts, shares, network, candidates, meter)
    return cell, 1 - known.risk[cell]


@kernel
def roll_out(
    known: Known, cells: np.ndarray, seeds: np.ndarray, table: Table, network: Network, meter: np.ndarray
) -> np.ndarray:
    """For each seed and each cell, an unbiased estimate of the chance to win with that guess. `known` is surveyed.

    There are fewer rows if the meter runs out.
    """
    world, game, mined = table.world, table.game, table.world.mined
    chances, first_layout = np.empty((len(seeds), len(cells)), np.float64), np.empty(len(mined), np.uint8)
    # The positions met on one seed, each with its chance to win: candidates that come to the same one share that.
    keys, worth = np.empty(_REMEMBERED, np.int64), np.empty(_REMEMBERED, np.float64)
    learnt, work = np.zeros(1, np.int64), np.zeros(2, np.int64)
    for row, seed in enumerate(seeds):
        order, met = shuffled(known, seed), 0
        if not draw_layout(known, order, seed, i64(0), first_layout, work):
            return chances[:row]
        for c in range(len(cells)):
            _restart(known, world, game)
            for i in range(len(mined)):
                mined[i] = first_layout[i]
            cell, survival = cells[c], 1 - known.risk[cells[c]]
            learnt[0] = turn = guesses = 0
            first_new = met
            while cell >= 0:
                meter[SPENT] += work[SPENT]
                work[SPENT] = 0
                if meter[SPENT] > meter[LIMIT]:
                    return chances[:row]
                if mined[cell]:
                    copy_known(game, table.trial)
                    learn(table.trial, cell, i64(UNREAD))
                    turn += 1
                    if not draw_layout(table.trial, order, seed, turn, mined, work):
                        survival *= _UNKNOWN_CHANCE
                        break
                begin_opening(world, cell)
                status, opened = UNFINISHED, world.opened[0]
                while status == UNFINISHED:
                    status = advance(world, game, learnt, 1.0, i64(2**62), i64(COMPLETE))[0]
                work[SPENT] += _WORK_A_CELL * (world.opened[0] - opened + 1) + 10 * len(mined)
                if status != DONE or not game.tally[UNDECIDED]:
                    survival *= 1.0 if status == DONE else _UNKNOWN_CHANCE
                    break
                key, earlier = fingerprint(game), 0
                while earlier < first_new and keys[earlier] != key:
                    earlier += 1
                if earlier < first_new:
                    survival *= worth[earlier]
                    break
                if met < _REMEMBERED:
                    keys[met], worth[met], met = key, survival, met + 1
                choice = table.choices[key & len(table.choices) - 1]
                if choice.key != key:
                    choice.key = key
                    choice.cell, choice.chance = _choose(
                        table, network, i64(_LATER_CANDIDATES if guesses else _NEXT_CANDIDATES), work
                    )
                guesses += 1
                cell, survival = choice.cell, survival * choice.chance
            for i in range(first_new, met):
                worth[i] = survival / worth[i]
            chances[row, c] = survival
    return chances
