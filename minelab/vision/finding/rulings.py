"""This module fits the exact pitch of an area that repeats, and finds where its cells' borders may lie.

A ruling is the set of a lattice's lines along one axis. A profile is the sum of an area's bands (see
`gradients`) along that axis. A phase is the place of a line, as a share of the pitch.
"""

from typing import NamedTuple

import numpy as np
from scipy import fft

from minelab.vision.finding.gradients import BAND, Gradients, Level, level_for

_LEAST_PIXELS = 32  # A ruling is fitted at the coarsest level where a cell has this many pixels.
_STRETCH = 0.05  # The exact pitch is sought within this share of the rough one.
_NEARLY = 0.9  # Cells are square if that keeps this share of each axis's best fit.
_COMPRESSION = 0.6  # A profile is raised to this power, so that a frame's few strong lines do not decide.
_SHORTEST_WAVE = 2.5  # pixels
_INK = 0.5  # The symmetry of ink counts this much, beside that of edges.
_DRIFT = 0.04  # Rounding a pitch may move the furthest line by this share of a cell.
_PHASES = 200
_SAME_PHASE = 0.12


class Ruling(NamedTuple):
    """A ruling has a pitch, and the offsets at which a line may lie. Both are in pixels of the picture.

    The first two offsets are those about which the cells' edges are symmetrical.
    """

    pitch: float
    lines: list[float]


def rulings(levels: list[Level], rough: np.ndarray, weighed: Level, weights: np.ndarray) -> list[Ruling]:
    """Fit a ruling for each axis, where `rough` is roughly a cell's width and height.

    Each block of the level `weighed` counts by its weight. The fit may use a finer level, which is more exact.
    """
    level = level_for(levels, rough.min(), _LEAST_PIXELS)
    rows, columns = (
        np.arange(len(axis.edges)) * level.scale // weighed.scale for axis in (level.across, level.down)
    )
    weights = weights[rows][:, columns]
    both = _profiles(level.across, weights), _profiles(level.down, weights.T)
    found = []
    for profiles, pitch in zip(both, _pitches(both, rough / level.scale), strict=True):
        whole = round(pitch * level.scale) / level.scale
        # Most screenshots have a whole number of pixels to a cell. Equal cells then give equal patches.
        pitch = whole if abs(whole / pitch - 1) * np.count_nonzero(profiles.edges) < _DRIFT * pitch else pitch
        lines = [phase * pitch * level.scale for phase in _phases(profiles, pitch)]
        found.append(Ruling(pitch * level.scale, lines))
    return found


def _profiles(gradients: Gradients, weights: np.ndarray) -> Gradients:
    rows = np.flatnonzero(weights.any(axis=1))
    inside = slice(rows[0], rows[-1] + 1)
    spread = weights[inside].repeat(BAND, axis=1)
    kinds = gradients.edges, gradients.slopes, gradients.ink
    sums = np.array([np.einsum("ij,ij->j", bands[inside], spread) for bands in kinds])
    return Gradients(*np.sign(sums) * abs(sums) ** _COMPRESSION)


def _harmonics(pitch: float) -> np.ndarray:
    return np.arange(1, max(int(pitch / _SHORTEST_WAVE), 2) + 1)


def _pitches(both: tuple[Gradients, Gradients], rough: np.ndarray) -> list[float]:
    """Return the pitch of each axis whose harmonics hold the most power."""
    cells = max(np.count_nonzero(profiles.edges) / pitch for profiles, pitch in zip(both, rough, strict=True))
    # The more cells there are, the finer the steps must be to keep the far ones in place.
    tried = np.outer(rough, np.linspace(1 - _STRETCH, 1 + _STRETCH, 201 + 10 * int(cells)))
    fits = np.array([_fit(profiles, pitches) for profiles, pitches in zip(both, tried, strict=True)])
    best = fits.argmax(axis=1)
    if rough[0] == rough[1] and fits.min(axis=0).max() > _NEARLY:
        best[:] = fits.sum(axis=0).argmax()
    return tried[(0, 1), best].tolist()


def _fit(profiles: Gradients, pitches: np.ndarray) -> np.ndarray:
    """Return the power of the profiles at the harmonics of each pitch, as a share of the greatest."""
    trimmed = np.trim_zeros(profiles.edges), np.trim_zeros(profiles.slopes)
    size = fft.next_fast_len(16 * (max(map(len, trimmed)) + 1), real=True)
    power = np.add(*(abs(fft.rfft(profile, size)) ** 2 for profile in trimmed))
    frequencies = np.outer(_harmonics(pitches[0]), size / pitches)
    sums = np.interp(frequencies, np.arange(len(power)), power).sum(axis=0)
    return sums / sums.max() if sums.any() else sums


def _phases(profiles: Gradients, pitch: float) -> list[float]:
    """Return the phases at which a line may lie.

    A cell's edges are symmetrical about its border, and about its middle. If a skin is lopsided, its border
    is half a cell from the middle of its ink, or else at its strongest edge.
    """
    edges, ink = _waves(profiles.edges, pitch), _waves(profiles.ink, pitch)
    mirror = _crest(_symmetry(edges) + _INK * _symmetry(ink)) / 2
    kept = [mirror, mirror + 0.5]
    for phase in (_crest(ink[:1]) + 0.5, _crest(edges)):
        if all(abs((phase - other + 0.5) % 1 - 0.5) > _SAME_PHASE for other in kept):
            kept.append(phase)
    return kept


def _waves(profile: np.ndarray, pitch: float) -> np.ndarray:
    """Return the Fourier coefficients of a profile at the harmonics of a pitch."""
    phases = np.rint(np.arange(len(profile)) / pitch * _PHASES).astype(int) % _PHASES
    return fft.rfft(np.bincount(phases, profile, _PHASES))[1 : len(_harmonics(pitch)) + 1]


def _symmetry(waves: np.ndarray) -> np.ndarray:
    """Return the harmonics of a profile's convolution with itself, which peaks at twice its centre of symmetry.

    The higher harmonics count less, since they show a glyph's strokes rather than its place.
    """
    squares = waves**2 / np.arange(1, len(waves) + 1)
    return squares / (abs(squares).sum() or 1)


def _crest(waves: np.ndarray) -> float:
    """Return the phase at which the sum of some harmonics is highest."""
    return int(fft.irfft(np.r_[0, waves], _PHASES).argmax()) / _PHASES
