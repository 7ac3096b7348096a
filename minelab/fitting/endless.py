"""Fits the endless networks by Q-learning: each round's games are valued by the networks of the round before."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax.scipy.special import xlogy

from minelab.fitting.endless_samples import MINE_GUESS, NOT_PLAYED, SAFE_GUESS, utility
from minelab.fitting.training import Array, Loss, poisson_loss, train
from minelab.strategies.endless.networks import FEATURES, MODES, Policy
from minelab.strategies.network import Network

ROUNDS_KEPT = 4

_column = FEATURES["glance"].index  # every network's features begin with these
_UNITS = {"glance": 12, "survey": 28, "mine": 62, "safe": 94}
_BLAST, _SAFE = np.log([1000, 580]), np.log([80, 70])  # typical points in each mode
_TYPICAL = {"glance": np.r_[_BLAST, _SAFE], "survey": np.r_[_BLAST, _SAFE], "mine": _BLAST, "safe": _SAFE}
_MOST_POINTS = 8000  # at low densities one guess can open the board without end
_USUAL_PRICE = 1500  # a density where a life is worth more is noisier, so its guesses weigh less
_OVERRATING = 0.85  # the filters are fitted to this expectile of the close look
_ROWS_SEEN, _ROWS_TO_COPY = 3_000_000, 200_000
_DECAY_ROWS = 25_000  # weights decay by this, over the number of rows


class Targets(NamedTuple):
    """The points that a network should predict, and their weights. Both are arrays [sample, output]."""

    points: np.ndarray
    weights: np.ndarray


def plain_policy() -> Policy:
    """Return the policy from which fitting starts. It expects more of a blast in untouched cells and near mines."""

    def linear(name: str) -> Network:
        width, typical = len(FEATURES[name]), _TYPICAL[name]
        limits, weights, blast = (
            np.full(width, 99.0),
            np.zeros((width, len(typical))),
            typical >= _BLAST.min(),
        )
        weights[_column("untouched_8")], weights[_column("mined_2")] = 1.3 * blast, blast
        hidden, output = np.zeros((width, 0)), np.zeros((0, len(typical)))
        return Network(-limits, limits, weights, hidden, np.zeros(0), output, typical - 1.6 * blast)

    return Policy(*map(linear, Policy._fields))


def improve(policy: Policy, rounds: list[np.ndarray]) -> Policy:
    def of_kind(kind: int) -> np.ndarray:
        return np.concatenate([samples[samples["kind"] == kind] for samples in rounds])

    unplayed, played = of_kind(NOT_PLAYED)[-_ROWS_TO_COPY:], rounds[-1][rounds[-1]["kind"] != NOT_PLAYED]
    judged = np.concatenate([unplayed, played[-len(unplayed) :]])
    mines, safes, close_looks = of_kind(MINE_GUESS), of_kind(SAFE_GUESS), _filter_targets(judged)
    return Policy(
        _fit("glance", judged, filter_loss, close_looks, policy.glance),
        _fit("survey", judged, filter_loss, close_looks, policy.survey),
        _fit("mine", mines, worth_loss, _worth_targets(mines), policy.mine),
        _fit("safe", safes, worth_loss, _worth_targets(safes), policy.safe),
    )


def worth(samples: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return what guesses of one kind earned, less the part that their luck explains."""
    earned = utility(np.clip(samples["points"][:, None] + samples["left"], -1000, _MOST_POINTS))
    luck = samples["luck"].astype(float)
    slopes = np.linalg.lstsq(luck.T @ (weights * luck), luck.T @ (weights * earned), rcond=None)[0]
    return earned - luck @ slopes


def worth_loss(logarithms: Array, points: Array, weights: Array) -> Array:
    """This loss is least at the mean of the points."""
    return weights * poisson_loss(logarithms, points)


def filter_loss(logarithms: Array, points: Array, weights: Array) -> Array:
    """This loss is least at an expectile of the points. It is Poisson's deviance, weighted up where it underrates."""
    deviance = poisson_loss(logarithms, points) - (points - xlogy(points, points))
    return weights * jnp.where(jnp.exp(logarithms) > points, 1 - _OVERRATING, _OVERRATING) * deviance


def _worth_targets(samples: np.ndarray) -> Targets:
    weights = np.minimum(_USUAL_PRICE / samples["price"][:, None], 1) ** 2
    points = worth(samples, weights).astype(np.float32)
    return Targets(points, weights * np.array([1, 2], np.float32))  # the cautious mode's worth is less noisy


def _filter_targets(samples: np.ndarray) -> Targets:
    points = np.ascontiguousarray(samples["expected"]).reshape(-1, 2 * MODES)
    risks = samples["features"][:, _column("risk")]
    weights = np.repeat(np.column_stack([risks, 1 - risks]), MODES, axis=1)
    return Targets(points, weights / np.maximum(points[:, :1] / _USUAL_PRICE, 1))


def _fit(name: str, samples: np.ndarray, loss: Loss, targets: Targets, start: Network) -> Network:
    return train(
        np.ascontiguousarray(samples["features"][:, : len(FEATURES[name])]),
        loss,
        targets,
        units=_UNITS[name],
        epochs=min(max(_ROWS_SEEN // len(samples), 8), 30),
        rate=0.005,
        decay=min(_DECAY_ROWS / len(samples), 0.3),
        scale=0.3,
        typical=_TYPICAL[name],
        start=start if len(start.bias) else None,
    )
