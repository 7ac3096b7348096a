"""This module counts the mines that a finished game shows."""

from typing import NamedTuple

import numpy as np

from minelab.cells import FLAG, MINE, UNSEEN, Codes, beside, count_around, is_clue


class ShownMines(NamedTuple):
    number: int
    is_proved: bool  # The clues leave no other total, provided that the cells are the whole board.


def shown_mines(codes: Codes) -> ShownMines | None:
    """Count the mines of a game that looks finished. Return None for any other game, or if a cell is in doubt.

    A lost game seems to show all its mines if several are uncovered, and these and the flags meet every clue. A
    game looks won if its closed cells meet every clue, and those that touch no clue have flags.
    """
    clues, uncovered = is_clue(codes), codes == MINE
    closed = ~clues & ~uncovered
    if (codes == UNSEEN).any() or not clues.any():
        return None
    is_lost, unchecked = uncovered.any(), closed & ~beside(clues)
    mines = uncovered | (codes == FLAG) if is_lost else closed
    if not mines.any() or (count_around(mines) != codes)[clues].any():
        return None
    if is_lost and np.count_nonzero(uncovered) == 1 and unchecked.any():
        return None  # Some games show only the mine that was clicked.
    if not is_lost and (codes[unchecked] != FLAG).any():
        return None
    return ShownMines(int(np.count_nonzero(mines)), not unchecked.any())
