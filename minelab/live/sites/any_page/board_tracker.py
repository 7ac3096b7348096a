"""This module follows one board in a window, through its animations, to a win or a loss."""

from collections.abc import Iterable
from contextlib import ExitStack
from time import monotonic, sleep

import numpy as np
from PIL import Image

from minelab.cells import HIDDEN, MINE, UNSEEN, Cell, Codes, beside, first_cell, is_clue
from minelab.core.board import Board
from minelab.errors import ImpossibleBoard, Misreading
from minelab.live.sites.any_page.ending import Change, Ending, ending_after_wait, immediate_ending, is_solved
from minelab.live.sites.any_page.finding import boards_of_shape, is_inside, is_same_place
from minelab.live.sites.any_page.frame_history import FrameHistory
from minelab.live.sites.any_page.skin import Skin, differ
from minelab.live.sites.any_page.window import Window
from minelab.solver.deduction import deduce
from minelab.vision.cells import read_cells
from minelab.vision.lattice import Lattice, patches
from minelab.vision.threads import one_thread

# These times are in seconds.
_BETWEEN_SHOTS = 0.02  # of a still board
_TO_BE_STILL = 0.06  # a new face is read only when it has stayed this long
_FOR_AN_ANSWER = 1  # of a still board, before a click counts as ignored or a doubt as lasting
_FOR_GOOD = 2  # of a still board, before a guessed cell that shows no number counts as a mine

_MOSTLY = 0.9  # a share of the cells

Screenshot = tuple[Image.Image, np.ndarray, float]  # a picture, its patches, and when it was taken


