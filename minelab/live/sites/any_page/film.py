"""Film: the pictures of one look at a board, which tell an animation from a change that lasts."""

from collections import deque

import numpy as np

from minelab.cells import Codes
from minelab.live.sites.any_page.skin import differ

_FOR_AN_ANIMATION = 5  # seconds
_FRAMES_KEPT = 24


class Film:
    """It knows when each cell last changed, and what the clicked cells have shown."""

    def __init__(self, clicked: np.ndarray) -> None:
        self._clicked = clicked
        self._still: np.ndarray | None = None
        self.of_clicked: deque[np.ndarray] = deque(maxlen=_FRAMES_KEPT)
        self.studied: Codes | None = None  # the reading of the latest picture, if it was studied

    def add(self, seen: np.ndarray, taken: float) -> None:
        if self._still is None:
            self._still, self._began, self._changed = seen.copy(), taken, np.full(self._clicked.shape, taken)
        elif (moving := differ(seen, self._still)).any():
            self._still[moving], self._changed[moving], self.studied = seen[moving], taken, None
        self.ages, self._length = taken - self._changed, taken - self._began
        self.of_clicked.append(seen[self._clicked])

    def has_lasted(self, seconds: float) -> bool:
        """Whether the board has been still for so long, or has moved for longer than any animation."""
        return bool(self.ages.min() > seconds or self._length > _FOR_AN_ANIMATION)
