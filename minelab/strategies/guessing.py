"""Asks a chooser for its guess on one board."""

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

if TYPE_CHECKING:
    import pandas as pd

_SAFE = "it is certainly safe"


def with_flags(board: Board, mines: Collection[Cell]) -> Board:
    """The board that a strategy is handed, on which every proven mine is flagged."""
    return board.changed(*as_arrays(mines), np.full(len(mines), FLAG, np.uint8))


@dataclass(frozen=True, repr=False)
class Pick(Drawable):
    """A strategy's guess: its `cell`, `risk` and `reason`, and the `candidates` that it weighed."""

    _view = "figures:pick"

    board: Board
    strategy: Any
    cell: Cell
    risk: float
    reason: str  # why it won
    _new_chooser: Callable[[], Chooser] = field(compare=False)

    @cached_property
    def candidates(self) -> "pd.DataFrame":
        """A row for each cell that was weighed, the winner first. Worked out on first use."""
        import pandas as pd

        knowledge = Knowledge.of(self.board)
        _settle(knowledge)
        listed = safest_candidates if self.reason == _SAFE else self._new_chooser().candidates
        return pd.DataFrame(listed(knowledge, self.board.standing, self.cell))

    @property
    def strategy_name(self) -> str:
        return self._new_chooser().name

    def __repr__(self) -> str:
        risk = as_percent(self.risk)
        return f"<Pick by {self.strategy_name}: {self.cell}, risk {risk}, because {self.reason}>"


@stoppable
def pick_with(board: Board, strategy: Any, new_chooser: Callable[[], Chooser]) -> Pick:
    chooser = new_chooser()
    with tracking(board) as tracked:
        knowledge = tracked.knowledge
        with naming_conflicts(board):
            _settle(knowledge)
        tracked.collect_found()
        if tracked.safe:
            return safe_pick(board, strategy, tracked.safe, new_chooser)
        if not knowledge.has_undecided:
            raise UsageError("there is nothing to guess: every hidden cell is a mine")
        check_has_odds(board)
        # Users' strategies that are equal may still choose differently.
        if chooser.uses_risks and tracked.chooser[0] == strategy:
            chooser = tracked.chooser[1]
        else:
            tracked.chooser = (strategy, chooser)
            knowledge.touch_all()
        cell = chooser.choose(knowledge, board.standing, lambda: with_flags(board, tracked.mines))
        return Pick(
            board, strategy, cell, risk_of(knowledge, board.standing, cell), chooser.reason, new_chooser
        )


def safe_pick(
    board: Board, strategy: Any, safe: Collection[Cell], new_chooser: Callable[[], Chooser]
) -> Pick:
    """The first in reading order."""
    return Pick(board, strategy, min(safe, key=itemgetter(1, 0)), 0.0, _SAFE, new_chooser)


def _settle(knowledge: Knowledge) -> None:
    deduce_best_effort(knowledge, "count")
    update_risks(knowledge)
