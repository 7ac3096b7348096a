"""Mends a layout where logic is stuck, as Simon Tatham's Mines does: it fills or empties the cells around a clue.

Here the mines that one place gives up go to the next places that are stuck, so the rest stays as it was drawn.
A change may spoil an earlier deduction, so a layout is done only after a pass that changes nothing.
"""

import numpy as np

from minelab.cells import HIDDEN, MINE, UNREAD, WALL
from minelab.game.rules import begin_opening
from minelab.kernels.addressing import around, position, push
from minelab.kernels.jit import SPENT, i64, inline, kernel, subroutine
from minelab.noguess.clearing import (
    CSP,
    SAFE_CELLS,
    SUBSET,
    TOTAL,
    Clearing,
    Field,
    begin,
    exhaust,
    index_of,
    safe_left,
)
from minelab.noguess.drawing import charge, random_below
from minelab.solver.state.arrays import (
    ACTIVE,
    ACTIVE_CLUES,
    DONE,
    MINES_LEFT,
    TOO_HARD,
    queue_clue,
    remaining_counts,
)

_COUNTS_A_PASS = 100  # each may cost the whole frontier; after them, pairs of clues must do
_MOST_SAFE_CELLS_FOR_TOTAL = 32  # with more left, it hardly ever helps
_CELLS_PASSED_A_UNIT = 64
_WORK_A_MEND = 4
_CLUES_COMPARED = 6
# What a mend costs. The last two keep mines from clumping and openings from growing, which would lower 3BV.
_A_CHANGED_CELL, _AN_OWED_MINE, _AN_OPENED_CELL, _A_MINE_BESIDE, _A_NEW_ZERO = 10, 3, -2, 2, 4
_USUAL_MINES_BESIDE = 3


@kernel
def mend(
    field: Field, mined: np.ndarray, stream: np.ndarray, stage: int, noise: int, meter: np.ndarray
) -> int:
    """One pass from the start, which returns its number of mends. `noise` keeps two from undoing each other."""
    clearing = begin(field, mined)
    world, known, state = clearing
    safe_cells, counts = state[SAFE_CELLS], _COUNTS_A_PASS
    clues = np.empty(len(mined) + 1, np.int32)  # a stack that holds every active one
    clues[0] = listed = mends = 0
    while True:
        now = stage if counts else min(stage, SUBSET)
        status = exhaust(clearing, i64(min(now, CSP)))
        if now == TOTAL and status == DONE and safe_left(clearing) <= _MOST_SAFE_CELLS_FOR_TOTAL:
            status = exhaust(clearing, i64(TOTAL))
        if now >= CSP:
            meter[SPENT] += known.tally[ACTIVE_CLUES]
            counts = 0 if status == TOO_HARD else counts - 1
        if status != DONE:
            continue
        if not safe_left(clearing):
            break
        while listed < world.opened[0]:
            listed += 1
            push(clues, world.opened[listed])
        surplus = safe_cells - state[SAFE_CELLS]  # of mines
        if known.tally[ACTIVE_CLUES]:
            _settle_a_clue(clearing, clues, surplus, noise, stream)
        else:
            _break_in(field, clearing, surplus, stream, meter)
        mends += 1
    _restore_total(field, mined, safe_cells - state[SAFE_CELLS], stream)
    charge(meter, clearing)
    meter[SPENT] += _WORK_A_MEND * mends
    return mends


