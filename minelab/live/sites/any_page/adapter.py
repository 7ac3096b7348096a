"""The adapter for a page about which nothing is known in advance."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from time import monotonic, sleep
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from minelab.cells import FLAG, HIDDEN, QUESTION, Cell, Codes, Region, beside, is_clue
from minelab.core import checks
from minelab.core.board import Board
from minelab.core.host import Sight
from minelab.errors import Disturbed, HostError, Misreading, UsageError
from minelab.live.adapter import Click, is_local
from minelab.live.loading import load
from minelab.live.sites.any_page.board_tracker import BoardTracker
from minelab.live.sites.any_page.finding import OutOfSight, find, given_lattice, is_same_place
from minelab.live.sites.any_page.window import Window
from minelab.remedies import Give
from minelab.vision import counter
from minelab.vision.lattice import Box, Lattice

if TYPE_CHECKING:
    from playwright.sync_api import Page

_FRESH_FOR = 0.05  # seconds, so that the look which ends a step also serves the start of the next
_BETWEEN_SEARCHES = 0.1
_CLICKS_BETWEEN_LOOKS = 16
_MOST_INTERRUPTIONS = 50  # in a row


class AnyPage:
    """An adapter that reads screenshots, and opens each cell with one left click.

    It remembers the session's flags and never places them on the page, so the page needs neither flags nor chords.
    """

    def __init__(
        self,
        url: str,
        mines: int | None = None,
        box: Box | None = None,
        size: tuple[int, int] | None = None,
        patience: int = 10,
    ) -> None:
        self.url, self.offline = url, is_local(url)
        self.mines = None if mines is None else checks.whole(mines, "mines", least=1)
        self.box, self.size, self._given = box, size, given_lattice(box, size)
        self._patience = checks.whole(patience, "patience", most=500)
        self._interruptions = 0
        self._looked = -np.inf

    @property
    def lattice(self) -> Lattice:
        """The lattice that says where the cells lie in a screenshot."""
        return self._tracker.lattice

    def start(self, page: "Page") -> Board:
        self._window = Window(page)
        image, lattice, codes = load(page, self.url, self._patience, self._wait_for_board)
        mines = self.mines or counter.total(image, lattice, codes)
        size = f"{lattice.columns}x{lattice.rows}"
        if mines is None:
            raise UsageError(
                f"the page's {size} board has no counter that can be read", remedies=(Give({"mines": None}),)
            )
        if mines >= codes.size:
            raise UsageError(
                f"{mines} mines leave no safe cell on the page's {size} board",
                remedies=(Give({"mines": None}, purpose="with the page's own total"),),
            )
        self._tracker = BoardTracker(self._window, image, lattice, codes, mines)
        self._walls = Region(0, 0, lattice.columns, lattice.rows)
        return Board.blank(self._walls, mines)

    def look(self, page: "Page", regions: Sequence[Region] | None) -> Sight:
        tracker = self._tracker
        if regions is not None and not regions:  # Between steps, the session only asks what has moved.
            with suppress(Misreading):  # The next look meets it again, and tries several times.
                self._refresh()
            moved, tracker.moved = tracker.moved, False
            return Sight([], tracker.state, moved=moved)
        self._refresh()
        codes = np.where(tracker.flags & (tracker.codes == HIDDEN), FLAG, tracker.codes)
        return Sight([(self._walls, codes)], tracker.state)

    def click(self, page: "Page", clicks: Sequence[Click]) -> None:
        self._hold_if_moved()
        for (x, y), button, _ in clicks:
            if button == "right" and self._tracker.codes[y, x] in (FLAG, QUESTION):  # a person's mark
                self._tracker.flags[y, x] = False
                was_made = self._window.click(self.lattice, self._tracker.view, (x, y), "right")
                self._look_after_clicks(was_made)
            elif button == "right":
                self._tracker.flags[y, x] ^= True
        self._open([click.cell for click in clicks if click.button == "left"])

    def is_real(self, click: Click) -> bool:
        """Return whether a click goes to the page. Flags and chords do not."""
        code = self._tracker.codes[click.cell[::-1]]
        return bool(code in (FLAG, QUESTION) if click.button == "right" else code == HIDDEN)

    def forget(self) -> None:
        """Make the next look take a new screenshot, because other code has used the page."""
        self._looked = -np.inf

    def _open(self, cells: list[Cell]) -> None:
        """Open these cells. Click again on any that the page ignored while it was busy with the others."""
        tracker, before = self._tracker, None
        was_open = is_clue(tracker.codes)
        cells = [(x, y) for x, y in cells if tracker.codes[y, x] == HIDDEN]
        at_once = 1  # Guesses are clicked one by one, to know which of them lost.
        if len(cells) > 1 and tracker.are_proven_safe(cells):
            # Cells that may be zeros come first, so that their openings spread during the other clicks.
            by_mine = beside(tracker.flags)
            cells.sort(key=lambda cell: by_mine[cell[::-1]])
            at_once = _CLICKS_BETWEEN_LOOKS
        while (cells := [(x, y) for x, y in cells if tracker.codes[y, x] == HIDDEN]) and cells != before:
            if tracker.state != "playing" or not is_clue(tracker.codes[was_open]).all():
                return  # The game has ended, or was restarted.
            self._hold_if_moved()
            self._look_after_clicks(all(map(self._click_open, cells[:at_once])))
            before = cells

    def _click_open(self, cell: Cell) -> bool:
        was_made = self._window.click(self.lattice, self._tracker.view, cell, "left")
        self._tracker.clicked[cell[::-1]] |= was_made
        return was_made

    def _look_after_clicks(self, were_all_made: bool) -> None:
        self._window.leave()
        view = self._tracker.view
        try:
            self._update(after_clicks=True)
        except Misreading as error:
            raise Disturbed(f"{error}, so further clicks were held back") from error
        if self._tracker.state != "playing" or (were_all_made and view == self._tracker.view):
            self._interruptions = 0
            return
        self._interruptions += 1
        if self._interruptions % _MOST_INTERRUPTIONS == 0:
            raise HostError("the board does not keep still for long enough to be clicked")
        raise Disturbed("the view changed during the clicks, so the rest were held back")

    def _hold_if_moved(self) -> None:
        if self._tracker.moved:
            raise Disturbed("a person has moved the view since the last look, so clicks were held back")

    def _refresh(self) -> None:
        if monotonic() - self._looked > _FRESH_FOR:
            self._update()

    def _update(self, after_clicks: bool = False) -> None:
        self._looked = -np.inf
        self._tracker.update(after_clicks)
        self._looked = monotonic()

    def _wait_for_board(self) -> tuple[Image.Image, Lattice, Codes]:
        """Wait for a board that has stopped moving, and return its screenshot, lattice and codes.

        A page may draw its cells one by one, or wait for a person to choose a level.
        """
        deadline, problem = monotonic() + self._patience, HostError("the board does not keep still")
        searched: Image.Image | None = None
        found: tuple[Lattice, Codes] | None = None
        scroll_sides = ["center", "start", "end"]  # A footer or a header may hide the board at any of these.
        self._window.leave()
        while True:
            image, earlier = self._window.screenshot(), found
            if image is not searched:
                searched = image
                try:
                    found = find(image, self._given, self._window.beyond)
                except Misreading as error:
                    found, problem = None, error
                    if isinstance(error, OutOfSight) and scroll_sides:
                        self._window.scroll_to(error.lattice, scroll_sides.pop(0))
                        searched = None
                        continue
            if found and earlier and is_same_place(found[0], earlier[0]) and (found[1] == earlier[1]).all():
                return image, *found
            if monotonic() > deadline and (earlier or not found):
                image.save(path := Path(mkdtemp(prefix="minelab-"), "window.png"))
                raise HostError(
                    f"{problem.cause} (the picture is saved as {path})", remedies=problem.remedies
                )
            sleep(_BETWEEN_SEARCHES)
