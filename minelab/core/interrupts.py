"""This module delays a stop (Ctrl-C, or a notebook's stop button) until it is safe, and never loses one.

Python can raise KeyboardInterrupt between any two instructions, and drops it if that happens in a finaliser.
While a `Hold` is open, a stop is only noted. It stays pending until it has been raised out of the outermost hold.
"""

import math
import sys
import threading
from collections.abc import Callable
from functools import wraps
from time import monotonic
from types import FrameType
from typing import Any, ParamSpec, TypeVar

# The module `signal` wraps these to look each handler up in an enum, which would take a third of a `deduce`.
from _signal import SIGINT, getsignal, signal  # isort: skip

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_MAIN_THREAD = threading.main_thread().ident  # Python interrupts only this thread.


class _State:
    """_State holds the main thread's open holds, and any stop that is waiting."""

    def __init__(self) -> None:
        self.holds: list[Hold] = []
        self.handler: Any = None  # The outermost hold replaced this handler.
        self.report_unraisable: Any = None  # It replaced this hook too.
        self.pressed_at: float | None = None
        self.raised: BaseException | None = None


_state = _State()


class Hold:
    """A Hold is a `with` block or a decorator that keeps a stop waiting, for at most `patience` seconds.

    The stop is raised when the block ends. After `patience` seconds, a safe point or a second press raises it too.
    """

    def __init__(self, patience: float = math.inf) -> None:
        self._patience = patience

    def __enter__(self) -> None:
        if threading.get_ident() != _MAIN_THREAD:
            return
        if not _state.holds:
            _state.pressed_at = _state.raised = None
            _state.handler = getsignal(SIGINT)
            if callable(_state.handler):  # Otherwise stops are ignored, or end the process.
                signal(SIGINT, _on_press)
            _state.report_unraisable, sys.unraisablehook = sys.unraisablehook, _on_unraisable
        _state.holds.append(self)

    def __exit__(self, *_: object) -> None:
        if threading.get_ident() != _MAIN_THREAD:
            return
        _state.holds.pop()
        if not _state.holds:
            sys.unraisablehook = _state.report_unraisable
            if callable(_state.handler):
                signal(SIGINT, _state.handler)
        if _state.pressed_at is not None:
            try:
                stoppable.safe_point()
            finally:
                if not _state.holds:
                    _state.pressed_at = _state.raised = None

    def __call__(self, function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(function)
        def holding(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
            holds = _state.holds
            if holds and holds[-1] is self and _state.pressed_at is None and self is held:
                return function(*arguments, **options)  # The enclosing hold already blocks every stop.
            with self:
                return function(*arguments, **options)

        return holding

    def safe_point(self) -> None:
        """Deliver a waiting stop here, unless some other hold keeps it."""
        if _state.pressed_at is not None and _is_due(self):
            _deliver(None)

    def keeps(self, waited: float) -> bool:
        return waited < self._patience


held = Hold()  # This guards minelab's own short critical sections.
held_briefly = Hold(2.0)  # This guards sections that call a page or a user's code, which may hang.
stoppable = Hold(0.0)  # This stops at once, and raises a stop again if something swallowed it.


def explain(stop: KeyboardInterrupt, advice: str) -> None:
    """Say what was kept and how to go on. A notebook shows only that, in place of the traceback."""
    stop.add_note(advice)
    stop._render_traceback_ = lambda: [advice]  # type: ignore[attr-defined]


def _on_press(_: int, frame: FrameType | None) -> None:
    if _state.pressed_at is None:
        _state.pressed_at = monotonic()
    _state.raised = None
    is_opening_or_closing = frame is not None and frame.f_code in _BOOKKEEPING
    if not is_opening_or_closing and _is_due(None):
        _deliver(frame)


def _is_due(own: Hold | None) -> bool:
    if threading.get_ident() != _MAIN_THREAD or _state.pressed_at is None:
        return False
    if _state.raised is not None and sys.exception() is _state.raised:
        return False  # The stop is already propagating, and a second one would cut the cleanup short.
    waited = monotonic() - _state.pressed_at
    return not any(hold is not own and hold.keeps(waited) for hold in _state.holds)


def _deliver(frame: FrameType | None) -> None:
    pressed_at, _state.pressed_at = _state.pressed_at, None
    try:
        _state.handler(SIGINT, frame)
    except BaseException as stop:
        if _state.holds:
            _state.pressed_at, _state.raised = pressed_at, stop
        raise


def _on_unraisable(report: Any) -> None:
    if report.exc_value is not _state.raised:
        _state.report_unraisable(report)


_BOOKKEEPING = (Hold.__enter__.__code__, Hold.__exit__.__code__, _on_unraisable.__code__)
