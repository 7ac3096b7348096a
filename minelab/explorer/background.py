"""Runs the solver in the background, so that a hard position does not block the notebook."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from typing import Any, NamedTuple, TypeVar

from minelab.jobs.cancelling import cancelled_by, safe_point
from minelab.jobs.threads import DaemonThreads

Answer = TypeVar("Answer")


class _Job(NamedTuple):
    key: Hashable
    answer: Future[Any]
    unwanted: threading.Event


class Worker:
    """A worker does one job at a time. A new job cancels the one before it."""

    def __init__(self, on_late_answer: Callable[[], None]) -> None:
        self._on_late_answer = on_late_answer
        self._thread = DaemonThreads(1)
        self._lock = threading.RLock()
        self._newest: _Job | None = None
        self._is_late = False

    def answer(
        self, key: Hashable, work: Callable[[threading.Event], Answer], patience: float
    ) -> Answer | None:
        """Return what `work` returns, or None after `patience` seconds. Then ask again on `on_late_answer`.

        `work` is given the event that cancels it, which is set once its answer is no longer wanted.
        """
        with self._lock:
            if self._newest is None or self._newest.key != key:
                self.cancel()
                unwanted = threading.Event()
                job = _Job(key, self._thread.submit(_run, work, unwanted), unwanted)
                self._newest, self._is_late = job, False
                self._thread.submit(self._announce, job)
            job, waited_before = self._newest, self._is_late
        wait([job.answer], 0 if waited_before else patience)
        with self._lock:
            if job is not self._newest:
                return None
            if not job.answer.done():
                self._is_late = True
                return None
        return job.answer.result()

    def cancel(self) -> None:
        with self._lock:
            if self._newest:
                self._newest.unwanted.set()
            self._newest = None

    def _announce(self, job: _Job) -> None:
        with self._lock:
            is_awaited = self._is_late and job is self._newest
        if is_awaited:
            self._on_late_answer()


def _run(work: Callable[[threading.Event], Answer], unwanted: threading.Event) -> Answer:
    with cancelled_by(unwanted):
        safe_point()
        return work(unwanted)
