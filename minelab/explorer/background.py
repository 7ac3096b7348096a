"""Runs the solver off the kernel's thread, so that a hard position holds nothing up."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from typing import Any, NamedTuple, TypeVar

Answer = TypeVar("Answer")


class _Job(NamedTuple):
    key: Hashable
    work: Callable[[threading.Event], Any]
    answer: Future[Any]
    unwanted: threading.Event


class Worker:
    """Does one job at a time. Only the newest waits its turn, and only the newest answer is kept."""

    def __init__(self, on_late_answer: Callable[[], None]) -> None:
        self._on_late_answer = on_late_answer
        self._lock = threading.Lock()
        self._newest: _Job | None = None
        self._is_running = False
        self._is_late = False

    def answer(
        self, key: Hashable, work: Callable[[threading.Event], Answer], patience: float
    ) -> Answer | None:
        """What `work` returns or raises. None after `patience` seconds: ask again on `on_late_answer`.

        `work` is given an event, which is set once its answer is no longer wanted.
        """
        with self._lock:
            if self._newest is None or self._newest.key != key:
                self._drop()
                self._newest, self._is_late = _Job(key, work, Future(), threading.Event()), False
                if not self._is_running:
                    self._is_running = True
                    threading.Thread(target=self._run, name="minelab explorer", daemon=True).start()
            job, waited_before = self._newest, self._is_late
        wait([job.answer], 0 if waited_before else patience)
        with self._lock:
            if not job.answer.done():
                self._is_late = True
                return None
        return job.answer.result()

    def cancel(self) -> None:
        with self._lock:
            self._drop()

    def _drop(self) -> None:
        if self._newest:
            self._newest.unwanted.set()
        self._newest = None

    def _run(self) -> None:
        while job := self._next_job():
            try:
                job.answer.set_result(job.work(job.unwanted))
            except Exception as error:  # noqa: BLE001 - raised again on the asker's thread
                job.answer.set_exception(error)
            with self._lock:
                is_awaited = self._is_late and job is self._newest
            if is_awaited:
                self._on_late_answer()

    def _next_job(self) -> _Job | None:
        with self._lock:
            self._is_running = self._newest is not None and not self._newest.answer.done()
            return self._newest if self._is_running else None
