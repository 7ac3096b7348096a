"""Runs work on threads while the caller only waits, so that the caller sees Ctrl-C."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, Future
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from minelab.core.interrupts import held
from minelab.jobs.cancelling import cancelled_by, safe_point, wait_for
from minelab.jobs.cores import usable_cores

Item = TypeVar("Item")
Result = TypeVar("Result")

_QUEUED_PER_THREAD = 16  # so that one slow item does not leave the other threads idle


class DaemonThreads(Executor):
    """An executor whose threads end when they are idle, and never delay the program's exit.

    Python waits for those of a `ThreadPoolExecutor`, so Ctrl-C could not end a program that was compiling on one.
    """

    def __init__(self, most: int) -> None:
        self._free_threads = most
        self._calls: deque[tuple[Future[Any], Callable[[], Any]]] = deque()
        self._lock = threading.Lock()

    def submit(self, function: Callable[..., Result], /, *arguments: Any, **options: Any) -> Future[Result]:
        future: Future[Result] = Future()
        with held, self._lock:
            self._calls.append((future, partial(function, *arguments, **options)))
            if self._free_threads:
                threading.Thread(target=self._work, name="minelab", daemon=True).start()
                self._free_threads -= 1
        return future

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._calls:
                    self._free_threads += 1
                    return
                future, call = self._calls.popleft()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(call())
                except BaseException as error:  # noqa: BLE001 - raised again by `future.result`
                    future.set_exception(error)


def thread_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    keep: Callable[[Result], object] = lambda result: None,
    threads: int | None = None,
) -> None:
    """Call `function` on each item, by default on every core. `keep` gets the results in order, on this thread.

    The first item that fails raises its error here. After an error or a stop, the other items are cancelled.
    """
    threads = threads or usable_cores()
    executor, over = DaemonThreads(threads), threading.Event()
    pending: deque[Future[Result]] = deque()

    def call(item: Item) -> Result:
        with cancelled_by(over):
            safe_point()
            return function(item)

    try:
        for item in items:
            pending.append(executor.submit(call, item))
            if len(pending) > _QUEUED_PER_THREAD * threads:
                keep(_result_of(pending.popleft()))
                safe_point()
        while pending:
            keep(_result_of(pending.popleft()))
    finally:
        over.set()


def _result_of(future: Future[Result]) -> Result:
    done: SimpleQueue[Future[Result]] = SimpleQueue()
    with held:  # a stop must not leave the future's lock taken
        future.add_done_callback(done.put)
    return wait_for(done).result()
