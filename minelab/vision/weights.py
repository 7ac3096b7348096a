"""This module stores a network's weights."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

Layers = list[tuple[Any, Any]]  # Each layer is a matrix and a bias.


def save(layers: Layers, path: Path, made_by: str) -> None:
    """Write the weights, together with a sentence that says how they were made."""
    np.savez(path, *(np.asarray(array, np.float16) for layer in layers for array in layer), made_by=made_by)


@cache
def load(path: Path) -> Layers:
    with np.load(path) as stored:
        arrays = [stored[name].astype(np.float32) for name in stored.files if name != "made_by"]
    return list(zip(arrays[::2], arrays[1::2], strict=True))
