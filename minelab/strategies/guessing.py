"""This module asks a strategy for its guess on one board."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from minelab.cells import FLAG, Cell, as_arrays
from minelab.core.board import Board
from minelab.core.interrupts import stoppable
from minelab.display import Drawable, as_percent
from minelab.errors import UsageError
from minelab.solver.conflict import naming_conflicts
from minelab.solver.methods import deduce_best_effort, update_risks
from minelab.solver.state.knowledge import Knowledge, check_has_odds
from minelab.solver.tracking import tracking
from minelab.strategies.base import Chooser, risk_of, safest_candidates
from minelab.strategies.reasons import Reason

if TYPE_CHECKING:
    import pandas as pd


def with_flags(board: Board, mines: Collection[Cell]) -> Board:
    """Return the board with these mines flagged. A strategy receives every proven mine as a flag."""
    return board.changed(*as_arrays(mines), np.full(len(mines), FLAG, np.uint8))


@dataclass(frozen=True, repr=False)
class Pick(Drawable):
    """A Pick is a strategy's choice of a cell. `guess` returns one. You can print it or draw it.

    Attributes:
        board: The position.
        strategy: The strategy that chose.
        cell: The chosen cell, as `(x, y)`.
        risk: The chance that the cell is a mine.
        reason: Why the cell was chosen, such as "it has the lowest risk".
    """

    _view = "figures:pick"

    board: Board
    strategy: Any
    cell: Cell
    risk: float
    reason: str
    _new_chooser: Callable[[], Chooser] = field(compare=False)

    @cached_property
    def candidates(self) -> "pd.DataFrame":
        """A DataFrame with a row for each cell that the strategy considered, the chosen one first.

        The columns are `x`, `y`, `risk` and any scores of the strategy's own. It is computed on first use.
        """
        import pandas as pd

        knowledge = Knowledge.of(self.board)
        _deduce_and_count(knowledge)
        listed = safest_candidates if Reason(self.reason) is Reason.SAFE else self._new_chooser().candidates
        return pd.DataFrame(listed(knowledge, self.board.standing, self.cell))

    @property
    def strategy_name(self) -> str:
        """The strategy's name, as tables show it."""
        return self._new_chooser().name

    def __repr__(self) -> str:
        risk = as_percent(self.risk)
        return f"<Pick by {self.strategy_name}: {self.cell}, risk {risk}, because {self.reason}>"


@stoppable
def pick_with(board: Board, strategy: Any, new_chooser: Callable[[], Chooser]) -> Pick:
    """Solve a board, and return a safe cell if there is one, or else the strategy's guess."""
    chooser = new_chooser()
    with tracking(board) as tracked:
        knowledge = tracked.knowledge
        with naming_conflicts(board):
            _deduce_and_count(knowledge)
        tracked.collect_found()
        if tracked.safe:
            return safe_pick(board, strategy, tracked.safe, new_chooser)
        if not knowledge.has_undecided:
            raise UsageError("there is nothing to guess: every hidden cell is a mine")
        check_has_odds(board)
        # Only a built-in chooser is reused, because two of a user's strategies may be equal and still choose
        # differently.
        if chooser.uses_risks and tracked.chooser[0] == strategy:
            chooser = tracked.chooser[1]
        else:
            tracked.chooser = (strategy, chooser)
            knowledge.touch_all()
        cell = chooser.choose(knowledge, board.standing, lambda: with_flags(board, tracked.mines))
        return Pick(
            board, strategy, cell, risk_of(knowledge, board.standing, cell), chooser.reason.value, new_chooser
        )


def safe_pick(
    board: Board, strategy: Any, safe: Collection[Cell], new_chooser: Callable[[], Chooser]
) -> Pick:
    """Return a Pick of the first safe cell in reading order."""
    return Pick(board, strategy, min(safe, key=itemgetter(1, 0)), 0.0, Reason.SAFE.value, new_chooser)


def _deduce_and_count(knowledge: Knowledge) -> None:
    deduce_best_effort(knowledge, "count")
    update_risks(knowledge)
