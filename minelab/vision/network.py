"""This module runs the cell network, a small convolutional network that says what one cell shows.

Its input is a patch, which is one cell's picture (see `lattice`). Its output is a chance for each sight. A
sight is a class: a digit, a flag, a mine, a question mark, a hidden or open blank, another symbol, or no cell.
`minelab fit skins` trains the network.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from scipy.special import expit, softmax

from minelab.vision.lattice import PATCH
from minelab.vision.weights import Layers, load

# What a patch can show. 0 to 8 are printed digits; OTHER is anything but one whole cell of a grid.
FLAGGED, MINED, QUERIED, BLANK_HIDDEN, BLANK_OPEN, SYMBOL, OTHER = range(9, 16)
SIGHTS = OTHER + 1
PEN = SIGHTS  # The network's last output says whether a pen has marked the cell.

WEIGHTS = Path(__file__).with_name("cell_weights.npz")
_CONVOLUTIONS = (
    (4, 2, 24),
    (3, 2, 48),
    (3, 1, 64),
    (3, 2, 96),
)  # Each is a kernel size, a stride and channels.
_UNITS = 128
_NOISE = 5.0  # These grey levels keep the noise in a plain patch from being amplified.
_MIDDLE = np.s_[:, 6:-6, 6:-6]
_BATCH = 64


def shapes() -> list[tuple[int, int]]:
    """Return the shape of each layer's matrix."""
    found, side, channels = [], PATCH, 3
    for kernel, stride, outputs in _CONVOLUTIONS:
        found.append((kernel * kernel * channels, outputs))
        side, channels = (side - kernel) // stride + 1, outputs
    return [*found, (side * side * channels, _UNITS), (_UNITS, SIGHTS + 1)]


def logits(layers: Layers, patches: Any, xp: ModuleType = np, product: Callable[..., Any] = np.matmul) -> Any:
    """Run the network on [patch, y, x, channel]. `xp` is NumPy or JAX's copy of it, and `product` multiplies matrices.

    Each patch gets one logit for each sight, and then one for whether a pen has marked it.
    """
    count, side = len(patches), PATCH
    signal = _normalised(patches, xp)
    for (kernel, stride, _), (matrix, bias) in zip(_CONVOLUTIONS, layers, strict=False):
        windows = xp.take(
            signal.reshape(count, side * side, -1), _taps(side, kernel, stride), axis=1, mode="clip"
        )
        side = (side - kernel) // stride + 1
        signal = xp.maximum(product(windows.reshape(count * side * side, -1), matrix) + bias, 0)
    (matrix, bias), (last, offset) = layers[-2:]
    return xp.maximum(product(signal.reshape(count, -1), matrix) + bias, 0) @ last + offset


def classify(patches: np.ndarray) -> np.ndarray:
    """Return the chance of each sight as [..., sight], for patches that are [..., y, x, channel]."""
    return judge(patches)[..., :SIGHTS]


def judge(patches: np.ndarray, run: Callable[[np.ndarray], np.ndarray] | None = None) -> np.ndarray:
    """Return the chance of each sight, and at the index PEN the chance of a pen's mark.

    Equal patches go through the network only once. `run` gives the logits of another network than the shipped one.
    """
    flat = patches.reshape(-1, PATCH, PATCH, 3)
    firsts: dict[bytes, int] = {}
    twins = np.array([firsts.setdefault(patch.tobytes(), n) for n, patch in enumerate(flat)], int)
    distinct = list(firsts.values())
    chances = np.zeros((len(flat), SIGHTS + 1), np.float32)
    for start in range(0, len(distinct), _BATCH):
        some = distinct[start : start + _BATCH]
        outputs = run(flat[some]) if run else logits(load(WEIGHTS), flat[some])
        chances[some] = np.column_stack([softmax(outputs[:, :SIGHTS], axis=1), expit(outputs[:, PEN])])
    return chances[twins].reshape(*patches.shape[:-3], SIGHTS + 1)


def _normalised(patches: Any, xp: ModuleType) -> Any:
    """Scale each patch by the contrast in its middle, so that a faint digit in a strong border still shows."""
    count = len(patches)
    rows = patches.astype(xp.float32).reshape(count, PATCH, PATCH * 3)
    middle = rows.reshape(patches.shape)[_MIDDLE]
    mean = xp.tile(middle.mean(axis=1).mean(axis=1), PATCH)
    rows = rows - mean[:, None]
    spread = xp.sqrt(xp.square(rows.reshape(patches.shape)[_MIDDLE]).reshape(count, -1).mean(axis=1))
    rows = rows / (spread + _NOISE)[:, None, None]
    return 4 * rows / (3 + xp.abs(rows))


@cache
def _taps(side: int, kernel: int, stride: int) -> np.ndarray:
    """List the pixels in each window of a convolution, as indices into a flattened square."""
    lines = np.arange((side - kernel) // stride + 1)[:, None] * stride + np.arange(kernel)
    return (lines[:, None, :, None] * side + lines[None, :, None, :]).ravel()
