"""This module draws tiles, which are the backgrounds of cells."""

from functools import cached_property

import numpy as np
from PIL import Image, ImageDraw

from minelab.fitting.skins.designs import Design
from minelab.fitting.skins.paint import BLACK, SIDE, WHITE, Colour, Dice, lightened, mixed

# The styles of a skin's hidden and open cells.
KINDS = (
    *[("bevel", "ruled")] * 6,
    *[("ruled", "ruled"), ("spaced", "spaced"), ("glossy", "glossy")] * 2,
    *[("bevel", "plain"), ("bevel", "sunken"), ("plain", "plain"), ("plain", "spaced"), ("spaced", "plain")],
    *[
        ("glossy", "ruled"),
        ("glossy", "spaced"),
        ("dashed", "dashed"),
        ("rough", "rough"),
        ("ruled", "plain"),
    ],
    ("plain", "plain"),
    *[("designed", "quiet")] * 11,
    *[("designed", "plain"), ("designed", "ruled")] * 2,
)


class TileSettings:
    """These settings are chosen at random, and all the tiles of one skin share them."""

    def __init__(self, dice: Dice, face: Colour) -> None:
        self.line = dice.choice([dice.shade(face, 4, 90), dice.shade(face, 30, 120), dice.against(face)])
        self.gap = dice.choice([1, 1, 1, 2, 2, 3, 4, 5, 6])
        self.radius = dice.choice([0, 0, 2, 4, 7, 10])
        self.bevel = dice.randint(2, 8)
        self.relief = dice.uniform(0.15, 1), dice.uniform(0.15, 0.6)
        self.one_sided = dice.chance(0.5)
        self.outlined = dice.chance(0.35)
        self.gloss = dice.uniform(-25, 25), dice.uniform(-45, 25), dice.uniform(-110, 40)
        self.power = dice.choice([2, 2, 4, 8])
        self.seed = dice.getrandbits(32)
        if dice.unusual(0.2):
            self.line, self.gap = dice.choice([BLACK, WHITE, dice.shade(face, 5, 25)]), 1

    @cached_property
    def designs(self) -> dict[str, Design]:
        dice = Dice(self.seed)
        outline, gap = (
            dice.choice([0, 0, 0, 3, 6, 10, 14, SIDE, SIDE, None]),
            dice.choice([0, 1, 1, 2, 2, 3, 4, 5]),
        )
        return {
            "designed": Design(dice, outline, gap, quiet=False),
            "quiet": Design(dice, outline if dice.chance(0.85) else 0, gap, quiet=True),
        }


def tile(style: str, colour: Colour, settings: TileSettings) -> Image.Image:
    if style in ("designed", "quiet"):
        return settings.designs[style].tile(colour, settings.line)
    last, gap = SIDE - 1, settings.gap
    image = Image.new("RGB", (SIDE, SIDE), colour)
    pen = ImageDraw.Draw(image)
    if style in ("bevel", "sunken"):
        light, dark = mixed(colour, WHITE, settings.relief[0]), mixed(colour, BLACK, settings.relief[1])
        light, dark, edge = (light, dark, settings.bevel) if style == "bevel" else (dark, light, 2)
        pen.polygon([(0, 0), (last, 0), (0, last)], light)
        pen.polygon([(last, last), (last, 0), (0, last)], dark)
        pen.rectangle((edge, edge, last - edge, last - edge), colour)
        if settings.outlined:
            pen.rectangle((0, 0, last, last), outline=settings.line, width=min(gap, 2))
    elif style == "ruled":
        beyond = 2 * gap if settings.one_sided else 0
        width = min(gap + 1, 3) if settings.one_sided else min(gap, 3)
        pen.rectangle((0, 0, last + beyond, last + beyond), outline=settings.line, width=width)
    elif style == "dashed":
        for edge in (0, last):
            pen.line([(edge, 8), (edge, last - 8)], mixed(colour, settings.line, 0.5))
            pen.line([(8, edge), (last - 8, edge)], mixed(colour, settings.line, 0.5))
    elif style != "plain":
        gaps = Image.new("RGB", image.size, settings.line)
        image = Image.composite(_surface(style, colour, settings), gaps, _shape(settings))
    return image


def merging(colour: Colour, ground: Colour, dice: Dice) -> Image.Image:
    """Draw one cell of a slab, which is a rounded area of cells with no border between them.

    The cell is inset on the sides where the slab ends.
    """
    image, inset = Image.new("RGB", (SIDE, SIDE), ground), dice.randint(2, 7)
    left, top, right, bottom = (dice.choice([inset, -SIDE]) for _ in range(4))
    ImageDraw.Draw(image).rounded_rectangle(
        (left, top, SIDE - right, SIDE - bottom), dice.randint(0, 10), colour
    )
    return image


def _shape(settings: TileSettings) -> Image.Image:
    mask = Image.new("L", (SIDE, SIDE))
    pen, far = ImageDraw.Draw(mask), SIDE - 1 - settings.gap
    pen.rounded_rectangle((settings.gap, settings.gap, far, far), settings.radius, 255)
    return mask


def _surface(style: str, colour: Colour, settings: TileSettings) -> Image.Image:
    y, x = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j]
    light = np.zeros((SIDE, SIDE))
    if style == "glossy":
        light = (
            settings.gloss[0] * x
            + settings.gloss[1] * y
            + settings.gloss[2] * (x**settings.power + y**settings.power) / 2
        )
    elif style == "rough":
        grain = np.random.default_rng(settings.seed + sum(colour)).normal(0, 2 + settings.bevel, (12, 12))
        light = grain.repeat(4, 0).repeat(4, 1) + settings.gloss[1] * y**3
    image = Image.fromarray(np.clip(light[..., None] + colour, 0, 255).astype(np.uint8))
    if settings.outlined and style in ("glossy", "spaced"):
        far, rim = SIDE - 1 - settings.gap, lightened(colour, settings.gloss[2])
        ImageDraw.Draw(image).rounded_rectangle(
            (settings.gap, settings.gap, far, far), settings.radius, None, rim, 2
        )
    return image
