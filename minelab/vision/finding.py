"""This module finds the places where a picture repeats in squares, and asks the network which of them hold cells.

The results are seeds: small grids from which `extent` grows whole boards. The pitch is the distance from one
cell to the next. A band is a strip of the picture that is `_BLOCK` pixels high, and a block is a square of
it.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import fft, ndimage

from minelab.vision.lattice import Lattice, patches
from minelab.vision.network import BLANK_HIDDEN, OTHER, classify

_PITCHES = np.geomspace(8, 380, 1600)
_BLOCK = 8  # Edges are averaged over this many pixels of their length.
_MULTIPLES = (
    (1, 1.0),
    (2, 0.7),
    (3, 0.4),
)  # A repeat is sought at these multiples of a pitch, with these weights.
_PEAKS = 5
_STRETCH = 0.035  # A cell may differ from a square by this share.
_SAMPLE = 4  # A seed is a square with this many cells on a side.


class Seed(NamedTuple):
    """A seed is a small grid that may be part of a board. Its merit is the mean of its cells' `merits`."""

    merit: float
    lattice: Lattice


def seeds(image: Image.Image) -> list[Seed]:
    """Return the seeds of a picture, with the best first."""
    if min(image.size) < 3 * _BLOCK:
        return []
    edges = _edges(image), _edges(image.transpose(Image.Transpose.TRANSPOSE))
    busy = _blocks(abs(edges[0])) + _blocks(abs(edges[1])).T
    found = []
    for pitch in _pitches(*edges):
        for weights in _areas(edges, pitch):
            rulings = _ruling(edges[0], weights, pitch), _ruling(edges[1], weights.T, pitch)
            found.append(max(_best_seed(image, rulings, spot) for spot in _spots(busy, weights, pitch)))
    return sorted(found, reverse=True)


