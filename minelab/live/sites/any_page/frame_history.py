"""The screenshots taken during one look at a board tell an animation from a change that lasts."""

from collections import deque

import numpy as np

from minelab.cells import Codes
from minelab.live.sites.any_page.skin import differ

_FOR_AN_ANIMATION = 5  # seconds
_FRAMES_KEPT = 24


class FrameHistory:
    """A record of when each cell last changed, and of what the clicked cells have shown."""

    def __init__(self, clicked: np.ndarray) -> None:
        self._clicked = clicked
        self._still: np.ndarray | None = None
        self.of_clicked: deque[np.ndarray] = deque(maxlen=_FRAMES_KEPT)
        self.classified: Codes | None = None  # the network's reading of the latest picture, if it has one

    def add(self, seen: np.ndarray, taken: float) -> None:
        if self._still is None:
            self._still, self._began, self._changed = seen.copy(), taken, np.full(self._clicked.shape, taken)
        elif (moving := differ(seen, self._still)).any():
            self._still[moving], self._changed[moving], self.classified = seen[moving], taken, None
        self.ages, self._length = taken - self._changed, taken - self._began
        self.of_clicked.append(seen[self._clicked])

    def has_lasted(self, seconds: float) -> bool:
        """Return whether the board has been still for `seconds`, or has moved for longer than any animation."""
        return bool(self.ages.min() > seconds or self._length > _FOR_AN_ANIMATION)
