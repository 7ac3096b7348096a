"""Watch: follows one board in a window, through its animations, to a win or a loss."""

from collections.abc import Iterable
from time import monotonic, sleep

import numpy as np
from PIL import Image

from minelab.cells import (
    HIDDEN,
    MINE,
    UNSEEN,
    Cell,
    Codes,
    as_cells,
    beside,
    count_around,
    first_cell,
    is_clue,
)
from minelab.core.board import Board
from minelab.errors import ImpossibleBoard, Misreading
from minelab.live.sites.any_page.finding import find, is_same_place
from minelab.live.sites.any_page.skin import Skin, differ
from minelab.live.sites.any_page.window import Window
from minelab.solver.deduction import deduce
from minelab.vision.skins.cells import read_cells
from minelab.vision.skins.lattice import Lattice, patches
from minelab.vision.skins.threads import one_thread

# In seconds.
_BETWEEN_SHOTS = 0.02  # of a still board
_TO_BE_STILL = 0.06  # a new face is read only when it has stayed this long
_FOR_AN_ANSWER = 1  # of a still board, before a click counts as ignored or a doubt as lasting
_FOR_AN_ANIMATION = 5


class Watch:
    """Arrays are [row, column]."""

    def __init__(
        self, window: Window, image: Image.Image, lattice: Lattice, codes: Codes, mines: int
    ) -> None:
        self._window, self._mines = window, mines
        self.flags = np.zeros(codes.shape, bool)  # the session's, which the page never sees
        self.clicked = np.zeros(codes.shape, bool)  # by the latest clicks
        self.moved = False
        self.state = "playing"
        self._searched: Image.Image | None = None
        self._adopt(image, lattice, codes)

    def _adopt(self, image: Image.Image, lattice: Lattice, codes: Codes) -> None:
        self.lattice, self.codes = lattice, codes
        self._skin = Skin(patches(image, lattice), codes)
        self._read: np.ndarray | None = None  # the patches that `codes` and `state` stand for

    @one_thread()
    def update(self, after_clicks: bool = False) -> None:
        """Brings `codes` and `state` up to date, or raises Misreading."""
        began = monotonic()
        still, studied = None, None
        while True:
            asked, image = monotonic(), self._window.shot()
            taken = (asked + monotonic()) / 2
            seen = patches(image, self.lattice)
            if not after_clicks and self._read is not None and not differ(seen, self._read).any():
                return
            if still is None:
                if not after_clicks:
                    self._window.leave()  # a person's mouse may be lighting a cell up
                still, changed, studied = seen.copy(), np.full(self.codes.shape, taken), None
            elif (moving := differ(seen, still)).any():
                still[moving], changed[moving], studied = seen[moving], taken, None
            ages = taken - changed
            is_still = ages.min() > _TO_BE_STILL
            is_late = ages.min() > _FOR_AN_ANSWER or taken - began > _FOR_AN_ANIMATION
            codes = known = self._skin.recognise(seen)
            if UNSEEN in known and self._skin.knows_the_shapes(
                seen[(known == UNSEEN) & (ages <= _TO_BE_STILL)]
            ):
                codes = studied = self._study(image, seen, known) if studied is None else studied
                if self._has_ended(known, codes, is_late):
                    break
            unclear = np.isin(codes, (UNSEEN, MINE))
            if not unclear.any() and (is_late or self._is_whole(codes)):
                if self._skin.accept(seen, known, codes):
                    self._take(codes)
                    break
            is_upset = np.count_nonzero(is_clue(self.codes) & (known != self.codes)) > 1
            if (is_late or (is_still and is_upset)) and self._follows(image):
                still = None
            elif is_late:
                doubt = first_cell(unclear if unclear.any() else known == UNSEEN)
                raise Misreading(f"cell {doubt} cannot be read for sure", doubt)
            if is_still:
                sleep(_BETWEEN_SHOTS)
        self._read = seen

    def are_proven_safe(self, cells: Iterable[Cell]) -> bool:
        board = Board(np.where(is_clue(self.codes), self.codes, HIDDEN), self._mines)
        try:
            return deduce(board).safe >= set(cells)
        except ImpossibleBoard:  # the total is wrong, which is for the session to say
            return False

    def _study(self, image: Image.Image, seen: np.ndarray, known: Codes) -> Codes:
        """Where the network hesitates over a digit, the whole reader may be sure of it from the other clues."""
        codes = self._skin.study(seen, known, self.clicked)
        if UNSEEN in codes and MINE not in codes:
            whole = read_cells(image, self.lattice).codes
            codes = np.where((codes == UNSEEN) & is_clue(whole) & (whole > 0), whole, codes)
        return codes

    def _is_whole(self, codes: Codes) -> bool:
        """Whether every click has been answered, and every opening has spread."""
        is_restart = is_clue(self.codes).any() and not is_clue(codes).any()
        has_spread = not (beside(codes == 0) & (codes == HIDDEN)).any()
        return bool(is_restart or (has_spread and is_clue(codes[self.clicked]).all()))

    def _take(self, codes: Codes) -> None:
        if (is_clue(self.codes) & ~is_clue(codes)).any():  # another game
            self.flags[:] = False
        self.clicked[:] = False
        self.codes, self.state = codes, "won" if self._is_cleared(codes) else "playing"

    def _is_cleared(self, codes: Codes) -> bool:
        return np.count_nonzero(is_clue(codes)) == codes.size - self._mines

    def _has_ended(self, known: Codes, codes: Codes, is_late: bool) -> bool:
        """At the end pages draw what they like on the mines, or over the board. If it has come, takes it in."""
        was_open = is_clue(self.codes)
        ending = np.where(is_clue(codes) & ~was_open, codes, self.codes)
        if self.state != "playing":
            return HIDDEN not in codes[was_open | (self.codes == MINE)]
        if is_late and HIDDEN not in codes[self.clicked] and self._were_the_last_safe_cells():
            opened = was_open | self.clicked  # a banner may hide their numbers, which follow from the mines
            ending = np.where(opened, count_around(~opened), self.codes)
        if self._is_cleared(ending):
            mined = ~is_clue(ending)
            if (count_around(mined) == ending)[~mined].all():
                self.codes, self.state = ending, "won"
                return True
        if (was_open & (codes != self.codes)).sum() > was_open.sum() / 2:
            return False  # moved or covered
        shown = (known == UNSEEN) & ~is_clue(ending) & (codes != HIDDEN)
        mines, blasts = shown & (codes == MINE), shown & self.clicked
        has_laid_bare = shown.sum() == self._mines and shown[self.flags].all() and blasts.any() and is_late
        if not ((mines & blasts).any() or mines.sum() > max(2, self._mines / 2) or has_laid_bare):
            return False
        self.codes, self.state = np.where(blasts, MINE, ending).astype(np.uint8), "lost"
        return True

    def _were_the_last_safe_cells(self) -> bool:
        """Whether the clicked cells were proven safe, and leave only mines."""
        if np.count_nonzero(~is_clue(self.codes) & ~self.clicked) != self._mines:
            return False
        return self.are_proven_safe(as_cells(*np.nonzero(self.clicked)[::-1]))

    def _follows(self, image: Image.Image) -> bool:
        """Whether the board was found in another place, after a scroll, a zoom or a resize."""
        if image is self._searched:
            return False
        self._searched = image
        try:
            lattice, codes = find(image)
        except Misreading:
            return False
        if codes.shape != self.codes.shape or is_same_place(lattice, self.lattice):
            return False
        self._window.measure()
        self._take(codes)
        self._adopt(image, lattice, codes)
        self.moved = True
        return True
