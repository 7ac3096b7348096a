"""Trains the network by JAX and Optax, on skins that are drawn as it goes."""

import jax
import numpy as np
import optax
from tqdm.auto import tqdm

from minelab.core.interrupts import held
from minelab.fitting import FIRST_SEED
from minelab.fitting.skins.samples import sample
from minelab.vision.skins.network import BLANK_HIDDEN, BLANK_OPEN, SIGHTS, Layers, logits, shapes

SKINS = 36_000
_SKINS_A_ROUND, _ROUNDS_KEPT = 200, 10
_STEPS_A_ROUND, _BATCH = 240, 64
_RATE, _DECAY, _SMOOTHING = 0.002, 0.05, 0.01


def train(skins: int) -> tuple[Layers, float]:
    """The layers, and the share of patches from new skins that they get right, hidden and open blanks alike."""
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

    def loss(layers: Layers, patches: jax.Array, sights: jax.Array) -> jax.Array:
        wanted = optax.smooth_labels(jax.nn.one_hot(sights, SIGHTS), _SMOOTHING)
        return optax.softmax_cross_entropy(logits(layers, patches, jax.numpy), wanted).mean()

    @jax.jit
    def step(layers: Layers, state: optax.OptState, *batch: jax.Array) -> tuple[Layers, optax.OptState]:
        changes, state = optimiser.update(jax.grad(loss)(layers, *batch), state, layers)
        return optax.apply_updates(layers, changes), state

    kept: list[tuple[np.ndarray, np.ndarray]] = []
    with held:  # a stop while JAX compiles would crash the process
        state = optimiser.init(layers)
        for number in tqdm(range(rounds), unit="round", disable=None):
            kept = [*kept[1 - _ROUNDS_KEPT :], _drawn(number)]
            patches, sights = map(np.concatenate, zip(*kept, strict=True))
            for rows in rng.integers(len(sights), size=(_STEPS_A_ROUND, _BATCH)):
                layers, state = step(layers, state, patches[rows], sights[rows])
                held.safe_point()
        layers = jax.device_get(layers)
    patches, sights = _drawn(rounds)
    answers = np.concatenate([logits(layers, some).argmax(axis=1) for some in np.array_split(patches, 50)])
    return layers, float((_merged(answers) == _merged(sights)).mean())


def _drawn(number: int) -> tuple[np.ndarray, np.ndarray]:
    first = FIRST_SEED + number * _SKINS_A_ROUND
    patches, sights = zip(*map(sample, range(first, first + _SKINS_A_ROUND)), strict=True)
    return np.concatenate(patches), np.concatenate(sights)


def _merged(sights: np.ndarray) -> np.ndarray:
    return np.where(sights == BLANK_OPEN, BLANK_HIDDEN, sights)
