"""This module trains the board network, on scenes that are drawn during the training."""

from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import jax
import numpy as np
import optax

from minelab.fitting import FIRST_SEED
from minelab.fitting.skins.board_samples import UNKNOWN, sample
from minelab.fitting.skins.checkpoint import Checkpoint
from minelab.fitting.skins.descent import descend, first_layers, product
from minelab.jobs.progress import progress_bar
from minelab.vision import network as cell_network
from minelab.vision.board_network import KINDS, logits, shapes
from minelab.vision.weights import Layers
from minelab.vision.window import Window

ROUNDS = 900
# JAX compiles a step for each shape of window. A round draws one batch of each shape here, with this many scenes.
_BATCHES = (
    ((10, 10), 12),
    ((15, 15), 8),
    ((15, 15), 8),
    ((24, 14), 4),
    ((16, 22), 5),
    ((22, 22), 4),
    ((21, 35), 2),
)
_ROUNDS_KEPT, _USES = 300, 3
_RATE = 0.0013
_FIRST_SCENE = (
    FIRST_SEED + 2**40
)  # The cell network has not seen these skins, so it errs on them as on new ones.
_LOSS_WEIGHTS = np.array([1.5, 1, 0.2, 3], np.float32)  # These are for the outputs that follow the kinds.

Batch = tuple[np.ndarray, ...]


def train(rounds: int, cell_layers: Layers, path: Path) -> Layers:
    """Train for this many rounds, on what the cell network with these layers sees. The checkpoint is at `path`."""
    *hidden, (last, bias) = first_layers(shapes())
    checkpoint = Checkpoint(path, [*hidden, (last / 10, bias)])
    batches = _batches(checkpoint.rounds_left(rounds), _runner(cell_layers))
    return descend(_loss, checkpoint.layers, batches, _RATE, checkpoint.keep)


def _loss(layers: Layers, chances: Any, thumbnails: Any, room: Any, labels: Any) -> jax.Array:
    examples = np.arange(room.shape[1] * room.shape[2])
    outputs = logits(layers, Window(chances, thumbnails, room), examples, jax.numpy, product)
    naming = optax.softmax_cross_entropy(outputs[..., :KINDS], jax.nn.one_hot(labels[..., 0], KINDS))
    judging = optax.sigmoid_binary_cross_entropy(outputs[..., KINDS:], labels[..., 1:]) * _LOSS_WEIGHTS
    return (naming + (judging * (labels[..., 1:] != UNKNOWN)).sum(axis=-1)).mean()


def _runner(cell_layers: Layers) -> Callable[[np.ndarray], np.ndarray]:
    """Return the cell network as a compiled function. Its batches are padded, so that few sizes are compiled."""
    compiled = jax.jit(lambda patches: cell_network.logits(cell_layers, patches, jax.numpy, product))
    return lambda patches: np.asarray(compiled(np.pad(patches, [(0, -len(patches) % 16), *[(0, 0)] * 3])))[
        : len(patches)
    ]


def _batches(rounds: range, run: Callable[[np.ndarray], np.ndarray]) -> Iterator[tuple[float, Batch]]:
    """Yield each round's new batches, and then some of earlier rounds, because drawing is slow."""
    rng, kept = np.random.default_rng(0), deque[Batch](maxlen=_ROUNDS_KEPT * len(_BATCHES))
    for number in progress_bar(len(rounds), "rounds", iterable=rounds):
        for batch in _drawn(number, run):
            kept.append(batch)
            yield number / rounds.stop, batch
            for index in rng.integers(len(kept), size=_USES - 1):
                yield number / rounds.stop, _varied(kept[index], rng)


def _drawn(number: int, run: Callable[[np.ndarray], np.ndarray]) -> Iterator[Batch]:
    seed = _FIRST_SCENE + number * sum(count for _, count in _BATCHES)
    for shape, count in _BATCHES:
        yield tuple(map(np.stack, zip(*(sample(seed + n, shape, run) for n in range(count)), strict=True)))
        seed += count


def _varied(batch: Batch, rng: np.random.Generator) -> Batch:
    """Mirror half of the batches from left to right, so that the network does not learn them by heart."""
    *arrays, labels = batch
    return batch if rng.random() < 0.5 else (*Window(*arrays).mirrored(), labels[:, :, ::-1])
