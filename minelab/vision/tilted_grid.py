"""This module grows a repeat into a whole grid that is seen at an angle, and fits a homography to it.

Each round warps the cells found so far, and a ring of further cells, to an upright picture. A cell's two profiles
are the sums of its upright edges and of its level edges. The shift between those and the average cell's says how
far the homography misses that cell. The cells that match the average, and touch each other, are the grid's members.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from minelab.vision.homography import affine, corners, sides, warped
from minelab.vision.repeats import Repeat, edges

_PITCH = 12  # Cells are compared at this many pixels each.
_HARMONICS = np.arange(1, 5)  # A profile is held as these terms of its Fourier series.
_SHIFTS = np.linspace(-0.25, 0.25, 51)  # These shifts of a profile are tried, in cells.
_MISS = 0.05  # A cell that the fit misses by this share of its width counts half.
_LEAST_MATCH = 0.4  # A member's profiles have this correlation with those of its kind,
_LEAST_LIKENESS = 0.5  # or this correlation with its neighbours'.
_REACH = 48  # No member is more cells than this from the first.
_KINDS = 2
_ROUNDS = 10
_FEWEST = 12  # A grid has at least this many members.


class TiltedGrid(NamedTuple):
    """A tilted grid has a homography, and the middles of its members as [member, (u, v)].

    The homography's whole numbers may lie anywhere in a cell, but they lie at the same place in each.
    """

    homography: np.ndarray
    members: np.ndarray

    @property
    def box(self) -> np.ndarray:
        return np.concatenate([self.members.min(axis=0) - 0.5, self.members.max(axis=0) + 0.5])

    @property
    def middle(self) -> np.ndarray:
        """This is a box of at most eight cells on a side, in the thick of the members."""
        centre = np.median(self.members, axis=0)
        return np.concatenate([np.maximum(self.box[:2], centre - 4), np.minimum(self.box[2:], centre + 4)])


def grown(image: Image.Image, repeat: Repeat) -> TiltedGrid | None:
    """Return the grid that passes through a repeat, or None if too few cells match."""
    start = np.mgrid[-2:2, -2:2].reshape(2, -1).T + 0.5
    grid, settled = TiltedGrid(affine(repeat.steps, repeat.centre), start), False
    for turn in range(_ROUNDS):
        # A fit to more cells can be trusted further beyond them.
        ring = np.tile(np.clip((grid.box[2:] - grid.box[:2]) // 2, 2, 6), 2) if turn else 1
        box = (grid.box + ring * np.array([-1, -1, 1, 1])).clip(-_REACH, _REACH)
        better = _refitted(image, grid, box)
        if better is None:
            return None
        was_settled, settled = settled, len(better.members) < 1.05 * len(grid.members)
        grid = better
        if settled and was_settled:
            break
    return grid if len(grid.members) >= _FEWEST else None


def _refitted(image: Image.Image, grid: TiltedGrid, box: np.ndarray) -> TiltedGrid | None:
    """Fit a grid again to all the cells of a box, and choose its members among them."""
    if (corners(box) @ grid.homography[2, :2] + grid.homography[2, 2]).min() < 0.3:
        return None  # The box nears the horizon, as no readable board does.
    middles = np.stack(np.meshgrid(np.arange(*box[::2]), np.arange(*box[1::2])), axis=-1) + 0.5
    lines = sides(grid.homography, image.size)
    is_seen = (middles @ lines[:, :2].T + lines[:, 2] > abs(lines[:, :2]).sum(axis=1) / 2).all(axis=-1)
    profiles = _profiles(warped(image, grid.homography, box + np.array([0, 0, 1, 1]) * 1.5 / _PITCH, _PITCH))
    profiles *= is_seen[..., None, None]
    is_known = np.zeros_like(is_seen)
    is_known[tuple((grid.members - box[:2]).astype(int).T[::-1])] = True
    matches = _matches(_along_lines(profiles) * is_seen[..., None, None], is_known)
    shifts, weights = _SHIFTS[matches.argmax(axis=-1)], matches.max(axis=-1).clip(0) ** 2
    weights *= weights.min(axis=-1, keepdims=True)
    change, fitted = _correction(middles, shifts, weights, is_known)
    at_fit = np.rint(np.interp(fitted, _SHIFTS, np.arange(len(_SHIFTS)))).astype(int)
    match = np.take_along_axis(matches, at_fit[..., None], -1)[..., 0]
    is_member = _connected(
        (match.min(axis=-1) > _LEAST_MATCH) | (_likeness(profiles) > _LEAST_LIKENESS), is_known
    )
    if np.count_nonzero(is_member) < _FEWEST / 2:
        return None
    return TiltedGrid(grid.homography @ change, middles[is_member])


def _profiles(upright: Image.Image) -> np.ndarray:
    """Return the profiles of each cell as [row, column, axis, harmonic]. A clear profile has the length 1."""
    across, down = edges(upright, 1)
    shape = len(across) // _PITCH, _PITCH, -1, _PITCH
    ones = np.full(_PITCH, 1 / _PITCH / 255, np.float32)
    sums = [
        ones @ across.reshape(shape).transpose(0, 2, 1, 3),
        down.reshape(shape).transpose(0, 2, 1, 3) @ ones,
    ]
    return _unit(np.fft.rfft(np.stack(sums, axis=2))[..., _HARMONICS], faint=0.1)


def _along_lines(profiles: np.ndarray) -> np.ndarray:
    """Blend each profile with those of the two cells that share its grid lines, to lift the lines above noise."""
    blends = [
        ndimage.correlate1d(profiles[:, :, axis], [0.5, 1, 0.5], axis, mode="constant") for axis in (0, 1)
    ]
    return _unit(np.stack(blends, axis=2), faint=0.2)


def _matches(profiles: np.ndarray, is_known: np.ndarray) -> np.ndarray:
    """Return how well each cell matches its kind of cell at each shift, as [row, column, axis, shift].

    Hidden cells and digits have unlike profiles. So the first kind is the average of the known members, and each
    further kind is the average of those that match no earlier one.
    """
    turns = np.exp(2j * np.pi * _HARMONICS[:, None] * _SHIFTS).astype(np.complex64)
    kinds, is_left = [], is_known
    while len(kinds) < _KINDS and (not kinds or np.count_nonzero(is_left) >= _FEWEST / 2):
        products = profiles * _unit(profiles[is_left].sum(axis=0)).conj()
        kinds.append((products.reshape(-1, len(_HARMONICS)) @ turns).real.reshape(*profiles.shape[:3], -1))
        is_left = is_left & (products.real.sum(axis=-1).min(axis=-1) < _LEAST_MATCH)
    matches = np.stack(kinds)
    best = matches.max(axis=-1).min(axis=-1).argmax(axis=0)
    return np.take_along_axis(matches, best[None, ..., None, None], 0)[0]


def _likeness(profiles: np.ndarray) -> np.ndarray:
    """Measure how much each cell and its neighbours are alike, which shows a grid of a kind not yet known."""
    return np.linalg.norm(ndimage.uniform_filter(profiles, (3, 3, 1, 1), mode="constant"), axis=-1).min(
        axis=-1
    )


def _unit(profiles: np.ndarray, faint: float = 1e-6) -> np.ndarray:
    return profiles / (np.linalg.norm(profiles, axis=-1, keepdims=True) + faint)


def _correction(
    middles: np.ndarray, shifts: np.ndarray, weights: np.ndarray, is_known: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the homography that best explains the cells' shifts, and the shifts that it gives.

    The fit is by iteratively reweighted least squares. It starts from the known members alone.
    """
    u, v = middles.reshape(-1, 2).T
    one, zero = np.ones_like(u), np.zeros_like(u)
    terms = np.array(
        [[u, v, one, zero, zero, zero, -u * u, -u * v], [zero, zero, zero, u, v, one, -u * v, -v * v]]
    )
    terms = terms.transpose(2, 0, 1).reshape(-1, 8)
    trust = is_known.repeat(2).astype(float)
    # A few cells cannot tell a keystone, so the fit is held back from a large change of it.
    restraint = np.diag([0.1] * 6 + [30.0] * 2)
    for _ in range(6):
        weighted = terms.T * (weights.ravel() * trust)
        numbers = np.linalg.solve(weighted @ terms + restraint, weighted @ shifts.ravel())
        fitted = terms @ numbers
        trust = 1 / (1 + ((shifts.ravel() - fitted) / _MISS) ** 2) ** 2
    return np.eye(3) + np.append(numbers, 0).reshape(3, 3), fitted.reshape(shifts.shape)


def _connected(is_match: np.ndarray, is_known: np.ndarray) -> np.ndarray:
    """Return the matching cells that are joined to the most known members. A stray match is dropped."""
    is_match = is_match & (ndimage.uniform_filter(is_match.astype(float), 3, mode="constant") > 0.3)
    areas, _ = ndimage.label(ndimage.maximum_filter(is_match, 2), np.ones((3, 3)))
    return is_match & (areas == np.bincount(areas[is_known & is_match], minlength=1).argmax())
