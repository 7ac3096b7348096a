"""The scheduler. It runs the tasks that a store lacks on Dask, with a progress bar, until all are done or stopped."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import CancelledError
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, NamedTuple

from minelab.core import checks
from minelab.core.interrupts import Hold, explain
from minelab.display import counted
from minelab.errors import MinelabError, UsageError
from minelab.jobs.cluster import OwnCluster
from minelab.jobs.cores import usable_cores
from minelab.jobs.progress import progress_bar

CLUSTER_PAYS_AFTER = 2.0  # seconds of work
TASKS_PER_THREAD = 2  # that are submitted and not yet finished
_SECONDS_BEFORE_WARNING = 30

_in_dask = Hold(patience=2.0)  # a stop at any other point could leave one of its locks held


class Task(NamedTuple):
    work: Callable[[], Any]  # runs on a worker
    accept: Callable[[Any], None]  # gets the result, in the caller's process
    rescue: Callable[[], Any]  # runs in the caller's process in place of `work`, if the worker died


class Work(ABC):
    """What a store lacks. A subclass cuts it into tasks, and calls `advance` as it stores their results."""

    unit: str  # what is counted, in the singular
    opener: str  # the function that opens the store
    worker_module: str  # which the workers import while the cluster starts

    def __init__(self, total: int, done: int) -> None:
        self.total, self.done = total, done

    @abstractmethod
    def start_here(self) -> None:
        """Work without a cluster, until the pace shows that starting one would pay."""

    @abstractmethod
    def warm_up(self) -> None:
        """Compile the kernels, so that the workers need only load them."""

    @abstractmethod
    def next_task(self, threads: int) -> Task | None:
        """Return a task for a cluster with so many threads, or None if there is none for now."""

    @property
    def most_workers(self) -> int:
        return self.total - self.done

    def advance(self, count: int) -> None:
        self.done += count
        self._bar.update(count)

    def run(self, client: Any, workers: int | None, progress: bool | None, out: object) -> None:
        """Finish the work, on `client` or on a cluster of our own. `out` is the folder that a stop's message names."""
        if self.done == self.total:
            return
        try:
            with progress_bar(self.total, f"{self.unit}s", progress, initial=self.done) as self._bar:
                if client is None and workers is None:
                    self.start_here()
                if self.done < self.total and client is not None:
                    run_tasks(client, self.next_task)
                elif self.done < self.total:
                    self._run_on_own_cluster(min(workers or usable_cores(), self.most_workers))
        except KeyboardInterrupt as stop:
            stored = f"They are stored in {out}: the same call goes on, and {self.opener} opens them."
            advice = stored if out else "With out=FOLDER they would be kept, and the same call could go on."
            explain(stop, f"Stopped after {self.done:,} of {counted(self.total, self.unit)}. {advice}")
            raise

    def _run_on_own_cluster(self, workers: int) -> None:
        with _in_dask, OwnCluster() as cluster:
            client = cluster.start(workers, self.warm_up, self.worker_module)
            run_tasks(client, self.next_task, cluster.replace_dead_workers)


def check_cluster(client: Any, workers: int | None) -> None:
    if workers is not None:
        checks.whole(workers, "workers", least=1, most=1024)
    if client is not None:
        from distributed import Client

        if not isinstance(client, Client) or client.asynchronous:
            raise UsageError(f"client must be a synchronous distributed.Client, not {client!r:.80}")
        if workers is not None:
            raise UsageError("give a client or a number of workers, not both")


@_in_dask
def run_tasks(
    client: Any,
    next_task: Callable[[int], Task | None],
    supervise: Callable[[bool], None] = lambda progressed: None,
) -> None:
    """Keep the client's workers busy, until `next_task` has no task and none is running."""
    running: dict[Any, Task] = {}
    finished: SimpleQueue[Any] = SimpleQueue()
    had_workers_at = monotonic()
    try:
        while True:
            _in_dask.safe_point()
            if client.status != "running":
                raise MinelabError("the Dask client is closed, or has lost its scheduler")
            if threads := sum(client.nthreads().values()):
                had_workers_at = monotonic()
            elif monotonic() - had_workers_at > _SECONDS_BEFORE_WARNING:
                had_workers_at = monotonic()
                logging.getLogger("minelab").warning("The Dask scheduler has no workers. Waiting for one.")
            threads = max(threads, 1)
            while len(running) < TASKS_PER_THREAD * threads and (task := next_task(threads)):
                future = client.submit(task.work, pure=False)
                running[future] = task
                future.add_done_callback(finished.put)
            if not running:
                return
            try:
                future = finished.get(timeout=0.1)
            except Empty:
                supervise(False)
                continue
            task = running.pop(future)
            task.accept(_result(future, task))
            future.release()
            supervise(True)
    except OSError as error:
        raise MinelabError(f"the connection to the Dask scheduler was lost: {error}") from None
    finally:
        for future in running:
            future.release()


def _result(future: Any, task: Task) -> Any:
    from distributed import KilledWorker

    try:
        return future.result()
    except KilledWorker:
        return task.rescue()
    except CancelledError:
        raise MinelabError("a batch was cancelled, or the Dask scheduler is gone") from None
