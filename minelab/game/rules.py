"""A game as kernels see it, and the one rule by which cells open."""

from typing import Any, NamedTuple

import numpy as np

from minelab.cells import FLAG, HIDDEN, MINE, QUESTION, UNREAD
from minelab.kernels.addressing import READY, TILE_CELLS, around, push
from minelab.kernels.jit import i64, inline, routine

# Elements of `tally`. SPREAD counts the cells of `opened` that are done.
SCORE, SAFE_OPENED, SPREAD = range(3)
# A left click; opening a cell whatever its mark; and flagging one whatever its mark.
CLICK, REVEAL, PLANT, MOVE_KINDS = range(4)


class World(NamedTuple):
    mined: np.ndarray
    shown: np.ndarray
    tiles: np.ndarray
    stride: int
    opened: np.ndarray  # a stack of every cell opened, in order
    flagged: np.ndarray  # a stack of the cells that kernels flagged, since it was last emptied
    tally: np.ndarray


def new_world(shown: np.ndarray, tiles: np.ndarray, stride: int) -> World:
    """With no mines yet."""
    opened, flagged = (np.empty(len(shown) + 1, np.int32) for _ in range(2))
    opened[0] = flagged[0] = 0
    return World(np.zeros(len(shown), np.uint8), shown, tiles, stride, opened, flagged, np.zeros(3, np.int64))


def is_cleared(safe_opened: Any, cells: int, mines: Any) -> Any:
    """Whether a walled game is won. Of one, or of each in an array."""
    return safe_opened == cells - mines


@inline
def begin_opening(world: World, cell: int) -> None:
    shown = world.shown[cell]
    if (shown == HIDDEN) | (shown == FLAG) | (shown == QUESTION):
        world.shown[cell] = UNREAD
        push(world.opened, cell)


@routine
def spread(world: World) -> int:
    """Finish opening cells. A zero and a mine alike open all their neighbours: that is a flood, and a blast.

    On a walled board a mine just ends the game. Returns -1, or a cell whose tile must first be made ready.
    """
    endless = len(world.tiles) > 0
    while world.tally[SPREAD] < world.opened[0]:
        cell = i64(world.opened[world.tally[SPREAD] + 1])
        if endless and not world.tiles[cell // TILE_CELLS, READY]:
            return cell
        world.tally[SPREAD] += 1
        beside = around(world.tiles, world.stride, cell)
        number = 0
        for other in beside:
            number += world.mined[np.uint64(other)]
        if world.mined[cell]:
            world.shown[cell] = MINE
        else:
            world.shown[cell] = number
            world.tally[SCORE] += number
            world.tally[SAFE_OPENED] += 1
        if endless if world.mined[cell] else number == 0:
            for other in beside:
                begin_opening(world, other)
    return -1


@routine
def open_cell(world: World, cell: int) -> int:
    begin_opening(world, cell)
    return spread(world)


@inline
def _chord(world: World, cell: int, moves: np.ndarray) -> None:
    """A click on a number opens its unflagged neighbours if its flags meet it, and flags them if it needs them all."""
    beside = around(world.tiles, world.stride, cell)
    need, room = i64(world.shown[cell]), 0
    for other in beside:
        shown = world.shown[other]
        need -= (shown == FLAG) | (shown == MINE)
        room += (shown == HIDDEN) | (shown == QUESTION)
    if need == 0 or need == room:
        for i in range(7, -1, -1):
            if (world.shown[beside[i]] == HIDDEN) | (world.shown[beside[i]] == QUESTION):
                push(moves, MOVE_KINDS * beside[i] + (PLANT if need else REVEAL))


@routine
def make_moves(world: World, moves: np.ndarray, safe_cells: int, has_mines: bool) -> tuple[int, bool]:
    """Work off a stack of moves, each MOVE_KINDS * cell + kind, which has room for the eight more of a chord.

    It ends early once `safe_cells` are open, on a mine, and at a cell whose mines have yet to be laid.
    Returns that cell or -1, and whether a mine was hit.
    """
    while moves[0] and world.tally[SAFE_OPENED] != safe_cells:
        cell, kind = divmod(i64(moves[moves[0]]), MOVE_KINDS)
        shown = world.shown[cell]
        is_unflagged = (shown == HIDDEN) | (shown == QUESTION)
        opens = (kind != PLANT and is_unflagged) or (kind == REVEAL and shown == FLAG)
        if (opens and not has_mines) or (len(world.tiles) and not world.tiles[cell // TILE_CELLS, READY]):
            return cell, False
        moves[0] -= 1
        if opens:
            blocked = open_cell(world, cell)
            if blocked >= 0 or world.mined[cell]:
                return blocked, world.mined[cell] != 0
        elif is_unflagged:
            world.shown[cell] = FLAG
            push(world.flagged, cell)
        elif kind == CLICK and shown <= 8:
            _chord(world, cell, moves)
    return -1, False
