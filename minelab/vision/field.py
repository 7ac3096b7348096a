"""This module extends a lattice over a whole picture, and examines each cell only when it is asked for.

A slab is an area of plain cells that run into one another, with no border between them.
"""

import math

import numpy as np
from PIL import Image

from minelab.cells import Region
from minelab.vision.close_ups import with_close_ups
from minelab.vision.lattice import PATCH, Lattice, patches
from minelab.vision.looks import are_plain, colours, distances, looks
from minelab.vision.network import BLANK_HIDDEN, BLANK_OPEN, FLAGGED, OTHER, PEN, SIGHTS, judge

SLIVER = 0.13  # This share of a cell may be missing from the picture.
_SURE, _UNLIKELY = 0.9, 0.5
_LEAST_DIGITS = 3  # This many digits show that the lattice is right.
_A_BLANK = np.isin(np.arange(SIGHTS), (BLANK_HIDDEN, BLANK_OPEN)) / np.float32(2)


class Field:
    """A field gives the patches, the looks and the network's chances of any region of a picture, and caches them.

    Regions are counted in cells from the lattice's origin. Arrays are indexed by [row, column, ...].
    """

    def __init__(self, image: Image.Image, lattice: Lattice) -> None:
        (left, right), (top, bottom) = (
            (math.ceil(-start / pitch - SLIVER), math.floor((size - start) / pitch + SLIVER))
            for start, pitch, size in zip(lattice.origin, lattice.pitch, image.size, strict=True)
        )
        self.image, self.lattice = image, lattice
        self.whole = Region.between(left, top, right, bottom)
        self._all, self._held = self.whole.grown(1), Region(0, 0, 0, 0)
        self._chances = np.full((self._all.height, self._all.width, SIGHTS + 1), np.nan, np.float32)
        self._patches = np.zeros((0, 0, PATCH, PATCH, 3), np.uint8)
        self._looks = looks(self._patches)
        self._slabs = _are_slabs(self._patches, self._looks)
        self._tiles: np.ndarray | None = None
        self._digits = 0

    def holds(self, region: Region) -> bool:
        """Say whether the picture shows every cell of the region."""
        return self.whole.overlap(region) == region

    def patches(self, region: Region) -> np.ndarray:
        if self._held.overlap(region) != region:
            reach = max(8, self._held.width // 2, self._held.height // 2)
            self._held = self._held.union(region.grown(reach)).overlap(self._all)
            self._patches = patches(self.image, self.lattice.part(self._held))
            self._looks = looks(self._patches)
            self._slabs, self._tiles = _are_slabs(self._patches, self._looks), None
        return self._patches[region.within(self._held)]

    def looks(self, region: Region) -> np.ndarray:
        self.patches(region)
        return self._looks[region.within(self._held)]

    def slab_colours(self, region: Region) -> np.ndarray:
        """Return the colours of the region's cells that are part of a slab."""
        return colours(self.looks(region))[self._slabs[region.within(self._held)]]

    def chances(self, region: Region) -> np.ndarray:
        chances = self._chances[region.within(self._all)]
        new = np.isnan(chances[..., 0])
        if new.any():
            judged = np.zeros_like(chances)
            judged[new] = judge(self.patches(region)[new])
            chances[new] = with_close_ups(self.image, self.lattice.part(region), judged)[new]
            self._digits += int(np.count_nonzero(chances[new][:, 1:FLAGGED].max(axis=1) > _SURE))
        chances = chances[..., :SIGHTS]
        return self._with_tiles(region, chances) if self._digits >= _LEAST_DIGITS else chances

    def pen_chances(self, region: Region) -> np.ndarray:
        """Return the chance that a pen has marked each cell."""
        self.chances(region)
        return self._chances[region.within(self._all)][..., PEN]

    def _with_tiles(self, region: Region, chances: np.ndarray) -> np.ndarray:
        """Correct the chances of blanks that the network does not recognise.

        A look that is no number or flag, and that fills a block of cells, is a blank, however strange it is.
        """
        is_known = np.maximum(chances[..., BLANK_HIDDEN:OTHER].sum(axis=-1), chances[..., 0]) >= _SURE
        strange = ~is_known & (chances[..., 1 : FLAGGED + 1].sum(axis=-1) < _UNLIKELY)
        if not strange.any() or (near := _likeness(seen := self.looks(region)[strange])).max() <= 0:
            return chances
        if self._tiles is None:
            self._tiles = _tiles(self._looks)
        strange[strange] = distances(seen, self._tiles) < near
        return np.where(strange[..., None], _A_BLANK, chances)

    def room(self, region: Region, side: str) -> float:
        """Return how many cells fit between a side and the picture's edge."""
        left, top, right, bottom = self.lattice.part(region).box
        pixels = {"L": left, "T": top, "R": self.image.width - right, "B": self.image.height - bottom}
        return pixels[side] / self.lattice.pitch[side in "TB"]


def _likeness(seen: np.ndarray) -> np.ndarray:
    """Return how far another look may lie from each look and still count as the same.

    The limit is zero or less for a look that does not vary along both axes, because that may be the page.
    """
    return 0.4 * np.minimum(*(seen.std(axis=axis).mean(axis=(-2, -1)) for axis in (-2, -3))) - 0.5


def _tiles(seen: np.ndarray) -> np.ndarray:
    """Return the looks that fill a block of 2x2 cells."""
    first = seen[:-1, :-1]
    apart = [
        ((other - first) ** 2).mean(axis=(2, 3, 4)) for other in (seen[1:, :-1], seen[:-1, 1:], seen[1:, 1:])
    ]
    return first[np.sqrt(np.max(apart, axis=0)) < _likeness(first)]


def _are_slabs(cells: np.ndarray, seen: np.ndarray) -> np.ndarray:
    through = np.stack([cells[:, :, PATCH // 2], cells[:, :, :, PATCH // 2]])
    spread = np.ptp(np.ascontiguousarray(np.moveaxis(through, (-2, -1), (1, 0))), axis=1).max(axis=0)
    slabs = (spread < 10).any(axis=0)
    slabs[slabs] = are_plain(seen[slabs])
    return slabs
