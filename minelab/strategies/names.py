"""This module looks up strategies by name, and defines `guess`."""

from functools import partial
from typing import Any, Protocol, runtime_checkable

from minelab.core import checks
from minelab.core.board import Board
from minelab.strategies.at_random import AtRandom
from minelab.strategies.base import Chooser, Strategy, UsersFunction
from minelab.strategies.batched import Batched
from minelab.strategies.best import Best
from minelab.strategies.guessing import Pick, pick_with
from minelab.strategies.safest import Safest

BUILT_IN = ("safest", "best", "random")
DEFAULT_STRATEGY = "best"
_BEST = Best()


@runtime_checkable
class HasStrategy(Protocol):
    """HasStrategy matches a Player, which this layer cannot import."""

    @property
    def solver(self) -> Any: ...
    @property
    def strategy(self) -> Strategy: ...


def chooser_for(strategy: Strategy | HasStrategy, seed: int | None = None) -> Chooser:
    """Return a new Chooser for a strategy. Only the strategy "random" uses the `seed`."""
    if isinstance(strategy, Best):
        return strategy.chooser()
    if isinstance(strategy, Batched):
        return UsersFunction(strategy, strategy.name)
    if callable(strategy):
        return UsersFunction(strategy)
    if not isinstance(strategy, str) and isinstance(strategy, HasStrategy):
        return chooser_for(strategy.strategy, seed)
    name = checks.one_of(strategy, "a strategy that is not a function", BUILT_IN)
    return _BEST.chooser() if name == "best" else Safest() if name == "safest" else AtRandom(seed)


def guess(board: Board, strategy: Strategy | HasStrategy = DEFAULT_STRATEGY) -> Pick:
    """Choose the cell to open next.

    If some cells are certainly safe, the first of them in reading order is chosen. Otherwise the strategy
    guesses.

    Args:
        board: The position. Its flags count as hidden cells.
        strategy: "best", "safest", "random", a `Best`, a `Batched`, a `Player`, or a function that takes a
            `Board` and returns a cell.

    Returns:
        The cell, with its risk and the reason for the choice.

    Raises:
        ImpossibleBoard: No layout of mines fits the board.
        UsageError: No cell is left to open, or a guess is needed on a board that has no mine total.

    Examples:
        >>> ml.guess(ml.Game(9, 9, 10).board).cell
        (0, 0)
    """
    return pick_with(board, strategy, partial(chooser_for, strategy))
