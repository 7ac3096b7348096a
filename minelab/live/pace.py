"""This module spaces a browser's clicks evenly in time."""

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from numbers import Real
from time import monotonic, sleep

from minelab.errors import UsageError

Pacing = Callable[[], AbstractContextManager[None]]  # A click inside such a context waits for its turn.

_SLOWEST = 0.1  # clicks a second; the clicks that start a game must fit in that start's time limit
_SECONDS_BETWEEN_CHECKS = 0.05


class Pace:
    """A cap on the clicks a second.

    The pause is counted from the end of each click. So a slow click is never made up for by a burst.
    """

    def __init__(self, clicks_a_second: float) -> None:
        is_number = isinstance(clicks_a_second, Real) and not isinstance(clicks_a_second, bool)
        if not (is_number and _SLOWEST <= clicks_a_second < math.inf):
            raise UsageError(
                f"must be a number of clicks a second, of {_SLOWEST} or more, not {clicks_a_second!r}",
                argument="pace",
            )
        self.pause = 1 / float(clicks_a_second)
        self._due = -math.inf

    @contextmanager
    def click(self, check: Callable[[], None]) -> Iterator[None]:
        """Wait until a click is due, and let the block make it.

        `check` is called all through the wait, and may raise an error to end it.
        """
        while (left := self._due - monotonic()) > 0:
            sleep(min(left, _SECONDS_BETWEEN_CHECKS))
            check()
        try:
            yield
        finally:
            self._due = monotonic() + self.pause
