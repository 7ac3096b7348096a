"""This module trains the network with JAX and Optax, on skins that are drawn during the training."""

import jax
import numpy as np
import optax

from minelab.core.interrupts import held
from minelab.fitting import FIRST_SEED
from minelab.fitting.skins.samples import ILLEGIBLE, sample
from minelab.jobs.progress import progress_bar
from minelab.vision.network import BLANK_HIDDEN, BLANK_OPEN, PEN, SIGHTS, Layers, logits, shapes

SKINS = 72_000
_SKINS_A_ROUND, _ROUNDS_KEPT = 200, 10
_STEPS_A_ROUND, _BATCH = 240, 64
_RATE, _DECAY, _SMOOTHING = 0.002, 0.05, 0.01


def train(skins: int) -> tuple[Layers, float]:
    """Train on this many skins. Return the layers, and their accuracy on patches from new skins.

    The accuracy counts hidden and open blanks as one class.
    """
    rng, rounds = np.random.default_rng(0), max(1, skins // _SKINS_A_ROUND)
    layers = [
        (
            rng.normal(0, (2 / inputs) ** 0.5, (inputs, outputs)).astype(np.float32),
            np.zeros(outputs, np.float32),
        )
        for inputs, outputs in shapes()
    ]
    steps = rounds * _STEPS_A_ROUND
    optimiser = optax.adamw(optax.warmup_cosine_decay_schedule(0, _RATE, 100, steps), weight_decay=_DECAY)

    def loss(layers: Layers, patches: jax.Array, sights: jax.Array, is_marked: jax.Array) -> jax.Array:
        outputs = logits(layers, patches, jax.numpy)
        wanted = optax.smooth_labels(jax.nn.one_hot(sights, SIGHTS), _SMOOTHING)
        naming = optax.softmax_cross_entropy(outputs[:, :SIGHTS], wanted) * (sights != ILLEGIBLE)
        return (naming + optax.sigmoid_binary_cross_entropy(outputs[:, PEN], is_marked)).mean()

    @jax.jit
    def step(layers: Layers, state: optax.OptState, *batch: jax.Array) -> tuple[Layers, optax.OptState]:
        changes, state = optimiser.update(jax.grad(loss)(layers, *batch), state, layers)
        return optax.apply_updates(layers, changes), state

    kept: list[tuple[np.ndarray, ...]] = []
    with held:  # A stop while JAX compiles would crash the process.
        state = optimiser.init(layers)
        for number in progress_bar(rounds, "rounds", iterable=range(rounds)):
            kept = [*kept[1 - _ROUNDS_KEPT :], _drawn(number)]
            patches, sights, is_marked = map(np.concatenate, zip(*kept, strict=True))
            for rows in rng.integers(len(sights), size=(_STEPS_A_ROUND, _BATCH)):
                layers, state = step(layers, state, patches[rows], sights[rows], is_marked[rows])
                held.safe_point()
        layers = jax.device_get(layers)
    patches, sights, _ = _drawn(rounds)
    answers = np.concatenate([logits(layers, some)[:, :SIGHTS] for some in np.array_split(patches, 50)])
    return layers, float((_merged(answers.argmax(axis=1)) == _merged(sights))[sights != ILLEGIBLE].mean())


def _drawn(number: int) -> tuple[np.ndarray, ...]:
    first = FIRST_SEED + number * _SKINS_A_ROUND
    return tuple(map(np.concatenate, zip(*map(sample, range(first, first + _SKINS_A_ROUND)), strict=True)))


def _merged(sights: np.ndarray) -> np.ndarray:
    return np.where(sights == BLANK_OPEN, BLANK_HIDDEN, sights)
