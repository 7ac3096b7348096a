"""Cuts the games that a tournament's stores lack into batches, and stores each batch once it is played."""

from collections import deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from minelab.bench.store import RunStore
from minelab.bench.workers.batch import Batch, Played, play_batch, raise_failure, warm_up
from minelab.bench.workers.entrants import Entrant
from minelab.bench.workers.failure import Failure
from minelab.bench.workers.inputs import Inputs, check_not_edited, joined
from minelab.bench.workers.isolation import Isolated, play_beside_worker, play_isolated
from minelab.core.interrupts import held
from minelab.game_sets.version import engine_version
from minelab.jobs.scheduler import CLUSTER_PAYS_AFTER, TASKS_PER_THREAD, Task, Work

_BATCH_SECONDS = 1.0  # a batch costs about 10 ms to send and store
_SHORTEST_BATCH_SECONDS = 0.1
_MOST_ROWS = 4000  # of one player
_MOST_GAMES_TRIED_IN_ONE_CHILD = 500


@dataclass
class _Gaps:
    """The games that some players lack on one board, and the pace at which they have been played so far."""

    store: RunStore
    whole: Batch
    missing: deque[range]
    games_played: int = 0
    seconds_played: float = 0.0

    @property
    def games_left(self) -> int:
        return sum(map(len, self.missing))

    def next_batch(self, threads: int, games_left: int) -> Batch:
        """Batches grow from one game while the pace is learnt, and shrink so that all workers end together."""
        pace = self.games_played / max(self.seconds_played, 1e-9)
        share = max(games_left / (TASKS_PER_THREAD * threads), pace * _SHORTEST_BATCH_SECONDS)
        size = min(pace * _BATCH_SECONDS, share, 4 * self.games_played, _MOST_ROWS)
        gap = self.missing.popleft()
        numbers = gap[: max(int(size), 1)]
        self.put_back(gap[len(numbers) :])
        return self.whole.of(numbers)

    def put_back(self, numbers: range) -> None:
        if numbers:
            self.missing.appendleft(numbers)


class MissingGames(Work):
    """The games that are missing from each of some stores, which all have the same players."""

    unit, worker_module = "game", play_batch.__module__

    def __init__(
        self,
        stores: list[RunStore],
        entrants: list[Entrant],
        games: int,
        totals: bool,
        opener: str,
        is_local: bool,
    ) -> None:
        """`is_local` says that the workers will be our own, and not those of a user's client."""
        self.opener = opener
        self._inputs: dict[str, Inputs] = {entrant.name: {} for entrant in entrants}  # on all the boards
        self._gaps: list[_Gaps] = []
        for store in stores:
            self._inputs = {name: joined(known, store.inputs[name]) for name, known in self._inputs.items()}
            whole = Batch(store.game_set, entrants, engine_version(), range(games), bool(totals))
            self._gaps += [
                _Gaps(store, whole.only(who), deque(gaps)) for who, gaps in store.missing(games).items()
            ]
        self._built_in = all(gaps.whole.built_in for gaps in self._gaps)
        self._play = play_batch if self._built_in and is_local else play_beside_worker
        super().__init__(games * len(stores), games * len(stores) - self._games_left)

    @property
    def _games_left(self) -> int:
        return sum(gaps.games_left for gaps in self._gaps)

    def start_here(self) -> None:
        games = self._games_left
        if games > (_MOST_ROWS if self._built_in else _MOST_GAMES_TRIED_IN_ONE_CHILD):
            return
        with closing(Isolated()) as isolated:  # a crash in the user's code must spare the notebook
            play: Callable[[Batch, float], Played | Failure] = play_batch if self._built_in else isolated.play
            for gaps in self._gaps:
                while gaps.missing:
                    numbers, left = gaps.missing.popleft(), gaps.games_left
                    patience = CLUSTER_PAYS_AFTER * len(numbers) / games
                    self._accept(gaps, numbers, play(gaps.whole.of(numbers), patience))
                    if gaps.games_left > left:  # the batch was cut short
                        return

    def warm_up(self) -> None:
        warm_up(self._gaps[0].whole)

    def next_task(self, threads: int) -> Task | None:
        if not (gaps := next((gaps for gaps in self._gaps if gaps.missing), None)):
            return None
        batch = gaps.next_batch(threads, self._games_left)
        # The batch is bound to its function, so that Dask does not search it for futures.
        work = partial(self._play, batch)
        # If the strategy did not kill the worker, the batch succeeds in a process of its own.
        return Task(work, partial(self._accept, gaps, batch.numbers), rescue=partial(play_isolated, batch))

    @held
    def _accept(self, gaps: _Gaps, asked: range, result: Played | Failure) -> None:
        played = raise_failure(result, gaps.whole)
        for name, read in played.inputs.items():
            self._inputs[name] = joined(self._inputs[name], read)
            check_not_edited(self._inputs[name], name)
        gaps.store.note_inputs(self._inputs)  # first, so that no game is ever stored without them
        gaps.store.add(played)
        gaps.games_played += len(played.numbers)
        gaps.seconds_played += played.seconds
        gaps.put_back(asked[len(played.numbers) :])
        self.advance(len(played.numbers))
