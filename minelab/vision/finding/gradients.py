"""This module measures the edges in a picture, at its own scale and at each half of that.

Each axis is measured alone. For the horizontal axis, a band is a strip of the picture that is `BAND` pixels
high, and its edges are the vertical ones. The vertical axis is the same with the picture transposed. A block
is a square of a band.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

BAND = 8
_MOST_PIXELS = 9_000_000  # A larger picture is reduced first.
_LEVELS = 5
_HALF_EDGE = 12  # A step of this many grey levels counts half as much as the strongest.
_SURROUNDINGS = 13  # An edge is measured against the mean of this many pixels.
_GAIN = 0.7  # Halving sums two bands. This factor keeps the levels about equally strong.


@dataclass(frozen=True)
class Gradients:
    """These arrays of [band, position] measure the step to each pixel from the one before, along one axis."""

    edges: np.ndarray  # This is the size of the step in any colour, less the mean of those nearby.
    slopes: np.ndarray  # This is the step in grey, with its sign. It tells a glyph from a grid line.
    ink: np.ndarray  # This is high where edges bend or end, as those of glyphs do.

    @cached_property
    def energy(self) -> np.ndarray:
        """This is the sum of the squared edges and slopes in each block."""
        return blocks(self.edges**2 + self.slopes**2)


class Level(NamedTuple):
    """A level is the picture at one scale."""

    scale: int  # One pixel of the level is this many pixels of the picture.
    across: Gradients
    down: Gradients


def pyramid(image: Image.Image) -> list[Level]:
    """Return the levels of an RGB image, with the finest first."""
    scale = int(np.ceil(np.sqrt(image.width * image.height / _MOST_PIXELS)))
    half = BAND // 2 * scale
    across = _scales(image.reduce((scale, half)))
    down = _scales(image.reduce((half, scale)).transpose(Image.Transpose.TRANSPOSE))
    return [Level(scale << n, across[n], down[n]) for n in range(_LEVELS)]


def level_for(levels: list[Level], pitch: float, least: float) -> Level:
    """Return the coarsest level at which `pitch` is still `least` pixels, or else the finest."""
    return next((level for level in reversed(levels) if pitch >= least * level.scale), levels[0])


def blocks(bands: np.ndarray) -> np.ndarray:
    """Sum bands over each block."""
    return bands.reshape(len(bands), -1, BAND) @ np.ones(BAND, np.float32)


def _scales(strips: Image.Image) -> list[Gradients]:
    """Return one axis's gradients for each level, from an image that has a row of pixels for half a band."""
    sizes = _damped(np.maximum.reduce([abs(_steps(plane)) for plane in strips.split()]))
    bends = np.diff(sizes, axis=0, prepend=sizes[:1]) ** 2
    edges, slopes, ink = map(_paired, (sizes, _damped(_steps(strips.convert("L"))), bends))
    found = []
    for _ in range(_LEVELS):
        nearby = ndimage.uniform_filter1d(edges, _SURROUNDINGS)
        edges, slopes = _smoothed(edges), _smoothed(slopes)
        found.append(Gradients(edges - nearby, slopes, ink))
        edges, slopes, ink = map(_halved, (edges, slopes, _smoothed(ink)))
    return found


def _steps(plane: Image.Image) -> np.ndarray:
    steps = np.zeros((plane.height + plane.height % 2, plane.width + -plane.width % BAND), np.int16)
    steps[: plane.height, 1 : plane.width] = np.diff(np.asarray(plane, np.int16))
    return steps


def _damped(steps: np.ndarray) -> np.ndarray:
    """Damp strong steps, so that faint ones count too."""
    return np.divide(steps, abs(steps) + _HALF_EDGE, dtype=np.float32)


def _paired(bands: np.ndarray) -> np.ndarray:
    return bands[::2] + bands[1::2]


def _smoothed(bands: np.ndarray) -> np.ndarray:
    sums = 2 * bands
    sums[:, 1:] += bands[:, :-1]
    sums[:, :-1] += bands[:, 1:]
    return sums / 4


def _halved(bands: np.ndarray) -> np.ndarray:
    kept = bands[:, ::2]
    return _GAIN * _paired(np.pad(kept, ((0, len(kept) % 2), (0, -kept.shape[1] % BAND))))
