"""This module runs the small convolutional network that reads a line of text.

Its input is a strip, which is a line's ink scaled to a fixed height. For each step of two pixels along the strip,
it names the symbol whose middle lies there, if any. `minelab fit counters` trains the network.
"""

import operator
from collections.abc import Callable
from pathlib import Path
from string import ascii_lowercase, digits
from types import ModuleType
from typing import Any

import numpy as np
from PIL import Image

from minelab.vision.weights import Layers

FLAG_ICON, MINE_ICON, CLOCK_ICON = "⚑", "✹", "◷"
ICONS = FLAG_ICON + MINE_ICON + CLOCK_ICON
OTHER = "#"  # This stands for any other sign or icon.
SYMBOLS = f" {digits}{ascii_lowercase}/:-.{ICONS}{OTHER}"  # The space stands for no symbol.
STARTS_A_WORD = len(SYMBOLS)  # The network's last output says whether a gap comes before the symbol.

WEIGHTS = Path(__file__).with_name("counter.npz")
HEIGHT, STEP = 20, 2  # pixels of a strip
LINE_HEIGHT = 16  # The line's box takes this many of the strip's rows.
_LEAST_RANGE = 24  # These grey levels keep the noise in a plain strip from being amplified.
_STROKES, _PARTS, _UNITS = 24, 40, 112  # the channels of the first layer, of the second, and of the others
_DILATIONS = (1, 2, 4, 2)


def strip(
    amount: Image.Image, box: tuple[float, float, float, float], margin: float
) -> tuple[np.ndarray, float]:
    """Cut a line out of a picture of its ink, with a margin of so many pixels at each end.

    Return the strip, and the picture's pixels for each of its own. Its background is near 0 and its text near 1.
    The picture must hold the whole strip.
    """
    left, top, right, bottom = box
    scale = (bottom - top) / LINE_HEIGHT
    spare, width = (HEIGHT - LINE_HEIGHT) // 2, int((right - left + 2 * margin) / scale) // STEP * STEP
    part = left - margin, top - spare * scale, left - margin + width * scale, bottom + spare * scale
    levels = np.asarray(amount.resize((width, HEIGHT), Image.Resampling.BILINEAR, part), np.float32)
    first = int(margin / scale)
    inside = np.sort(levels[spare:-spare, first : max(first + 2, width - first)], axis=None)
    low, high = inside[len(inside) // 6], inside[-1 - len(inside) // 50]
    return np.clip((levels - low) / max(high - low, _LEAST_RANGE), -1, 2), scale


def shapes() -> list[tuple[int, int]]:
    """Return the shape of each layer's matrix."""
    return [
        (4 * 4, _STROKES),
        (3 * 3 * _STROKES, _PARTS),
        (4 * _PARTS, _UNITS),
        *[(3 * _UNITS, _UNITS)] * len(_DILATIONS),
        (_UNITS, len(SYMBOLS) + 1),
    ]


def logits(
    layers: Layers, strips: Any, xp: ModuleType = np, product: Callable[[Any, Any], Any] = operator.matmul
) -> Any:
    """Run the network on strips that are joined end to end, as [y, x]. `xp` is NumPy, or JAX's copy of it.

    Each step gets one logit for each symbol, and then one for whether a word starts there.
    """

    def convolved(signal: Any, number: int, rows: Any, columns: Any, stride: int = 1) -> Any:
        """Apply a layer to [x, y, channel]. `rows` holds each window's rows, and `columns` its offsets."""
        (matrix, bias), (width, height, channels) = layers[number], signal.shape
        across = np.clip(np.arange(0, width, stride)[:, None] + columns, 0, width - 1)
        places = across[:, None, :, None] * height + np.array(rows)[:, None, :]
        windows = signal.reshape(-1, channels)[places.ravel()].reshape(-1, len(matrix))
        return xp.maximum(product(windows, matrix) + bias, 0).reshape(len(across), len(rows), -1)

    strokes = convolved(
        strips.T[..., None], 0, [range(y, y + 4) for y in range(0, HEIGHT - 3, 2)], (-1, 0, 1, 2), STEP
    )
    parts = convolved(strokes, 1, [range(y, y + 3) for y in (0, 2, 4, 6)], (-1, 0, 1))
    signal = convolved(parts, 2, [range(4)], (0,))
    for number, dilation in enumerate(_DILATIONS, 3):
        signal = signal + convolved(signal, number, [[0]], (-dilation, 0, dilation))
    matrix, bias = layers[-1]
    return product(signal[:, 0], matrix) + bias
