"""This module makes the shapes of digits, from Matplotlib's and Pillow's fonts and from strokes."""

from functools import cache, lru_cache
from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from minelab.fitting.skins import fonts
from minelab.fitting.skins.paint import Dice, blank_mask

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont
SANS = "DejaVuSans"
FONTS = (
    *(SANS, "DejaVuSans-Bold", "DejaVuSans-Bold", "DejaVuSansMono", "DejaVuSansMono-Bold", "DejaVuSerif"),
    *("DejaVuSerif-Bold", "DejaVuSans-BoldOblique", "STIXGeneral", "STIXGeneralBol", "cmss10", "cmss10"),
    *(
        "cmb10",
        "pillow",
        "pillow",
        "pillow",
        "cmtt10",
        "cmr10",
        "STIXGeneralBolIta",
        "DejaVuSansMono-Oblique",
    ),
)

# Each digit's forms. A form is strokes, a stroke is points, and a point is its x and y from 0 to 8.
_STROKES = {
    "0": ["40 80 84 88 48 08 04 00 40"],
    "1": [
        "40 48",
        "12 50 50 58",
        "12 40 40 48|08 88",
        "22 40 40 48|18 78",
        "10 40 40 48|18 78",
        "21 50 50 58",
        "13 50 50 58",
        "21 40 40 48",
        "12 40 40 48|12 42|08 88|07 87",
        "22 40 50 50 58|40 48|22 42|18 88",
    ],
    "2": ["02 00 80 83 08 08 88", "00 80 84 04 08 08 88", "02 00 80 83 05 08 08 88", "01 40 80 84 08 08 88"],
    "3": [
        "00 80 84 34|34 84 88 08",
        "01 10 80 84 34|34 84 88 18 07",
        "00 80 80 33 33 83 88 18 07",
        "10 70 70 33 33 84 87 48 08",
    ],
    "4": [
        "68 60 60 06 06 86",
        "00 04 04 84|70 78",
        "20 04 04 84|60 68",
        "40 06 06 86|63 68",
        "00 05 85|80 88",
    ],
    "5": ["80 00 00 04 04 84 88 08", "70 10 10 04 04 33 83 88 18 07", "80 00 00 03 03 83 88 08"],
    "6": ["70 00 04 08 88 84 04", "60 20 04 08 88 83 23 05", "50 05 08 88 83 13"],
    "7": ["00 80 80 38", "00 80 80 82 45 48", "01 00 00 80 80 28", "00 80 80 83 48"],
    "8": ["44 04 00 80 84 44|44 04 08 88 84 44", "44 14 10 70 74 44|44 04 08 88 84 44"],
}


@lru_cache(2000)
def font(name: str, size: int) -> Font:
    """Load one of FONTS, or the font file at an absolute path."""
    if name == "pillow":
        return ImageFont.load_default(size)
    path = (
        name if Path(name).is_absolute() else Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf")
    )
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@cache
def typeset(text: str, name: str, weight: int = 0) -> Image.Image:
    """Return a mask of the text, cropped to its ink."""
    mask = Image.new("L", (60 * len(text) + 30, 90))
    ImageDraw.Draw(mask).text((10, 10), text, 255, font(name, 52), stroke_width=weight)
    return mask.crop(mask.getbbox())


def any_font(dice: Dice) -> str:
    return dice.choice(fonts.installed() or FONTS) if dice.unusual(0.85) else dice.choice(FONTS)


