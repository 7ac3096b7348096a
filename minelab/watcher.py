"""Keeps storage equal to what a host shows, or stops: a game never goes on from a misreading."""

from collections.abc import Sequence
from typing import NoReturn

import numpy as np

from minelab.board import Standing
from minelab.cells import FLAG, QUESTION, Cell, Region, as_cells
from minelab.errors import HostError
from minelab.host import Host, Sight
from minelab.planner import ActionPlannerController
from minelab.storage.storage import Storage

_TRIES = 3
_MOST_MARGIN = 16


class Watcher:
    def __init__(self, host: Host, planner: ActionPlannerController) -> None:
        self._host, self._planner = host, planner
        self.storage = Storage(host.blank_board())
        self.sight = Sight([])  # the latest

    def person_moved_view(self) -> bool:
        """Glance at the host between steps, and pick up whatever a person has opened."""
        glance, before = self._host.look([]), self.sight
        if glance.moved:
            return True
        unchanged = (glance.score, glance.lives, glance.state) == (before.score, before.lives, before.state)
        if glance.score is None or not unchanged:
            self.look(None)
        return False

    def look(self, regions: Sequence[Region] | None) -> list[Cell]:
        """Capture the regions (None: everything), and outward until the edge is quiet. Returns the marked cells."""
        for _ in range(_TRIES):
            marked, problem = self._look_outward(regions)
            if problem is None and self.sight.score not in (None, self.storage.score):
                regions = None
                problem = (
                    f"the digits read add up to {self.storage.score}, but the score is {self.sight.score}"
                )
            if problem is None:
                return marked
        self.stop(problem or "")

    def stop(self, problem: str) -> NoReturn:
        save = self.sight.save_picture
        raise HostError(
            f"stopped, because {problem}" + (f"; the picture is saved as {save()}" if save else "")
        )

    def frame(self, margin: int = 0) -> list[Region]:
        """Regions that cover the TO_VISUALIZE cells."""
        board = self.storage.board
        regions = [region.grown(margin) for region in self._planner.frame(self.storage.snapshot.to_visualize)]
        return regions if board.endless else [region.overlap(board.region) for region in regions]

    def _look_outward(self, regions: Sequence[Region] | None) -> tuple[list[Cell], str | None]:
        marked: list[Cell] = []
        margin = 1
        while True:
            self.sight = sight = self._host.look(regions)
            try:
                self.storage.update(
                    sight.patches, Standing(self.storage.board.first_click, sight.score, sight.lives)
                )
            except HostError as error:
                return marked, str(error)
            for region, codes in sight.patches:
                rows, columns = np.nonzero((codes == FLAG) | (codes == QUESTION))
                marked += as_cells(columns + region.x, rows + region.y)
            waiting = self.storage.snapshot.to_visualize
            if not waiting:
                return marked, None
            if unread := [cell for cell in waiting if any(region.holds(cell) for region in regions or ())]:
                return marked, f"cell {min(unread)} cannot be read"
            margin = min(2 * margin, _MOST_MARGIN)
            regions = self.frame(margin)
