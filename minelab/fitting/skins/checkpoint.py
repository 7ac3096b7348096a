"""This module keeps a network's weights on disk during its training, so that a stopped fit can resume."""

import io
from pathlib import Path
from time import monotonic

import numpy as np

from minelab.core.files import write_whole
from minelab.vision.weights import Layers

_PAUSE = 60  # seconds between two writes


class Checkpoint:
    """A checkpoint holds the latest `layers`, and the share of the training that is `done`."""

    def __init__(self, path: Path, first_layers: Layers) -> None:
        self._path, self._written = path, monotonic()
        self.layers, self.done = first_layers, 0.0
        if path.exists():
            with np.load(path) as stored:
                arrays = [stored[name] for name in stored.files if name != "done"]
                self.layers, self.done = (
                    list(zip(arrays[::2], arrays[1::2], strict=True)),
                    float(stored["done"]),
                )

    def keep(self, layers: Layers, done: float) -> None:
        if done == 1 or monotonic() > self._written + _PAUSE:
            np.savez(data := io.BytesIO(), *(array for layer in layers for array in layer), done=done)
            write_whole(self._path, data.getvalue())
            self._written = monotonic()

    def rounds_left(self, rounds: int) -> range:
        return range(int(self.done * rounds), rounds)
