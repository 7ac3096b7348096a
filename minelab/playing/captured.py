"""The cells that a recorded step had to capture."""

from collections.abc import Sequence

from minelab.cells import Cell, Region
from minelab.core.actions import PathfinderPlan
from minelab.core.board import Board
from minelab.core.host import Sight
from minelab.decide.planner import ActionPlannerController, Planner
from minelab.playing.sync import HostSync
from minelab.storage.step import Step


def cells_captured(step: Step, planner: Planner | None = None) -> frozenset[Cell]:
    """The cells of the step's regions, and those that a session reads beyond them when an opening runs out.

    A step keeps only its first regions, so this repeats the session's look. Pass the game's `planner` if it had
    one of its own, since the planner frames the further regions.
    """
    host_sync = HostSync(_StepHost(step), ActionPlannerController(planner))
    host_sync.storage.snapshot = step.snapshot
    return frozenset(cell for region, _ in host_sync.look(step.to_visualize) for cell in region.cells())


class _StepHost:
    """A host that starts from a step's board, and shows the board after the step's clicks."""

    def __init__(self, step: Step) -> None:
        self._step = step

    def blank_board(self) -> Board:
        return self._step.board

    def look(self, regions: Sequence[Region] | None) -> Sight:
        after = self._step.after
        wanted = [after.region] if regions is None else regions
        return Sight([(region, after.window(region)) for region in wanted], self._step.state)

    def act(self, plan: PathfinderPlan) -> None:
        """The clicks have been made already."""

    def clear(self, cells: Sequence[Cell]) -> None:
        """The marks have been cleared already."""
