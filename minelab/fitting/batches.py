"""Plays a fit's games on every core, in batches that are stored, so that a stopped fit can resume."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from minelab.core.sources import PACKAGE, digest, sources_version
from minelab.game_sets.version import engine_version
from minelab.jobs.pool import run_jobs
from minelab.jobs.progress import progress_bar
from minelab.jobs.store import Format, Store

_FIT = Format("fit", "fit")
_BATCHES = 40


@contextmanager
def fit_checkpoints(folder: Path, scale: float) -> Iterator["FitCheckpoints"]:
    """Lock a folder of checkpoints, for a fit that plays `scale` times the usual number of games."""
    store = Store(_FIT, folder)
    with store.claim():
        store.write_manifest()
        yield FitCheckpoints(store, scale)


class FitCheckpoints:
    """The results of a fit so far. They number its games too, so that no two stages share a game."""

    def __init__(self, store: Store, scale: float) -> None:
        self._store, self._scale, self._next_game = store, scale, 0
        # Samples hold features, so they depend on all the code that played their games.
        self._version = digest(engine_version(), sources_version(PACKAGE / "fitting"))
        self._settings = {"scale": scale, "engine": self._version}

    @property
    def games_played(self) -> int:
        """The number of games in all the stages so far."""
        return self._next_game

    def play(self, stage: str, games: int, sample: Callable[..., list[Any]], *arguments: Any) -> list[Any]:
        """Return the rows of `sample(*arguments, numbers)`, for each batch of game numbers in turn."""
        size = max(round(games * self._scale / _BATCHES), 1)
        first, self._next_game = self._next_game, self._next_game + size * _BATCHES
        return self._rows(f"{stage}-{first}", range(first, self._next_game), size, sample, arguments)

    def each(
        self, stage: str, items: list[Any], work: Callable[..., list[Any]], *arguments: Any
    ) -> list[Any]:
        """Return the rows of `work(*arguments, batch)`, for each batch of the items in turn."""
        return self._rows(stage, items, len(items) // _BATCHES + 1, work, arguments)

    def keep(self, name: str, work: Callable[[], Any]) -> Any:
        """Return what `work` returns. It is called only if no earlier run has stored its result."""
        if not self._has(name):
            self._write(name, work())
        return self._read(name)

    def _rows(
        self,
        stage: str,
        items: Sequence[Any],
        size: int,
        work: Callable[..., Any],
        arguments: tuple[Any, ...],
    ) -> list[Any]:
        batches = {f"{stage}-{start}": items[start : start + size] for start in range(0, len(items), size)}
        jobs = {
            name: partial(work, *arguments, batch) for name, batch in batches.items() if not self._has(name)
        }
        done, title = len(batches) - len(jobs), stage.partition("-")[0]
        with progress_bar(len(batches), "batches", True, desc=title, initial=done) as bar:

            def keep(name: str, rows: list[Any]) -> None:
                self._write(name, rows)
                bar.update()

            run_jobs(jobs, keep, [work.__module__])
        return [row for name in batches for row in self._read(name)]

    def _has(self, name: str) -> bool:
        return self._store.has(self._file(name)) and not self._store.is_damaged(self._file(name))

    def _write(self, name: str, value: Any) -> None:
        self._store.write(self._file(name), pa.table({"pickle": [pickle.dumps(value)]}), self._settings)

    def _read(self, name: str) -> Any:
        with self._store.read(self._file(name), self._settings) as table:
            return pickle.loads(table["pickle"][0].as_py())

    def _file(self, name: str) -> str:
        return f"{name}-{self._scale}.{self._version}.parquet"
