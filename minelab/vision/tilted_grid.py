"""This module grows a repeat into a whole grid that is seen at an angle, and fits a homography to it.

Each round warps the cells found so far, and a ring of further cells, to an upright picture. A cell's two profiles
are the sums of its upright edges and of its level edges. The shift between those and the average of its kind says how
far the homography misses that cell. The cells that match, and touch each other, are the grid's members.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from minelab.vision.homography import affine, corners, sides, warped
from minelab.vision.repeats import Repeat, edges

_PITCH = 12  # Cells are compared at this many pixels each.
_BAND = 4  # An edge is measured over this many pixels of its length.
_HARMONICS = np.arange(1, 5)  # A profile is held as these terms of its Fourier series.
_SHIFTS = np.linspace(-0.25, 0.25, 51)  # These shifts of a profile are tried, in cells.
_TURNS = np.exp(2j * np.pi * _HARMONICS[:, None] * _SHIFTS).astype(np.complex64)
_MISS = 0.05  # A cell that the fit misses by this share of its width counts half.
_LEAST_MATCH = 0.4  # A member's profiles have this correlation with those of its kind,
_LEAST_LIKENESS = 0.5  # or this correlation with its neighbours'.
_REACH = 48  # No member is more cells than this from the first.
_ROUNDS = 10
_FEWEST = 16  # A grid has at least this many members.
_FEWEST_AT_FIRST = 6  # A grid that is still growing, or a kind of cell, needs only this many.


class TiltedGrid(NamedTuple):
    """A tilted grid has a homography, and the middles of its members as [member, (u, v)].

    The homography's whole numbers may lie anywhere in a cell, but they lie at the same place in each.
    """

    homography: np.ndarray
    members: np.ndarray
    busiest: np.ndarray  # This point lies among the most edges. On each axis it is a cell's border or middle.

    @property
    def box(self) -> np.ndarray:
        return np.concatenate([self.members.min(axis=0) - 0.5, self.members.max(axis=0) + 0.5])

    def sample(self, reach: float) -> np.ndarray:
        """Return the box that reaches this many cells from the busiest point."""
        return np.concatenate([self.busiest - reach, self.busiest + reach])


def grown(image: Image.Image, repeat: Repeat) -> TiltedGrid | None:
    """Return the grid that passes through a repeat, or None if too few cells match."""
    start = np.mgrid[-2:2, -2:2].reshape(2, -1).T + 0.5
    grid, settled = TiltedGrid(affine(repeat.steps, repeat.centre), start, np.zeros(2)), False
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
    # One more pixel on the right and at the bottom gives the last cells their last edge.
    profiles, ink = _profiles(
        warped(image, grid.homography, box + np.array([0, 0, 1, 1]) * 1.5 / _PITCH, _PITCH)
    )
    profiles *= is_seen[..., None, None]
    is_known = np.zeros_like(is_seen)
    is_known[tuple((grid.members - box[:2]).astype(int).T[::-1])] = True
    kinds, matches = _matches(_along_lines(profiles) * is_seen[..., None, None], is_known)
    shifts, weights = _SHIFTS[matches.argmax(axis=-1)], matches.max(axis=-1).clip(0) ** 2
    weights *= weights.min(axis=-1, keepdims=True)
    change, fitted = _correction(middles, kinds, shifts, weights, is_known)
    at_fit = np.rint(np.interp(fitted, _SHIFTS, np.arange(len(_SHIFTS)))).astype(int)
    match = np.take_along_axis(matches, at_fit[..., None], -1)[..., 0]
    is_member = _connected(
        (match.min(axis=-1) > _LEAST_MATCH) | (_likeness(profiles) > _LEAST_LIKENESS), is_known
    )
    if np.count_nonzero(is_member) < _FEWEST_AT_FIRST:
        return None
    ink = ndimage.gaussian_filter(ink * is_member, 1.5, mode="constant")
    busiest = middles.reshape(-1, 2)[ink.argmax()] + _mirror(profiles[is_member].sum(axis=0))
    return TiltedGrid(grid.homography @ change, middles[is_member], busiest)


def _profiles(upright: Image.Image) -> tuple[np.ndarray, np.ndarray]:
    """Return each cell's profiles as [row, column, axis, harmonic], and the sum of its edges.

    A clear profile has the length 1.
    """
    # The pixels are averaged along an edge before it is measured, which cancels noise and moire.
    across = edges(upright.reduce((1, _BAND)), 1, 0)[:-1]
    down = edges(upright.reduce((_BAND, 1)), 0, 1)[:, :-1].T
    across, down = (
        bands.reshape(-1, _PITCH // _BAND, bands.shape[1] // _PITCH, _PITCH).mean(axis=1, dtype=np.float32)
        for bands in (across, down)
    )
    sums = np.stack([across, down.swapaxes(0, 1)], axis=2) / 255
    return _unit(np.fft.rfft(sums)[..., _HARMONICS], faint=0.1), sums.sum(axis=(2, 3))


def _mirror(profiles: np.ndarray) -> np.ndarray:
    """Return the offset on each axis about which a cell's profiles are most symmetrical."""
    # The first edge of a profile lies one pixel inside its cell.
    return _SHIFTS[(profiles**2 @ _TURNS**2).real.argmax(axis=1)] + 1 / _PITCH


