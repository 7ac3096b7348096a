"""Gradient descent for a Network, by JAX and Optax. Neither playing nor sampling may import this."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import jax
import numpy as np
import optax

from minelab.core.interrupts import held
from minelab.strategies.network import Network

Array = jax.Array | np.ndarray
# Given the network's outputs for a batch, and that batch of each target, the terms whose sum is to be least.
Loss = Callable[..., Array]

_BATCH = 512
_WARM_UP_STEPS = 50
_ROWS_TO_MEASURE = 200_000
_OUTLIERS = 0.0002  # this share of each feature's values is clipped, at either end
_DAMPING = 0.05  # Whitening adds this to each variance, so that it does not magnify mere noise.


class Weights(NamedTuple):
    """The weights of a Network, for standardised features and outputs."""

    linear: Array
    hidden: Array
    bias: Array
    output: Array
    offset: Array


_DECAYING = Weights(linear=False, hidden=True, bias=True, output=True, offset=False)  # type: ignore[arg-type]


class Scaling(NamedTuple):
    """Standardises features and outputs while a network is fitted. The finished Network has it folded in."""

    low: Array
    high: Array
    mean: Array
    spread: Array
    typical: Array
    scale: float

    def inputs(self, features: Array) -> Array:
        return (features.clip(self.low, self.high) - self.mean) / self.spread

    def forward(self, weights: Weights, features: Array) -> Array:
        """Compute `self.network(weights)(features)`, in a form that JAX can differentiate."""
        inputs = self.inputs(features)
        active = jax.nn.relu(inputs @ weights.hidden + weights.bias)
        return self.typical + self.scale * (
            weights.offset + inputs @ weights.linear + active @ weights.output
        )

    def network(self, weights: Weights) -> Network:
        linear, hidden, bias, output, offset = (np.asarray(array, float) for array in weights)
        low, high, mean, spread, typical, scale = (np.asarray(array, float) for array in self)
        linear, hidden = scale * (linear.T / spread).T, hidden / spread[:, None]
        offset = np.asarray(typical + scale * offset - mean @ linear)
        return Network(low, high, linear, hidden, bias - mean @ hidden, scale * output, offset)

    def weights(self, network: Network) -> Weights:
        return Weights(
            (network.linear.T * self.spread).T / self.scale,
            network.hidden * self.spread[:, None],
            network.bias + self.mean @ network.hidden,
            network.output / self.scale,
            (network.offset + self.mean @ network.linear - self.typical) / self.scale,
        )


def measure(some: np.ndarray, typical: float | np.ndarray, scale: float) -> Scaling:
    low, high = np.quantile(some, [_OUTLIERS, 1 - _OUTLIERS], axis=0).astype(np.float32)
    return Scaling(
        low, high, some.mean(axis=0), some.std(axis=0) + 1e-6, np.array(typical, np.float32), scale
    )


def _some(features: np.ndarray, real: np.ndarray | None, most: int) -> np.ndarray:
    """Return the features of at most this many rows, evenly spaced, with a row for each real member."""
    every = len(features) // most + 1
    return features[::every] if real is None else features[::every][real[::every]]


def _whitening(scaling: Scaling, features: np.ndarray) -> np.ndarray:
    """Return the symmetric matrix that makes these features nearly uncorrelated, once they are standardised."""
    variances, axes = np.linalg.eigh(np.cov(scaling.inputs(features), rowvar=False))
    return ((axes / np.sqrt(variances + _DAMPING)) @ axes.T).astype(np.float32)


def _whitened(weights: Weights, whitening: Array | None) -> Weights:
    if whitening is None:
        return weights
    return weights._replace(linear=whitening @ weights.linear, hidden=whitening @ weights.hidden)


def poisson_loss(logarithms: Array, wanted: Array) -> Array:
    """This loss is least where `exp(logarithms)` is the mean of `wanted`. Noise may take `wanted` below zero."""
    return jax.numpy.exp(logarithms) - wanted * logarithms


def train(
    features: np.ndarray,
    loss: Loss,
    targets: tuple[np.ndarray, ...],
    *,
    units: int,
    epochs: int,
    rate: float,
    decay: float,
    scale: float,
    typical: float | np.ndarray = 0.0,
    real: np.ndarray | None = None,
    seed: int = 0,
    start: Network | None = None,
    rows_to_measure: int = _ROWS_TO_MEASURE,
    whiten: bool = False,
) -> Network:
    """Fit a network with AdamW.

    The features are [row, feature], or [row, member, feature] with `real` marking the members that exist. The
    outputs have the shape of `typical`, and are expected to lie within about `scale` of it.

    With `whiten`, the weights change as if the features were uncorrelated. The network then learns faster where many
    features are nearly alike.
    """
    some = _some(features, real, rows_to_measure)
    rng, scaling = np.random.default_rng(seed), measure(some, typical, scale)
    weights = scaling.weights(start) if start else _fresh(features.shape[-1], units, np.shape(typical), rng)
    whitening = _whitening(scaling, some) if whiten else None
    size = min(_BATCH, len(features))
    batches = len(features) // size
    with held:  # a stop while JAX compiles would crash the process
        weights = Weights(*(np.asarray(array, np.float32) for array in weights))
        scaling, whitening, weights = jax.device_put((scaling, whitening, weights))
        state = _adamw(rate, decay).init(weights)
        for epoch in range(epochs):
            order = rng.permutation(len(features))[: batches * size].reshape(batches, size)
            for step, rows in enumerate(order, epoch * batches + 1):
                pace = rate * min(step / _WARM_UP_STEPS, 1 - step / (epochs * batches))
                batch = [column.take(rows, axis=0) for column in (features, *targets)]
                weights, state = _step(loss, scaling, whitening, weights, state, pace, decay, *batch)
                held.safe_point()
        return scaling.network(weights)


def _fresh(width: int, units: int, outputs: tuple[int, ...], rng: np.random.Generator) -> Weights:
    hidden = rng.normal(0, width**-0.5, (width, units))
    return Weights(
        np.zeros((width, *outputs)), hidden, np.zeros(units), np.zeros((units, *outputs)), np.zeros(outputs)
    )


def _adamw(rate: float, decay: float) -> optax.GradientTransformation:
    return optax.adamw(rate, b2=0.998, eps=1e-12, weight_decay=decay, mask=_DECAYING)


@partial(jax.jit, static_argnames="loss")
def _step(
    loss: Loss,
    scaling: Scaling,
    whitening: Array | None,
    weights: Weights,
    state: optax.OptState,
    rate: float,
    decay: float,
    features: Array,
    *targets: Array,
) -> tuple[Weights, optax.OptState]:
    gradient = jax.grad(lambda weights: loss(scaling.forward(weights, features), *targets).sum())(weights)
    changes, state = _adamw(rate, decay).update(_whitened(gradient, whitening), state, weights)
    return optax.apply_updates(weights, _whitened(changes, whitening)), state
