"""The caption, the frame rate and the window of the views that follow a running game."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from minelab.cells import Region
from minelab.core.board import Board
from minelab.storage.step import Step


def headline(title: str, board: Board, step: Step | None = None, state: str = "playing") -> str:
    """Join the title, the score, the lives, what the step did and how the game ended, where those are known."""
    parts = [title]
    parts += [] if board.score is None else [f"score {board.score:,}"]
    parts += [] if board.lives is None else [f"lives {board.lives:,}"]
    parts += [] if step is None else [step.problem or step.plan.summary]
    parts += [] if state == "playing" else [state]
    return "  ·  ".join(parts)


def centred(width: int, height: int, on: Region) -> Region:
    return Region(on.x + (on.width - width) // 2, on.y + (on.height - height) // 2, width, height)


class Throttle:
    """Limits how often frames are drawn.

    After a frame, the game plays for at least `least_interval` seconds, and for at least `play_per_frame` times as
    long as the frame took.
    """

    def __init__(self, least_interval: float, play_per_frame: float) -> None:
        self._least_interval, self._play_per_frame = least_interval, play_per_frame
        self._next_time = 0.0

    @property
    def is_due(self) -> bool:
        return monotonic() >= self._next_time

    def make_due(self) -> None:
        self._next_time = 0.0

    @contextmanager
    def frame(self) -> Iterator[None]:
        began = monotonic()
        yield
        ended = monotonic()
        self._next_time = ended + max(self._least_interval, self._play_per_frame * (ended - began))
