"""This module makes typefaces: ordinary fonts, pixel fonts, digits of strokes and seven-segment displays."""

from collections.abc import Callable
from functools import cache, partial
from string import digits
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from minelab.fitting.skins import fonts, lettering
from minelab.fitting.skins.paint import Dice

CAPITAL = 28  # Every typeface's digits and capitals are about this many pixels high.

_LIT = dict(
    zip("0123456789-", "abcdef bc abdeg abcdg bcfg acdfg acdefg abc abcdefg abcdfg g".split(), strict=True)
)
_LIT_OTHERWISE = {"6": "cdefg", "7": "abcf", "9": "abcfg"}
# Each digit has several forms in dots. A form is its rows, and each row is a number in base 32 whose bits are dots.
_SMALL_DOTS = (
    *("75557 25552", "26227 11111 62227 31111", "71747 61247", "71717 61216 71317", "55711 45711"),
    *("74717 74616", "74757 44757 34757", "71111 71222 71244", "75757 25252", "75717 75711 75716"),
)
_LARGE_DOTS = (
    *(
        "ehjlphe ehhhhhe vhhhhhv errrrre ehhlhhe",
        "4c4444e 4c4444v 6e6666f 4ck444v 2622222",
        "eh1248v eh168gv v11vggv er36cov",
    ),
    *(
        "v2421he eh161he v11f11v u11e11u er363re",
        "26aiv22 359hv11 hhhv111 7brrv33",
        "vgu11he vggv11v vggu11u vou33re",
    ),
    *("68guhhe egguhhe vggvhhv eourrre", "v124888 vh12444 v111111 v336ccc", "ehhehhe vhhvhhv errerre"),
    "ehhf12c ehhf11e vhhv11v errf33e",
)


class Glyph(NamedTuple):
    """A glyph is a character's mask, where that lies from the pen on the baseline, and how far the pen moves."""

    mask: Image.Image
    x: float
    y: float
    advance: float


Typeface = Callable[[str], Glyph]


def typeface(dice: Dice) -> Typeface:
    """Choose a typeface for letters and digits alike."""
    name = dice.choice(fonts.installed() if dice.chance(0.85) else lettering.FONTS)
    if dice.chance(0.15):
        letters = partial(_in_pixels, name, dice.choice([10, 12, 14]))
        return _with_digits(_dotted(dice.randrange(600)), letters) if dice.chance(0.5) else letters
    letters = partial(printed, name, dice.choice([0, 0, 0, 1]))
    if dice.chance(0.08):  # Some fonts have a zero as round as their O.
        return _with_digits({"0": letters("O")}, letters)
    return _with_digits(_stroked(dice.randrange(1500)), letters) if dice.chance(0.12) else letters


def display(dice: Dice) -> Typeface:
    """Choose a seven-segment display. An underscore is a digit with no segment lit."""
    return _with_digits(_segmented(dice.randrange(4000)), partial(printed, lettering.SANS, 0))


def _with_digits(glyphs: dict[str, Glyph], letters: Typeface) -> Typeface:
    return lambda character: glyphs.get(character) or letters(character)


@cache
def printed(name: str, weight: int, character: str) -> Glyph:
    return _typeset(name, round(CAPITAL * 1.4), character, weight, "L")


@cache
def _in_pixels(name: str, size: int, character: str) -> Glyph:
    mask, *measures = _typeset(name, size, character, 0, "1")
    zoom = round(CAPITAL * 1.4 / size)
    return Glyph(_enlarged(mask, zoom, zoom), *(zoom * measure for measure in measures))


