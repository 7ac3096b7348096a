"""This module finds where a picture repeats in two directions, at any angle.

A window is a small square of the picture, at one of several scales. The autocorrelation of its edges has a
peak at each step that leads from a cell to another. `finding` does the same for upright grids alone, along
whole rows of pixels, which is more exact.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageChops
from scipy import fft, ndimage

_WINDOW, _STRIDE = 64, 40  # These are in pixels of the window's own scale, as the steps below are.
_SHORTEST, _LONGEST = 3.5, 22  # A step from a cell to its neighbour has a length in this range.
_PEAKS = 10  # The steps are chosen among this many of the highest peaks.
_MOST_WINDOWS = 200  # At each scale, only the windows with the most edges are tried.
_LEAST_STRENGTH = 0.12
_DAMPED = [255 * step // (step + 8) for step in range(256)]  # A step of 8 levels counts half.


class Repeat(NamedTuple):
    """A repeat is a window in which the picture looks like a lattice.

    `centre` is the window's middle, as (x, y). The columns of `steps` are the two shortest steps from a cell to
    its neighbours: the first points most nearly right, and the second points down. Both are in pixels. The
    strength is at most about 1.
    """

    strength: float
    centre: np.ndarray
    steps: np.ndarray

    @property
    def pitches(self) -> np.ndarray:
        return np.hypot(*self.steps)

    @property
    def stagger(self) -> float:
        """This is how far each line of cells is shifted along the last: 0 for rectangles and 0.5 for hexagons."""
        return float(abs(self.steps[:, 0] @ self.steps[:, 1]) / self.pitches.min() ** 2)


def repeats(image: Image.Image) -> list[Repeat]:
    """Return the repeats of an RGB picture, with the strongest first."""
    found, scale = [], 1
    while min(image.size) >= _WINDOW // 2:
        for strength, centre, steps in zip(*_lattices(*_autocorrelations(image)), strict=True):
            found.append(Repeat(float(strength), centre * scale, _ordered(steps) * scale))
        image, scale = image.reduce(2), 2 * scale
    return sorted(found, key=lambda repeat: -repeat.strength)


def edges(image: Image.Image, x: int, y: int) -> np.ndarray:
    """Return how much each pixel differs from the one that is `x` to its right and `y` below it, from 0 to 255.

    Each colour counts, since a line may be as bright as its cells. Strong edges are damped, so that faint lines
    count beside bold digits.
    """
    one, other = image.crop((0, 0, image.width - x, image.height - y)), image.crop((x, y, *image.size))
    return np.asarray(ImageChops.difference(one, other).convert("L").point(_DAMPED))


def _autocorrelations(image: Image.Image) -> tuple[np.ndarray, np.ndarray]:
    """Return the centre of each window, and its autocorrelation as [window, y, x] with no shift in the middle."""
    # Upright and level edges have opposite signs, so that a digit does not pass for a crossing of two lines.
    plane = np.subtract(edges(image, 2, 0)[:-2], edges(image, 0, 2)[:, :-2], dtype=np.float32) / 255
    plane = np.pad(plane, [(0, max(0, _WINDOW - length)) for length in plane.shape])
    tops, lefts = (
        np.linspace(0, length - _WINDOW, -(-(length - _WINDOW) // _STRIDE) + 1).astype(int)
        for length in plane.shape
    )
    corners = np.stack(np.meshgrid(lefts, tops), axis=-1).reshape(-1, 2)
    windows = sliding_window_view(plane, (_WINDOW, _WINDOW))[corners[:, 1], corners[:, 0]]
    means = windows.mean(axis=(1, 2), keepdims=True)
    busiest = np.argsort(-np.einsum("nyx,nyx->n", windows, windows))[:_MOST_WINDOWS]
    taper = (np.hanning(_WINDOW) ** 0.25).astype(np.float32)
    spectra = fft.rfft2((windows[busiest] - means[busiest]) * np.outer(taper, taper))
    # The band drops shading, which is wider than any cell, and the pixels' own noise.
    waves = np.hypot(fft.fftfreq(_WINDOW)[:, None], fft.rfftfreq(_WINDOW)).astype(np.float32)
    band = (1 - np.exp(-((waves * _LONGEST) ** 2))) ** 2 * np.exp(-((waves * _SHORTEST) ** 2))
    echoes = fft.irfft2((spectra.real**2 + spectra.imag**2) * band)
    echoes /= echoes[:, :1, :1] + 0.05  # The constant keeps a plain window from repeating.
    return corners[busiest] + _WINDOW / 2 + 1, fft.fftshift(echoes, axes=(1, 2))


def _peaks(echoes: np.ndarray) -> np.ndarray:
    """Return the highest peaks as [window, peak, (x, y)]. Of two opposite steps, only one is returned."""
    middle = _WINDOW // 2
    near = echoes[:, middle - 1 : middle + _LONGEST + 2, middle - _LONGEST - 1 : middle + _LONGEST + 2]
    highest = np.maximum(np.maximum(near[:, :-2], near[:, 1:-1]), near[:, 2:])
    highest = np.maximum(np.maximum(highest[..., :-2], highest[..., 1:-1]), highest[..., 2:])
    y, x = np.mgrid[: _LONGEST + 1, -_LONGEST : _LONGEST + 1]
    allowed = (np.hypot(x, y) >= _SHORTEST) & (np.hypot(x, y) <= _LONGEST) & ((y > 0) | (x > 0))
    heights = np.where((near[:, 1:-1, 1:-1] == highest) & allowed, highest, -1).reshape(len(echoes), -1)
    best = np.argpartition(-heights, _PEAKS, axis=1)[:, :_PEAKS]
    peaks = np.stack([x.ravel()[best], y.ravel()[best]], axis=-1).astype(float)
    for unit in np.eye(2):  # A parabola through three heights places each peak between the pixels.
        before, top, after = (_heights(echoes, peaks + n * unit) for n in (-1, 0, 1))
        shift = (after - before) / np.maximum(2 * (2 * top - before - after), 1e-6)
        peaks += np.clip(shift, -0.5, 0.5)[..., None] * unit
    return np.where(np.take_along_axis(heights, best, 1)[..., None] > 0, peaks, 0)


def _heights(echoes: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """Return the autocorrelations at steps that are [window, step, (x, y)]."""
    x, y = np.clip(steps + _WINDOW // 2, 0, _WINDOW - 1).transpose(2, 0, 1)
    return ndimage.map_coordinates(
        echoes.reshape(-1, _WINDOW), [y + _WINDOW * np.arange(len(y))[:, None], x], order=1
    )


def _lattices(centres: np.ndarray, echoes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the strength, the centre and the best pair of steps of each window that repeats.

    A lattice repeats at both steps and at their sum and difference. It does not repeat halfway along a step,
    as stripes do, or as it would if the step passed over a cell.
    """
    peaks = _peaks(echoes)
    first, second = np.triu_indices(_PEAKS, 1)
    one, other = peaks[:, first], peaks[:, second]
    tops, halves = _heights(echoes, peaks), _heights(echoes, peaks / 2)
    diagonal = np.minimum(_heights(echoes, one + other), _heights(echoes, one - other))
    between = np.maximum.reduce([halves[:, first], halves[:, second], _heights(echoes, (one + other) / 2)])
    strengths = np.minimum(
        np.minimum(tops[:, first], tops[:, second]) - 0.75 * between.clip(0), 1.5 * diagonal
    )
    short, long = np.sort([(one * one).sum(axis=-1), (other * other).sum(axis=-1)], axis=0)
    # The shortest two steps of a lattice have a stagger of at most a half, and no cell is very oblong.
    strengths *= (abs((one * other).sum(axis=-1)) < 0.6 * short) & (long < 3**2 * short)
    windows = np.flatnonzero(strengths.max(axis=1) > _LEAST_STRENGTH)
    best = windows, strengths[windows].argmax(axis=1)
    return strengths[best], centres[windows], np.stack([one[best], other[best]], axis=-1)


def _ordered(steps: np.ndarray) -> np.ndarray:
    if abs(steps[0, 0] * steps[1, 1]) < abs(steps[0, 1] * steps[1, 0]):
        steps = steps[:, ::-1]
    return steps * np.sign(steps.diagonal())
