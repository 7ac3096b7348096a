"""Stops the solver on a thread other than the main one, which Ctrl-C never reaches."""

import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from inspect import CO_GENERATOR
from threading import Event
from types import FrameType
from typing import Any

from minelab.core.interrupts import Hold, stoppable


@contextmanager
def cancelled_by(unwanted: Event) -> Iterator[None]:
    """Once the event is set, CancelledError is raised where the solver would next take a Ctrl-C."""

    def on_call(frame: FrameType, _event: str, _argument: Any) -> None:
        if unwanted.is_set() and _may_stop_at(frame):
            raise CancelledError

    earlier = sys.gettrace()
    sys.settrace(on_call)  # for this thread alone
    try:
        yield
    finally:
        sys.settrace(earlier)


def _may_stop_at(frame: FrameType) -> bool:
    """At a safe point, or as a function of the solver begins: never in cleaning up, or in the compiler."""
    code = frame.f_code
    if code is Hold.safe_point.__code__:
        return frame.f_locals["self"] is stoppable
    is_plain = not (code.co_name.startswith("__") or code.co_flags & CO_GENERATOR)
    return is_plain and frame.f_globals.get("__name__", "").startswith("minelab.solver.")
