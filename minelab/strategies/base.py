"""This module defines Chooser, the interface through which the code that plays calls any strategy."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from minelab.cells import Cell
from minelab.core import checks
from minelab.core.board import Board, Standing
from minelab.errors import UsageError
from minelab.solver.state.knowledge import Knowledge
from minelab.strategies.reasons import Reason

Strategy = str | Callable[[Board], Cell]
Columns = dict[str, np.ndarray]
_MOST_CANDIDATES = 20


class Chooser(Protocol):
    """A Chooser runs a strategy during one game. It is asked only when no cell is known to be safe."""

    name: str
    reason: Reason  # This says why the latest choice was made.
    uses_risks: bool  # If true, the risks are up to date when it is asked. If false, it reads only the board.

    def choose(self, knowledge: Knowledge, standing: Standing, board: Callable[[], Board]) -> Cell: ...

    def candidates(self, knowledge: Knowledge, standing: Standing, chosen: Cell) -> Columns:
        """Return columns for the cells that were considered, the chosen one first: x, y, risk and any scores."""

    def keep_to_frontier(self) -> bool:
        """Stop clicking far from the open part of an endless board. Return whether that changed anything."""


class UsersFunction:
    """UsersFunction makes a Chooser from a user's function, and checks the function's answers."""

    reason = Reason.USERS_FUNCTION
    uses_risks = False

    def __init__(self, function: Callable[[Board], Cell], name: str = "") -> None:
        self.name = name or str(getattr(function, "__name__", type(function).__name__))
        self._function = function

    def choose(self, knowledge: Knowledge, standing: Standing, board: Callable[[], Board]) -> Cell:
        seen = board()
        cell = checks.cell(self._function(seen), f"the answer of the strategy {self.name}")
        if not seen.holds(cell) or seen[cell] not in ".F":
            corner = seen.region[:2]
            hint = (
                f"; its top-left cell is {corner}, so add that to an array's indices" if any(corner) else ""
            )
            raise UsageError(
                f"the strategy {self.name} chose {cell}, which is not a hidden cell of the board{hint}"
            )
        return cell

    def candidates(self, knowledge: Knowledge, standing: Standing, chosen: Cell) -> Columns:
        return safest_candidates(knowledge, standing, chosen)

    def keep_to_frontier(self) -> bool:
        return False


def risk_of(knowledge: Knowledge, standing: Standing, cell: Cell) -> float:
    """Return a cell's risk, which is 0 for a protected first click."""
    return 0.0 if standing.protects(knowledge.is_untouched) else knowledge.risk(cell)


def safest_candidates(knowledge: Knowledge, standing: Standing, chosen: Cell) -> Columns:
    """Return columns for the chosen cell, followed by the safest other cells of the frontier."""
    frontier = knowledge.frontier_indices()
    frontier = frontier[frontier != knowledge.plane.index(chosen)]
    (xs, ys), risks = knowledge.plane.coordinates(frontier), knowledge.risks_at(frontier)
    order = np.lexsort((xs, ys, risks.round(9)))[: _MOST_CANDIDATES - 1]
    return {
        "x": np.append(chosen[0], xs[order]),
        "y": np.append(chosen[1], ys[order]),
        "risk": np.append(risk_of(knowledge, standing, chosen), risks[order]),
    }
