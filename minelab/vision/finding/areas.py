"""This module finds the areas where a picture's edges repeat along both axes, and at roughly what pitch.

The pitch is the distance from one cell to the next. It is found by autocorrelation, in overlapping windows of
each level of the picture (see `gradients`). So a small board stands out in its own window, however busy the
rest of the picture is.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, ndimage

from minelab.vision.finding.gradients import BAND, Gradients, Level, blocks, level_for
from minelab.vision.lattice import Box

_WINDOW = 128  # This is a window's side in pixels of its level. Windows overlap by half.
_PITCHES = np.geomspace(6, 44, 160)  # These are sought at every level, in its pixels.
_DIVISORS = (2, 3, 5, 7)
_MULTIPLE = 0.5  # A pitch loses this share of the strength of a pitch that divides it.
_ONCE = 0.3  # A pitch that repeats only once keeps this share of its strength.
_CONTRAST = 0.7  # Strength is divided by this power of a window's energy. At 1, contrast would not count.
_QUIET = 1.0  # A window with less energy than this holds little but noise.

_PEAKS = 2  # Each axis of a window offers this many pitches for oblong cells.
_OBLONG = 0.6  # The strength of oblong cells is multiplied by this, since most games have square ones.
_ONE_AXIS = 0.05  # Square cells may show on one axis alone, which lends the other this share of its strength.

_MOST_TRIES = 12
_WEAKEST = 0.2  # A window is tried only if it has this share of the greatest strength.
_AGAIN = 0.8  # Each try at a place lowers its priority by this factor, so that other places get their turn.
SAME_PITCH = 0.04  # Rough pitches that differ by less than this share are the same.
_LEAST_PIXELS = 16  # An area is traced at the coarsest level where its cells have this many pixels.
_QUIET_BLOCK = 0.02  # A block with less energy than this holds little but noise.
_FRINGE = 0.15  # An area ends where its weight falls below this share of the greatest in its window.
_LEAST_CELLS = 2.5  # A narrower area is no board, unless the picture is as narrow.


class Area(NamedTuple):
    """An area is a connected part of a picture that repeats. Its pitch and box are in the picture's pixels."""

    strength: float  # The strongest area has 1.
    pitch: np.ndarray  # This is a cell's width and height, to within a few per cent.
    box: Box
    level: Level
    weights: np.ndarray  # This says how much each block of the level repeats. It is zero outside the area.