def refitted(image: Image.Image, lattice: Lattice) -> Lattice:
    """Fit a lattice again, to the edges of its own cells alone.

    The edges of a header or a frame can distort the first fit.
    """
    left, top, right, bottom = np.clip(lattice.box, 0, image.size * 2).tolist()
    inside = image.crop((left, top, right, bottom))
    both = _edges(inside), _edges(inside.transpose(Image.Transpose.TRANSPOSE))
    ends = []
    for axis, (edges, start, count) in enumerate(zip(both, (left, top), lattice[2:], strict=True)):
        pitch, lines = _ruling(edges, np.ones_like(_blocks(edges)), lattice.pitch[axis])
        middle = lattice.origin[axis] + count // 2 * lattice.pitch[axis]
        shift = min(((start + line - middle + pitch / 2) % pitch - pitch / 2 for line in lines), key=abs)
        ends.append(middle + shift + (np.array([0, count]) - count // 2) * pitch)
    return Lattice.filling(np.ravel(ends, "F").tolist(), lattice.columns, lattice.rows)


def likely_counts(image: Image.Image) -> list[list[int]]:
    """Return the likeliest numbers of columns, and of rows, for an image that holds cells and nothing else."""
    if min(image.size) < 2 * _BLOCK:
        return [[], []]
    found = []
    for turned in (image, image.transpose(Image.Transpose.TRANSPOSE)):
        strength = _repetition(_edges(turned), [slice(None)])[0]
        peaks = np.flatnonzero((strength == ndimage.maximum_filter1d(strength, 31)) & (strength > 0))
        counts = np.rint(turned.width / _PITCHES[peaks[np.argsort(-strength[peaks])[:3]]]).astype(int)
        found.append([count for count in dict.fromkeys(counts.tolist()) if count])
    return found


def merits(chances: np.ndarray) -> np.ndarray:
    """Score how much each patch looks like a well-aligned cell. A clear glyph scores highest."""
    return (
        2 * chances[..., :BLANK_HIDDEN].max(axis=-1) ** 2 + chances[..., BLANK_HIDDEN:OTHER].sum(axis=-1) ** 4
    )


def _edges(image: Image.Image) -> np.ndarray:
    """Measure the vertical edge to the left of each pixel, relative to those nearby, as [band, x].

    Strong edges are damped, so that faint ones count too.
    """
    whole = (0, 0, image.width // _BLOCK * _BLOCK, image.height // _BLOCK * _BLOCK)
    planes = [np.asarray(plane, np.int16) for plane in image.reduce((1, _BLOCK // 2), whole).split()]
    step = np.maximum.reduce([abs(np.diff(plane, prepend=plane[:, :1])) for plane in planes]).astype(
        np.float32
    )
    edge = step / (step + 12)
    edge = edge[::2] + edge[1::2]
    return ndimage.correlate1d(edge, [0.25, 0.5, 0.25]) - ndimage.uniform_filter1d(edge, 13)


def _blocks(bands: np.ndarray) -> np.ndarray:
    return bands.reshape(len(bands), -1, _BLOCK) @ np.ones(_BLOCK, np.float32)


def _halves(length: int) -> list[slice]:
    return [slice(length * n // 4, length * (n + 2) // 4) for n in range(3)]


def _repetition(edges: np.ndarray, parts: list[slice]) -> np.ndarray:
    """Measure by autocorrelation how strongly the edges repeat, as [part of the bands, pitch]."""
    width = edges.shape[1]
    size = fft.next_fast_len(2 * width, real=True)
    spectrum = fft.rfft(edges, size)
    power = spectrum.real**2 + spectrum.imag**2
    found = []
    for part in parts:
        echo = fft.irfft(power[part].sum(axis=0), size)[:width]
        found.append(sum(w * np.interp(n * _PITCHES, np.arange(width), echo, right=0) for n, w in _MULTIPLES))
    return np.maximum(found, 0)


def _pitches(upright: np.ndarray, level: np.ndarray) -> list[float]:
    """Return the pitches that are worth trying.

    These are the likeliest in the whole picture, the halves of the best two, and the likeliest in each of
    nine windows.
    """
    across, down = (
        np.stack([_repetition(edges[:, part], _halves(len(edges))) for part in _halves(edges.shape[1])])
        for edges in (upright, level)
    )
    windows = _both(across, down.transpose(1, 0, 2)).reshape(-1, len(_PITCHES))
    whole = _both(*(_repetition(edges, [slice(None)])[0] for edges in (upright, level)))
    peaks = np.flatnonzero((whole == ndimage.maximum_filter1d(whole, 31)) & (whole > 0))
    best = _PITCHES[peaks[np.argsort(-whole[peaks])[:_PEAKS]]]
    local = _PITCHES[windows.argmax(axis=1)[windows.max(axis=1) > 0.05 * windows.max()]]
    kept: list[float] = []
    for pitch in (*best, *best[:2] / 2, *local):
        if pitch >= _PITCHES[0] and all(abs(pitch / other - 1) > 0.03 for other in kept):
            kept.append(float(pitch))
    return kept


def _both(across: np.ndarray, down: np.ndarray) -> np.ndarray:
    return np.sqrt(across * ndimage.maximum_filter1d(down, 9)) + np.sqrt(
        down * ndimage.maximum_filter1d(across, 9)
    )


def _areas(edges: tuple[np.ndarray, np.ndarray], pitch: float) -> Iterator[np.ndarray]:
    """Yield a weight for each block, for the one or two areas that repeat most at this pitch."""
    lag, repeats = round(pitch), []
    for bands in edges:
        echo = np.zeros_like(bands)
        products = bands[:, lag:] * bands[:, :-lag]
        echo[:, lag:] += products
        echo[:, :-lag] += products
        repeats.append(np.maximum(ndimage.uniform_filter(_blocks(echo), round(2 * pitch / _BLOCK) | 1), 0))
    weights = np.sqrt(repeats[0] * repeats[1].T)
    areas, count = ndimage.label(weights > 0.15 * weights.max())
    masses = np.bincount(areas.ravel(), weights.ravel())[1:]
    for area in np.argsort(-masses)[:2]:
        if masses[area] >= 0.1 * masses.max():
            yield np.where(areas == area + 1, weights, 0)


def _ruling(edges: np.ndarray, weights: np.ndarray, rough: float) -> tuple[float, list[float]]:
    """Return the exact pitch along one axis, and the offsets at which a line of the lattice may lie."""
    bands = weights.any(axis=1)
    profile = (edges[bands] * np.sqrt(weights[bands]).repeat(_BLOCK, axis=1)).sum(axis=0)
    harmonics = np.arange(1, int(np.clip(rough / 2.5, 3, 24)) + 1)
    size = fft.next_fast_len(16 * len(profile), real=True)
    power = abs(fft.rfft(profile, size)) ** 2
    tried = rough * np.linspace(1 - _STRETCH, 1 + _STRETCH, 401)
    pitch = tried[
        np.interp(harmonics[:, None] * size / tried, np.arange(len(power)), power).sum(axis=0).argmax()
    ]
    places = np.flatnonzero(profile)
    waves = np.exp(-2j * np.pi * harmonics[:, None] * places / pitch) @ profile[places]
    phases = np.arange(200) / 200
    turns = np.exp(2j * np.pi * phases[:, None] * harmonics)
    # A cell's edges are symmetrical about its border, and about its middle.
    mirror, peak = phases[(turns**2 @ waves**2).real.argmax()], phases[(turns @ waves).real.argmax()]
    is_new = 0.12 < (peak - mirror) % 0.5 < 0.38
    lines = [mirror, mirror + 0.5, peak] if is_new else [mirror, mirror + 0.5]
    return float(pitch), [float(phase * pitch) for phase in lines]


def _spots(busy: np.ndarray, weights: np.ndarray, pitch: float) -> list[tuple[float, float]]:
    """Return the pixels of an area at which to try a seed.

    The first has the most edges around it, so it lies among digits if there are any. If little repeats there,
    it may be something beside the board. The pixel where most repeats is then returned as well.
    """
    side = round(_SAMPLE * pitch / _BLOCK) | 1
    around, repeats = (
        ndimage.uniform_filter(plane, side, mode="constant") for plane in (busy * weights**0.3, weights)
    )
    best = [around.argmax()]
    if repeats.flat[best[0]] < 0.75 * repeats.max():
        best.append(repeats.argmax())
    rows, columns = np.unravel_index(best, around.shape)
    return list(zip((columns + 0.5) * _BLOCK, (rows + 0.5) * _BLOCK, strict=True))


def _best_seed(
    image: Image.Image, rulings: tuple[tuple[float, list[float]], ...], middle: tuple[float, float]
) -> Seed:
    starts = [
        [line + pitch * round((centre - line) / pitch - _SAMPLE / 2) for line in lines]
        for (pitch, lines), centre in zip(rulings, middle, strict=True)
    ]
    tried = [Lattice((x, y), (rulings[0][0], rulings[1][0]), _SAMPLE, _SAMPLE) for x, y in product(*starts)]
    cells = np.stack([patches(image, lattice) for lattice in tried])
    glance = merits(classify(cells[:, 1:-1, 1:-1])).mean(axis=(1, 2))
    best = Seed(0, tried[0])
    for n in np.flatnonzero(glance > 0.05):
        best = max(best, Seed(float(merits(classify(cells[n])).mean()), tried[n]))
    return best
