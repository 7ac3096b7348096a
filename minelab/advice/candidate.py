"""A move that is worth a look."""

from typing import NamedTuple

from minelab.cells import Cell


class Candidate(NamedTuple):
    """A cell to open, and what is known of it. None stands for a figure that was not worked out."""

    cell: Cell
    risk: float  # the chance that it is a mine
    progress: float | None = None  # if it is safe, the chance that its number proves another cell safe
    win: float | None = None  # the chance to win the game by opening it now
    low: float | None = None  # with `high`, the 95% interval of `win`; both equal it where it is exact
    high: float | None = None
