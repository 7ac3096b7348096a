"""The whole of each fit. Games are played in batches that are kept in a folder, so a stopped fit resumes."""

import json
import pickle
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from tqdm.auto import tqdm

from minelab.fitting import endless, tuning, walled, walled_samples
from minelab.strategies.endless import features
from minelab.strategies.endless.player import Policy
from minelab.strategies.network import VERSION
from minelab.strategies.walled import look_ahead

WALLED_GAMES = 400_000
ENDLESS_ROUNDS = ((600, 320), (1600, 800))  # games to fit the networks, then pairs of games to tune them
CAUTION_PAIRS = 4000
_BATCHES = 40


class Workshop:
    """Numbers the games, so that no two stages share one."""

    def __init__(self, folder: Path, scale: float) -> None:
        self.folder, self._scale, self._next_game = folder, scale, 0
        folder.mkdir(parents=True, exist_ok=True)

    def play(self, stage: str, games: int, work: Callable[[range], list[Any]]) -> list[Any]:
        return [
            row for batch in tqdm(list(self._batches(games)), stage) for row in self._kept(stage, batch, work)
        ]

    def climb(
        self,
        stage: str,
        games: int,
        slopes: Callable[[np.ndarray, range], list[Any]],
        numbers: np.ndarray,
        step: float,
    ) -> tuple[np.ndarray, float]:
        """Follow the slopes uphill. Returns the mean numbers and result of the second half of the way."""
        way = []
        for batch in tqdm(list(self._batches(games)), stage):
            rows = np.array(self._kept(stage, batch, partial(slopes, numbers)))
            numbers = numbers + step * rows[:, :-1].sum(axis=0)
            way.append(np.append(numbers, rows[:, -1].mean()))
        mean = np.mean(way[len(way) // 2 :], axis=0)
        return mean[:-1], float(mean[-1])

    def _batches(self, games: int) -> Iterator[range]:
        size = max(round(games * self._scale / _BATCHES), 1)
        for _ in range(_BATCHES):
            yield range(self._next_game, self._next_game + size)
            self._next_game += size

    def _kept(self, stage: str, games: range, work: Callable[[range], list[Any]]) -> list[Any]:
        path = self.folder / f"{stage}-{self._scale}-{games.start}.v{VERSION}.pickle"
        if not path.exists():
            path.with_suffix(".part").write_bytes(pickle.dumps(work(games)))
            path.with_suffix(".part").replace(path)
        return pickle.loads(path.read_bytes())


def fit_walled(folder: Path, scale: float = 1.0) -> str:
    """Writes walled.json, and says what it gains."""
    table = walled.tabulate(Workshop(folder, scale).play("walled", WALLED_GAMES, walled_samples.sample))
    held = len(table.real) // 10
    network = walled.fit(walled.Table(*(column[held:] for column in table)))
    network.save(folder / "walled.json", look_ahead.FEATURES)
    check = walled.Table(*(column[:held] for column in table))
    plain = walled.worth(check, check.features @ walled_samples.PLAIN_WEIGHTS)
    gains = 100 * (walled.worth(check, network(check.features)) - plain)
    return (
        f"On {held:,} positions held out, a guess wins {gains.mean():.3f} ± {gains.std() / held**0.5:.3f} "
        "points more than with the plain formula."
    )


def fit_endless(folder: Path, scale: float = 1.0) -> str:
    """Writes the three endless-*.json files, and says what they are expected to earn."""
    workshop, policy, samples = Workshop(folder, scale), endless.plain_policy(), []
    numbers = np.zeros(tuning.RATE_NUMBERS)
    for games, pairs in ENDLESS_ROUNDS:
        samples += workshop.play("points", games, partial(endless.sample, policy))
        policy = Policy(*endless.fit(np.array(samples, np.float32)), (1.0,), (1.12,))
        numbers, rate = workshop.climb(
            "rate", pairs, partial(tuning.slopes, tuning.rate, policy), numbers, 0.002
        )
        policy = tuning.move_rate(policy, numbers)
    policy = policy._replace(blast_shares=(1.0, 0.85, 0.35), far_margins=policy.far_margins * 3)
    slopes = partial(tuning.slopes, tuning.survival, policy)
    numbers, survival = workshop.climb(
        "caution", CAUTION_PAIRS, slopes, np.zeros(tuning.CAUTION_NUMBERS), 0.0015
    )
    policy = tuning.move_caution(policy, numbers)
    policy.blast.save(folder / "endless-blast.json", features.FEATURES)
    policy.safe.save(folder / "endless-safe.json", features.FEATURES)
    caution = {"version": VERSION, "blast_shares": policy.blast_shares, "far_margins": policy.far_margins}
    (folder / "endless-caution.json").write_text(json.dumps(caution) + "\n", "utf-8")
    return (
        f"While being tuned, it expected {rate:.0f} points a life, and to survive {survival:.1f}% of games."
    )
