"""This module keeps storage equal to what a host shows. A game stops, and never goes on from a misreading."""

from collections.abc import Sequence
from time import sleep
from typing import NoReturn

import numpy as np

from minelab.cells import FLAG, QUESTION, Cell, Region, as_cells
from minelab.core.board import Standing
from minelab.core.host import Host, LiveHost, Patch, Sight
from minelab.decide.planner import ActionPlannerController
from minelab.errors import HostError, MinelabError, Misreading
from minelab.playing.screenshots import CaptureFolder
from minelab.storage.storage import Storage

# These are the seconds to wait before each try. They add up to the longest known animation, the 2 s after a
# blast.
_PAUSES = (0, 0.1, 0.3, 0.6, 1)
_TRIES_NEARBY = 3  # Later tries read the whole board.
_MOST_MARGIN = 16
_OPEN = "012345678*"


class HostSync:
    """A HostSync reads a host into a Storage, and tries again when a reading makes no sense."""

    def __init__(
        self, host: Host, planner: ActionPlannerController, capture_folder: CaptureFolder | None = None
    ) -> None:
        self._host, self._planner, self._capture_folder = host, planner, capture_folder
        self._is_live = isinstance(host, LiveHost)
        self.storage = Storage(host.blank_board())
        self.sight = Sight([])  # This is the latest sight that made sense.
        # While this is true, storage knows every mark, and the host guards the next clicks by itself.
        self.is_undisturbed = False

    def person_moved_view(self) -> bool:
        """Return whether a person has moved the view. If not, read any cells that a person has opened."""
        glance, before = self._host.look([]), self.sight
        self.is_undisturbed = glance.undisturbed
        if glance.moved:
            return True
        unchanged = (glance.score, glance.lives, glance.state) == (before.score, before.lives, before.state)
        if glance.touched:
            self.look([region.grown(1) for region in self._planner.frame(glance.touched)])
        elif glance.score is None or not unchanged:
            self.look(None)
        return False

    def look(self, regions: Sequence[Region] | None) -> list[Patch]:
        """Read the regions (None means everything), and then further out for as long as cells at the edge
        have changed.
        """
        for attempt, pause in enumerate(_PAUSES):
            self.pause(pause)
            try:
                with self.storage.transaction():
                    sight, patches = self._look_outward(regions if attempt < _TRIES_NEARBY else None)
            except Misreading as error:
                problem = error
            else:
                self.sight, self.is_undisturbed = sight, sight.undisturbed
                return patches
        if self._shows_another_game():
            self.stop(
                "the page was restarted, and this game is gone: start a new session to play the new one"
            )
        self.stop(str(problem), problem.cell)

    def look_for_marks(self, regions: Sequence[Region]) -> list[Cell]:
        """Return the cells of these regions that show a flag or a question mark.

        The host is read only if somebody else may have placed a mark.
        """
        if self.is_undisturbed:
            patches = [(region, self.storage.board.window(region)) for region in regions]
            if prepare := getattr(self._host, "prepare", None):
                prepare(patches)
        else:
            patches = self.look(regions)
        marked = []
        for region, codes in patches:
            rows, columns = np.nonzero((codes == FLAG) | (codes == QUESTION))
            marked += as_cells(columns + region.x, rows + region.y)
        return marked

    def pause(self, seconds: float) -> None:
        """Give a page time to finish drawing."""
        if seconds and self._is_live:
            sleep(seconds)

    def stop(self, problem: str, cell: Cell | None = None, kind: type[HostError] = HostError) -> NoReturn:
        """Save a picture of the problem if the host has a screen, and raise an error that names the picture."""
        try:
            picture = (
                f"; the picture is saved as {self._capture_folder.save_trouble(cell)}"
                if self._capture_folder
                else ""
            )
        except MinelabError as error:
            picture = f"; no picture could be saved ({error})"
        raise kind(f"stopped, because {problem}{picture}", cell)

    def frame(self, margin: int = 0) -> list[Region]:
        """Return regions that cover the cells which are waiting to be read (TO_VISUALIZE)."""
        board = self.storage.board
        regions = [region.grown(margin) for region in self._planner.frame(self.storage.snapshot.to_visualize)]
        return regions if board.endless else [region.overlap(board.region) for region in regions]

    def _shows_another_game(self) -> bool:
        """Return whether the host shows a consistent board that lacks cells which were open before."""
        fresh = HostSync(self._host, self._planner)
        try:
            sight, _ = fresh._look_outward(None)
        except Misreading:
            return False
        old, new = self.storage.board, fresh.storage.board
        if sight.score is None and new.find(_OPEN):
            return False  # With no score to confirm the reading, only a blank board proves a restart.
        return any(new.code(cell) != old.code(cell) for cell in old.find(_OPEN))

    def _look_outward(self, regions: Sequence[Region] | None) -> tuple[Sight, list[Patch]]:
        patches: list[Patch] = []
        margin = 1
        while True:
            sight = self._host.look(regions)
            self.storage.update(
                sight.patches, Standing(self.storage.board.first_click, sight.score, sight.lives)
            )
            patches += sight.patches
            waiting = self.storage.snapshot.to_visualize
            if not waiting:
                break
            if unread := [cell for cell in waiting if any(region.holds(cell) for region in regions or ())]:
                raise Misreading(f"cell {min(unread)} cannot be read", min(unread))
            margin = min(2 * margin, _MOST_MARGIN)
            regions = self.frame(margin)
        if sight.score not in (None, self.storage.score):
            raise Misreading(
                f"the digits read add up to {self.storage.score}, but the score is {sight.score}"
            )
        return sight, patches
