"""How long work is cancelled. It calls `safe_point` now and then, and does all its waiting in `wait_for`."""

import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import TypeVar

from minelab.core.interrupts import stoppable

Result = TypeVar("Result")

_POLL_SECONDS = 0.05


class _ThisThread(threading.local):
    events: tuple[threading.Event, ...] = ()


_this_thread = _ThisThread()


def safe_point() -> None:
    """Raise KeyboardInterrupt if Ctrl-C was pressed, or CancelledError if this thread's work was cancelled."""
    stoppable.safe_point()
    for event in _this_thread.events:
        if event.is_set():
            raise CancelledError


@contextmanager
def cancelled_by(event: threading.Event | None) -> Iterator[None]:
    """Let any thread cancel the work in this block, by setting `event`. The events of outer blocks still count."""
    outer = _this_thread.events
    try:
        _this_thread.events = outer if event is None else (*outer, event)
        yield
    finally:
        _this_thread.events = outer


def wait_for(answers: SimpleQueue[Result]) -> Result:
    """Take the queue's next item. The wait polls, because an untimed one would miss a stop on Windows."""
    while True:
        try:
            return answers.get(timeout=_POLL_SECONDS)
        except Empty:
            safe_point()
