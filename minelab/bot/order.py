"""What a bot is asked to do, and what its worker answers. These travel through pipes, and are never stored."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from minelab.errors import MinelabError

Size = tuple[int, int] | None

CLOSED = "closed"


@dataclass(frozen=True)
class Order:
    """The checked arguments of `Bot.start`."""

    folder: Path
    seconds: float | None
    player_name: str
    parts: bytes  # The player, the site and the browser's arguments are pickled. Only the worker loads them.
    has_seeds: bool
    seed: int | None
    max_score: int | None
    python_bytes: float
    browser_bytes: float
    seconds_to_begin: float  # A game that takes longer to begin counts as hung.
    seconds_a_step: float  # So does one that takes longer over a step.


class UnderWay(NamedTuple):
    """A game has made its first step. `size` is its board's columns and rows, or None if that is endless."""

    size: Size


class Ending(NamedTuple):
    """How a game ended, and the error if it failed."""

    ended_by: str
    error: MinelabError | None = None
