"""Gathers the boards that a comparison runs on."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Any

from minelab.core.board import Board
from minelab.decide.player import Player
from minelab.errors import UsageError
from minelab.game.game import Game
from minelab.playing.session import Session
from minelab.storage.step import Step

# It takes up a stage only when those before it are stuck, so it comes to the positions that give a board its grade.
_STEP_BY_STEP = Player(["reduction", "subset", "sat"], bypass_at=1)


def boards_of(source: Any) -> list[Board]:
    """List the boards of a Board, a Step, a recording, a Game, or any collection of them."""
    boards = list(_flattened(source))
    if not boards:
        raise UsageError("there are no boards to compare on")
    return boards


def _flattened(source: Any) -> Iterator[Board]:
    if isinstance(source, Board):
        yield source
    elif isinstance(source, Step):
        if source.result is not None:
            yield source.snapshot.with_proven_flags_as_mines()
    elif isinstance(source, Game):
        yield from _flattened(_played_out(source))
    elif isinstance(source, Iterable) and not isinstance(source, str | bytes):
        for item in source:
            yield from _flattened(item)
    else:
        raise UsageError(
            f"expected Boards, Steps, recordings or Games, not {type(source).__name__}; "
            "open a file with load or load_recording"
        )


def _played_out(game: Game) -> list[Step]:
    if game.blank_board().endless:
        raise UsageError("an endless Game cannot be played out: record some steps, and compare on those")
    steps: list[Step] = []
    session = Session(deepcopy(game), player=_STEP_BY_STEP)
    session.listeners.append(steps.append)
    session.run(show=False)
    return steps
