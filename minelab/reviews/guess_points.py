"""Measures the points that a guess on an endless board opens, on layouts of the mines around it.

A guess's *points* are those of the click itself, and of every cell that logic then proves safe. Only the
square around the guess counts, so that a guess costs the same in a game of any length.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from minelab.cells import FLAG, HIDDEN, MINE, UNREAD, WALL, Cell, Region, as_arrays, is_clue
from minelab.core.board import Board
from minelab.game.rules import SCORE, new_world, open_cell
from minelab.jobs.cancelling import safe_point
from minelab.kernels.addressing import TILE
from minelab.solver.methods import deduce_or_raise, mine_odds
from minelab.solver.sampler import Sampler
from minelab.solver.state.arrays import DONE
from minelab.solver.state.knowledge import Knowledge
from minelab.strategies.advancing import COMPLETE, advance

SIDE = 96  # This is a whole number of the plane's tiles.
_SQUARE = Region(0, 0, SIDE, SIDE)
_MIDDLE = (SIDE // 2, SIDE // 2)
_NO_LIMIT = 2**62
_LAYOUTS_A_BATCH = 256


class Points(NamedTuple):
    """Points holds what a guess opened, with an element for each layout."""

    at_once: np.ndarray  # The click opened these by itself, with its blast or its flood of zeros.
    in_all: np.ndarray  # These include the cells that logic then proved safe.


class Surroundings:
    """Surroundings holds what a board shows and proves in the square around one cell.

    Making one raises TooHard if the square cannot be counted, and ImpossibleBoard if no layout fits it.
    """

    def __init__(self, board: Board, cell: Cell) -> None:
        codes = board.window(Region(cell[0] - _MIDDLE[0], cell[1] - _MIDDLE[1], SIDE, SIDE))
        rim = np.ones(codes.shape, bool)
        rim[1:-1, 1:-1] = False
        codes[codes == FLAG] = HIDDEN
        codes[rim & is_clue(codes)] = UNREAD  # A clue on the rim counts cells beyond the square.
        self._knowledge = knowledge = Knowledge.of(Board(codes, density=board.density))
        for _, tile in _SQUARE.squares(TILE):
            knowledge.plane.claim(tile[:2])
        knowledge.fit()
        self._indices = knowledge.plane.window(np.arange(knowledge.plane.size), _SQUARE, 0).ravel()
        deduce_or_raise(knowledge, "count")
        self.risk = knowledge.risk(_MIDDLE)
        knowledge.take_found()  # Cells that were safe before the guess are not its doing, so they stay shut.
        self._saved = [(part, part.copy()) for part in knowledge.known if isinstance(part, np.ndarray)]
        # A cell that shows a wall is never opened, so play stays within the square.
        self._shown = np.full(knowledge.plane.size, WALL, np.uint8)
        self._shown[self._indices] = np.where(rim, WALL, codes).ravel()

    def layouts(
        self, count: int, rng: np.random.Generator, mined: bool | None = None
    ) -> Iterator[np.ndarray]:
        """Draw layouts that fit the square. `mined` says what the middle cell is, if that is to be supposed."""
        self._restore()
        if mined is not None:
            self._knowledge.learn(*as_arrays([_MIDDLE]), np.array([MINE if mined else UNREAD], np.uint8))
        sampler = Sampler(self._knowledge, _SQUARE, None)
        for done in range(0, count, _LAYOUTS_A_BATCH):
            yield from sampler.draw(min(_LAYOUTS_A_BATCH, count - done), rng)

    def points(self, layouts: Iterator[np.ndarray]) -> Points:
        """Click the middle cell on each layout, and play on until no cell is safe."""
        knowledge, plane = self._knowledge, self._knowledge.plane
        world = new_world(self._shown.copy(), plane.tiles, plane.stride)
        odds, learnt, scores = mine_odds(knowledge.density), np.zeros(1, np.int64), []
        for layout in layouts:
            safe_point()
            self._restore()
            world.mined[self._indices], world.shown[:] = layout.ravel(), self._shown
            world.tally[:] = world.opened[0] = world.flagged[0] = learnt[0] = 0
            open_cell(world, plane.index(_MIDDLE))
            at_once = world.tally.item(SCORE)
            while (
                knowledge.check(advance(world, knowledge.known, learnt, odds, _NO_LIMIT, COMPLETE)[0]) != DONE
            ):
                safe_point()
            scores.append((at_once, world.tally.item(SCORE)))
        return Points(*np.array(scores).T)

    def _restore(self) -> None:
        for part, saved in self._saved:
            part[:] = saved
