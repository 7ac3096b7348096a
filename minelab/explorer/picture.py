"""A screenshot as the explorer keeps it, and the box that the user draws on it."""

import io
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, NamedTuple, Self

import numpy as np
from PIL import Image

from minelab.vision.capture import Capture
from minelab.vision.lattice import Box
from minelab.vision.photos.perspective import straightened
from minelab.vision.pictures import Pixels, load_pixels

_MOST_PIXELS_A_SIDE = 2560
_serials = count()


@dataclass(frozen=True, eq=False)
class Picture:
    """A whole screenshot. A dropped one is kept as its file, since undo may hold many and pixels are large."""

    source: bytes | Pixels
    size: tuple[int, int]
    preview: bytes  # a JPEG for the page
    is_straightened: bool = False
    original: bytes | Pixels | None = None  # of a straightened picture, if it is known
    serial: int = field(default_factory=lambda: next(_serials))

    @classmethod
    def of(cls, pixels: Pixels, file: bytes | None = None) -> Self:
        image = Image.fromarray(pixels)
        size = image.size
        image.thumbnail((_MOST_PIXELS_A_SIDE, _MOST_PIXELS_A_SIDE))
        image.save(preview := io.BytesIO(), "JPEG", quality=90, subsampling=0)
        return cls(file or pixels, size, preview.getvalue())

    @classmethod
    def of_capture(cls, capture: Capture, file: bytes | None = None) -> Self:
        """Return the picture in which a capture's lattice lies. `file` is what the capture was read from."""
        if capture.is_straightened:
            return replace(cls.of(capture.pixels), is_straightened=True, original=file)
        return cls.of(capture.pixels, file)

    def image(self) -> Image.Image:
        return Image.fromarray(load_pixels(self.source))

    def straightened(self) -> Self | None:
        """Return the picture with its grid upright, or None if it has no slanted grid."""
        if (upright := straightened(self.image())) is None:
            return None
        return replace(self.of(np.asarray(upright)), is_straightened=True, original=self.source)

    def as_taken(self) -> Self | None:
        """Return the picture that this one was straightened from, or None if that is not known."""
        if self.original is None:
            return None
        return self.of(
            load_pixels(self.original), self.original if isinstance(self.original, bytes) else None
        )


class Boxing(NamedTuple):
    """The picture on which the user is drawing a box round the cells, with the box and its columns and rows."""

    picture: Picture
    box: Box | None = None
    size: tuple[int, int] | None = None
    refusal: str = ""  # why the reader found no single board in it

    def shown(self) -> dict[str, Any]:
        picture = self.picture
        return {
            "pixels": picture.size,
            "isStraightened": picture.is_straightened,
            "box": self.box,
            "size": self.size,
        }
