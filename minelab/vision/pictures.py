"""This module turns a file, an image or an array into upright RGB pixels."""

import io
import os
import re
import struct
import warnings
from contextlib import suppress
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from minelab.errors import FormatError, UsageError

Source = str | os.PathLike[str] | bytes | Image.Image | np.ndarray
Pixels = NDArray[np.uint8]  # [row, column, channel]

PAGE_PAPER = 239  # the grey level of the page behind the translucent tiles of 1000mines.com
MOST_PIXELS = 64_000_000
LONGEST_SIDE = 16_384
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "AVIF")
# An AVIF file may have HEIF's general brand too, and then lists its own among those that follow.
_HEIC = re.compile(rb"....ftyp(?:he[iv][cxms]|(?:mif1|msf1)(?!.*avi[fs]))", re.DOTALL)
_BRANDS_END = 48  # bytes
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError)  # what Pillow's decoders raise
# The keys are EXIF orientations. ImageOps.exif_transpose is not used, because it fails on odd values of other tags.
_TURNS: dict[object, Image.Transpose] = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_LIMITS = f"the limit is {MOST_PIXELS:,} pixels, and {LONGEST_SIDE:,} on a side, so crop it to the board"


def load_pixels(source: Source) -> Pixels:
    """Return the RGB pixels of a picture, turned as a viewer would show it."""
    if isinstance(source, np.ndarray):
        return _decoded(_from_array(source), "the array")
    if isinstance(source, Image.Image):
        return _decoded(source, "the image")
    if isinstance(source, bytes):
        return _from_file(io.BytesIO(source), "the data")
    if isinstance(source, str | os.PathLike):
        try:
            file = open(os.path.expanduser(source), "rb")
        except (OSError, ValueError) as error:
            raise _unreadable(str(source), error) from None
        with file:
            return _from_file(file, str(source))
    kind = type(source).__name__
    raise UsageError(f"a capture is a path, a file's bytes, a Pillow image or an array, not {kind}")


def on_page(image: Image.Image) -> Image.Image:
    """Return the picture as RGB. A translucent picture is laid on the grey that 1000mines.com has behind it."""
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    layer = image if image.mode == "RGBA" else image.convert("RGBA")
    page = Image.new("RGB", image.size, (PAGE_PAPER,) * 3)
    page.paste(layer, mask=layer)
    return page


def _from_array(array: np.ndarray) -> Image.Image:
    if array.ndim != 3 or array.shape[2] not in (3, 4):
        raise UsageError(f"an array of pixels has the shape (height, width, 3 or 4), not {array.shape}")
    _check_size(array.shape[1], array.shape[0], "the array")
    if array.dtype.kind == "f" and array.min() >= 0 and array.max() <= 1:  # as Matplotlib reads a PNG
        array = np.rint(array * 255)
    elif array.dtype == np.uint16 and array.max() > 255:  # as OpenCV and imageio read a 16-bit PNG
        array = array >> 8
    elif array.dtype.kind not in "iu" or array.min() < 0 or array.max() > 255:
        raise UsageError("an array of pixels holds whole numbers from 0 to 255, or floats from 0 to 1")
    return Image.fromarray(np.ascontiguousarray(array, np.uint8))


def _from_file(file: BinaryIO, name: str) -> Pixels:
    formats = _heic_format(name) if _HEIC.match(file.read(_BRANDS_END)) else _FORMATS
    try:
        with warnings.catch_warnings(action="ignore"):  # of a size that is checked here, or of damaged EXIF
            image = Image.open(file, formats=formats)
    except Image.DecompressionBombError:
        raise FormatError(f"{name} is too large: {_LIMITS}") from None
    except Image.UnidentifiedImageError:
        raise FormatError(
            f"{name} is damaged, or is not a picture in one of the formats {', '.join(_FORMATS)} and HEIC"
        ) from None
    except _DAMAGE as error:
        raise _unreadable(name, error) from None
    with image:
        return _decoded(image, name)


def _heic_format(name: str) -> tuple[str, ...]:
    """Load the HEIC decoder, and return its format. The decoder is optional, because its wheels are under the GPL."""
    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        raise FormatError(
            f"{name} is a HEIC picture: save it as PNG or JPEG, or add the decoder with 'pip install pillow-heif'"
        ) from None
    register_heif_opener()
    return ("HEIF",)


def _unreadable(name: str, error: Exception) -> FormatError:
    return FormatError(f"cannot read {name}: {getattr(error, 'strerror', None) or error}")


def _decoded(image: Image.Image, name: str) -> Pixels:
    _check_size(*image.size, name)
    try:
        image.load()
        return np.asarray(_upright(on_page(_in_8_bits(image)), _orientation(image)))
    except _DAMAGE as error:
        raise FormatError(f"cannot decode {name}: {error}") from None


def _in_8_bits(image: Image.Image) -> Image.Image:
    """Scale 16-bit grey to 8 bits. Pillow scales 16-bit colour itself, but would clip grey to a white picture."""
    if not image.mode.startswith("I;16"):
        return image
    levels = np.asarray(image)
    grey = Image.fromarray((levels >> 8).astype(np.uint8))
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(levels != image.info["transparency"]))
    return grey


def _orientation(image: Image.Image) -> object:
    """Return the EXIF orientation, or None. Damaged EXIF is ignored, as a picture viewer ignores it."""
    with suppress(struct.error, *_DAMAGE), warnings.catch_warnings(action="ignore"):
        return image.getexif().get(ExifTags.Base.Orientation)
    return None


def _upright(image: Image.Image, orientation: object) -> Image.Image:
    return image.transpose(_TURNS[orientation]) if orientation in _TURNS else image


def _check_size(width: int, height: int, name: str) -> None:
    if width * height > MOST_PIXELS or max(width, height) > LONGEST_SIDE:
        raise FormatError(f"{name} is too large at {width:,}x{height:,}: {_LIMITS}")
    if not width * height:
        raise FormatError(f"{name} has no pixels")
