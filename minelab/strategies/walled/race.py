"""This module spends `effort` on rollouts, by a racing algorithm that drops candidates once they cannot matter."""

import numpy as np

from minelab.cells import HIDDEN, WALL
from minelab.kernels.jit import SPENT, interruptibly
from minelab.solver.state.arrays import Known
from minelab.solver.state.knowledge import PositionKey
from minelab.strategies.network import fitted
from minelab.strategies.walled.features import FEATURES
from minelab.strategies.walled.rollouts import RolloutState, roll_out

WORK_AN_EFFORT = 450_000_000  # This much work takes about a second.
# The first is the look-ahead's typical error on a candidate, as a share of its chance to win. The error is
# smaller in an opening: with the second number of cells decided, it has half its usual variance.
_SCORE_ERROR, _OPENING = 0.017, 15
_LEAST_SCORE = 0.88  # A candidate with a lower score is not worth playing out.
# A candidate stays in the race while knowing its true value is expected to gain this much.
_LEAST_GAIN = 0.0001
_FIRST_SEEDS = 32  # Fewer rollouts give too poor an estimate of their own noise.
_GROWTH = 0.3


class Race:
    """A Race combines the look-ahead's scores, as a prior, with the results of rollouts.

    The candidates are in the look-ahead's order. All those in `running` have been played out on the same
    seeds.
    """

    def __init__(self, scores: np.ndarray, score_error: float = _SCORE_ERROR) -> None:
        self._scores, self._score_error = scores, score_error
        self.running = np.flatnonzero(scores >= _LEAST_SCORE)
        self._results = np.empty((0, len(self.running)))
        # These are the chances to win of the candidates that have been played out.
        self.chances = np.full(len(scores), np.nan)

    @property
    def seeds_used(self) -> int:
        return len(self._results)

    def add(self, results: np.ndarray) -> None:
        """Take in more rollouts, and drop the candidates that can no longer matter."""
        self._results = results = np.concatenate([self._results, results])
        means = results.mean(axis=0)
        if len(results) < _FIRST_SEEDS or not means.min() > 0:
            return
        # Only differences are measured well, so each candidate is compared with the leader of the rollouts.
        leader, scores = means.argmax(), self._scores[self.running]
        noise = (results - results[:, [leader]]).var(axis=0) / len(results)
        prior_variance = 2 * (self._score_error * means[leader]) ** 2
        trust = prior_variance / (prior_variance + noise)
        expected = means[leader] * (scores / scores[leader] - 1)
        gains = expected + trust * (means - means[leader] - expected)
        dropped = np.setdiff1d(np.flatnonzero(~np.isnan(self.chances)), self.running)
        if len(dropped):  # Dropped candidates keep their distance from the level of those still running.
            self.chances[dropped] += (means[leader] + gains).mean() - self.chances[self.running].mean()
        self.chances[self.running] = means[leader] + gains
        stays = _value_of_information(gains.max() - gains, np.sqrt(trust * noise)) > _LEAST_GAIN
        stays[gains.argmax()] = stays[leader] = True
        self.running, self._results = self.running[stays], results[:, stays]

    @property
    def order(self) -> np.ndarray:
        """The candidates' order, winner first. A tie goes to the one that the look-ahead preferred."""
        chances = np.nan_to_num(self.chances).round(9)
        winner = self.running[chances[self.running].argmax()]
        return np.lexsort((-chances, np.arange(len(chances)) != winner))


def _value_of_information(behind: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """Return the expected positive part of a normal variable whose mean is `behind` below zero."""
    from scipy.special import ndtr

    z = behind / np.maximum(spread, 1e-12)
    return spread * (np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) - z * ndtr(-z))


def race(key: PositionKey, known: Known, cells: np.ndarray, scores: np.ndarray, effort: float) -> Race:
    """Race the candidates until one is left or the effort is spent. Every position uses the same seeds.

    `known` must have been through `count_all_risks`.
    """
    decided = 1 + len(key.cells) - key.cells.count(WALL) - key.cells.count(HIDDEN)
    standings = Race(scores, _SCORE_ERROR * (decided / (decided + _OPENING)) ** 0.5)
    state, network = RolloutState.of(key), fitted("walled", FEATURES)

    def play(seeds: np.ndarray, meter: np.ndarray) -> tuple[np.ndarray, int]:
        return roll_out(known, cells[standings.running], seeds, state, network, meter), meter.item(SPENT)

    left = int(effort * WORK_AN_EFFORT)
    while len(standings.running) > 1 and left > 0:
        first = standings.seeds_used
        seeds = np.arange(first, first + max(_FIRST_SEEDS, int(_GROWTH * first)))
        results, spent = interruptibly(play, seeds, limit=left)
        if len(results):
            standings.add(results)
        left = left - spent if len(results) == len(seeds) else 0
    return standings
