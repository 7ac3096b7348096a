"""A checked description of the no-guess boards that a user asks for."""

from typing import Any, NamedTuple

from minelab.cells import Cell, Region
from minelab.core import checks
from minelab.core.board import Board
from minelab.display import counted
from minelab.errors import UsageError
from minelab.noguess.grading import GRADES
from minelab.noguess.logic_play import REDUCTION, TOTAL

MOST_CELLS = 250_000
# On a thin board, mines often cut off the rest. Mending that walks the board's length each time, which no budget
# counts.
LONGEST_SIDE = 10_000


class Request(NamedTuple):
    """The size, mine total, start and range of grades of the boards to generate."""

    width: int
    height: int
    mines: int
    start: Cell
    reach: int  # how far from the start no mine lies
    weakest: int  # the stages that may be the grade
    strongest: int

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def around_start(self) -> int:
        """The number of cells that a zero at the start opens, itself included."""
        return Region(*self.start, 1, 1).grown(1).overlap(Region(0, 0, self.width, self.height)).area

    def __str__(self) -> str:
        grade = f" of the grade {GRADES[self.weakest]!r}" if self.weakest == self.strongest else ""
        return f"no-guess {self.width}x{self.height}/{self.mines} board{grade} that starts at {self.start}"


def request_for(blank: Board, no_guess: Any, start: Any = None) -> Request:
    """Check the user's arguments, and return the request. Raise UsageError if no such board can exist."""
    width, height, mines = blank.width, blank.height, blank.mines or 0
    if width * height > MOST_CELLS or max(width, height) > LONGEST_SIDE:
        raise UsageError(
            f"a no-guess board has at most {MOST_CELLS:,} cells, and {LONGEST_SIDE:,} on a side, not {width}x{height}"
        )
    start = (_middle(width), _middle(height)) if start is None else checks.cell(start, "start")
    if not blank.holds(start):
        raise UsageError(f"the start, {start}, is outside this {width}x{height} board")
    request = Request(width, height, mines, start, 1, *_stages(no_guess))
    # A number at the start proves a cell safe only if it counts every mine. So it is a zero on nearly all boards.
    may_be_a_number = mines < request.around_start or mines == request.area - 1
    if may_be_a_number and blank.first_click != "opening" and mines < request.area:
        return request._replace(reach=0)
    if mines > (room := request.area - request.around_start):
        raise UsageError(f"there is no {request}: the opening there leaves room for {counted(room, 'mine')}")
    return request


def _middle(side: int) -> int:
    """Return the middle of a side, or 0 if the side is so short that an opening in its middle would span it."""
    return side // 2 if side > 3 else 0


def _stages(no_guess: Any) -> tuple[int, int]:
    if no_guess is True:
        return REDUCTION, TOTAL
    if not isinstance(no_guess, str) or no_guess not in GRADES:
        raise UsageError(
            f"no_guess must be True or one of {', '.join(map(repr, GRADES))}, not {no_guess!r:.80}"
        )
    return GRADES.index(no_guess), GRADES.index(no_guess)
