"""A move that the advice considers."""

from typing import NamedTuple

from minelab.cells import Cell


class Candidate(NamedTuple):
    """A cell to open, and what is known of it. A figure that was not computed is None.

    Attributes:
        cell: The cell, as (x, y).
        risk: The chance that the cell is a mine.
        progress: If the cell is safe, the chance that its number proves another cell safe.
        win: The chance to win the game by opening this cell now.
        low: The lower end of the 95% interval of `win`. It equals `win` where that is exact.
        high: The upper end of that interval.
    """

    cell: Cell
    risk: float
    progress: float | None = None
    win: float | None = None
    low: float | None = None
    high: float | None = None
