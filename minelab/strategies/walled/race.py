"""Spends an effort on play-outs, giving them to the candidates that may still be the best."""

import numpy as np

from minelab.cells import HIDDEN, WALL
from minelab.kernels.jit import SPENT, interruptibly
from minelab.solver.state.arrays import Known
from minelab.solver.state.knowledge import PositionKey
from minelab.strategies.network import fitted
from minelab.strategies.walled.features import FEATURES
from minelab.strategies.walled.rollouts import Table, roll_out

WORK_AN_EFFORT = 450_000_000  # about a second
# How far the look-ahead is typically out on a candidate, as a share of its chance to win; and with how many cells
# decided it has half that variance. An opening holds few surprises.
_DOUBT, _OPENING = 0.017, 15
_LEAST_SCORE = 0.88  # of one that is worth playing out
_LEAST_GAIN = 0.0001  # that a candidate must be expected to bring, were all known, to stay in the race
_FIRST_SEEDS = 32  # fewer say too little of their own noise
_GROWTH = 0.3


class Race:
    """Candidates, the look-ahead's favourite first. All those `running` have been played out on the same seeds."""

    def __init__(self, scores: np.ndarray, doubt: float = _DOUBT) -> None:
        self._scores, self._doubt = scores, doubt
        self.running = np.flatnonzero(scores >= _LEAST_SCORE)
        self._results = np.empty((0, len(self.running)))
        self.chances = np.full(len(scores), np.nan)  # to win, of those that have been played out

    @property
    def seeds_used(self) -> int:
        return len(self._results)

    def add(self, results: np.ndarray) -> None:
        """Take in more play-outs, and drop the candidates that can no longer matter."""
        self._results = results = np.concatenate([self._results, results])
        means = results.mean(axis=0)
        if len(results) < _FIRST_SEEDS or not means.min() > 0:
            return
        # Only differences are measured well, so all is weighed against the favourite of the play-outs.
        leader, scores = means.argmax(), self._scores[self.running]
        noise = (results - results[:, [leader]]).var(axis=0) / len(results)
        doubt = 2 * (self._doubt * means[leader]) ** 2
        trust = doubt / (doubt + noise)
        expected = means[leader] * (scores / scores[leader] - 1)
        gains = expected + trust * (means - means[leader] - expected)
        dropped = np.setdiff1d(np.flatnonzero(~np.isnan(self.chances)), self.running)
        if len(dropped):  # they keep their distance from the level at which the others are now seen
            self.chances[dropped] += (means[leader] + gains).mean() - self.chances[self.running].mean()
        self.chances[self.running] = means[leader] + gains
        stays = _worth_of_knowing(gains.max() - gains, np.sqrt(trust * noise)) > _LEAST_GAIN
        stays[gains.argmax()] = stays[leader] = True
        self.running, self._results = self.running[stays], results[:, stays]

    @property
    def order(self) -> np.ndarray:
        """The winner first. Of two that tie, the look-ahead's favourite."""
        chances = np.nan_to_num(self.chances).round(9)
        winner = self.running[chances[self.running].argmax()]
        return np.lexsort((-chances, np.arange(len(chances)) != winner))


def _worth_of_knowing(behind: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """The mean excess over zero of a normal variable that is `behind` zero."""
    from scipy.special import ndtr

    z = behind / np.maximum(spread, 1e-12)
    return spread * (np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) - z * ndtr(-z))


def race(key: PositionKey, known: Known, cells: np.ndarray, scores: np.ndarray, effort: float) -> Race:
    """`known` is the position, surveyed. The seeds are the same in every position."""
    decided = 1 + len(key.cells) - key.cells.count(WALL) - key.cells.count(HIDDEN)
    contest = Race(scores, _DOUBT * (decided / (decided + _OPENING)) ** 0.5)
    table, network = Table.of(key), fitted("walled", FEATURES)

    def play(seeds: np.ndarray, meter: np.ndarray) -> tuple[np.ndarray, int]:
        return roll_out(known, cells[contest.running], seeds, table, network, meter), meter.item(SPENT)

    left = int(effort * WORK_AN_EFFORT)
    while len(contest.running) > 1 and left > 0:
        first = contest.seeds_used
        seeds = np.arange(first, first + max(_FIRST_SEEDS, int(_GROWTH * first)))
        results, spent = interruptibly(play, seeds, limit=left)
        if len(results):
            contest.add(results)
        left = left - spent if len(results) == len(seeds) else 0
    return contest
