"""This module works out which cells a recorded step had to read."""

from collections.abc import Sequence

from minelab.cells import Cell, Region
from minelab.core.actions import PathfinderPlan
from minelab.core.board import Board
from minelab.core.host import Sight
from minelab.decide.planner import ActionPlannerController, Planner
from minelab.playing.sync import HostSync
from minelab.storage.step import Step


def cells_captured(step: Step, planner: Planner | None = None) -> frozenset[Cell]:
    """Return the cells of a step's regions, and the further cells that a session read where an opening ran
    past them.

    A step stores only its first regions, so this function repeats the session's look. If the game had its own
    `planner`, pass it, because the planner chooses the further regions.
    """
    host_sync = HostSync(_StepHost(step), ActionPlannerController(planner))
    host_sync.storage.snapshot = step.snapshot
    return frozenset(cell for region, _ in host_sync.look(step.to_visualize) for cell in region.cells())


class _StepHost:
    """This host starts from a step's board, and shows the board after the step's clicks."""

    def __init__(self, step: Step) -> None:
        self._step = step

    def blank_board(self) -> Board:
        return self._step.board

    def look(self, regions: Sequence[Region] | None) -> Sight:
        after = self._step.after
        wanted = [after.region] if regions is None else regions
        return Sight([(region, after.window(region)) for region in wanted], self._step.state)

    def act(self, plan: PathfinderPlan) -> None:
        """Do nothing, because the step's clicks have already been made."""

    def clear(self, cells: Sequence[Cell]) -> None:
        """Do nothing, because the step's marks have already been cleared."""
