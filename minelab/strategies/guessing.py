"""Strategies by name, and `guess`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from minelab import checks
from minelab.board import Board
from minelab.cells import FLAG, Cell, as_arrays, in_reading_order
from minelab.drawable import Drawable
from minelab.errors import UsageError
from minelab.solver.conflict import naming_conflicts
from minelab.solver.exact import refresh_risks, settle
from minelab.solver.knowledge import Knowledge
from minelab.strategies.base import Chooser, Columns, Strategy, UsersFunction, risk_of, safest_candidates
from minelab.strategies.safest import Safest

if TYPE_CHECKING:
    import pandas as pd

BUILT_IN: dict[str, Callable[[], Chooser]] = {"safest": Safest}
DEFAULT_STRATEGY = "safest"


def chooser_for(strategy: Strategy) -> Chooser:
    if callable(strategy):
        return UsersFunction(strategy)
    return BUILT_IN[checks.one_of(strategy, "a strategy that is not a function", BUILT_IN)]()


def with_flags(board: Board, mines: frozenset[Cell]) -> Board:
    """The board that a strategy is handed, on which every proven mine is flagged."""
    return board.changed(*as_arrays(mines), np.full(len(mines), FLAG, np.uint8))


@dataclass(frozen=True, repr=False)
class Pick(Drawable):
    board: Board
    strategy: str
    cell: Cell
    risk: float
    columns: Columns = field(compare=False)

    @cached_property
    def candidates(self) -> "pd.DataFrame":
        """A row for each cell that was weighed, the winner first."""
        import pandas as pd

        return pd.DataFrame(self.columns)

    def __repr__(self) -> str:
        return f"<Pick by {self.strategy}: {self.cell}, risk {self.risk:.2%}>"


def guess(board: Board, strategy: Strategy = DEFAULT_STRATEGY) -> Pick:
    """The cell that a strategy would open. If any cell is certainly safe, the first of those."""
    chooser = chooser_for(strategy)
    knowledge = Knowledge.of(board)
    with naming_conflicts(board):
        settle(knowledge, "count")
        refresh_risks(knowledge)
    safe, mines = knowledge.take_found()
    if safe:
        cell = in_reading_order(safe)[0]
        return Pick(board, chooser.name, cell, 0.0, safest_candidates(knowledge, board.standing, cell))
    if not knowledge.has_undecided:
        raise UsageError("there is nothing to guess: every hidden cell is a mine")
    cell = chooser.choose(knowledge, board.standing, lambda: with_flags(board, mines))
    columns = chooser.candidates(knowledge, board.standing, cell)
    return Pick(board, chooser.name, cell, risk_of(knowledge, board.standing, cell), columns)