class BoardTracker:
    """The place, cells and state of a page's board, kept up to date from screenshots. Arrays are [row, column]."""

    def __init__(
        self, window: Window, image: Image.Image, lattice: Lattice, codes: Codes, mines: int
    ) -> None:
        self._window, self._mines = window, mines
        self.lattice, self.codes = lattice, codes
        self.flags = np.zeros(codes.shape, bool)  # the session's flags, which the page never sees
        self.clicked = np.zeros(codes.shape, bool)  # the cells of minelab's latest clicks
        self._pressed = np.zeros(codes.shape, bool)  # the cell of a person's latest click
        self.moved = False
        self.state = "playing"
        self._skin = Skin(patches(image, lattice), codes)
        self._read: np.ndarray | None = None  # the patches that `codes` and `state` stand for
        self._searched: Image.Image | None = None
        self._found_boards: list[tuple[Lattice, Codes]] = []  # the boards in that picture
        window.begin(lattice)
        self.view, _ = window.measure(lattice)  # as it was just before the latest picture
        self._anchor = self.view, lattice  # a view, and where the cells are known to lie in it

    @one_thread()
    def update(self, after_clicks: bool = False) -> None:
        """Bring `codes` and `state` up to date, or raise Misreading."""
        place = self.lattice
        try:
            shot = self._take_screenshot()
            if after_clicks or self._read is None or differ(shot[1], self._read).any():
                if not after_clicks:
                    self._window.leave()  # A person's mouse may be highlighting a cell.
                self._read = self._wait_until_read(shot)
            self._anchor = self.view, self.lattice
        finally:
            self.moved |= not is_same_place(place, self.lattice)

    def are_proven_safe(self, cells: Iterable[Cell]) -> bool:
        board = Board(np.where(is_clue(self.codes), self.codes, HIDDEN), self._mines)
        try:
            return deduce(board).safe >= set(cells)
        except ImpossibleBoard:  # The total is wrong, which the session will report.
            return False

    def _take_screenshot(self) -> Screenshot:
        """Take a screenshot. If the board's element has moved and the pixels agree, move the lattice with it."""
        self.view, pressed = self._window.measure(self.lattice)
        if pressed:
            self._pressed[:] = False
            self._pressed[pressed[::-1]] = True
        asked, image = monotonic(), self._window.screenshot()
        taken = (asked + monotonic()) / 2
        view, lattice = self._anchor
        if (view.scale, view.width) == (self.view.scale, self.view.width):
            shifted = lattice.moved(self.view.left - view.left, self.view.top - view.top)
            if shifted != self.lattice and self._count_unchanged(image, shifted) >= self._count_unchanged(
                image, self.lattice
            ):
                self.lattice = shifted
        return image, patches(image, self.lattice), taken

    def _count_unchanged(self, image: Image.Image, lattice: Lattice) -> int:
        """Return how many cells, in this place, look as they did before."""
        return int(self._skin.unchanged(patches(image, lattice)).sum())

    def _wait_until_read(self, shot: Screenshot) -> np.ndarray:
        """Take screenshots until the board can be read, and return the patches that were read."""
        history, is_covered, has_hovered = FrameHistory(self.clicked), False, False
        with ExitStack() as afterwards:
            while True:
                image, seen, taken = shot
                history.add(seen, taken)
                known, is_late = self._skin.recognise(seen), history.has_lasted(_FOR_AN_ANSWER)
                was_opened = is_clue(self.codes) | (self.codes == MINE)
                if self.state != "playing" and HIDDEN not in known[was_opened]:  # It has not restarted.
                    return seen
                codes = self._read_cells(image, seen, known, history)
                change = Change(self.codes, codes, self.clicked, self._pressed, self._mines)
                is_in_sight = is_inside(self.lattice, image)
                if is_in_sight and self._ends(immediate_ending(change)):
                    return seen
                if is_in_sight and not is_covered and self._accepts(seen, known, codes, is_late):
                    return seen

                # Each cause is tried in turn: the board may have moved, be covered, or be highlighted by the mouse.
                is_still = history.ages.min() > _TO_BE_STILL
                has_lost_clues = np.count_nonzero(is_clue(self.codes) & (known != self.codes)) > 1
                if (is_late or (is_still and has_lost_clues)) and self._finds_elsewhere(image):
                    history = FrameHistory(self.clicked)
                elif is_late and not is_covered and self._window.hide_covers(self.lattice):
                    afterwards.callback(self._window.show_covers)
                    history, is_covered = FrameHistory(self.clicked), True
                elif is_late and not has_hovered and change.unanswered.any():
                    self._move_highlight()
                    has_hovered = True
                elif history.has_lasted(_FOR_GOOD if change.unanswered.any() else _FOR_AN_ANSWER):
                    if is_in_sight and self._has_kept_track(image):
                        self._ends(ending_after_wait(change, self._guess_hit_a_mine(change, history)))
                    if self.state != "playing":
                        return seen
                    raise self._misreading(image, known, codes, is_covered)
                if is_still:
                    sleep(_BETWEEN_SHOTS)
                shot = self._take_screenshot()

    def _misreading(self, image: Image.Image, known: Codes, codes: Codes, is_covered: bool) -> Misreading:
        if not is_inside(self.lattice, image):
            return Misreading("part of the board is out of sight: scroll or zoom until all of it shows")
        if is_covered:
            name = self._window.cover(self.lattice)
            cover = f"an overlay, {name}," if name else "something"
            return Misreading(f"{cover} covers the board, and no ending shows under it: close it")
        unclear = np.isin(codes, (UNSEEN, MINE))
        if unclear.mean() > _MOSTLY and not self._search(image):
            return Misreading("the page has changed, and no longer shows the board where it was")
        unclear = unclear if unclear.any() else known == UNSEEN
        cell = first_cell(unclear) if unclear.any() else None
        return Misreading(f"cell {cell} cannot be read for sure", cell)

    def _has_kept_track(self, image: Image.Image) -> bool:
        """Return False if the view has changed, and the cells were found neither where they were nor elsewhere."""
        view, lattice = self._anchor
        is_followed = view == self.view or lattice != self.lattice
        return is_followed or self._count_unchanged(image, lattice) >= self.codes.size - self._mines

    def _read_cells(self, image: Image.Image, seen: np.ndarray, known: Codes, history: FrameHistory) -> Codes:
        """Read the cells.

        New faces go to the network once they keep still, or once it is clear that they never will.
        """
        codes, is_late = known, history.has_lasted(_FOR_AN_ANSWER)
        moving = (known == UNSEEN) & (history.ages <= _TO_BE_STILL)
        if UNSEEN in known and (is_late or self._skin.knows_the_shapes(seen[moving])):
            if history.classified is None:
                history.classified = self._classify_new(image, seen, known)
            codes = history.classified
        if history.ages.min() > _FOR_AN_ANSWER and UNSEEN in codes:
            # A grid that is fitted to the digits may read them better.
            for lattice, whole in self._search(image):
                codes = _with_digits(codes, whole) if is_same_place(lattice, self.lattice) else codes
        if is_late:  # A cell that blinks has not ignored its click.
            blinks = (
                (self.clicked | (self.codes == MINE)) & (codes == HIDDEN) & (history.ages < _FOR_AN_ANSWER)
            )
            codes = np.where(blinks, UNSEEN, codes)
        return codes

    def _classify_new(self, image: Image.Image, seen: np.ndarray, known: Codes) -> Codes:
        """Read the new faces. Where the network is unsure of a digit, the full reader may tell it from other clues."""
        codes = self._skin.classify_new(seen, known, self.clicked)
        if UNSEEN in codes and (MINE not in codes or HIDDEN not in codes):
            codes = _with_digits(codes, read_cells(image, self.lattice).codes)
        return codes

    def _accepts(self, seen: np.ndarray, known: Codes, codes: Codes, is_late: bool) -> bool:
        """Store the reading of a game in play if it has no doubts, and return whether it was stored."""
        is_restart = is_clue(self.codes).any() and not is_clue(codes).any()
        has_spread = not (beside(codes == 0) & (codes == HIDDEN)).any()
        is_whole = self.state == "playing" and has_spread and is_clue(codes[self.clicked]).all()
        if np.isin(codes, (UNSEEN, MINE)).any() or not (is_late or is_restart or is_whole):
            return False
        if not self._skin.accept(seen, known, codes):
            return False
        if (is_clue(self.codes) & ~is_clue(codes)).any():  # The page has begun another game.
            self.flags[:] = False
        self.clicked[:] = self._pressed[:] = False
        self.codes, self.state = codes, "won" if is_solved(codes, self._mines) else "playing"
        return True

    def _ends(self, ending: Ending | None) -> bool:
        """Store the ending if there is one, and return whether it was stored."""
        if ending is None or self.state != "playing":
            return False
        self.state, self.codes = ending
        self.clicked[:] = self._pressed[:] = False
        return True

    def _guess_hit_a_mine(self, change: Change, history: FrameHistory) -> bool:
        """Return whether a guessed cell has changed for good, and shows neither a number nor a zero."""
        hit = change.unanswered
        if hit.sum() != 1 or self.are_proven_safe([first_cell(hit)]):
            return False
        frames = np.stack(history.of_clicked)[:, hit[self.clicked]][:, 0]
        return self._skin.shows_no_number(frames)

    def _move_highlight(self) -> None:
        """Hover over another cell.

        A canvas may keep the last cell highlighted, which would look like an opened cell.
        """
        others = is_clue(self.codes) if is_clue(self.codes).any() else ~self.clicked
        self._window.hover(self.lattice, self.view, first_cell(others))
        self._window.leave()

    def _search(self, image: Image.Image) -> list[tuple[Lattice, Codes]]:
        if image is not self._searched:
            self._searched, self._found_boards = image, boards_of_shape(image, self.codes.shape)
        return self._found_boards

    def _finds_elsewhere(self, image: Image.Image) -> bool:
        """Search for the board after a zoom or a move within a canvas.

        If it is elsewhere, follow it and return True.
        """
        for lattice, codes in self._search(image):
            if is_same_place(lattice, self.lattice):
                return False
            shifted = self.lattice.moved(
                *np.rint(np.subtract(lattice.middle((0, 0)), self.lattice.middle((0, 0)))).tolist()
            )
            if (
                is_same_place(shifted, lattice)
                and self._count_unchanged(image, shifted) > self.codes.size / 2
            ):
                self.lattice = shifted
            elif (codes == self.codes).any():
                # The faces differ at this size, so they are learnt again from the cells that read as before.
                self._skin = Skin(patches(image, lattice), np.where(codes == self.codes, codes, UNSEEN))
                self.lattice = lattice
            else:
                continue
            self._anchor = self.view, self.lattice
            return True
        return False


def _with_digits(codes: Codes, other: Codes) -> Codes:
    """Return `codes`, with the digits of another reading in place of its doubts."""
    return np.where((codes == UNSEEN) & is_clue(other) & (other > 0), other, codes)
