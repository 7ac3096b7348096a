"""`probabilities`: each cell's exact chance of being a mine."""

import math

import numpy as np

from minelab.cells import HIDDEN, MINE, UNREAD, Cell, Region, copy_overlap
from minelab.core.board import Board
from minelab.core.interrupts import stoppable
from minelab.display import Drawable, as_percent
from minelab.solver.conflict import naming_conflicts
from minelab.solver.counting.risks import quick_risks
from minelab.solver.layout_count import log_layouts
from minelab.solver.methods import deduce_or_raise
from minelab.solver.state.arrays import DONE
from minelab.solver.state.knowledge import Knowledge, with_prior
from minelab.solver.tracking import Tracked, tracking

_MOST_CELLS_PRINTED = 2500


class Odds(Drawable):
    """Each cell's chance of being a mine: `odds[x, y]`, `odds.array`, `odds.window(region)` and `odds.interior`.

    NaN on open cells. Exactly 0.0 or 1.0 only where that is proved. `odds.log_layouts` counts the layouts.
    """

    _view = "figures:probabilities"

    __slots__ = ("_log_layouts", "_source", "_trust_flags", "board", "interior")

    def __init__(
        self, board: Board, source: np.ndarray | Tracked | None, interior: float, trust_flags: bool = False
    ) -> None:
        self.board = board
        self.interior = interior  # of a cell that touches no clue; NaN if there is none
        self._source, self._trust_flags = source, trust_flags
        self._log_layouts = math.inf if board.endless else None

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """An endless board is counted again: its tracker is shared with later boards and with strategies."""
        source = None if self.board.endless else self.array
        return Odds, (self.board, source, self.interior, self._trust_flags)

    @property
    def region(self) -> Region:
        """The board's region and, if it is endless, the cells beside that."""
        return self.board.region.grown(self.board.endless)

    @property
    def array(self) -> np.ndarray:
        """With the board's shape."""
        return self._source if isinstance(self._source, np.ndarray) else self.window(self.board.region)

    @property
    def log_layouts(self) -> float:
        """The natural logarithm of the number of layouts that fit, counted when it is first asked for.

        With no total they may hold any number of mines, whatever the density. On an endless board it is infinite.
        """
        if self._log_layouts is None:
            with stoppable:
                knowledge = Knowledge.of(self.board, self._trust_flags)
                deduce_or_raise(knowledge, "count")
                self._log_layouts = log_layouts(knowledge)
        return self._log_layouts

    def window(self, region: Region) -> np.ndarray:
        """Any region; NaN beyond a wall."""
        shown = self.board.window(region)
        risks = np.full(shown.shape, np.nan)
        if isinstance(self._source, np.ndarray):
            copy_overlap(self._source, self.board.region, risks, region)
            return risks
        counted = self._knowledge().risks_in(region)
        counted[(shown < HIDDEN) | (shown == UNREAD)] = np.nan
        if self.board.endless:
            return counted
        part = region.overlap(self.board.region)
        copy_overlap(counted[part.within(region)], part, risks, region)
        return risks

    def __getitem__(self, cell: Cell) -> float:
        shown = self.board[cell]
        x, y = cell
        if isinstance(self._source, np.ndarray):
            return self._source.item(y - self.board.region.y, x - self.board.region.x)
        return self._knowledge().risk(cell) if shown in ".F*" else np.nan

    def _knowledge(self) -> Knowledge:
        assert not isinstance(self._source, np.ndarray)
        if self._source is None or self._source.board is not self.board:  # or it has moved on with the game
            tracked = Tracked(self.board, self._trust_flags)
            deduce_or_raise(tracked.knowledge, "count")
            self._source = tracked
        return self._source.knowledge

    def __str__(self) -> str:
        region = self.region
        if region.area > _MOST_CELLS_PRINTED:
            return repr(self)
        risks = self.window(region).ravel().tolist()
        labels = [self._label(cell, risk).rjust(4) for cell, risk in zip(region.cells(), risks, strict=True)]
        return "\n".join(" ".join(labels[i : i + region.width]) for i in range(0, len(labels), region.width))

    def _label(self, cell: Cell, risk: float) -> str:
        if np.isnan(risk):
            return self.board[cell]
        return "safe" if risk == 0 else "mine" if risk == 1 else as_percent(risk, 0)

    def __repr__(self) -> str:
        return f"<Odds of {self.board!r}>"


def probabilities(
    board: Board, trust_flags: bool = False, *, mines: int | None = None, density: float | None = None
) -> Odds:
    """Each hidden cell's exact chance of being a mine, or TooHard.

    Every layout that fits is equally likely, or weighed by the density.
    `mines` and `density` override the board's, and a board with no total needs one. Walls stay where they are.

    >>> ml.probabilities(ml.Board.from_text("1.\\n..", mines=1))[1, 1]
    0.333...
    """
    board, density = with_prior(board, mines, density)
    if density:
        return _within_walls(board, trust_flags, density)
    if board.mines is not None:
        risks = np.empty(board.codes.shape)
        status, interior = quick_risks(board.codes, board.mines, MINE if trust_flags else HIDDEN, risks)
        if status == DONE:
            return Odds(board, risks, interior, trust_flags)
    with stoppable, tracking(board, trust_flags) as tracked, naming_conflicts(board, trust_flags):
        deduce_or_raise(tracked.knowledge, "count")
    return Odds(board, tracked, tracked.knowledge.interior_risk, trust_flags)


def _within_walls(board: Board, trust_flags: bool, density: float) -> Odds:
    tracked = Tracked(board, trust_flags)
    tracked.knowledge.density = tracked.knowledge.interior_risk = density
    with naming_conflicts(board, trust_flags):
        deduce_or_raise(tracked.knowledge, "count")
    return Odds(board, Odds(board, tracked, density).array, density, trust_flags)
