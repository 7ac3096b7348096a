"""AnyPage: the adapter for a page of which nothing is known."""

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
from minelab.live.sites.any_page.finding import OutOfSight, find, given_lattice, is_same_place
from minelab.live.sites.any_page.watch import Watch
from minelab.live.sites.any_page.window import Window
from minelab.remedies import Give
from minelab.vision.skins import counter
from minelab.vision.skins.lattice import Box, Lattice

if TYPE_CHECKING:
    from playwright.sync_api import Page

_FRESH_FOR = 0.05  # seconds; the look that ends a step serves those that open the next
_BETWEEN_SEARCHES = 0.1
_CLICKS_BETWEEN_LOOKS = 16
_MOST_INTERRUPTIONS = 50  # in a row


class AnyPage:
    """It opens each cell with one left click, and keeps its flags to itself: a page needs neither flags nor chords."""

    def __init__(
        self,
        url: str,
        mines: int | None = None,
        box: Box | None = None,
        size: tuple[int, int] | None = None,
        patience: int = 10,
    ) -> None:
        self.url, self.offline = url, is_local(url)
        self._mines = None if mines is None else checks.whole(mines, "mines", least=1)
        self._given = given_lattice(box, size)
        self._patience = checks.whole(patience, "patience", most=500)
        self._interruptions = 0
        self._looked = -np.inf

    @property
    def lattice(self) -> Lattice:
        """Where the cells lie in a screenshot."""
        return self._watch.lattice

    def start(self, page: "Page") -> Board:
        self._window = Window(page)
        image, lattice, codes = load(page, self.url, self._patience, self._wait_for_board)
        mines = self._mines or counter.total(image, lattice, codes)
        size = f"{lattice.columns}x{lattice.rows}"
        if mines is None:
            raise UsageError(
                f"the page's {size} board has no counter that can be read", remedies=(Give({"mines": None}),)
            )
        if mines >= codes.size:
            raise UsageError(f"{mines} mines leave no safe cell on the page's {size} board")
        self._watch = Watch(self._window, image, lattice, codes, mines)
        self._walls = Region(0, 0, lattice.columns, lattice.rows)
        return Board.blank(self._walls, mines)

    def look(self, page: "Page", regions: Sequence[Region] | None) -> Sight:
        watch = self._watch
        if regions is not None and not regions:  # the glance between steps
            with suppress(Misreading):  # the look that follows meets it again, and tries more than once
                self._refresh()
            moved, watch.moved = watch.moved, False
            return Sight([], watch.state, moved=moved)
        self._refresh()
        codes = np.where(watch.flags & (watch.codes == HIDDEN), FLAG, watch.codes)
        return Sight([(self._walls, codes)], watch.state)

    def click(self, page: "Page", clicks: Sequence[Click]) -> None:
        self._hold_if_moved()
        for (x, y), button, _ in clicks:
            if button == "right" and self._watch.codes[y, x] in (FLAG, QUESTION):  # a person's
                self._watch.flags[y, x] = False
                was_made = self._window.click(self.lattice, self._watch.view, (x, y), "right")
                self._look_after_clicks(was_made)
            elif button == "right":
                self._watch.flags[y, x] ^= True
        self._open([click.cell for click in clicks if click.button == "left"])

    def forget(self) -> None:
        """Other code has had the page, so the next look must be a new one."""
        self._looked = -np.inf

    def _open(self, cells: list[Cell]) -> None:
        """Clicks again on those that a page ignored while it was busy with the others."""
        watch, before = self._watch, None
        was_open = is_clue(watch.codes)
        cells = [(x, y) for x, y in cells if watch.codes[y, x] == HIDDEN]
        at_once = 1  # so that it is known which guess has lost
        if len(cells) > 1 and watch.are_proven_safe(cells):
            by_mine = beside(watch.flags)  # the others may be zeros, whose openings then spread meanwhile
            cells.sort(key=lambda cell: by_mine[cell[::-1]])
            at_once = _CLICKS_BETWEEN_LOOKS
        while (cells := [(x, y) for x, y in cells if watch.codes[y, x] == HIDDEN]) and cells != before:
            if watch.state != "playing" or not is_clue(watch.codes[was_open]).all():  # over, or restarted
                return
            self._hold_if_moved()
            self._look_after_clicks(all(map(self._click_open, cells[:at_once])))
            before = cells

    def _click_open(self, cell: Cell) -> bool:
        was_made = self._window.click(self.lattice, self._watch.view, cell, "left")
        self._watch.clicked[cell[::-1]] |= was_made
        return was_made

    def _look_after_clicks(self, were_all_made: bool) -> None:
        self._window.leave()
        view = self._watch.view
        try:
            self._update(after_clicks=True)
        except Misreading as error:
            raise Disturbed(f"{error}, so further clicks were held back") from error
        if self._watch.state != "playing" or (were_all_made and view == self._watch.view):
            self._interruptions = 0
            return
        self._interruptions += 1
        if self._interruptions % _MOST_INTERRUPTIONS == 0:
            raise HostError("the board does not keep still for long enough to be clicked")
        raise Disturbed("the view changed during the clicks, so the rest were held back")

    def _hold_if_moved(self) -> None:
        if self._watch.moved:
            raise Disturbed("a person has moved the view since the last look, so clicks were held back")

    def _refresh(self) -> None:
        if monotonic() - self._looked > _FRESH_FOR:
            self._update()

    def _update(self, after_clicks: bool = False) -> None:
        self._looked = -np.inf
        self._watch.update(after_clicks)
        self._looked = monotonic()

    def _wait_for_board(self) -> tuple[Image.Image, Lattice, Codes]:
        """One that has stopped moving: a page may deal its cells one by one, or wait for a person to choose a level."""
        deadline, problem = monotonic() + self._patience, HostError("the board does not keep still")
        searched: Image.Image | None = None
        found: tuple[Lattice, Codes] | None = None
        scrolls = ["center", "start", "end"]  # a footer or a header may be in the way of each
        self._window.leave()
        while True:
            image, earlier = self._window.shot(), found
            if image is not searched:
                searched = image
                try:
                    found = find(image, self._given, self._window.beyond)
                except Misreading as error:
                    found, problem = None, error
                    if isinstance(error, OutOfSight) and scrolls:
                        self._window.scroll_to(error.lattice, scrolls.pop(0))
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