def _along_lines(profiles: np.ndarray) -> np.ndarray:
    """Blend each profile with those of the two cells that share its grid lines, to lift the lines above noise."""
    blends = [
        ndimage.correlate1d(profiles[:, :, axis], [0.5, 1, 0.5], axis, mode="constant") for axis in (0, 1)
    ]
    return _unit(np.stack(blends, axis=2), faint=0.2)


def _kinds(members: np.ndarray) -> np.ndarray:
    """Return the average profiles of each kind of member, as [kind, axis, harmonic].

    The members that are unlike the average of all, such as digits, are one kind. The others are split in two
    along their principal component, which parts raised cells from flat ones.
    """
    is_usual = (members * _unit(members.sum(axis=0)).conj()).real.sum(axis=-1).min(axis=-1) > _LEAST_MATCH
    points = np.stack([members.real, members.imag], axis=-1).reshape(len(members), -1)
    points -= points[is_usual].sum(axis=0) / max(is_usual.sum(), 1)
    side = points @ np.linalg.eigh(points[is_usual].T @ points[is_usual]).eigenvectors[:, -1] > 0
    groups = [is_usual & side, is_usual & ~side]
    if min(map(np.count_nonzero, groups)) < _FEWEST / 2:
        groups = [is_usual]
    if np.count_nonzero(~is_usual) >= _FEWEST_AT_FIRST:
        groups.append(~is_usual)
    return _unit(np.stack([members[group].sum(axis=0) for group in groups]))


def _matches(profiles: np.ndarray, is_known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each cell's kind, and how well it matches that at each shift, as [row, column, axis, shift]."""
    matches = np.tensordot(profiles * _kinds(profiles[is_known]).conj()[:, None, None], _TURNS, 1).real
    kinds = matches.max(axis=-1).min(axis=-1).argmax(axis=0)
    return kinds, np.take_along_axis(matches, kinds[None, ..., None, None], 0)[0]


def _likeness(profiles: np.ndarray) -> np.ndarray:
    """Measure how much each cell and its neighbours are alike, which shows a grid of a kind not yet known."""
    return np.linalg.norm(ndimage.uniform_filter(profiles, (3, 3, 1, 1), mode="constant"), axis=-1).min(
        axis=-1
    )


def _unit(profiles: np.ndarray, faint: float = 1e-6) -> np.ndarray:
    return profiles / (np.linalg.norm(profiles, axis=-1, keepdims=True) + faint)


def _correction(
    middles: np.ndarray, kinds: np.ndarray, shifts: np.ndarray, weights: np.ndarray, is_known: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the homography that best explains the cells' shifts, and the shifts that it gives.

    The fit is by iteratively reweighted least squares. It starts from the known members alone. Each kind of cell
    has a shift of its own as well, since the edges of a raised cell do not lie where those of a flat cell do.
    """
    u, v = middles.reshape(-1, 2).T
    one, zero = np.ones_like(u), np.zeros_like(u)
    terms = np.array(
        [[u, v, one, zero, zero, zero, -u * u, -u * v], [zero, zero, zero, u, v, one, -u * v, -v * v]]
    )
    own = np.kron(np.eye(kinds.max() + 1)[kinds.ravel()], np.eye(2))
    terms = np.column_stack([terms.transpose(2, 0, 1).reshape(-1, 8), own])
    trust = is_known.repeat(2).astype(float)
    # A few cells cannot tell a keystone, so the fit is held back from a large change of it.
    restraint = np.diag([0.1] * 6 + [30.0] * 2 + [1.0] * own.shape[1])
    for _ in range(6):
        weighted = terms.T * (weights.ravel() * trust)
        numbers = np.linalg.solve(weighted @ terms + restraint, weighted @ shifts.ravel())
        fitted = terms @ numbers
        trust = 1 / (1 + ((shifts.ravel() - fitted) / _MISS) ** 2) ** 2
    return np.eye(3) + np.append(numbers[:8], 0).reshape(3, 3), fitted.reshape(shifts.shape)


def _connected(is_match: np.ndarray, is_known: np.ndarray) -> np.ndarray:
    """Return the matching cells that are joined to the most known members. A stray match is dropped."""
    is_match = is_match & (ndimage.uniform_filter(is_match.astype(float), 3, mode="constant") > 0.3)
    areas, _ = ndimage.label(ndimage.maximum_filter(is_match, 2), np.ones((3, 3)))
    return is_match & (areas == np.bincount(areas[is_known & is_match], minlength=1).argmax())
