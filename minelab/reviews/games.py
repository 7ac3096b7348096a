"""Converts replays and recordings to the one form that a review reads."""

import math
import os
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from minelab.cells import FLAG, HIDDEN, MINE, is_clue
from minelab.core.board import Board
from minelab.errors import FormatError, UsageError
from minelab.formats.loading import load_any
from minelab.formats.replay import Replay
from minelab.formats.replays.classic_game import Move
from minelab.formats.replays.steps import ReplaySteps
from minelab.game.layout import bbbv
from minelab.storage.step import Step


class Turn(NamedTuple):
    """A move, and the number of the step in which it was made."""

    step: int
    move: Move


class PlayedGame(NamedTuple):
    """A played game: its moves, and the boards on which they were chosen."""

    turns: list[Turn]
    board: Callable[[int], Board]  # what was seen in a step, before its moves
    # yields every step's board, more quickly than `board` would
    boards: Callable[[], Iterable[tuple[int, Board]]]
    final: Board
    state: str
    bbbv: int | None  # None where the layout is not known
    title: str
    replay: Replay | None = None


def played(game: Any) -> PlayedGame:
    """Return the game in a replay, a recording, a sequence of Steps, or the file of one."""
    if isinstance(game, str | bytes | os.PathLike):
        # With a total given, a position loads, and gets the clearer error below.
        game = load_any(game, mines=0)
        if not isinstance(game, Iterable) or isinstance(game, Board):
            raise FormatError(
                "a review needs moves: give a replay or a recording, not a position or a layout"
            )
    if isinstance(game, ReplaySteps):
        game = game.replay
    if isinstance(game, Replay):
        turns = [Turn(number, move) for number, move in enumerate(game.moves)]
        boards = game.playback.game.boards
        return PlayedGame(
            turns, game.board, lambda: enumerate(boards()), game.final, game.state, game.bbbv, game.summary
        )._replace(replay=game)
    steps = list(game) if isinstance(game, Iterable) else [game]
    if others := [step for step in steps if not isinstance(step, Step)]:
        raise UsageError(f"review takes a replay, a recording or its path, not {type(others[0]).__name__}")
    if not steps:
        raise UsageError("there are no steps to review")
    return _from_steps(steps)


def _from_steps(steps: list[Step]) -> PlayedGame:
    """Convert a recording's steps. Cleanup clicks are left out, because they open only cells that were proved safe."""
    turns = []
    for step in steps:
        for action in step.plan.actions:
            if action.type == "flag":
                turns.append(Turn(step.number, Move(math.nan, "flag", action.cell)))
            elif not (action.is_cleanup or is_clue(step.board.code(action.cell))):
                hit = step.after.code(action.cell) == MINE
                turns.append(Turn(step.number, Move(math.nan, "open", action.cell, (action.cell,), hit)))
    final, state = steps[-1].after, steps[-1].state
    size = (
        f"endless, density {final.density:g}"
        if final.endless
        else f"{final.width}x{final.height}/{final.mines}"
    )
    shown = bbbv(np.isin(final.codes, (HIDDEN, FLAG, MINE))) if state == "won" else None
    boards = {step.number: step.board for step in steps}
    return PlayedGame(
        turns,
        boards.__getitem__,
        boards.items,
        final,
        state,
        shown,
        f"{size}, {'unfinished' if state == 'playing' else state}",
    )
