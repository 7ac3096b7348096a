"""This module straightens a photograph of a board, so that it can be read as a screenshot.

`repeats` finds windows that look like a lattice, and `tilted_grid` grows them into grids. The grid that looks
most like Minesweeper is then warped upright.
"""

import numpy as np
from PIL import Image

from minelab.vision.finding import seeds
from minelab.vision.homography import affine, mapped, sides, steps_at, warped
from minelab.vision.repeats import Repeat, repeats
from minelab.vision.threads import one_thread
from minelab.vision.tilted_grid import TiltedGrid, grown

PITCH = 32  # A cell of the straightened picture has this many pixels on a side.
_SURROUNDINGS = 4.5  # This many cells are kept around the grid, since the counter lies there.
_SEARCHED_SIDE = 1280  # Grids are sought in a copy that is no longer than this, in pixels.
_SMALLEST = 7  # In that copy, a finer lattice is a screen's own pixels, or too small to read.
_MOST_STAGGER = 0.35
_MOST_TRIED = 5
_TOLERANCE = 0.06  # A grid is upright if no cell is further than this share of its width from its place.


@one_thread()
def straightened(image: Image.Image) -> Image.Image | None:
    """Return an upright picture of the grid in an RGB photograph, with square cells and its surroundings.

    Return None if the picture holds no grid, or if its grid is upright and regular already.
    """
    found = _best_grid(image)
    if found is None or _is_upright(found):
        return None
    return warped(image, found.homography, _crop(found, image.size), PITCH)


def _best_grid(image: Image.Image) -> TiltedGrid | None:
    factor = -(-max(image.size) // _SEARCHED_SIDE)
    small = image.reduce(factor)
    grids = _grids(small.convert("L"))
    if not grids:
        return None
    best = grids[0]
    if len(grids) > 1 and not all(map(_is_upright, grids)):
        best = max(grids, key=lambda grid: _merit(small, grid))
    return best._replace(homography=affine(factor * np.eye(2), np.zeros(2)) @ best.homography)


def _grids(grey: Image.Image) -> list[TiltedGrid]:
    """Return the grids that grow from the strongest repeats."""
    waiting = [one for one in repeats(grey) if one.stagger < _MOST_STAGGER and one.pitches.min() > _SMALLEST]
    grids = []
    for _ in range(_MOST_TRIED):
        if waiting and (grid := grown(grey, waiting.pop(0))):
            grids.append(grid)
            waiting = [one for one in waiting if not _explains(grid, one)]
    return grids


def _explains(grid: TiltedGrid, repeat: Repeat) -> bool:
    """Say whether a repeat lies on a grid, and shows nothing new."""
    point = mapped(np.linalg.inv(grid.homography), repeat.centre)
    return abs(grid.members - point).max(axis=1).min() < 2 and repeat.resembles(
        steps_at(grid.homography, point)
    )


def _merit(image: Image.Image, grid: TiltedGrid) -> float:
    """Score how much the middle of a grid looks like Minesweeper."""
    return max((seed.merit for seed in seeds(warped(image, grid.homography, grid.middle, 24))), default=0.0)


def _is_upright(grid: TiltedGrid) -> bool:
    """Say whether an upright and regular lattice passes through all of a grid's members."""
    for cells, pixels in zip(grid.members.T, mapped(grid.homography, grid.members).T, strict=True):
        cells, pixels = cells - cells.mean(), pixels - pixels.mean()
        pitch = cells @ pixels / (cells @ cells + 1e-9)
        if np.ptp(pixels - pitch * cells) > 2 * _TOLERANCE * pitch:
            return False
    return True


def _crop(grid: TiltedGrid, size: tuple[int, int]) -> np.ndarray:
    """Return the box to show. It lies wholly in the photograph, since a filled corner would pass for a wall.

    Each top and bottom is tried, with the widest box that fits between them. The grid's own cells are worth
    most, and each further cell of the surroundings is worth less than the last.
    """
    left, top, right, bottom = grid.box
    margins = np.arange(-(bottom - top) / 2 + 0.5, _SURROUNDINGS + 0.01, 1 / 16)
    ends = np.array([top - margins, bottom + margins])
    # These are the columns at which each side of the photograph crosses each top and bottom.
    a, b, c = sides(grid.homography, size).T[..., None, None]
    a = np.where(abs(a) < 1e-9, 1e-9, a)
    crossings = -(b * ends + c) / a
    lows = np.where(a > 0, crossings, -np.inf).max(axis=0).clip(left - _SURROUNDINGS)
    highs = np.where(a < 0, crossings, np.inf).min(axis=0).clip(None, right + _SURROUNDINGS)
    lefts, rights = np.maximum.outer(*lows), np.minimum.outer(*highs)

    def worth(margin: np.ndarray) -> np.ndarray:
        return margin - np.hypot(margin, 1)

    total = (right - left) * np.add.outer(worth(margins), worth(margins))
    total += (bottom - top) * (worth(left - lefts) + worth(rights - right))
    first, last = np.unravel_index(total.argmax(), total.shape)
    return np.array([lefts[first, last], ends[0, first], rights[first, last], ends[1, last]])
