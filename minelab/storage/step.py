"""One turn of the loop, live or from a recording."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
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
    """One turn of a game: the `board` that the solver saw, its `result`, the `plan`, and the board `after` it."""

    _view = "figures:step"

    number: int  # from 0
    snapshot: Snapshot  # storage once the solver had run, before anything was clicked
    result: SolverResult | None  # None when the solver did not run
    plan: PathfinderPlan
    to_visualize: list[Region]  # captured after the clicks
    after: Board
    state: str  # of the game afterwards: "playing", "won" or "lost"
    problem: str | None = None  # why the step did nothing

    @property
    def success(self) -> bool:
        return self.problem is None

    @property
    def board(self) -> Board:
        """The board as the solver saw it."""
        return self.snapshot.board

    @property
    def row(self) -> Row:
        """Its figures, as in a game's `table`."""
        return row_of(self.result, self.plan, sum(region.area for region in self.to_visualize))

    def status(self, cell: Cell) -> Status:
        return self.snapshot.status(cell)

    def __repr__(self) -> str:
        return f"<Step {self.number}: {self.problem or self.plan.summary}; {self.state}>"


class Steps(Sequence[Step], Drawable):
    """A game's steps, each built when it is asked for."""

    _view = "figures:recording"

    @abstractmethod
    def _step(self, number: int) -> Step: ...

    @cached_property
    def table(self) -> "pd.DataFrame":
        """A row for each step: cells and seconds by stage, clicks by kind, the area captured, components and risk."""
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
    """Recordings of version 1 do not hold them."""
    from minelab.solver.tracking import Tracked  # here, so that a picture loads no kernels

    tracked: Tracked | None = None
    for step in steps:
        if step.result and step.result.components is None:
            if not (tracked and step.board.endless and tracked.follow(step.board)):
                tracked = Tracked(step.board)
            tracked.knowledge.reduce()
            step = replace(step, result=replace(step.result, components=tracked.knowledge.component_sizes()))
            tracked.knowledge.note_csp_done()
        yield step
