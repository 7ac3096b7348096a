"""A position together with the limits of what is known of it, such as a screenshot's unclear cells."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from minelab.cells import HIDDEN, Cell, Region
from minelab.core.board import Board, Standing
from minelab.core.outcome import Outcome
from minelab.game.game import Game
from minelab.solver.state.knowledge import check_solvable

if TYPE_CHECKING:
    from minelab.vision.capture import Capture

Position: TypeAlias = "Board | Game | Outcome | Capture"


@dataclass(frozen=True)
class Seen:
    """A position of which some cells may be unknown.

    The cells in `doubts` and those outside `frame` are hidden on `board`, although they may be anything. Hiding
    them removes clues and adds none, so whatever is proved of the other cells also holds on the true board.
    """

    board: Board
    frame: Region | None = None  # None: nothing is cut off
    doubts: frozenset[Cell] = frozenset()
    is_lost: bool = False
    capture: "Capture | None" = None

    @classmethod
    def of(cls, position: "Position | Seen") -> "Seen":
        if isinstance(position, Seen):
            return position
        if isinstance(position, Game | Outcome):
            return cls(position.board, is_lost=position.state == "lost")
        if isinstance(position, Board) and position.is_part:
            padded = np.pad(position.codes, 1, constant_values=HIDDEN)
            return cls(Board(padded, origin=position.region.grown(1)[:2]), position.region)
        if not isinstance(position, Board):
            # The screenshot reader is slow to import, and a Board does not need it.
            from minelab.vision.capture import Capture

            if isinstance(position, Capture):
                return cls._of_capture(position)
        check_solvable(position)
        return cls(position)

    @classmethod
    def _of_capture(cls, capture: "Capture") -> "Seen":
        board = capture.board
        if not (capture.cut or capture.doubts or board.endless):
            # A picture does not say so, but nearly every program protects the first click.
            board = Board(board.codes, board.mines, origin=board.origin, standing=Standing("safe"))
        return cls(board, capture.region if capture.cut else None, capture.doubts, capture.is_lost, capture)

    @property
    def region(self) -> Region:
        return self.frame or self.board.region

    @property
    def is_whole(self) -> bool:
        return self.frame is None and not self.doubts

    def shows(self, cell: Cell) -> bool:
        return cell not in self.doubts and (self.frame is None or self.frame.holds(cell))
