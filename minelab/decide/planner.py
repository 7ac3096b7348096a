"""A planner turns the solver's actions into clicks, and chooses which regions to read next.

It never reads the board.
"""

import operator
from collections.abc import Iterable
from typing import Protocol, cast, runtime_checkable

from minelab.cells import Cell, Region
from minelab.core.actions import Move, Offer, PathfinderAction, PathfinderPlan, SolverAction, offers_of
from minelab.core.cell_array import as_rows
from minelab.decide.framing import cover
from minelab.decide.result import Decision
from minelab.errors import UsageError


@runtime_checkable
class Planner(Protocol):
    """A Planner is any object that has these two methods."""

    def plan(
        self, actions: Iterable[SolverAction], cleanup_actions: Iterable[SolverAction] = ()
    ) -> PathfinderPlan:
        """Return the clicks to make now.

        A safe cell that is left out is offered again in the next step. So are the latest 100 flags.
        """

    def frame(self, cells: Iterable[Cell]) -> list[Region]:
        """Return regions that cover these cells. The session will read those regions."""


class MinimalPathfinder:
    """MinimalPathfinder is the default planner.

    It puts the solver's actions in order and turns each into clicks.

    Args:
        double_click: Whether to click each safe cell twice. The second click chords on the new number, which
            may open or flag its neighbours at once.
        flags: Whether to flag the mines. Without flags, it also makes no double clicks and no cleanup clicks,
            because a chord needs flags and can place them.
    """

    double_click = True
    flags = True

    def __init__(self, double_click: bool = True, flags: bool = True) -> None:
        self.double_click, self.flags = bool(double_click and flags), bool(flags)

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
        return self._arranged(offers_of(actions), offers_of(cleanup_actions))

    def _arranged(self, offers: list[Offer], cleanup_offers: list[Offer]) -> PathfinderPlan:
        flags: list[Move] = []
        safe: list[Move] = []
        cleanup: list[Move] = []
        guesses: list[Move] = []
        twice, once, cleaning = (2 if self.double_click else 1, False), (1, False), (1, True)
        for group, is_cleanup in ((offers, False), (cleanup_offers, True)):
            for offer in group:
                if offer[0] != "click":
                    (flags if offer[0] == "flag" else guesses).append(offer + once)
                elif is_cleanup or "cleanup" in offer[3]:
                    cleanup.append(offer + cleaning)
                else:
                    safe.append(offer + twice)
        return PathfinderPlan.of_moves(flags + safe + cleanup + guesses if self.flags else safe + guesses)

    def frame(self, cells: Iterable[Cell]) -> list[Region]:
        """Return a few regions that cover these cells and little else."""
        return list(map(Region._make, cover(as_rows(cells)).tolist()))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash((self.double_click, self.flags))

    def __repr__(self) -> str:
        setting = "flags=False" if not self.flags else "" if self.double_click else "double_click=False"
        return f"{type(self).__name__}({setting})"


class ActionPlannerController:
    """An ActionPlannerController calls a planner and checks its answers.

    Args:
        pathfinder: The planner, which is an object with the methods `plan` and `frame`. By default it is a
            `MinimalPathfinder`.
    """

    def __init__(self, pathfinder: Planner | None = None) -> None:
        self.pathfinder: Planner = pathfinder or MinimalPathfinder()

    def plan(
        self, actions: Iterable[SolverAction], cleanup_actions: Iterable[SolverAction] = ()
    ) -> PathfinderPlan:
        """Return the planner's clicks for these actions. Raise UsageError if its answer is not a plan."""
        plan = self.pathfinder.plan(actions, cleanup_actions)
        # A plan that has made no `actions` yet holds the moves of a MinimalPathfinder.
        if not isinstance(plan, PathfinderPlan) or not all(
            isinstance(a, PathfinderAction) for a in vars(plan).get("actions", ())
        ):
            raise UsageError(
                f"a planner's plan must return a PathfinderPlan of PathfinderActions, not {plan!r:.80}"
            )
        return plan

    def plan_for(self, decision: Decision) -> PathfinderPlan:
        """Do what `plan` does, but make no SolverActions unless a planner of the user's will read them."""
        if getattr(self.pathfinder.plan, "__func__", None) is MinimalPathfinder.plan:
            return cast(MinimalPathfinder, self.pathfinder)._arranged(decision.offers, decision.cleanup)
        return self.plan(decision.result.actions, decision.result.cleanup_actions)

    def frame(self, cells: Iterable[Cell]) -> list[Region]:
        """Return the planner's regions for these cells. Raise UsageError if they leave out a cell."""
        if getattr(self.pathfinder.frame, "__func__", None) is MinimalPathfinder.frame:
            return self.pathfinder.frame(cells)
        cells = list(dict.fromkeys(cells))
        try:
            regions = [Region(*map(operator.index, region)) for region in self.pathfinder.frame(cells)]
        except TypeError as error:
            raise UsageError(f"a planner's frame must return a list of Regions: {error}") from error
        if missed := [cell for cell in cells if not any(region.holds(cell) for region in regions)]:
            raise UsageError(f"a planner's frame must cover every cell, and this one leaves out {missed[0]}")
        return regions
