"""Plays a layout from its start by logic alone, and takes up a stronger stage only when it is stuck.

Opening a cell never spoils a deduction. So the order does not matter, and the last stage that was taken up is
the weakest that clears the layout.
"""

from typing import NamedTuple

import numpy as np

from minelab.game.rules import SAFE_OPENED, World, open_cell
from minelab.kernels.jit import i64, inline, kernel
from minelab.playing.many_kernel import known_of
from minelab.solver.counting.risks import count_changed, count_whole
from minelab.solver.state.arrays import DONE, TOO_HARD, UNFINISHED, Known
from minelab.strategies import advancing

REDUCTION, SUBSET, CSP, TOTAL = range(4)
LEARNT, STAGE, SAFE_CELLS = range(3)  # elements of `state`; `advance` keeps the first
_ROUNDS_A_CALL = 20  # then back to Python, which sees Ctrl-C
_ANY_SCORE = 2**62


class Field(NamedTuple):
    """What all the layouts of a request share."""

    blank: np.ndarray  # of a walled plane
    tiles: np.ndarray
    width: int
    height: int
    mines: int
    x: int  # of the start
    y: int
    reach: int  # how far from the start no mine lies


class Clearing(NamedTuple):
    world: World
    known: Known
    state: np.ndarray


@inline
def index_of(field: Field, x: int, y: int) -> int:
    return (y + 1) * (field.width + 2) + x + 1


@kernel
def begin(field: Field, mined: np.ndarray) -> Clearing:
    """A game on these mines, opened at the start."""
    size = len(mined)
    opened, flagged = np.empty(size + 1, np.int32), np.empty(size + 1, np.int32)
    opened[0] = flagged[0] = 0
    tally, state = np.zeros(3, np.int64), np.zeros(3, np.int64)
    world = World(mined, field.blank.copy(), field.tiles, field.width + 2, opened, flagged, tally)
    open_cell(world, index_of(field, field.x, field.y))
    state[LEARNT], state[SAFE_CELLS] = opened[0], field.width * field.height - field.mines
    return Clearing(world, known_of(world, field.mines), state)


@inline
def safe_left(clearing: Clearing) -> int:
    return clearing.state[SAFE_CELLS] - clearing.world.tally[SAFE_OPENED]


@kernel
def exhaust(clearing: Clearing, stage: int) -> int:
    """Open all that a stage can prove. UNFINISHED: call again. TOO_HARD: quick counting gave up."""
    world, known, state = clearing
    depth = i64(advancing.REDUCTION if stage == REDUCTION else advancing.SUBSET)
    for _ in range(_ROUNDS_A_CALL):
        if advancing.advance(world, known, state, 1.0, i64(_ANY_SCORE), depth)[0] == UNFINISHED:
            continue
        if stage < CSP or not safe_left(clearing):
            return DONE
        status = count_changed(known, 1.0)
        if stage == TOTAL and status == DONE and not known.found[0]:
            status = count_whole(known)[0]
        if status == TOO_HARD or (status == DONE and not known.found[0]):
            return status
    return UNFINISHED


@kernel
def climb(clearing: Clearing, strongest: int) -> int:
    """Exhaust each stage in turn. Once DONE, `state[STAGE]` cleared the layout, unless it is past `strongest`."""
    while clearing.state[STAGE] <= strongest:
        status = exhaust(clearing, clearing.state[STAGE])
        if status != DONE or not safe_left(clearing):
            return status
        clearing.state[STAGE] += 1
    return DONE
