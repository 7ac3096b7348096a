"""The capture reader, on real pictures of 1000mines.com."""

import io
import json
import os
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

import minelab as ml
from minelab.cells import FLAG, HIDDEN, MINE, QUESTION
from minelab.live.reader.cells import read_cells

SITE = Path(__file__).resolve().parents[3] / "shared" / "site"
pytestmark = pytest.mark.skipif(
    not SITE.is_dir(),
    reason="../shared/site is absent: it holds other people's pictures, which are not shipped",
)

CLASSES = {"decor": 0, "empty": 0, "exploded": MINE, "flag": FLAG, "question_mark": QUESTION}
CLASSES |= {"unrevealed": HIDDEN} | {f"number_{digit}": digit for digit in range(1, 9)}


@cache
def index():
    entries = map(json.loads, (SITE / "captures" / "index.jsonl").read_text().splitlines())
    return {entry["id"]: entry for entry in entries}


def sample(name):
    with Image.open(SITE / "captures" / f"{name}.png") as image:
        return image.copy(), ml.load(SITE / "captures" / f"{name}.txt")


def missed(capture, truth):
    """How many cells that are not hidden were left in doubt. Any other difference fails."""
    expected = truth.window(capture.board.region)
    rows, columns = np.nonzero(capture.board.codes != expected)
    x, y = capture.board.origin
    assert set(zip(columns + x, rows + y, strict=True)) <= capture.doubts
    return len(rows)


def test_every_capture_is_read_exactly():
    assert len(index()) == 31
    for name, entry in index().items():
        image, truth = sample(name)
        capture = ml.read_capture(image, origin=entry["origin"])
        assert capture.board == truth and capture.board.region == truth.region, name
        assert capture.offset == pytest.approx(entry["pixel_offset"], abs=0.5), name


@pytest.mark.parametrize("colour", [(0, 0, 153), (0, 102, 0), (153, 0, 153)])
def test_a_pen_of_another_digits_colour_does_not_change_a_digit(colour):
    image, truth = sample("035514-4-grid")
    capture = ml.read_capture(image, origin=index()["035514-4-grid"]["origin"])
    image = image.convert("RGB")
    for y, x in np.argwhere(capture.board.codes == 3)[:30].tolist():
        spot = capture.lattice.middle((x, y))
        ImageDraw.Draw(image).circle((spot[0] - 1 + x % 3, spot[1] - 2 + y % 4), 4, colour)
    assert missed(ml.read_capture(image, origin=capture.region[:2]), truth) > 0


def test_every_single_cell_is_right():
    count = 0
    for name, code in CLASSES.items():
        with Image.open(SITE / "cells" / f"{name}.png") as strip:
            cells = np.asarray(strip).reshape(-1, 24, 24, 3)
        assert {read_cells(cell, (0, 0), 1, 1)[0, 0] for cell in cells} == {code}, name
        count += len(cells)
    assert count == 1456


def scalings():
    filters = Image.NEAREST, Image.BILINEAR, Image.BICUBIC, Image.LANCZOS
    if os.environ.get("MINELAB_ALL_CAPTURES") and SITE.is_dir():
        return list(product(index(), (0.75, 1.25, 2), filters))
    some = list(zip((0.75, 1.25, 2, 0.75), filters, strict=True))
    return [(name, *scaling) for name in ("160549-3-page", "035514-3-grid") for scaling in some]


@pytest.mark.parametrize(("name", "scale", "resampling"), scalings())
def test_scaled_captures_leave_few_doubts(name, scale, resampling):
    image, truth = sample(name)
    image = image.resize((round(image.width * scale), round(image.height * scale)), resampling)
    capture = ml.read_capture(image, origin=truth.origin)
    assert missed(capture, truth) <= 0.02 * np.count_nonzero(truth.codes <= 8)


def test_the_header_and_the_buttons_are_in_doubt():
    capture = ml.read_capture(sample("160714-7-page")[0])
    assert {(50, 0), (50, 1), (7, 3), (93, 3)} <= capture.doubts
    assert (50, 10) not in capture.doubts


def test_crops_with_panels_and_compression_have_no_wrong_cell():
    image, truth = sample("130151-4-grid")
    random = np.random.default_rng(0)
    for number in range(40):
        left, top = random.integers((500, 250), (900, 500)).tolist()
        crop = image.crop((left, top, left + 400, top + 300))
        x, y, width, height, grey = random.integers(10, 225, 5).tolist()
        ImageDraw.Draw(crop).rectangle((x, y, x + width, y + height), (grey, grey, grey))
        file = io.BytesIO()
        crop.save(file, "jpeg" if number % 2 else "png", quality=85)
        origin = truth.origin[0] + (left + 12) // 25, truth.origin[1] + (top + 12) // 25
        capture = ml.read_capture(file.getvalue(), origin=origin)
        assert missed(capture, truth) < np.count_nonzero(truth.window(capture.board.region) != HIDDEN)


def veiled(image, box, grey, opacity):
    image = image.convert("RGB")
    part = image.crop(box)
    image.paste(Image.blend(part, Image.new("RGB", part.size, (grey,) * 3), opacity), box)
    return image


@pytest.mark.parametrize("grey", [0, 85, 128, 180, 255])
def test_no_veil_makes_a_zero(grey):
    image, truth = sample("130151-4-grid")
    crop, origin = image.crop((700, 350, 1200, 700)), (truth.origin[0] + 28, truth.origin[1] + 14)
    like_a_zero = min(abs((239 - 196) / (239 - grey)), 1)
    for opacity in (like_a_zero, 0.08, 0.55, 0.9):
        for box in ((0, 0, 500, 350), (0, 0, 260, 350), (110, 160, 500, 350), (180, 90, 330, 240)):
            try:
                capture = ml.read_capture(veiled(crop, box, grey, opacity), origin=origin)
            except ml.FormatError:
                continue
            assert not truth.window(capture.board.region)[capture.board.codes == 0].any(), (opacity, box)
