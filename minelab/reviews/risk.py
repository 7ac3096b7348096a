"""The exact risk of opening several cells at once."""

from collections.abc import Sequence

import numpy as np

from minelab.cells import UNREAD, Cell, as_arrays
from minelab.solver.odds import Odds, probabilities

_JUST_UNDER_ONE = float(np.nextafter(1, 0))


def joint_risk(odds: Odds, cells: Sequence[Cell]) -> float:
    """The chance that any of the cells is a mine. It is 0 or 1 only where that is proved.

    By the chain rule: each cell's risk, given that those before it are safe but their numbers unknown.
    """
    risk = 0.0
    doubtful = [cell for cell in cells if odds[cell] > 0]
    for place, cell in enumerate(doubtful):
        if place:
            supposed = odds.board.changed(*as_arrays([doubtful[place - 1]]), np.array([UNREAD], np.uint8))
            odds = probabilities(supposed)
        if odds[cell] == 1:
            return 1.0
        risk += (1 - risk) * odds[cell]
    return min(risk, _JUST_UNDER_ONE)
