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
ENDLESS_GAMES = (1000, 1500)  # played by the plain policy, then by the first fit
RATE_TRIALS, CAUTION_TRIALS = (1500, 1500), (8000, 8000)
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
    for games in ENDLESS_GAMES:
        samples += workshop.play("points", games, partial(endless.sample, policy))
        policy = Policy(*endless.fit(np.array(samples, np.float32)), (1.0,), (1.1,))

    def tune(
        stage: str, rounds: tuple[int, ...], move: tuning.Move, size: int, measure: tuning.Measure
    ) -> float:
        nonlocal policy
        for games in rounds:
            results = workshop.play(stage, games, partial(tuning.trials, policy, move, size, measure))
            numbers, expected = tuning.summit(np.array(results))
            policy = move(policy, numbers)
        return expected

    rate = tune("rate", RATE_TRIALS, tuning.move_rate, 5, tuning.rate)
    policy = policy._replace(blast_shares=(1.0, 0.8, 0.3), far_margins=policy.far_margins * 3)
    survival = tune("caution", CAUTION_TRIALS, tuning.move_caution, 4, tuning.survival)
    policy.blast.save(folder / "endless-blast.json", features.FEATURES)
    policy.safe.save(folder / "endless-safe.json", features.FEATURES)
    caution = {"version": VERSION, "blast_shares": policy.blast_shares, "far_margins": policy.far_margins}
    (folder / "endless-caution.json").write_text(json.dumps(caution) + "\n", "utf-8")
    return f"Expected: {rate:.0f} points a life, and a survival score of {survival:.3f}."
