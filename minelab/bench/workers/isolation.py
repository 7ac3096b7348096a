"""Plays batches in a process that does nothing else.

There a crash can be traced to its game. Nothing else draws from `random` there, whereas a Dask worker does.
"""

import threading
from collections.abc import Callable
from math import inf
from typing import Any, NamedTuple

from minelab.bench.workers.batch import Batch, Played, play_batch
from minelab.bench.workers.failure import Failure
from minelab.bench.workers.watching import start_watching
from minelab.core.interrupts import held, stoppable
from minelab.errors import MinelabError
from minelab.jobs.child import Child, cause_of_death

_this_thread = threading.local()


class _Playing(NamedTuple):
    strategy: str
    game: int


class Isolated:
    """A child process that plays batches. It starts when it is first needed."""

    def __init__(self) -> None:
        self._child: Child | None = None

    def play(self, batch: Batch, patience: float = inf) -> Played | Failure:
        """Play a batch. If the process dies, try once more, since the strategy may not be to blame."""
        playing = None
        for traced in (False, True):
            with held:
                child = self._child = self._child or Child(__name__)
            child.call(_play, batch, patience, traced)
            try:
                while isinstance(answer := child.answer(), _Playing):
                    playing = answer
            except EOFError:
                status, self._child = child.end(), None
                continue
            if isinstance(answer, MinelabError):
                raise answer
            return answer
        cause = cause_of_death(status)
        if playing is None:
            raise MinelabError(f"a worker could not start ({cause})")
        return Failure(playing.strategy, playing.game, f"it killed its worker ({cause})")

    @held
    def close(self) -> None:
        if self._child:
            self._child.end()
            self._child = None

    __del__ = close


@stoppable
def play_isolated(batch: Batch, patience: float = inf) -> Played | Failure:
    isolated = Isolated()
    try:
        return isolated.play(batch, patience)
    finally:
        isolated.close()


def play_beside_worker(batch: Batch) -> Played | Failure:
    """Play a batch in the child process of this Dask thread. A new call with user code gets a new child."""
    # That call may come with edited modules or files, which only a new process would read.
    calls = {entrant.call for entrant in batch.entrants if not entrant.built_in}
    if not hasattr(_this_thread, "calls") or not calls <= _this_thread.calls:
        _this_thread.calls, _this_thread.isolated = calls, Isolated()
    return _this_thread.isolated.play(batch)


def _play(
    tell: Callable[[Any], None], batch: Batch, patience: float, traced: bool
) -> Played | Failure | MinelabError:
    start_watching()
    try:
        return play_batch(batch, patience, (lambda *place: tell(_Playing(*place))) if traced else None)
    except MinelabError as error:
        return error
