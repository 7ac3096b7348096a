"""Fits the network of `Player(clicks="fewest")` by proximal policy optimisation (Schulman and others, 2017)."""

import jax
import numpy as np

from minelab.clicks.features import FEATURES
from minelab.fitting.click_samples import sample
from minelab.fitting.training import Array, train
from minelab.strategies.network import Network

_UNITS = 96
_CLIP = 0.2  # A round gains nothing by changing the chance of a click by more than this share.
_SCALE = 4.0
_ROWS_TO_MEASURE = 8000  # Every round measures the features afresh, so that must be quick.
_EXPLORING = 0.004  # This reward for entropy keeps the policy trying other clicks.
# The first policy makes the click that clears the most 3BV for its cost, and likes flags that may serve again.
_FIRST_WEIGHTS = {"profit": 5.0, "new_flags": 1.5, "is_telling": 1.0, "expected_safe": 0.3}


def plain_network() -> Network:
    """Return the policy that fitting starts from."""
    count = len(FEATURES)
    linear = np.array([_FIRST_WEIGHTS.get(name, 0.0) for name in FEATURES])
    hidden = np.random.default_rng(0).normal(0, count**-0.5, (count, _UNITS))
    wide = np.full(count, np.inf)
    return Network(-wide, wide, linear, hidden, np.zeros(_UNITS), np.zeros(_UNITS), np.zeros(()))


def improved(network: Network, seeds: range, rate: float, number: int) -> tuple[Network, float]:
    """Play a round on these seeds. Return the network after it, and the mean efficiency in it."""
    samples = sample(network, seeds)
    scores = np.where(samples.is_real, samples.scores, -np.inf)
    log_chances = scores[:, 0] - np.logaddexp.reduce(scores, axis=1)
    targets = (samples.is_real, log_chances.astype(np.float32), samples.advantages.astype(np.float32))
    network = train(
        samples.features,
        _loss,
        targets,
        units=_UNITS,
        epochs=2,
        rate=rate,
        decay=0.0,
        scale=_SCALE,
        real=samples.is_real,
        seed=number,
        start=network,
        rows_to_measure=_ROWS_TO_MEASURE,
        whiten=True,
    )
    return network, float(samples.efficiencies.mean())


def _loss(scores: Array, is_real: Array, old_log_chances: Array, advantages: Array) -> Array:
    log_chances = jax.nn.log_softmax(jax.numpy.where(is_real, scores, -1e9))
    entropy = -(jax.numpy.exp(log_chances) * log_chances).sum(axis=1)
    ratios = jax.numpy.exp(log_chances[:, 0] - old_log_chances)
    return (
        -jax.numpy.minimum(ratios * advantages, ratios.clip(1 - _CLIP, 1 + _CLIP) * advantages)
        - _EXPLORING * entropy
    )
