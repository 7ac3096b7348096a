"""The empty faces of cells."""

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


class Cut:
    """What the tiles of one skin share."""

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


def tile(style: str, colour: Colour, cut: Cut) -> Image.Image:
    if style in ("designed", "quiet"):
        return cut.designs[style].tile(colour, cut.line)
    last, gap = SIDE - 1, cut.gap
    image = Image.new("RGB", (SIDE, SIDE), colour)
    pen = ImageDraw.Draw(image)
    if style in ("bevel", "sunken"):
        light, dark = mixed(colour, WHITE, cut.relief[0]), mixed(colour, BLACK, cut.relief[1])
        light, dark, edge = (light, dark, cut.bevel) if style == "bevel" else (dark, light, 2)
        pen.polygon([(0, 0), (last, 0), (0, last)], light)
        pen.polygon([(last, last), (last, 0), (0, last)], dark)
        pen.rectangle((edge, edge, last - edge, last - edge), colour)
        if cut.outlined:
            pen.rectangle((0, 0, last, last), outline=cut.line, width=min(gap, 2))
    elif style == "ruled":
        beyond = 2 * gap if cut.one_sided else 0
        width = min(gap + 1, 3) if cut.one_sided else min(gap, 3)
        pen.rectangle((0, 0, last + beyond, last + beyond), outline=cut.line, width=width)
    elif style == "dashed":
        for edge in (0, last):
            pen.line([(edge, 8), (edge, last - 8)], mixed(colour, cut.line, 0.5))
            pen.line([(8, edge), (last - 8, edge)], mixed(colour, cut.line, 0.5))
    elif style != "plain":
        gaps = Image.new("RGB", image.size, cut.line)
        image = Image.composite(_surface(style, colour, cut), gaps, _shape(cut))
    return image


def merging(colour: Colour, ground: Colour, dice: Dice) -> Image.Image:
    """Part of a rounded slab of cells, which stands back from some of its sides."""
    image, inset = Image.new("RGB", (SIDE, SIDE), ground), dice.randint(2, 7)
    left, top, right, bottom = (dice.choice([inset, -SIDE]) for _ in range(4))
    ImageDraw.Draw(image).rounded_rectangle(
        (left, top, SIDE - right, SIDE - bottom), dice.randint(0, 10), colour
    )
    return image


def _shape(cut: Cut) -> Image.Image:
    mask = Image.new("L", (SIDE, SIDE))
    pen, far = ImageDraw.Draw(mask), SIDE - 1 - cut.gap
    pen.rounded_rectangle((cut.gap, cut.gap, far, far), cut.radius, 255)
    return mask


def _surface(style: str, colour: Colour, cut: Cut) -> Image.Image:
    y, x = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j]
    light = np.zeros((SIDE, SIDE))
    if style == "glossy":
        light = cut.gloss[0] * x + cut.gloss[1] * y + cut.gloss[2] * (x**cut.power + y**cut.power) / 2
    elif style == "rough":
        grain = np.random.default_rng(cut.seed + sum(colour)).normal(0, 2 + cut.bevel, (12, 12))
        light = grain.repeat(4, 0).repeat(4, 1) + cut.gloss[1] * y**3
    image = Image.fromarray(np.clip(light[..., None] + colour, 0, 255).astype(np.uint8))
    if cut.outlined and style in ("glossy", "spaced"):
        far, rim = SIDE - 1 - cut.gap, lightened(colour, cut.gloss[2])
        ImageDraw.Draw(image).rounded_rectangle((cut.gap, cut.gap, far, far), cut.radius, None, rim, 2)
    return image
