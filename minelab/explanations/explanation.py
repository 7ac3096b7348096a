"""`explain`: why a cell is safe, a mine, or neither for certain."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from minelab.cells import FLAG, HIDDEN, MINE, Cell, Region, as_cells, neighbours
from minelab.core import checks
from minelab.core.board import Board
from minelab.core.interrupts import stoppable
from minelab.display import Drawable, as_percent, counted
from minelab.errors import TooHard, UsageError
from minelab.explanations.argument import argue, numbered_lines
from minelab.explanations.forcing import Forcing, forcing_clues
from minelab.explanations.inference import Inference
from minelab.explanations.phrases import verdicts
from minelab.solver.conflict import naming_conflicts
from minelab.solver.methods import check_possible, deduce_or_raise
from minelab.solver.sat.witnesses import two_layouts
from minelab.solver.state.knowledge import Knowledge, check_solvable
from minelab.solver.tracking import tracking


@dataclass(frozen=True, repr=False, eq=False)
class Explanation(Drawable):
    """Why a cell is what it is. Print it for the argument, or draw it.

    A certain cell has `clues` and `steps`. An uncertain one has its `probability`, and two `layouts`.
    """

    _view = "explanations:explanation"

    board: Board
    cell: Cell
    probability: float  # of a mine; exactly 0.0 or 1.0 only when that is proved; else NaN with no total
    clues: frozenset[Cell] = frozenset()  # they force the cell, and none can be dropped
    uses_total: bool = False
    fewest: bool = False  # it is proved that no smaller set would do
    layouts: tuple[np.ndarray, ...] = ()  # with a mine on the cell, and without
    region: Region | None = None  # what the layouts cover

    @property
    def certain(self) -> bool:
        return not self.layouts

    @cached_property
    def steps(self) -> list[Inference]:
        """The whole argument, of which the text may sum up the middle."""
        if not (self.clues or self.uses_total):
            return []
        forcing = Forcing(self.clues, self.uses_total, self.fewest)
        return argue(self.board, self.cell, self.probability == 1, forcing)

    @property
    def headline(self) -> str:
        if not self.certain and self.board.lacks_total:
            return f"{self.cell} is uncertain, and its chance of being a mine depends on the mine total"
        if not self.certain:
            return f"{self.cell} is uncertain: its chance of being a mine is {as_percent(self.probability)}"
        grounds = [counted(len(self.clues), "clue")] * bool(self.clues) + ["the mine total"] * self.uses_total
        if not grounds:
            return f"{self.cell} is a known mine"
        return f"{self.cell} is {'a mine' if self.probability else 'safe'}, by {' and '.join(grounds)}"

    def __repr__(self) -> str:
        if not self.certain:
            return f"{self.headline}.\n{self._doubt()}"
        lines = numbered_lines(self.steps) if len(self.steps) > 1 else map(str, self.steps)
        return "\n".join([f"{self.headline}.", *lines])

    def _doubt(self) -> str:
        assert self.region is not None
        if not any(self.board.code(other) <= 8 for other in neighbours(self.cell)):
            if self.board.lacks_total:
                return "It touches no clue."
            rule = (
                "that is the board's density"
                if self.board.endless
                else "it shares the mines that clues leave"
            )
            return f"It touches no clue, so {rule}."
        mined, safe = self.layouts
        gained, lost = (
            set(as_cells(xs + self.region.x, ys + self.region.y)) - {self.cell}
            for ys, xs in (np.nonzero(safe & ~mined), np.nonzero(mined & ~safe))
        )
        fits = "every clue" if self.board.mines is None else "every clue and the total"
        changes = f", if instead {verdicts(gained, lost)}" if gained or lost else ""
        return f"One layout that fits {fits} has a mine there. Another fits with the cell safe{changes}."


@stoppable
def explain(board: Board, cell: Cell) -> Explanation:
    """Why a hidden cell is safe or a mine; or its chance, with two layouts that differ on it.

    Flags are not believed. Raises ImpossibleBoard if no layout fits, and TooHard if a budget runs out.

    >>> ml.explain(ml.Board.from_text("...\\n121", mines=2), (1, 0)).headline
    '(1, 0) is safe, by 3 clues'
    """
    check_solvable(board)
    cell = checks.cell(cell)
    if not board.holds(cell):
        raise UsageError(f"{cell} is outside this {board.width}x{board.height} board at {board.origin}")
    if board.code(cell) not in (HIDDEN, FLAG, MINE):
        raise UsageError(
            f"{cell} is already open, and shows {board[cell]}: only a hidden cell can be explained"
        )
    with tracking(board) as tracked, naming_conflicts(board):
        knowledge = tracked.knowledge
        _settle(knowledge, cell)
        probability = knowledge.risk(cell)
        if knowledge.code(cell) == HIDDEN:
            probability = math.nan if board.lacks_total else probability
            region, *layouts = two_layouts(board, knowledge, cell)
            return Explanation(board, cell, probability, layouts=tuple(layouts), region=region)
    if board.code(cell) == MINE:
        return Explanation(board, cell, 1.0, fewest=True)
    return Explanation(board, cell, probability, *forcing_clues(board, cell, probability == 1))


def _settle(knowledge: Knowledge, cell: Cell) -> None:
    """Decide the cell or count its risk. Hard parts that it does not depend on are no obstacle."""
    try:
        check_possible(knowledge)
    except TooHard:
        if knowledge.code(cell) == HIDDEN:
            raise
    if knowledge.code(cell) == HIDDEN and (knowledge.has_total or knowledge.is_estimated(cell)):
        deduce_or_raise(knowledge, "count")