def _typeset(name: str, size: int, character: str, weight: int, mode: str) -> Glyph:
    font, mask = lettering.font(name, size), Image.new("L", (2 * size, 2 * size))
    pen = ImageDraw.Draw(mask)
    pen.fontmode, (x, y) = mode, (size // 3, size * 3 // 2)
    pen.text((x, y), character, 255, font, "ls", stroke_width=weight)
    box = mask.getbbox() or (x, y - 1, x + 1, y)
    return Glyph(mask.crop(box), box[0] - x, box[1] - y, font.getlength(character, mode) + weight)


def _enlarged(mask: Image.Image, across: float, down: float) -> Image.Image:
    return mask.resize((round(mask.width * across), round(mask.height * down)), Image.Resampling.NEAREST)


def _spaced(masks: list[Image.Image], gap: float, is_monospaced: bool) -> dict[str, Glyph]:
    widths = [max(mask.width for mask in masks) if is_monospaced else mask.width for mask in masks]
    return {
        digit: Glyph(mask, (width + gap - mask.width) / 2, -mask.height, width + gap)
        for digit, mask, width in zip(digits, masks, widths, strict=True)
    }


@cache
def _stroked(seed: int) -> dict[str, Glyph]:
    dice = Dice(seed)
    masks = lettering.digits(dice)[:9]
    masks = [mask.resize((max(3, mask.width * CAPITAL // mask.height), CAPITAL)) for mask in masks]
    return _spaced([*masks, masks[6].rotate(180)], dice.uniform(2, 7), dice.chance(0.6))


@cache
def _dotted(seed: int) -> dict[str, Glyph]:
    dice, masks = Dice(seed), []
    forms = _SMALL_DOTS if dice.chance(0.3) else _LARGE_DOTS
    is_bold = forms is _LARGE_DOTS and dice.chance(0.4)
    for form in (dice.choice(some.split()) for some in forms):
        dots = np.unpackbits(np.array([[int(row, 32) << 1] for row in form], np.uint8), axis=1)
        if is_bold and "r" not in form:
            dots |= np.roll(dots, 1, axis=1)
        mask = Image.fromarray(dots * 255)
        masks.append(_enlarged(mask.crop(mask.getbbox()), CAPITAL / len(form), CAPITAL / len(form)))
    return _spaced(masks, dice.uniform(3, 7), dice.chance(0.7))


@cache
def _segmented(seed: int) -> dict[str, Glyph]:
    dice, height = Dice(seed), 2 * CAPITAL
    width, thickness = height * dice.uniform(0.44, 0.66), height * dice.uniform(0.07, 0.19)
    gap, slant = dice.choice([0, 1, 1.5, 2, 2.5, 3]), dice.choice([0, 0, 0, dice.uniform(0.04, 0.16)])
    outlines = _segments(width, height, thickness, gap, is_mitred=dice.chance(0.6))
    unlit = round(255 * dice.choice([0, 0, dice.uniform(0.05, 0.3), dice.uniform(0.2, 0.45)]))
    size = round(width + slant * height) + 1, height + 1
    shade = np.full(size[::-1], unlit, np.uint8)
    if dice.chance(0.4):  # The classic display dithers its unlit segments.
        dots = (np.indices(shade.shape) / dice.uniform(2.4, 3)).astype(int).sum(axis=0) % 2
        shade = (dots * min(2 * unlit, 140)).astype(np.uint8)

    def drawn(names: str) -> np.ndarray:
        mask = Image.new("L", size)
        for name in names:
            ImageDraw.Draw(mask).polygon([(x + slant * (height - y), y) for x, y in outlines[name]], 255)
        return np.asarray(mask)

    shade &= drawn("abcdefg")
    forms = _LIT | {"_": ""} | {digit: lit for digit, lit in _LIT_OTHERWISE.items() if dice.chance(0.2)}
    space = dice.uniform(2, 7)
    return {
        digit: Glyph(Image.fromarray(shade | drawn(lit)).reduce(2), space / 2, -CAPITAL, width / 2 + space)
        for digit, lit in forms.items()
    }


def _segments(
    width: float, height: float, thickness: float, gap: float, is_mitred: bool
) -> dict[str, list[tuple[float, float]]]:
    """Return the outline of each segment. A mitred one is widest at the digit's edge, and the others are hexagons."""
    half, middle = thickness / 2, height / 2

    def bar(start: float, end: float, is_mitred: bool) -> list[tuple[float, float]]:
        tip, outer, inner = (0, 0, thickness) if is_mitred else (half, half, half)
        start, end = start + gap, end - gap
        return [
            *((start, tip), (start + outer, 0), (end - outer, 0)),
            *((end, tip), (end - inner, thickness), (start + inner, thickness)),
        ]

    inset = 0 if is_mitred else half
    top, side = bar(inset, width - inset, is_mitred), [(x, y) for y, x in bar(inset, middle, is_mitred)]
    centre = bar(half / 2 + inset / 2, width - half / 2 - inset / 2, False)
    return dict(
        a=top,
        b=[(width - x, y) for x, y in side],
        c=[(width - x, height - y) for x, y in side],
        d=[(x, height - y) for x, y in top],
        e=[(x, height - y) for x, y in side],
        f=side,
        g=[(x, y + middle - half) for x, y in centre],
    )
