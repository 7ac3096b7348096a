"""This module defines Step, which is one turn of a game, whether live or read from a recording."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, overload

from minelab.cells import Cell, Region
from minelab.core.actions import PathfinderPlan
from minelab.core.board import Board
from minelab.decide.result import SolverResult
from minelab.display import Drawable, counted
from minelab.storage.status import Snapshot, Status
from minelab.storage.table import Row, row_of, table_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Step(Drawable):
    """A Step is one turn of a game: the board that the solver saw, what it found, and the clicks that followed.

    Attributes:
        number: The step's place in the game, counted from 0.
        snapshot: What the session knew after the solver ran and before anything was clicked.
        result: What the solver found, or None if it did not run.
        plan: The clicks that were made.
        to_visualize: The regions that were read after the clicks.
        after: The board after the clicks.
        state: How the game stood afterwards: "playing", "won" or "lost".
        problem: Why the step did nothing, or None if it ran normally.
        clock: The seconds of play from the start of the session to the end of this step, or None if they were
            not recorded. Steps that differ only in their clocks are equal.
    """

    _view = "figures:step"

    number: int
    snapshot: Snapshot
    result: SolverResult | None
    plan: PathfinderPlan
    to_visualize: list[Region]
    after: Board
    state: str
    problem: str | None = None
    clock: float | None = field(default=None, compare=False)

    @property
    def success(self) -> bool:
        """Whether the step ran normally, so that `problem` is None."""
        return self.problem is None

    @property
    def board(self) -> Board:
        """The board as the solver saw it."""
        return self.snapshot.board

    @property
    def row(self) -> Row:
        """The step's figures, as they appear in a game's `table`."""
        row = row_of(self.result, self.plan, sum(region.area for region in self.to_visualize))
        return row | {"score": self.after.score, "lives": self.after.lives, "clock": self.clock}

    def status(self, cell: Cell) -> Status:
        """Return the status that a cell had after the solver ran and before anything was clicked."""
        return self.snapshot.status(cell)

    def __repr__(self) -> str:
        return f"<Step {self.number}: {self.problem or self.plan.summary}; {self.state}>"


class Steps(Sequence[Step], Drawable):
    """Steps is a sequence of a game's steps, each of which is built when it is asked for."""

    _view = "figures:recording"

    @abstractmethod
    def _step(self, number: int) -> Step: ...

    @cached_property
    def table(self) -> "pd.DataFrame":
        """A DataFrame with a row for each step.

        Its columns give each stage's cells and seconds, the clicks of each kind, the area that was read, the
        components, and the risk of the guess. The last three give the score, the lives and the clock after the step.
        """
        return table_of(step.row for step in _with_components(self))

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        if isinstance(index, slice):
            return [self._step(number) for number in range(len(self))[index]]
        if not -len(self) <= index < len(self):
            raise IndexError(f"this game has {counted(len(self), 'step')}")
        return self._step(range(len(self))[index])


def _with_components(steps: Iterable[Step]) -> Iterator[Step]:
    """Yield the steps, and compute the sizes of their components where a recording of version 1 lacks them."""
    from minelab.solver.tracking import Tracked  # The import is here so that drawing a step loads no kernels.

    tracked: Tracked | None = None
    for step in steps:
        if step.result and step.result.components is None:
            if not (tracked and step.board.endless and tracked.follow(step.board)):
                tracked = Tracked(step.board)
            tracked.knowledge.reduce()
            step = replace(step, result=replace(step.result, components=tracked.knowledge.component_sizes()))
            tracked.knowledge.note_csp_done()
        yield step
