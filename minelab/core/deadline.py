"""This module lets `Session.run(seconds=)` end a step in which the host waits between its clicks."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

_deadline = ContextVar("deadline", default=math.inf)


class OutOfTime(Exception):
    """The time of a run ended between two clicks. The session catches this, so a user never sees it."""


@contextmanager
def until(deadline: float) -> Iterator[None]:
    """Make `check_time` raise OutOfTime within this block, once `monotonic()` has reached the deadline."""
    token = _deadline.set(deadline)
    try:
        yield
    finally:
        _deadline.reset(token)


def check_time() -> None:
    if monotonic() >= _deadline.get():
        raise OutOfTime
