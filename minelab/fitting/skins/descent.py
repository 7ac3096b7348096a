"""This module fits a network's weights by gradient descent, with JAX and Optax."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from minelab.core.interrupts import held

_DECAY = 0.03
_WARMING = 0.02  # The rate rises during this share of the steps.
_COOLING = 0.5  # The rate falls to nothing during this share of the steps.


@jax.custom_vjp
def product(rows: jax.Array, matrix: jax.Array) -> jax.Array:
    """Multiply two matrices in half precision, which is several times as fast on recent processors."""
    return jnp.matmul(
        rows.astype(jnp.bfloat16), matrix.astype(jnp.bfloat16), preferred_element_type=jnp.float32
    )


def _transposed(matrix: jax.Array) -> jax.Array:
    # XLA would merge a plain transpose into the product, and then take the slow product in single precision.
    halves = matrix.reshape(math.gcd(len(matrix), 2), -1, matrix.shape[1])
    return halves.transpose(2, 0, 1).reshape(matrix.shape[::-1])


# JAX's own derivative would mix the two precisions, which is slow too.
product.defvjp(
    lambda rows, matrix: (product(rows, matrix), (rows, matrix)),
    lambda kept, slope: (
        product(slope, _transposed(kept[1])).astype(kept[0].dtype),
        _transposed(product(_transposed(slope), kept[0])),
    ),
)


def first_layers(shapes: Iterable[tuple[int, int]]) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return a random matrix and a zero bias for each shape."""
    rng = np.random.default_rng(0)
    return [
        (rng.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32), np.zeros(outputs, np.float32))
        for inputs, outputs in shapes
    ]


def descend(
    loss: Callable[..., jax.Array],
    weights: Any,
    batches: Iterable[tuple[float, tuple[Any, ...]]],
    rate: float,
    keep: Callable[[Any, float], None] = lambda weights, done: None,
) -> Any:
    """Return the weights after one step for each batch.

    `loss` takes the weights and a batch's arrays. Each batch comes with the share of the training that is done.
    `keep` is given the weights and that share after each step, and at the end.
    """
    optimiser = optax.contrib.muon(1.0, weight_decay=_DECAY, consistent_rms=0.2, adam_b2=0.99)

    @jax.jit
    def step(
        weights: Any, state: optax.OptState, rate: float, *batch: jax.Array
    ) -> tuple[Any, optax.OptState]:
        changes, state = optimiser.update(jax.grad(loss)(weights, *batch), state, weights)
        return jax.tree.map(lambda old, change: old + rate * change, weights, changes), state

    with held:  # A stop while JAX compiles would crash the process.
        state = optimiser.init(weights)
        for done, batch in batches:
            share = min(0.05 + done / _WARMING, 1, (1 - done) / _COOLING)
            weights, state = jax.block_until_ready(step(weights, state, rate * share, *batch))
            keep(weights, done)
            held.safe_point()
        keep(weights, 1)
        return jax.device_get(weights)
