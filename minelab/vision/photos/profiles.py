"""This module compares the cells of an upright picture by their edges.

A cell has two profiles. One gives the strength of its upright edges from left to right, and the other that of its
level edges from top to bottom. Cells of one kind have equal profiles, but for a shift if they are out of place.
"""

import numpy as np
from PIL import Image
from scipy import ndimage

from minelab.vision.photos.repeats import edges

PITCH = 12  # Cells are compared at this many pixels each.
_BAND = 4  # An edge is measured over this many pixels of its length.
_HARMONICS = np.arange(1, 5)  # A profile is held as these terms of its Fourier series.
SHIFTS = np.linspace(-0.25, 0.25, 51)  # These shifts of a profile are tried, in cells.
_TURNS = np.exp(2j * np.pi * _HARMONICS[:, None] * SHIFTS).astype(np.complex64)
LEAST_MATCH = 0.4  # A cell's profiles have at least this correlation with those of its kind.
_FEWEST_UNUSUAL, _FEWEST_IN_HALF = 6, 8  # A kind needs this many cells.


def measured(upright: Image.Image) -> tuple[np.ndarray, np.ndarray]:
    """Return each cell's profiles as [row, column, axis, harmonic], and the sum of its edges.

    A clear profile has the length 1.
    """
    # The pixels are averaged along an edge before it is measured, which cancels noise and moire.
    across = edges(upright.reduce((1, _BAND)), 1, 0)[:-1]
    down = edges(upright.reduce((_BAND, 1)), 0, 1)[:, :-1].T
    across, down = (
        bands.reshape(-1, PITCH // _BAND, bands.shape[1] // PITCH, PITCH).mean(axis=1, dtype=np.float32)
        for bands in (across, down)
    )
    sums = np.stack([across, down.swapaxes(0, 1)], axis=2) / 255
    return _unit(np.fft.rfft(sums)[..., _HARMONICS], faint=0.1), sums.sum(axis=(2, 3))


def mirror(profiles: np.ndarray) -> np.ndarray:
    """Return the offset on each axis about which a cell's profiles are most symmetrical."""
    # The first edge of a profile lies one pixel inside its cell.
    return SHIFTS[(profiles**2 @ _TURNS**2).real.argmax(axis=1)] + 1 / PITCH


def _along_lines(profiles: np.ndarray) -> np.ndarray:
    """Blend each profile with those of the two cells that share its grid lines, to lift the lines above noise."""
    blends = [
        ndimage.correlate1d(profiles[:, :, axis], [0.5, 1, 0.5], axis, mode="constant") for axis in (0, 1)
    ]
    return _unit(np.stack(blends, axis=2), faint=0.2)


def _kinds(cells: np.ndarray) -> np.ndarray:
    """Return the average profiles of each kind among some cells, as [kind, axis, harmonic].

    The cells that are unlike the average of all, such as digits, are one kind. The others are split in two
    along their principal component, which parts raised cells from flat ones.
    """
    is_usual = (cells * _unit(cells.sum(axis=0)).conj()).real.sum(axis=-1).min(axis=-1) > LEAST_MATCH
    points = np.stack([cells.real, cells.imag], axis=-1).reshape(len(cells), -1)
    points -= points[is_usual].sum(axis=0) / max(is_usual.sum(), 1)
    side = points @ np.linalg.eigh(points[is_usual].T @ points[is_usual]).eigenvectors[:, -1] > 0
    groups = [is_usual & side, is_usual & ~side]
    if min(map(np.count_nonzero, groups)) < _FEWEST_IN_HALF:
        groups = [is_usual]
    if np.count_nonzero(~is_usual) >= _FEWEST_UNUSUAL:
        groups.append(~is_usual)
    return _unit(np.stack([cells[group].sum(axis=0) for group in groups]))


def matched(profiles: np.ndarray, is_seen: np.ndarray, is_known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each cell's kind, and how well it matches that at each shift, as [row, column, axis, shift].

    The kinds are learnt from the known cells. A cell that is not seen matches nothing.
    """
    profiles = _along_lines(profiles) * is_seen[..., None, None]
    matches = np.tensordot(profiles * _kinds(profiles[is_known]).conj()[:, None, None], _TURNS, 1).real
    kinds = matches.max(axis=-1).min(axis=-1).argmax(axis=0)
    return kinds, np.take_along_axis(matches, kinds[None, ..., None, None], 0)[0]


def likeness(profiles: np.ndarray) -> np.ndarray:
    """Measure how much each cell and its neighbours are alike, which shows a grid of a kind not yet known."""
    means = ndimage.uniform_filter(profiles, (3, 3, 1, 1), mode="constant")
    return np.linalg.norm(means, axis=-1).min(axis=-1)


def _unit(profiles: np.ndarray, faint: float = 1e-6) -> np.ndarray:
    return profiles / (np.linalg.norm(profiles, axis=-1, keepdims=True) + faint)
