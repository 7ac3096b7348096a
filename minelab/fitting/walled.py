"""Fits the walled look-ahead's score: the logarithm of a guess's chance to win, given that it is safe.

Only differences between the candidates of one position matter, so each position's mean is taken out. That also
removes the luck that its rollouts share, since all are made on the same layouts.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from minelab.fitting.training import Array, poisson_loss, train
from minelab.fitting.walled_samples import Sample
from minelab.strategies.network import Network
from minelab.strategies.walled.features import FEATURES, RISK


class Table(NamedTuple):
    """Samples as arrays [position, candidate]."""

    features: np.ndarray
    chances: np.ndarray  # an unbiased estimate of each candidate's, given that it is safe
    usual: np.ndarray  # what is typical of such a position; its own play-outs' luck would bias the fit
    weights: np.ndarray  # the number of play-outs, or 0 for padding


def padded(rows: Sequence[np.ndarray]) -> np.ndarray:
    table = np.zeros((len(rows), max(map(len, rows)), *rows[0].shape[1:]), np.float32)
    for i, row in enumerate(rows):
        table[i, : len(row)] = row
    return table


def tabulate(samples: list[Sample]) -> Table:
    features = padded([sample.features for sample in samples])
    chances = padded([sample.chances.mean(axis=0) for sample in samples])
    weights = padded([np.full(len(sample.cells), len(sample.seeds)) for sample in samples])
    counts = (weights > 0).sum(axis=1, dtype=np.float32)
    means, won = features.sum(axis=1) / counts[:, None], chances.sum(axis=1) / counts
    level = train(
        means, _usual_loss, (won,), units=16, epochs=4, rate=0.01, decay=0.01, scale=0.1, typical=won.mean()
    )
    return Table(features, chances, np.clip(level(means), 0.05, 1).astype(np.float32)[:, None], weights)


def _fit(table: Table, units: int, decay: float, rows_seen: int) -> Network:
    return train(
        table.features,
        score_loss,
        table[1:],
        units=units,
        epochs=min(max(rows_seen // len(table.features), 4), 25),
        rate=0.003,
        decay=decay,
        scale=0.05,
        real=table.weights > 0,
    )


def fit_shallow(samples: list[Sample]) -> Network:
    return _fit(tabulate(samples), units=32, decay=0.3, rows_seen=3_000_000)


def fit_deep(table: Table) -> Network:
    return _fit(table, units=128, decay=0.5, rows_seen=5_000_000)


def held_out_gains(table: Table, shallow: Network) -> np.ndarray:
    """Fit a deep network without a fifth of the positions, and return what it gains on those."""
    is_held = np.arange(len(table.features)) % 5 == 0
    rest, held = (Table(*(column[rows] for column in table)) for rows in (~is_held, is_held))
    before = shallow(held.features[:, :, : len(FEATURES)])
    return worth(held, fit_deep(rest)(held.features)) - worth(held, before)


def score_loss(scores: Array, chances: Array, usual: Array, weights: Array) -> Array:
    """A candidate should win `usual * exp(its score - the position's mean score)`. Those of no weight are padding."""
    mean = (weights * scores).sum(axis=1, keepdims=True) / weights.sum(axis=1, keepdims=True)
    return weights * usual**2 * poisson_loss((scores - mean) * (weights > 0), chances / usual)


def _usual_loss(usual: Array, won: Array) -> Array:
    return (usual - won) ** 2 / 2


def worth(table: Table, scores: np.ndarray) -> np.ndarray:
    """Estimate, for each position, the chance to win with the candidate that these scores would choose."""
    safety = 1 - table.features[:, :, RISK]
    chosen = np.where(table.weights > 0, np.log(safety) + scores, -np.inf).argmax(axis=1)
    return (safety * table.chances)[np.arange(len(chosen)), chosen]
