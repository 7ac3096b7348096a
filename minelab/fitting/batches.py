"""Plays a fit's games on every core, in batches that are kept in a folder, so that a stopped fit resumes."""

import pickle
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from minelab.core.files import make_folder, write_whole
from minelab.core.sources import PACKAGE, digest, sources_version
from minelab.game_sets.version import engine_version
from minelab.jobs.pool import run_jobs
from minelab.jobs.progress import progress_bar

_BATCHES = 40


class FitCheckpoints:
    """Numbers the games, so that no two stages share one."""

    def __init__(self, folder: Path, scale: float) -> None:
        self._folder, self._scale, self._next_game = folder, scale, 0
        # Samples hold features, and depend on all the code that played for them.
        self._version = digest(engine_version(), sources_version(PACKAGE / "fitting"))
        make_folder(folder)

    def play(self, stage: str, games: int, sample: Callable[..., list[Any]], *arguments: Any) -> list[Any]:
        """The rows of `sample(*arguments, numbers)`, for each batch of games' numbers in turn."""
        size = max(round(games * self._scale / _BATCHES), 1)
        first, self._next_game = self._next_game, self._next_game + size * _BATCHES
        jobs = {
            self._path(f"{stage}-{start}"): partial(sample, *arguments, range(start, start + size))
            for start in range(first, self._next_game, size)
        }
        return self._rows(stage, jobs, sample.__module__)

    def each(
        self, stage: str, items: list[Any], work: Callable[..., list[Any]], *arguments: Any
    ) -> list[Any]:
        """The rows of `work(*arguments, batch)`, for each batch of the items in turn."""
        size = len(items) // _BATCHES + 1
        jobs = {
            self._path(f"{stage}-{start}"): partial(work, *arguments, items[start : start + size])
            for start in range(0, len(items), size)
        }
        return self._rows(stage, jobs, work.__module__)

    def _rows(self, stage: str, jobs: dict[Path, Any], module: str) -> list[Any]:
        missing = {path: job for path, job in jobs.items() if not path.exists()}
        with progress_bar(len(jobs), "batches", True, desc=stage, initial=len(jobs) - len(missing)) as bar:

            def store(path: Path, rows: list[Any]) -> None:
                write_whole(path, pickle.dumps(rows))
                bar.update()

            run_jobs(missing, store, [module])
        return [row for path in jobs for row in pickle.loads(path.read_bytes())]

    def keep(self, name: str, work: Callable[[], Any]) -> Any:
        """What `work` returns, now or in an earlier run."""
        if not (path := self._path(name)).exists():
            write_whole(path, pickle.dumps(work()))
        return pickle.loads(path.read_bytes())

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}-{self._scale}.{self._version}.pickle"
