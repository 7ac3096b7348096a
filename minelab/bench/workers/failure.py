"""A player's error, as a worker sends it to the caller."""

import traceback
from typing import NamedTuple

from minelab.core.board import Board
from minelab.errors import StrategyFailed
from minelab.game_sets.sets import GameSet, Layouts, game_seed
from minelab.tracebacks import Frame

_MOST_FRAMES = 12


class Failure(NamedTuple):
    """A worker returns this in place of raising, because the player's own error may not pickle."""

    strategy: str
    game: int
    what: str
    board: Board | None = None
    frames: tuple[Frame, ...] = ()

    def error(self, game_set: GameSet, role: str) -> StrategyFailed:
        seed = (
            ""
            if isinstance(game_set, Layouts)
            else f" (the Game with seed={game_seed(game_set.seed, self.game)})"
        )
        message = f"the {role} {self.strategy} failed in game {self.game}{seed}: {self.what}"
        return StrategyFailed(message, self.strategy, self.game, self.board, self.frames)


def own_frames(error: BaseException) -> tuple[Frame, ...]:
    """Return the lines of the user's code that led to the error."""
    frames = [
        Frame(frame.f_code.co_filename, line, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith(("minelab.", "contextlib"))
    ]
    half = _MOST_FRAMES // 2  # of a runaway recursion
    return tuple(frames if len(frames) <= _MOST_FRAMES else frames[:half] + frames[-half:])