def areas(levels: list[Level], most_oblong: float) -> Iterator[Area]:
    """Yield the areas that repeat, with the likeliest first. One place may be yielded at several pitches.

    A cell's longer side is at most `most_oblong` times its shorter.
    """
    strengths, pitches, windows = map(np.concatenate, zip(*map(_candidates, levels), strict=True))
    strengths[pitches.max(axis=1) > most_oblong * pitches.min(axis=1)] = 0
    strengths = strengths / (strengths.max(initial=0) or 1)
    strengths, pitches, windows = (each[strengths > _WEAKEST] for each in (strengths, pitches, windows))
    middles = np.tile((windows[:, :2] + windows[:, 2:]) // 2, 2)
    priorities = strengths.copy()
    for _ in range(_MOST_TRIES):
        if not priorities.any():
            return
        best = priorities.argmax()
        priorities[best] = 0
        if area := _traced(levels, float(strengths[best]), pitches[best], windows[best]):
            is_alike = abs(pitches / area.pitch - 1).max(axis=1) < SAME_PITCH
            priorities[is_alike & overlap(windows, area.box)] = 0
            priorities[overlap(middles, area.box)] *= _AGAIN
            whole = np.array(area.weights.shape[::-1]) * BAND * area.level.scale
            if (
                np.subtract(area.box[2:], area.box[:2]) >= np.minimum(_LEAST_CELLS * area.pitch, whole)
            ).all():
                yield area


def spots(area: Area) -> Iterator[np.ndarray]:
    """Yield pixels of an area at which to look for a board's digits, with the likeliest first.

    Around the first, cells differ most from their neighbours. That may be on some text beside the board, so the
    second is where most repeats. Around the third, there is most ink.
    """
    (_, across, down), block = area.level, BAND * area.level.scale
    left, top, right, bottom = np.array(area.box) // block
    inside = np.s_[top:bottom, left:right]

    def crest(plane: np.ndarray, cells: int) -> np.ndarray:
        spread = cells * area.pitch[::-1] / block
        around = ndimage.gaussian_filter(
            (plane * area.weights)[inside], spread, mode="constant", truncate=2.5
        )
        row, column = np.unravel_index(around.argmax(), around.shape)
        return np.array([left + column + 0.5, top + row + 0.5]) * block

    width, height = area.pitch / area.level.scale
    variety = np.minimum(_variety(across.slopes, width), _variety(down.slopes, height).T)
    yield crest(np.sqrt(variety) * area.weights, 1)
    yield crest(area.weights, 2)
    yield crest(np.sqrt(blocks(across.ink) + blocks(down.ink).T), 1)


def overlap(boxes: np.ndarray, box: Box) -> np.ndarray:
    """Say of each of some boxes, as [..., side], whether it overlaps another box."""
    return np.asarray(((boxes[..., :2] < box[2:]) & (boxes[..., 2:] > box[:2])).all(axis=-1))


def _candidates(level: Level) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the strengths, pitches and windows of a level's candidates.

    Each window offers its best square pitch, and each pair of its best widths and heights.
    """
    across, down = _peaks(level.across), _peaks(level.down).transpose(1, 0, 2)
    near_across, near_down = (ndimage.maximum_filter1d(peaks, 5) for peaks in (across, down))
    squares = (near_across + _ONE_AXIS * down) * (near_down + _ONE_AXIS * across) * (across + down > 0)
    widths, heights = (np.argpartition(-peaks, _PEAKS)[..., :_PEAKS] for peaks in (across, down))
    widths, heights = widths.repeat(_PEAKS, axis=-1), np.tile(heights, _PEAKS)
    oblongs = np.take_along_axis(across, widths, -1) * np.take_along_axis(down, heights, -1)
    strengths = np.sqrt(np.dstack([squares.max(axis=-1), _OBLONG**2 * oblongs]))
    square = squares.argmax(axis=-1)
    pitches = _PITCHES[np.stack([np.dstack([square, widths]), np.dstack([square, heights])], axis=-1)]
    kept = strengths > 0
    rows, columns, _ = np.nonzero(kept)
    windows = np.column_stack([columns, rows, columns + 2, rows + 2]) * (_WINDOW // 2)
    return strengths[kept], pitches[kept] * level.scale, windows * level.scale


def _peaks(gradients: Gradients) -> np.ndarray:
    """Return each window's strength at the pitches where it peaks, and else zero, as [row, column, pitch]."""
    strengths = _strengths(gradients.edges) + _strengths(gradients.slopes)
    middle, peaks = strengths[..., 1:-1], np.zeros_like(strengths)
    peaks[..., 1:-1] = middle * ((middle > strengths[..., :-2]) & (middle >= strengths[..., 2:]))
    return peaks


def _strengths(bands: np.ndarray) -> np.ndarray:
    """Measure how strongly each window repeats along one axis, as [row, column, pitch]."""
    power = _spectra(bands)
    echoes = np.maximum(power.reshape(-1, _WINDOW + 1) @ _combs(), 0).reshape(
        len(_DIVISORS) + 2, *power.shape[:2], -1
    )
    first, later, divided = echoes[0], echoes[1], echoes[2:].max(axis=0)
    strength = _ONCE * first + (1 - _ONCE) * np.sqrt(first * np.minimum(first, later))
    energy = power.mean(axis=-1, keepdims=True)
    return (strength - _MULTIPLE * np.minimum(divided, strength)) / (energy + _QUIET) ** _CONTRAST


def _spectra(bands: np.ndarray) -> np.ndarray:
    """Return the power spectrum of each window, summed over its bands, as [row, column, frequency]."""
    hop = _WINDOW // 2
    rows, columns = (max(-(-length // hop), 2) for length in (len(bands) * BAND, bands.shape[1]))
    padded = np.pad(bands, ((0, rows * hop // BAND - len(bands)), (0, columns * hop - bands.shape[1])))
    spectra = fft.rfft(sliding_window_view(padded, _WINDOW, axis=1)[:, ::hop], 2 * _WINDOW)
    power = (spectra.real**2 + spectra.imag**2).reshape(rows, hop // BAND, columns - 1, -1).sum(axis=1)
    return power[1:] + power[:-1]


@cache
def _combs() -> np.ndarray:
    """Return the matrices that turn a power spectrum into means of its autocorrelation, for each pitch.

    The first mean is at the pitch, and the second is at two and three pitches. Each of the others is at the
    lags that only a divisor of the pitch would explain.
    """
    frequencies = np.arange(_WINDOW + 1)[:, None, None] / (2 * _WINDOW)
    combs = []
    for multiples in (
        np.array([1]),
        np.array([2, 3]),
        *(np.arange(1, divisor) / divisor for divisor in _DIVISORS),
    ):
        lags = np.outer(_PITCHES, multiples)
        waves = np.cos(2 * np.pi * frequencies * lags) * ((lags > 2) & (lags < _WINDOW))
        combs.append(waves.mean(axis=-1) / _WINDOW)
    return np.array(combs, np.float32)


def _traced(levels: list[Level], strength: float, pitch: np.ndarray, window: np.ndarray) -> Area | None:
    """Return the connected area that repeats most within a window, however far it reaches beyond it."""
    level = level_for(levels, pitch.min(), _LEAST_PIXELS)
    width, height = pitch / level.scale
    weights = np.sqrt(_echo(level.across, width, height) * _echo(level.down, height, width).T)
    block = BAND * level.scale
    left, top, right, bottom = window // block
    inside = np.s_[top : bottom + 1, left : right + 1]
    if not weights[inside].any():
        return None
    labels, _ = ndimage.label(weights > _FRINGE * weights[inside].max())
    label = np.bincount(labels[inside].ravel(), weights[inside].ravel() ** 2)[1:].argmax() + 1
    rows, columns = ndimage.find_objects(labels, label)[-1]
    box = columns.start * block, rows.start * block, columns.stop * block, rows.stop * block
    return Area(strength, pitch, box, level, np.where(labels == label, weights, 0))


def _echo(gradients: Gradients, along: float, other: float) -> np.ndarray:
    """Measure how like the cells around each block are to their neighbours, for cells with these two sides."""
    lag, sides = round(along), [round(2 * side / BAND) | 1 for side in (other, along)]
    found = []
    for bands in (gradients.edges, gradients.slopes):
        neighbours = np.zeros_like(bands)
        neighbours[:, lag:] = bands[:, :-lag]
        neighbours[:, :-lag] += bands[:, lag:]
        neighbours *= bands
        found.append(np.maximum(ndimage.uniform_filter(blocks(neighbours), sides), 0))
    return (found[0] + found[1]) / (
        ndimage.uniform_filter(gradients.energy, sides) + _QUIET_BLOCK
    ) ** _CONTRAST


def _variety(bands: np.ndarray, pitch: float) -> np.ndarray:
    """Measure how much each block differs from the place that lies one pitch before it."""
    lag, share = int(pitch), float(pitch % 1)
    differences = np.zeros_like(bands)
    differences[:, lag + 1 :] = (
        bands[:, lag + 1 :] - (1 - share) * bands[:, 1:-lag] - share * bands[:, : -lag - 1]
    )
    return blocks(differences**2)
