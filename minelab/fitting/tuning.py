"""Tunes the few numbers that regression cannot give, since they concern what a guess leaves for later.

Each game is played with numbers of its own, drawn around the current ones. A parabola through all the
results then shows where to move.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np
from scipy.optimize import minimize

from minelab.fast_play import play_with
from minelab.fitting import FIRST_SEED
from minelab.game.game import Game
from minelab.strategies.best import Best, BestChooser
from minelab.strategies.endless.features import FEATURES
from minelab.strategies.endless.player import Policy
from minelab.strategies.network import Network

_DENSITY, _TYPICAL_BLAST, _TYPICAL_SAFE = 0.31, 1000, 30

Move = Callable[[Policy, np.ndarray], Policy]  # numbers from -1 to 1
Measure = Callable[[Policy, int], float]  # of one numbered game


def _bent(network: Network, typical: float, power: float, factor: float, on_untouched: float) -> Network:
    """typical * (points / typical)**power * exp(factor + on_untouched * (untouched share - 1))"""
    linear = network.linear * power
    linear[FEATURES.index("untouched_8")] += on_untouched
    offset = network.offset * power + (1 - power) * np.log(typical) + factor - on_untouched
    return replace(network, linear=linear, output=network.output * power, offset=offset)


def move_rate(policy: Policy, numbers: np.ndarray) -> Policy:
    """With many lives: what untouched ground and a safe guess are worth, and when to click far away."""
    ground, safe, safe_power, safe_ground, margin = numbers
    return policy._replace(
        blast=_bent(policy.blast, _TYPICAL_BLAST, 1.0, 0.0, 0.4 * ground),
        safe=_bent(policy.safe, _TYPICAL_SAFE, 1 + 0.3 * safe_power, 0.5 * safe, 0.8 * safe_ground),
        far_margins=(policy.far_margins[0] * np.exp(0.1 * margin), *policy.far_margins[1:]),
    )


def move_caution(policy: Policy, numbers: np.ndarray) -> Policy:
    """With few lives, and with the last."""
    shares = np.array(policy.blast_shares) * np.exp([0, 0.5 * numbers[0], 1.2 * numbers[1]])
    margins = np.array(policy.far_margins) * np.exp([0, 0.2 * numbers[2], 0.5 * numbers[3]])
    return policy._replace(blast_shares=tuple(shares.tolist()), far_margins=tuple(margins.tolist()))


def rate(policy: Policy, number: int) -> float:
    """Points for each life lost."""
    outcome = play_with(
        Game.endless(_DENSITY, FIRST_SEED + number, None), BestChooser(Best(), policy), 60_000
    )
    return outcome.score / outcome.lives_lost


def survival(policy: Policy, number: int) -> float:
    """The chance of never dying. Few games die after their first points, so the rest is estimated from the lives."""
    game = Game.endless(_DENSITY, FIRST_SEED + number, 3)
    play_with(game, BestChooser(Best(), policy), 6000)
    return 1 - 0.6 ** (game.lives or 0)


def trials(policy: Policy, move: Move, size: int, measure: Measure, games: range) -> list[np.ndarray]:
    """For each game, its `size` numbers and then its result."""
    drawn = [np.random.default_rng(number).choice([-1.0, 0.0, 1.0], size) for number in games]
    return [
        np.append(numbers, measure(move(policy, numbers), n)) for numbers, n in zip(drawn, games, strict=True)
    ]


def summit(results: np.ndarray) -> tuple[np.ndarray, float]:
    """The best numbers within the range tried, and the result expected there."""

    def terms(numbers: np.ndarray) -> np.ndarray:
        padded = [np.ones(numbers.shape[:-1]), *numbers.T]
        return np.stack([a * b for a, b in combinations_with_replacement(padded, 2)], axis=-1)

    weights = np.linalg.lstsq(terms(results[:, :-1]), results[:, -1], rcond=None)[0]
    # Noise in the parabola favours corners, so each step away from the centre has to pay a little.
    toll = 2 * results[:, -1].std() / np.sqrt(len(results))
    size = results.shape[1] - 1
    best = minimize(lambda x: toll * x @ x - terms(x) @ weights, np.zeros(size), bounds=[(-1, 1)] * size).x
    return best, float(terms(best) @ weights)
