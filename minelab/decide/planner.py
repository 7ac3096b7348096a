"""A planner turns the solver's actions into clicks, and chooses which regions to read next.

It never reads the board.
"""

import operator
from collections import defaultdict
from collections.abc import Iterable
from typing import Protocol, runtime_checkable

from minelab.cells import Cell, Region
from minelab.core.actions import PathfinderAction, PathfinderPlan, SolverAction, SolverActionType
from minelab.errors import UsageError

_ORDER = ("flag", "click", "guess")
_BUCKET = 16
_REGION_COST = 128  # Capturing one more region costs as much as capturing this many needless cells.
_MOST_TO_JOIN = 64  # Joining regions tries every pair, so their number is limited.


@runtime_checkable
class Planner(Protocol):
    """A Planner is any object that has these two methods."""

    def plan(
        self, actions: Iterable[SolverAction], cleanup_actions: Iterable[SolverAction] = ()
    ) -> PathfinderPlan:
        """Return the clicks to make now.

        A safe cell or a flag that is left out is offered again in the next step.
        """

    def frame(self, cells: Iterable[Cell]) -> list[Region]:
        """Return regions that cover these cells. The session will read those regions."""


class MinimalPathfinder:
    """MinimalPathfinder is the default planner.

    It puts the solver's actions in order and turns each into clicks.

    Args:
        double_click: Whether to click each safe cell twice. The second click chords on the new number, which
            may open or flag its neighbours at once.
    """

    double_click = True

    def __init__(self, double_click: bool = True) -> None:
        self.double_click = bool(double_click)

    def plan(
        self, actions: Iterable[SolverAction], cleanup_actions: Iterable[SolverAction] = ()
    ) -> PathfinderPlan:
        """Turn actions into a plan.

        Args:
            actions: The flags, safe cells and guess that the solver found.
            cleanup_actions: The clicks on open numbers that the solver suggests.

        Returns:
            A plan with the flags first, then the safe cells, then the cleanup clicks, and then the guesses.
                Each group keeps the order in which it was given.
        """
        planned = [self._converted(action, "cleanup" in action.reasoning) for action in actions]
        planned += [self._converted(action, True) for action in cleanup_actions]
        return PathfinderPlan(
            sorted(planned, key=lambda action: (_ORDER.index(action.type), action.is_cleanup))
        )

    def _converted(self, action: SolverAction, cleanup: bool) -> PathfinderAction:
        is_click = action.type is SolverActionType.CLICK
        clicks = 2 if is_click and self.double_click and not cleanup else 1
        return PathfinderAction(
            action.type.value, action.cell, action.confidence, action.reasoning, clicks, is_click and cleanup
        )

    def frame(self, cells: Iterable[Cell]) -> list[Region]:
        """Return a few regions that cover these cells and little else."""
        buckets: defaultdict[Cell, list[Cell]] = defaultdict(list)
        for x, y in cells:
            buckets[y // _BUCKET, x // _BUCKET].append((x, y))
        regions: list[Region] = []
        for key in sorted(buckets):
            region = Region.around(buckets[key])
            while other := next((r for r in regions[-_MOST_TO_JOIN:] if _worth_joining(r, region)), None):
                regions.remove(other)
                region = region.union(other)
            regions.append(region)
        return regions

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(self.double_click)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({'' if self.double_click else 'double_click=False'})"


class ActionPlannerController:
    """An ActionPlannerController calls a planner and checks its answers.

    Args:
        pathfinder: The planner, which is an object with the methods `plan` and `frame`. By default it is a
            `MinimalPathfinder`.
    """

    def __init__(self, pathfinder: Planner | None = None) -> None:
        self.pathfinder = pathfinder or MinimalPathfinder()

    def plan(
        self, actions: Iterable[SolverAction], cleanup_actions: Iterable[SolverAction] = ()
    ) -> PathfinderPlan:
        """Return the planner's clicks for these actions. Raise UsageError if its answer is not a plan."""
        plan = self.pathfinder.plan(actions, cleanup_actions)
        if not isinstance(plan, PathfinderPlan) or not all(
            isinstance(a, PathfinderAction) for a in plan.actions
        ):
            raise UsageError(
                f"a planner's plan must return a PathfinderPlan of PathfinderActions, not {plan!r:.80}"
            )
        return plan

    def frame(self, cells: Iterable[Cell]) -> list[Region]:
        """Return the planner's regions for these cells. Raise UsageError if they leave out a cell."""
        if type(self.pathfinder) is MinimalPathfinder:
            return self.pathfinder.frame(cells)
        cells = list(cells)
        try:
            regions = [Region(*map(operator.index, region)) for region in self.pathfinder.frame(cells)]
        except TypeError as error:
            raise UsageError(f"a planner's frame must return a list of Regions: {error}") from error
        if missed := [cell for cell in cells if not any(region.holds(cell) for region in regions)]:
            raise UsageError(f"a planner's frame must cover every cell, and this one leaves out {missed[0]}")
        return regions


def _worth_joining(a: Region, b: Region) -> bool:
    return a.union(b).area <= a.area + b.area + _REGION_COST
