"""Gradient descent for a Network."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from minelab.strategies.network import Network

# Given a batch's rows and the network's outputs for them, the loss's slope at each output.
Slope = Callable[[np.ndarray, np.ndarray], np.ndarray]


def train(
    features: np.ndarray,
    real: np.ndarray,
    slope: Slope,
    units: int,
    epochs: int,
    rate: float,
    decay: float,
    scale: float,
    typical: float | np.ndarray = 0.0,
    seed: int = 0,
    start: Network | None = None,
) -> Network:
    """AdamW on features [group, member, feature], of which `real` marks the members that exist.

    The outputs have the shape of `typical`, and are expected to lie within about `scale` of it.
    """
    rng = np.random.default_rng(seed)
    every, heads = len(features) // 200_000 + 1, np.shape(typical)
    some = features[::every][real[::every]]
    low, high = np.quantile(some, [0.0002, 0.9998], axis=0).astype(np.float32)
    mean, spread = some.mean(axis=0), some.std(axis=0) + 1e-6
    width, batch = features.shape[-1], 512
    usual = np.ravel(typical).astype(np.float32)
    shapes = [(width, len(usual)), (width, units), (units,), (units, len(usual)), (len(usual),)]
    values: list[ArrayLike] = [0, rng.normal(0, width**-0.5, shapes[1]), 0, 0, 0]
    if start:
        values = [
            (start.linear.T * spread).T / scale,
            start.hidden * spread[:, None],
            start.bias + mean @ start.hidden,
            start.output / scale,
            (start.offset + mean @ start.linear - typical) / scale,
        ]
    weights: list[np.ndarray] = [
        np.resize(value, shape).astype(np.float32) for value, shape in zip(values, shapes, strict=True)
    ]
    first, second = ([np.zeros(shape, np.float32) for shape in shapes] for _ in range(2))
    steps, step = epochs * (len(features) // batch), 0
    for _ in range(epochs):
        for rows in rng.permutation(len(features))[: len(features) // batch * batch].reshape(-1, batch):
            linear, hidden, bias, output, offset = weights
            inputs = ((np.clip(features[rows], low, high) - mean) / spread).reshape(-1, width)
            active = np.maximum(inputs @ hidden + bias, 0)
            outputs = usual + scale * (offset + inputs @ linear + active @ output)
            slopes = slope(rows, outputs.reshape(batch, -1, *heads)).reshape(outputs.shape).astype(np.float32)
            slopes *= real[rows].reshape(-1, 1)
            back = slopes @ output.T * (active > 0)
            gradients = [
                inputs.T @ slopes,
                inputs.T @ back,
                back.sum(axis=0),
                active.T @ slopes,
                slopes.sum(axis=0),
            ]
            step += 1
            size = rate * min(step / 50, 1 - step / steps)
            for i, gradient in enumerate(gradients):
                first[i] += 0.1 * (gradient - first[i])
                second[i] += max(0.002, 1 / step) * (gradient**2 - second[i])
                weights[i] -= size * (
                    first[i] / (np.sqrt(second[i]) + 1e-12) + (decay if i in (1, 2, 3) else 0) * weights[i]
                )
    linear, hidden, bias, output, offset = (array.astype(np.float64) for array in weights)
    hidden = hidden / spread[:, None]
    linear = scale * linear / spread[:, None]
    offset = (usual + scale * offset - mean @ linear).reshape(heads)
    linear, output = linear.reshape(width, *heads), scale * output.reshape(units, *heads)
    return Network(low, high, linear, hidden, bias - mean @ hidden, output, offset)
