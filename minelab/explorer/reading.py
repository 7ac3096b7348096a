"""What the explorer keeps of a screenshot, so that a person can check its reading and mend it."""

import io
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Self

import numpy as np
from PIL import Image

from minelab.cells import Cell, Region, in_reading_order
from minelab.vision.capture import Capture

_MOST_PIXELS_A_SIDE = 1400
_serials = count()


@dataclass(frozen=True)
class Reading:
    capture: Capture  # without its pixels, and with only the doubts that nobody has mended
    picture: bytes  # the cells of `region` and no more, as a JPEG
    serial: int = field(default_factory=lambda: next(_serials))

    @classmethod
    def of(cls, capture: Capture) -> Self:
        image = Image.fromarray(capture.pixels).crop(capture.lattice.box)
        image.thumbnail((_MOST_PIXELS_A_SIDE, _MOST_PIXELS_A_SIDE))
        image.save(file := io.BytesIO(), "JPEG", quality=90, subsampling=0)
        return cls(replace(capture, pixels=capture.pixels[:0].copy()), file.getvalue())

    @property
    def region(self) -> Region:
        return self.capture.region

    @property
    def doubts(self) -> frozenset[Cell]:
        return self.capture.doubts

    @property
    def is_cut(self) -> bool:
        """Whether a walled board has a line of hidden cells beyond `region`, which the game may lack."""
        return bool(self.capture.cut) and not self.capture.board.endless

    def shows(self, region: Region) -> np.ndarray:
        """Which cells of a region the reading vouches for."""
        shown = np.full((region.height, region.width), not self.is_cut)
        shown[self.region.overlap(region).within(region)] = True
        for x, y in filter(region.holds, self.doubts):
            shown[y - region.y, x - region.x] = False
        return shown

    def mended(self, cell: Cell) -> Self:
        if cell not in self.doubts:
            return self
        return replace(self, capture=replace(self.capture, doubts=self.doubts - {cell}))

    def within_walls(self, walls: Region) -> Self:
        doubts = frozenset(filter(walls.holds, self.doubts))
        return replace(self, capture=replace(self.capture, doubts=doubts, cut=""))

    def next_doubt(self, start: Cell | None = None) -> Cell | None:
        """In reading order, going round."""
        doubts = in_reading_order(self.doubts)
        later = [cell for cell in doubts if start and cell[::-1] >= start[::-1]]
        return next(iter(later or doubts), None)