@lru_cache(20_000)
def bitmap(text: str, name: str, size: int) -> Image.Image:
    """Return a mask of the text as a screen without smoothing shows it, enlarged and cropped to its ink."""
    mask = Image.new("L", (size * (len(text) + 2), 2 * size))
    pen = ImageDraw.Draw(mask)
    pen.fontmode = "1"
    pen.text((size // 2, size // 4), text, 255, font(name, size))
    mask = mask.crop(mask.getbbox())
    return mask.resize((mask.width * 4, mask.height * 4), Image.Resampling.NEAREST)


def digits(dice: Dice) -> list[Image.Image]:
    """Return the masks of the digits 0 to 8, in one random style."""
    if dice.unusual(0.45):
        name, weight = any_font(dice), dice.choice([0, 0, 0, 0, 0, 0, 1, 1, 2, 3])
        if dice.chance(0.15):
            size = dice.randint(10, 15)
            return [bitmap(digit, name, size) for digit in _STROKES]
        return [typeset(digit, name, weight) for digit in _STROKES]
    if dice.unusual(0.22):
        return _blocky(dice)
    if dice.unusual(0.15):
        width, weight = dice.uniform(16, 40), dice.randint(2, 15)
        return [
            _stroked(_shaken(dice.choice(forms), dice), width, weight, 0.5) for forms in _STROKES.values()
        ]
    if dice.chance(0.55) and not dice.unusual(0.6):
        name, weight = dice.choice(FONTS), dice.choice([0, 0, 0, 1, 1, 2])
        return [typeset(digit, name, weight) for digit in _STROKES]
    width, weight, rounding = (
        dice.uniform(16, 42),
        dice.randint(3, 13),
        dice.choice([0.05, 0.15, 0.3, 0.5, 0.5]),
    )
    masks = [_stroked(dice.choice(forms), width, weight, rounding) for forms in _STROKES.values()]
    if dice.chance(0.4):
        masks = [_pixelated(mask, 5) for mask in masks]
    return masks


def _blocky(dice: Dice) -> list[Image.Image]:
    """Draw pixel art: strokes on a grid of a few pixels, often with thick stems."""
    width, height = dice.choice(
        [(3, 5), (4, 5), (4, 7), (5, 7), (5, 7), (6, 7), (7, 7), (8, 9), (8, 9), (9, 9)]
    )
    thick, deep = (dice.choice([0, 0, 1] if width < 7 else [1, 2, 2]) * (width > 4), int(height > 7))
    rounding, masks = dice.choice([0, 0.2, 0.3]), []
    for forms in _STROKES.values():
        mask = blank_mask(16)
        for stroke in dice.choice(forms).split("|"):
            points = [
                (int(x) * (width - 1) / 8, int(y) * (height - 1) / 8) for x, y in map(list, stroke.split())
            ]
            line = np.rint(_rounded(points, rounding))
            for shift in np.ndindex(thick + 1, deep + 1):
                ImageDraw.Draw(mask).line((line + shift).ravel().tolist(), 255)
        mask = mask.crop(mask.getbbox())
        masks.append(mask.resize((mask.width * 5, mask.height * 5), Image.Resampling.NEAREST))
    return masks


def _shaken(form: str, dice: Dice) -> str:
    """Move some of a form's points, as a hand would."""
    moved = {
        point: "".join(str(min(8, max(0, int(place) + dice.choice([-1, 0, 0, 0, 1])))) for place in point)
        for point in form.replace("|", " ").split()
    }
    return "|".join(" ".join(moved[point] for point in stroke.split()) for stroke in form.split("|"))


def _stroked(form: str, width: float, weight: int, rounding: float) -> Image.Image:
    mask = blank_mask(64)
    pen = ImageDraw.Draw(mask)
    for stroke in form.split("|"):
        points = [(10 + int(x) * width / 8, 10 + int(y) * 5.0) for x, y in map(list, stroke.split())]
        line = _rounded(points, rounding)
        pen.line(line, 255, weight)
        for x, y in line:
            pen.ellipse((x - weight / 2 + 0.5, y - weight / 2 + 0.5, x + weight / 2, y + weight / 2), 255)
    return mask.crop(mask.getbbox())


def _rounded(points: list[tuple[float, float]], rounding: float) -> list[tuple[float, float]]:
    """Replace each corner of a line by a curve. A point that is given twice stays sharp."""
    line = [points[0]]
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        if corner in (before, after):
            line.append(corner)
            continue
        for t in (0, 0.33, 0.67, 1):
            back, on = rounding * (1 - t) ** 2, rounding * t**2
            x, y = (c + back * (b - c) + on * (a - c) for b, c, a in zip(before, corner, after, strict=True))
            line.append((x, y))
    return [*line, points[-1]]


def _pixelated(mask: Image.Image, block: int) -> Image.Image:
    size = max(1, round(mask.width / block)), round(mask.height / block)
    small = np.asarray(mask.resize(size, Image.Resampling.BOX)) > 110
    return Image.fromarray(small.repeat(block, 0).repeat(block, 1).astype(np.uint8) * 255)
