"""Cuts the missing games into batches, and shares them, or any other tasks, out among Dask's workers."""

import logging
from collections import deque
from collections.abc import Callable
from contextlib import closing
from functools import partial
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, NamedTuple

from minelab.bench.workers.batch import Batch, Played, play_batch, warm_up
from minelab.bench.workers.cluster import OwnCluster
from minelab.bench.workers.failure import Failure
from minelab.bench.workers.isolation import Isolated, play_beside_worker, play_isolated
from minelab.core.interrupts import Hold
from minelab.errors import MinelabError

_log = logging.getLogger("minelab")
_in_dask = Hold(patience=2.0)  # a stop at any other point could leave one of its locks held
_BATCH_SECONDS = 1.0  # a batch costs about 10 ms to send and store
_SHORTEST_BATCH_SECONDS = 0.1
_MOST_ROWS = 4000  # of one player
_IN_FLIGHT_A_THREAD = 2
CLUSTER_PAYS_AFTER = 2.0  # seconds of play
_MOST_GAMES_TRIED_IN_ONE_CHILD = 500
_SECONDS_BEFORE_WARNING = 30


class Task(NamedTuple):
    work: Callable[[], Any]  # for a worker
    accept: Callable[[Any], None]  # gets the result, in the caller's process
    rescue: Callable[[], Any]  # runs there in place of `work`, if its worker died


def raise_failure(result: Played | Failure, batch: Batch) -> Played:
    """Returns the result if it is no failure."""
    if isinstance(result, Failure):
        (settings,) = (entrant.settings for entrant in batch.entrants if entrant.name == result.strategy)
        is_whole = settings["own_stages"] or settings["own_planner"]
        raise result.error(batch.game_set, "player" if is_whole else "strategy")
    return result


class Job:
    """Games that some players lack on one board, and the pace at which they have gone so far."""

    def __init__(self, whole: Batch, missing: list[range], keep: Callable[[Played], None]) -> None:
        self.whole = whole
        self.missing = deque(missing)
        self._keep = keep
        self._games_played = 0
        self._seconds_played = 0.0

    @property
    def games_left(self) -> int:
        return sum(map(len, self.missing))

    def next_batch(self, threads: int, games_left: int) -> Batch:
        """Batches grow from one game while the pace is learnt, and shrink so that all workers end together."""
        pace = self._games_played / max(self._seconds_played, 1e-9)
        share = max(games_left / (_IN_FLIGHT_A_THREAD * threads), pace * _SHORTEST_BATCH_SECONDS)
        size = min(pace * _BATCH_SECONDS, share, 4 * self._games_played, _MOST_ROWS)
        gap = self.missing.popleft()
        numbers = gap[: max(int(size), 1)]
        self._put_back(gap[len(numbers) :])
        return self.whole.of(numbers)

    def accept(self, result: Played | Failure, asked: range) -> None:
        result = raise_failure(result, self.whole)
        self._keep(result)
        self._games_played += len(result.numbers)
        self._seconds_played += result.seconds
        self._put_back(asked[len(result.numbers) :])

    def _put_back(self, numbers: range) -> None:
        if numbers:
            self.missing.appendleft(numbers)


class Dispatcher:
    def __init__(self, jobs: list[Job]) -> None:
        self._jobs = jobs
        self._built_in = all(job.whole.built_in for job in jobs)

    def run(self, client: Any, workers: int | None) -> None:
        if client is None and workers is None:
            self._play_if_tiny()
        if not self._games_left:
            return
        play = play_batch if self._built_in and client is None else play_beside_worker
        prepare = partial(warm_up, self._jobs[0].whole)
        share_out(partial(self._next_task, play), client, workers, prepare, self._games_left)

    def _next_task(self, play: Callable[[Batch], Played | Failure], threads: int) -> Task | None:
        if not self._games_left:
            return None
        job = next(job for job in self._jobs if job.missing)
        batch = job.next_batch(threads, self._games_left)
        # Bound to its function, so that Dask does not search the batch for futures.
        work = partial(play, batch)
        # Alone in a process it is finished after all, if the strategy was not to blame.
        return Task(work, partial(job.accept, asked=batch.numbers), rescue=partial(play_isolated, batch))

    @property
    def _games_left(self) -> int:
        return sum(job.games_left for job in self._jobs)

    def _play_if_tiny(self) -> None:
        """Begin without a cluster, and stop as soon as the pace shows that one would pay."""
        games = self._games_left
        if games > (_MOST_ROWS if self._built_in else _MOST_GAMES_TRIED_IN_ONE_CHILD):
            return
        with closing(Isolated()) as isolated:  # a crash in the user's code must spare the notebook
            play: Callable[[Batch, float], Played | Failure] = play_batch if self._built_in else isolated.play
            for job in self._jobs:
                while job.missing:
                    numbers, left = job.missing.popleft(), job.games_left
                    job.accept(
                        play(job.whole.of(numbers), CLUSTER_PAYS_AFTER * len(numbers) / games), numbers
                    )
                    if job.games_left > left:
                        return


def share_out(
    next_task: Callable[[int], Task | None],
    client: Any,
    workers: int | None,
    prepare: Callable[[], None],
    most_workers: int = 1024,
) -> None:
    """Until `next_task`, which hears the number of threads, has none and none is under way.

    With no client, on a cluster of our own, and `prepare` runs while that starts.
    """
    with _in_dask:
        if client is not None:
            return _run_on(client, next_task, lambda progressed: None)
        from dask.system import CPU_COUNT

        with OwnCluster() as cluster:
            client = cluster.start(min(workers or CPU_COUNT, most_workers), prepare)
            _run_on(client, next_task, cluster.replace_dead_workers)


def _run_on(client: Any, next_task: Callable[[int], Task | None], supervise: Callable[[bool], None]) -> None:
    flying: dict[Any, Task] = {}
    finished: SimpleQueue[Any] = SimpleQueue()
    staffed = monotonic()
    try:
        while True:
            _in_dask.safe_point()
            if client.status != "running":
                raise MinelabError("the Dask client is closed, or has lost its scheduler")
            if threads := sum(client.nthreads().values()):
                staffed = monotonic()
            elif monotonic() - staffed > _SECONDS_BEFORE_WARNING:
                staffed = monotonic()
                _log.warning("The Dask scheduler has no workers. Waiting for one.")
            threads = max(threads, 1)
            while len(flying) < _IN_FLIGHT_A_THREAD * threads and (task := next_task(threads)):
                future = client.submit(task.work, pure=False)
                flying[future] = task
                future.add_done_callback(finished.put)
            if not flying:
                return
            try:
                future = finished.get(timeout=0.1)
            except Empty:
                supervise(False)
                continue
            task = flying.pop(future)
            task.accept(_result(future, task))
            future.release()
            supervise(True)
    except OSError as error:
        raise MinelabError(f"the connection to the Dask scheduler was lost: {error}") from None
    finally:
        for future in flying:
            future.release()


def _result(future: Any, task: Task) -> Any:
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    try:
        return future.result()
    except KilledWorker:
        return task.rescue()
    except CancelledError:
        raise MinelabError("a batch was cancelled, or the Dask scheduler is gone") from None
