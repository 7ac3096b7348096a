"""Picture files as phones and editors save them."""

import io
import sys

import numpy as np
import pytest
from PIL import Image

import minelab as ml
from minelab.formats.registry import identified
from minelab.vision.pictures import load_pixels

GREYS = np.array([[0, 50, 100], [150, 200, 250]], np.uint8).repeat(32, 0).repeat(32, 1)
UPRIGHT = np.dstack([GREYS] * 3)
# How the pixels are stored under each orientation, from the EXIF standard's table.
STORED = {
    1: UPRIGHT,
    2: UPRIGHT[:, ::-1],
    3: UPRIGHT[::-1, ::-1],
    4: UPRIGHT[::-1],
    5: UPRIGHT.swapaxes(0, 1),
    6: np.rot90(UPRIGHT),
    7: UPRIGHT[::-1, ::-1].swapaxes(0, 1),
    8: np.rot90(UPRIGHT, -1),
}


def saved(pixels, format, orientation=None, **options):
    if format == "HEIF":
        pytest.importorskip("pillow_heif").register_heif_opener()
    if orientation:
        exif = Image.Exif()
        exif[0x0112] = orientation
        options["exif"] = exif.tobytes()
    file = io.BytesIO()
    Image.fromarray(np.ascontiguousarray(pixels)).save(file, format, quality=100, **options)
    return file.getvalue()


def is_upright(pixels):
    return pixels.shape == UPRIGHT.shape and np.abs(pixels.astype(int) - UPRIGHT).mean() < 2


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF"])
def test_a_picture_is_turned_as_a_viewer_turns_it(format, tmp_path):
    for orientation, pixels in STORED.items():
        data = saved(pixels, format, orientation)
        (tmp_path / "photo").write_bytes(data)
        for source in (data, tmp_path / "photo", Image.open(io.BytesIO(data))):
            assert is_upright(load_pixels(source)), (orientation, type(source))
        assert identified(data, None)[1].name == "screenshot"


def test_a_tiff_which_pillow_turns_by_itself_is_turned_once():
    for orientation, pixels in STORED.items():
        file = io.BytesIO()
        Image.fromarray(np.ascontiguousarray(pixels)).save(file, "TIFF", tiffinfo={0x0112: orientation})
        assert is_upright(load_pixels(file.getvalue())), orientation


@pytest.mark.parametrize("exif", [b"Exif\0\0junk", b"Exif\0\0MM\0*\0\0\0\x08\0\x09\1", b"Exif\0\0MM\0*"])
@pytest.mark.parametrize("format", ["JPEG", "PNG"])
def test_damaged_exif_leaves_the_picture_as_it_is_stored(format, exif):
    assert is_upright(load_pixels(saved(UPRIGHT, format, exif=exif)))


def test_sixteen_bits_are_scaled_and_not_clipped():
    deep = GREYS.astype(np.uint16) * 257
    assert np.array_equal(load_pixels(saved(deep, "PNG")), UPRIGHT)
    assert np.array_equal(load_pixels(np.dstack([deep] * 3)), UPRIGHT)
    see_through = np.dstack([UPRIGHT, np.where(GREYS == 50, 0, 255).astype(np.uint8)])
    assert np.array_equal(load_pixels(saved(deep, "PNG", transparency=50 * 257)), load_pixels(see_through))


def test_heic_is_named_where_its_decoder_is_not_installed(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(ml.FormatError, match="HEIC picture.*pip install pillow-heif"):
        ml.load(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(100))


@pytest.mark.parametrize("format", ["AVIF", "HEIF"])
def test_a_file_that_is_cut_short_is_refused(format):
    data = saved(UPRIGHT, format)
    for length in range(12, len(data) - 8, 23):
        with pytest.raises(ml.FormatError):
            load_pixels(data[:length])
