"""This module finds the thin grey lines that run around open cells."""

from typing import NamedTuple

import numpy as np

from minelab.vision.pictures import Pixels

_SHORTEST_RUN = 5  # A line must show in this many consecutive sampled rows.
_REACHES = (2, 5)  # how far to each side the background lies, for small and large zooms
_DARKEST_LINE, _DARKEST_BACKGROUND, _LEAST_CONTRAST, _MOST_TINT = 56, 176, 16, 24
_MOST_LINES = 400
_SMALL_PICTURE = 200 * 200


class Lines(NamedTuple):
    """A set of parallel lines, with the position of each line's middle and its weight in a fit."""

    places: np.ndarray
    weights: np.ndarray


def find_lines(pixels: Pixels) -> tuple[Lines, Lines]:
    """Return the vertical lines, and then the horizontal ones."""
    # A small crop may have only the short pieces that explosions leave of a line.
    step = 1 if pixels.shape[0] * pixels.shape[1] <= _SMALL_PICTURE else 3
    return _vertical_lines(pixels[::step]), _vertical_lines(pixels.transpose(1, 0, 2)[::step])


def _vertical_lines(pixels: Pixels) -> Lines:
    red, green, blue = (np.array(pixels[..., channel], np.int16, order="C") for channel in range(3))
    grey = (abs(red - green) <= _MOST_TINT) & (abs(blue - green) <= _MOST_TINT) & (green >= _DARKEST_LINE)
    depth = np.zeros_like(green)
    for reach in _REACHES:
        beside = np.minimum(green[:, : -2 * reach], green[:, 2 * reach :])
        middle = np.s_[:, reach:-reach]
        np.maximum(
            depth[middle], (beside - green[middle]) * (beside >= _DARKEST_BACKGROUND), out=depth[middle]
        )
    depth *= grey & (depth >= _LEAST_CONTRAST)
    for _ in range(_SHORTEST_RUN - 1):
        depth = np.minimum(depth[1:], depth[:-1])
    return _peaks(depth.sum(axis=0, dtype=float))


def _peaks(profile: np.ndarray) -> Lines:
    # A faint neighbour, such as the edge of a glyph, must not pull a line aside.
    highest_near = np.lib.stride_tricks.sliding_window_view(np.pad(profile, 3), 7).max(axis=1)
    profile = profile * (profile >= 0.2 * highest_near)
    starts = np.flatnonzero(np.diff(profile > 0, prepend=False) & (profile > 0))
    if not len(starts):
        return Lines(np.zeros(0), np.zeros(0))
    masses = np.add.reduceat(profile, starts)
    places = np.add.reduceat(profile * (np.arange(len(profile)) + 0.5), starts) / masses
    heaviest = np.argsort(-masses, kind="stable")[:_MOST_LINES]
    return Lines(places[heaviest], np.sqrt(masses[heaviest]))
