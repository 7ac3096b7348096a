"""A screenshot as the explorer keeps it, and the box that the user draws on it."""

import io
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple, Self

from PIL import Image

from minelab.vision.lattice import Box
from minelab.vision.pictures import Pixels, load_pixels

_MOST_PIXELS_A_SIDE = 2560
_serials = count()


@dataclass(frozen=True, eq=False)
class Picture:
    """A whole screenshot. A dropped one is kept as its file, since undo may hold many and pixels are large."""

    source: bytes | Pixels
    size: tuple[int, int]
    preview: bytes  # a JPEG for the page
    serial: int = field(default_factory=lambda: next(_serials))

    @classmethod
    def of(cls, pixels: Pixels, file: bytes | None = None) -> Self:
        image = Image.fromarray(pixels)
        size = image.size
        image.thumbnail((_MOST_PIXELS_A_SIDE, _MOST_PIXELS_A_SIDE))
        image.save(preview := io.BytesIO(), "JPEG", quality=90, subsampling=0)
        return cls(file or pixels, size, preview.getvalue())

    def image(self) -> Image.Image:
        return Image.fromarray(load_pixels(self.source))


class Boxing(NamedTuple):
    """The picture on which the user is drawing a box round the cells, with the box and its columns and rows."""

    picture: Picture
    box: Box | None = None
    size: tuple[int, int] | None = None

    def shown(self) -> dict[str, Any]:
        return {"pixels": self.picture.size, "box": self.box, "size": self.size}
