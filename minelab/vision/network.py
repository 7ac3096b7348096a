"""This module runs the small convolutional network that says what a cell shows.

Its input is a patch, which is one cell's picture (see `lattice`). Its output is a chance for each sight. A
sight is a class: a digit, a flag, a mine, a question mark, a hidden or open blank, or something else.
`minelab fit skins` trains the network.
"""

from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from scipy.special import expit, softmax

from minelab.vision.lattice import PATCH

# What a patch can show. 0 to 8 are printed digits; OTHER is anything but one whole cell of a board.
FLAGGED, MINED, QUERIED, BLANK_HIDDEN, BLANK_OPEN, OTHER = range(9, 15)
SIGHTS = OTHER + 1
PEN = SIGHTS  # The network's last output says whether a pen has marked the cell.

WEIGHTS = Path(__file__).with_name("weights.npz")
CONVOLUTIONS = ((4, 2, 24), (3, 2, 48), (3, 1, 64))  # Each is a kernel size, a stride and channels.
UNITS = 128
_NOISE = 6.0  # These grey levels keep the noise in a plain patch from being amplified.
_BATCH = 128

Layers = list[tuple[Any, Any]]  # Each layer is a matrix and a bias.


def shapes() -> list[tuple[int, int]]:
    """Return the shape of each layer's matrix."""
    found, side, channels = [], PATCH, 3
    for kernel, stride, outputs in CONVOLUTIONS:
        found.append((kernel * kernel * channels, outputs))
        side, channels = (side - kernel) // stride + 1, outputs
    return [*found, (side * side * channels, UNITS), (UNITS, SIGHTS + 1)]


def logits(layers: Layers, patches: Any, xp: ModuleType = np) -> Any:
    """Run the network on [patch, y, x, channel]. `xp` is NumPy, or JAX's copy of it.

    Each patch gets one logit for each sight, and then one for whether a pen has marked it.
    """
    count = len(patches)
    planes = patches.transpose(0, 3, 1, 2).reshape(count, 3, -1).astype(xp.float32)
    planes = planes - planes.mean(axis=2, keepdims=True)
    planes = planes / (xp.sqrt((planes * planes).mean(axis=(1, 2), keepdims=True)) + _NOISE)
    signal = planes.transpose(0, 2, 1).reshape(count, PATCH, PATCH, 3)
    for (kernel, stride, _), (matrix, bias) in zip(CONVOLUTIONS, layers, strict=False):
        side = (signal.shape[1] - kernel) // stride + 1
        reach = (side - 1) * stride + 1
        taps = [
            signal[:, y : y + reach : stride, x : x + reach : stride] for y, x in np.ndindex(kernel, kernel)
        ]
        windows = xp.concatenate(taps, axis=3).reshape(count * side * side, -1)
        signal = xp.maximum(windows @ matrix + bias, 0).reshape(count, side, side, -1)
    (matrix, bias), (last, offset) = layers[-2:]
    return xp.maximum(signal.reshape(count, -1) @ matrix + bias, 0) @ last + offset


def classify(patches: np.ndarray) -> np.ndarray:
    """Return the chance of each sight as [..., sight], for patches that are [..., y, x, channel]."""
    return judge(patches)[..., :SIGHTS]


def judge(patches: np.ndarray) -> np.ndarray:
    """Return the chance of each sight, and at the index PEN the chance of a pen's mark.

    Equal patches go through the network only once.
    """
    flat = patches.reshape(-1, PATCH, PATCH, 3)
    firsts: dict[bytes, int] = {}
    twins = np.array([firsts.setdefault(patch.tobytes(), n) for n, patch in enumerate(flat)], int)
    distinct = list(firsts.values())
    chances = np.zeros((len(flat), SIGHTS + 1), np.float32)
    for start in range(0, len(distinct), _BATCH):
        some = distinct[start : start + _BATCH]
        outputs = logits(_fitted(), flat[some])
        chances[some] = np.column_stack([softmax(outputs[:, :SIGHTS], axis=1), expit(outputs[:, PEN])])
    return chances[twins].reshape(*patches.shape[:-3], SIGHTS + 1)


def save(layers: Layers, path: Path, made_by: str) -> None:
    """Write the weights, together with a sentence that says how they were made."""
    np.savez(path, *(np.asarray(array, np.float16) for layer in layers for array in layer), made_by=made_by)


@cache
def _fitted() -> Layers:
    with np.load(WEIGHTS) as stored:
        arrays = [stored[name].astype(np.float32) for name in stored.files if name != "made_by"]
    return list(zip(arrays[::2], arrays[1::2], strict=True))
