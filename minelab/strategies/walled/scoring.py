"""This module ranks the look-ahead's candidates with one network, and then the closest with a deeper one."""

import math
from itertools import pairwise

import numpy as np

from minelab.strategies.network import fitted
from minelab.strategies.safest import TIE
from minelab.strategies.walled.deep_look_ahead import DEEP_FEATURES
from minelab.strategies.walled.features import FEATURES, log_scores
from minelab.strategies.walled.position import Position

_LEAST_SCORE, _MOST_CONTENDERS = 0.97, 4
_LARGEST_AREA = 2500  # Each step of a line copies the board, which is too slow on a larger one.


def ranked(logarithms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Turn logarithms of scores into their order, best first, and the scores in that order. The best is 1."""
    scores = np.exp(logarithms - logarithms.max())
    order = np.argsort(-np.where(scores > 1 - TIE, 1.0, scores), kind="stable")
    return order, scores[order]


def contenders(scores: np.ndarray, least: float, most: int) -> np.ndarray:
    """Return the indices of the falling scores that are close to the first.

    Equal scores come from mirror images, so only the first of them is listed.
    """
    falling = pairwise([math.inf, *scores.tolist()])
    close = [i for i, (before, score) in enumerate(falling) if score >= least and score - before < -TIE]
    return np.array(close[:most], np.int64)


def score(
    position: Position, cells: np.ndarray, features: np.ndarray, deep: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Return the candidates' order, best first, and their scores in that order."""
    network = fitted("walled", FEATURES)
    order, scores = ranked(log_scores(network, features))
    close = contenders(scores, _LEAST_SCORE, _MOST_CONTENDERS)
    if not deep or len(close) < 2 or position.area > _LARGEST_AREA:
        return order, scores
    seen = position.describe_deeply(cells[order[close]], features[order[close]], network)
    if seen is None:
        return order, scores
    logarithms, deeper = np.log(scores), log_scores(fitted("walled-deep", DEEP_FEATURES), seen)
    for contender, value in zip(close, deeper - deeper[0], strict=True):
        logarithms[abs(scores - scores[contender]) <= TIE] = value
    again, scores = ranked(logarithms)
    return order[again], scores