@subroutine
def _settle_a_clue(
    clearing: Clearing, clues: np.ndarray, surplus: int, noise: int, stream: np.ndarray
) -> None:
    """Fill or empty the undecided cells around the cheapest of a few active clues."""
    world, known, _ = clearing
    best, least, fills, compared = i64(0), i64(2**62), False, 0
    while compared < _CLUES_COMPARED:
        place = 1 + random_below(stream, i64(clues[0]))
        clue = i64(clues[place])
        if not known.marks[clue] & ACTIVE:
            clues[place] = clues[clues[0]]
            clues[0] -= 1
            continue
        compared += 1
        to_fill, to_empty = _costs(clearing, clue)
        bias = _AN_OWED_MINE * surplus + random_below(stream, 2 * noise + 1) - noise
        cost = min(to_fill + bias, to_empty - bias)
        if cost < least:
            best, least, fills = clue, cost, cost < to_empty - bias
    for cell in around(known.tiles, known.stride, best):
        if known.cells[cell] == HIDDEN and (world.mined[cell] != 0) != fills:
            _flip(clearing, cell)


@inline
def _costs(clearing: Clearing, clue: int) -> tuple[int, int]:
    """Of filling a clue's undecided cells with mines, and of emptying them."""
    world, known, _ = clearing
    to_fill, to_empty = 0, _AN_OPENED_CELL * remaining_counts(known, clue)[1]
    for cell in around(known.tiles, known.stride, clue):
        if known.cells[cell] != HIDDEN:
            continue
        beside = _mines_beside(clearing, cell)
        crowding = _A_MINE_BESIDE * (beside - _USUAL_MINES_BESIDE)
        if not world.mined[cell]:
            to_fill += _A_CHANGED_CELL + crowding
            continue
        zeros = i64(beside == 0)
        for other in around(known.tiles, known.stride, cell):
            if known.cells[other] != WALL and not world.mined[other]:
                zeros += _mines_beside(clearing, other) == 1
        to_empty += _A_CHANGED_CELL - crowding + _A_NEW_ZERO * zeros
    return to_fill, to_empty


@inline
def _mines_beside(clearing: Clearing, cell: int) -> int:
    mines = 0
    for other in around(clearing.known.tiles, clearing.known.stride, cell):
        mines += i64(clearing.world.mined[other])
    return mines


@subroutine
def _break_in(field: Field, clearing: Clearing, surplus: int, stream: np.ndarray, meter: np.ndarray) -> None:
    """Proven mines wall off the safe cells that are left. Mine one of those, or make a gap in its wall."""
    world, known, _ = clearing
    cell = first = random_below(stream, len(world.mined))
    while known.cells[cell] != HIDDEN or world.mined[cell]:
        cell = cell + 1 if cell + 1 < len(world.mined) else 0
    meter[SPENT] += (cell - first) % len(world.mined) // _CELLS_PASSED_A_UNIT
    if surplus + random_below(stream, i64(4)) > 1:
        x, y = position(known.tiles, known.stride, cell)
        while known.cells[cell] == HIDDEN:
            x, y = x + np.sign(field.x - x), y + np.sign(field.y - y)
            cell = index_of(field, x, y)
    _flip(clearing, cell)


@subroutine
def _flip(clearing: Clearing, cell: int) -> None:
    """Add or remove the mine of an undecided cell, or open a proven one, and correct the clues beside it."""
    world, known, state = clearing
    change = 1 - 2 * i64(world.mined[cell])
    world.mined[cell] = change > 0
    state[SAFE_CELLS] -= change
    if known.cells[cell] == MINE:
        known.cells[cell] = UNREAD
        begin_opening(world, cell)
    else:
        known.tally[MINES_LEFT] += change
    for other in around(known.tiles, known.stride, cell):
        if known.cells[other] <= 8:
            known.cells[other] = i64(known.cells[other]) + change
            queue_clue(known, other)


@subroutine
def _restore_total(field: Field, mined: np.ndarray, surplus: int, stream: np.ndarray) -> None:
    """Remove or add mines anywhere but at the start. The next pass sees to any harm."""
    while surplus:
        x, y = random_below(stream, field.width), random_below(stream, field.height)
        cell = index_of(field, x, y)
        if max(abs(x - field.x), abs(y - field.y)) > field.reach and (mined[cell] != 0) == (surplus > 0):
            mined[cell] = surplus < 0
            surplus -= np.sign(surplus)
