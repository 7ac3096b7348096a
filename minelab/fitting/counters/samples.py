"""This module draws one line of text as a strip, with the symbols that the network should read in it.

It draws amounts of ink and not colours, since that is all that the network sees.
"""

import io
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from minelab.fitting.counters import phrases, typefaces
from minelab.fitting.counters.pictograms import pictogram
from minelab.fitting.counters.typefaces import CAPITAL, Glyph, Typeface
from minelab.fitting.skins.paint import Dice
from minelab.vision.counter.network import ICONS, OTHER, STEP, SYMBOLS, strip

_ICONS = ICONS + OTHER
_BORDER = 2 * CAPITAL  # This much of the picture lies on each side of the text.
_BASELINE, _HEIGHT = 2 * CAPITAL + 8, 3 * CAPITAL + 16

Box = tuple[float, float, float, float]


class Sample(NamedTuple):
    """A sample is a strip as [y, x], and three labels for each of its steps.

    A step near a symbol's middle has that symbol. It must be named if `is_middle`, and may be named otherwise.
    """

    strip: np.ndarray
    symbols: np.ndarray
    is_middle: np.ndarray
    starts_a_word: np.ndarray


class _Placed(NamedTuple):
    symbol: str
    box: Box
    starts_a_word: bool
    mask: Image.Image
    amount: Image.Image | None  # An icon has shades of its own.


def sample(seed: int) -> Sample:
    dice = Dice(seed)
    is_display = dice.chance(0.32)
    if is_display:
        text = phrases.displayed(dice)
        placed = _set(
            text,
            typefaces.display(dice) if "_" in text or dice.chance(0.8) else typefaces.typeface(dice),
            dice,
        )
    else:
        text = (" " * dice.randint(2, 4)).join(phrases.phrase(dice) for _ in range(dice.choice([1, 1, 1, 2])))
        placed = _set(text, typefaces.typeface(dice), dice)
    image, box = _drawn(placed, is_display, dice), _found_box(placed, dice)
    # The search also finds the holes in letters, parts of letters, and shapes that are not text.
    if dice.chance(0.08):
        image, placed = ImageOps.invert(image), [one for one in placed if one.symbol in _ICONS]
        if dice.chance(0.5):
            box, placed = _part(box, dice), []
    elif dice.chance(0.04):
        box, placed = _part(box, dice), []
    elif dice.chance(0.07):
        image, placed = _clutter(image.size, dice), []
    elif dice.chance(0.015):  # A screen that smooths its fonts gives their upright edges coloured fringes.
        image, placed = ImageChops.difference(image, ImageChops.offset(image, 1, 0)), []
    margin = min(_BORDER - 8, dice.uniform(0.3, 1.2) * (box[3] - box[1]))
    small = _captured(image, dice)
    across, down = np.divide(small.size, image.size)
    levels, scale = strip(
        small, (box[0] * across, box[1] * down, box[2] * across, box[3] * down), margin * across
    )
    steps = (np.arange(levels.shape[1] // STEP) + 0.5) * STEP * scale / across + box[0] - margin
    return Sample(levels.astype(np.float16), *_labels(placed, steps))


def _set(text: str, face: Typeface, dice: Dice) -> list[_Placed]:
    """Place the characters of a text side by side."""
    placed, x, follows_a_gap = [], float(_BORDER), True
    tracking = dice.choice([0, 0, 0, dice.uniform(-1.5, 4)])
    for character in text:
        if character == " ":
            x, follows_a_gap = x + max(face(" ").advance + 2 * tracking, 9) * dice.uniform(1, 1.4), True
            continue
        glyph, amount = _icon(character, dice) if character in _ICONS else (face(character), None)
        left, top = round(x + glyph.x), round(_BASELINE + glyph.y)
        symbol = character.lower() if character.lower() in SYMBOLS else " " if character == "_" else OTHER
        box = left, top, left + glyph.mask.width, top + glyph.mask.height
        placed.append(_Placed(symbol, box, follows_a_gap, glyph.mask, amount))
        x, follows_a_gap = x + glyph.advance + tracking, character == "_"
    return placed


def _icon(symbol: str, dice: Dice) -> tuple[Glyph, Image.Image]:
    amount, mask = pictogram(symbol, dice.randrange(2000))
    zoom = CAPITAL * dice.uniform(0.9, 1.7) / max(mask.size)
    size = max(2, round(mask.width * zoom)), max(2, round(mask.height * zoom))
    glyph = Glyph(
        mask.resize(size), 2, -(CAPITAL + size[1]) / 2 + dice.uniform(-3, 3), size[0] + dice.uniform(4, 14)
    )
    return glyph, amount.resize(size)


def _around(placed: list[_Placed]) -> Box:
    lefts, tops, rights, bottoms = zip(*(one.box for one in placed), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _found_box(placed: list[_Placed], dice: Dice) -> Box:
    """Return the box that the search might find. It may leave out the icons, or take in a button beside the text."""
    letters = [one for one in placed if one.amount is None]
    left, top, right, bottom = _around(letters if letters and dice.chance(0.6) else placed)
    slack = max(0, dice.choice([0, 0, 0, 3, 9]) - max(0, bottom - top - CAPITAL) / 2)
    top, bottom = top - dice.uniform(-2, 2 + slack), bottom + dice.uniform(-2, 2 + slack)
    return left, min(top, bottom - 16), right, bottom


def _part(box: Box, dice: Dice) -> Box:
    left, _, right, _ = box
    height = CAPITAL * dice.uniform(0.3, 0.55)
    top, left = _BASELINE - dice.uniform(height, CAPITAL), dice.uniform(left, (left + right) / 2)
    return left, top, min(right, left + height * dice.uniform(0.5, 4)), top + height


def _drawn(placed: list[_Placed], is_display: bool, dice: Dice) -> Image.Image:
    left, top, right, bottom = _around(placed)
    ground = dice.choice([0, dice.randint(0, 60), dice.randint(0, 170)])
    ink = dice.randint(ground + 60, 255)
    image = Image.new("L", (round(right) + _BORDER, _HEIGHT), ground)
    if dice.chance(0.12):
        image = Image.blend(image, _clutter(image.size, dice), dice.uniform(0.1, 0.35) * (ink - ground) / 255)
    pen = ImageDraw.Draw(image)
    if dice.chance(0.7 if is_display else 0.3):
        first = dice.choice([one for one in placed if one.starts_a_word])
        _panel(
            pen,
            (first.box[0], min(top, _BASELINE - CAPITAL), right, bottom),
            ground,
            first is placed[0],
            dice,
        )
    if dice.chance(0.2):
        _neighbours(image, placed, ink, dice)
    if not is_display and dice.chance(0.15):  # The text has a shadow or an outline.
        shade, reach = dice.randint(0, (ground + ink) // 2), dice.randint(1, 3)
        for x, y in dice.choice([[(1, 1)], [(1, 1), (-1, 1), (1, -1), (-1, -1)]]):
            for one in placed:
                image.paste(shade, (int(one.box[0]) + x * reach, int(one.box[1]) + y * reach), one.mask)
    level = ink
    for one in placed:
        if one.starts_a_word and dice.chance(0.1):
            level = dice.randint((ground + ink) // 2 + 5, ink)
        image.paste(one.amount or level, (int(one.box[0]), int(one.box[1])), one.mask)
    return image


def _panel(pen: ImageDraw.ImageDraw, box: Box, ground: int, has_own_ground: bool, dice: Dice) -> None:
    """Draw a frame around a box, and perhaps another background outside it."""
    down = dice.choice([dice.uniform(1, 3), dice.uniform(2, 12)])
    across = down + dice.choice([0.5, dice.uniform(0, 16)]) + 2 * (not has_own_ground)
    left, top, right, bottom = np.add(box, (-across, -down, across, down)).tolist()
    width, radius = dice.randint(1, 4), dice.choice([0, 0, down])
    if has_own_ground and dice.chance(0.7):
        pen.rectangle((0, 0, right + 2 * _BORDER, _HEIGHT), dice.randint(0, 255))
    for shift in dice.choice([[], [0], [0], [-1, 1]]):
        grown = left - width, top - width, right + width * (shift < 1), bottom + width * (shift < 1)
        pen.rounded_rectangle(grown, radius, dice.randint(0, 255))
    pen.rounded_rectangle((left, top, right, bottom), radius, ground)
    if has_own_ground and dice.chance(0.4):  # The window's frame is close by.
        x = dice.choice([left - dice.uniform(5, 25), right + dice.uniform(5, 25)])
        pen.line([(x, 0), (x, _HEIGHT)], dice.randint(0, 255), dice.randint(1, 8))


def _neighbours(image: Image.Image, placed: list[_Placed], ink: int, dice: Dice) -> None:
    """Draw another line of text, or an edge, just above or below."""
    shift = dice.sign() * CAPITAL * dice.uniform(1.3, 1.8)
    if dice.chance(0.5):
        y = _BASELINE - CAPITAL / 2 + shift / 2
        ImageDraw.Draw(image).line([(0, y), (image.width, y)], dice.randint(0, 255), dice.randint(1, 5))
        return
    for one in placed:
        image.paste(ink, (image.width - int(one.box[2]), round(one.box[1] + shift)), one.mask)


def _clutter(size: tuple[int, int], dice: Dice) -> Image.Image:
    """Draw something that is not text: a texture, a row of cells, or odd shapes."""
    if dice.chance(0.4):
        grain = dice.randint(2, 16)
        few = size[0] // grain, size[1] // grain
        return Image.frombytes("L", few, dice.randbytes(few[0] * few[1])).resize(
            size, Image.Resampling.BICUBIC
        )
    image = Image.new("L", size, dice.randint(0, 120))
    pen, top, ink = ImageDraw.Draw(image), _BASELINE - CAPITAL, dice.randint(140, 255)
    if dice.chance(0.4):
        pitch, fill, weight = dice.randint(CAPITAL, CAPITAL + 8), dice.randint(0, 255), dice.randint(1, 4)
        for left in range(dice.randrange(pitch), size[0], pitch):
            pen.rounded_rectangle(
                (left, top, left + CAPITAL, _BASELINE), weight * (pitch % 3), fill, ink, weight
            )
        return image
    for _ in range(size[0] // 30):
        x, y = dice.uniform(0, size[0]), top + dice.uniform(-15, 15)
        box = x, y, x + dice.uniform(1, 40), y + dice.uniform(1, 50)
        getattr(pen, dice.choice(["rectangle", "ellipse", "line"]))(
            box, dice.randint(0, 255), width=dice.randint(1, 4)
        )
    return image


def _captured(image: Image.Image, dice: Dice) -> Image.Image:
    """Scale a picture to the size that a screenshot might give it, with the faults of one."""
    if dice.chance(0.08):
        slant, tilt = dice.uniform(-0.05, 0.2), dice.uniform(-5, 5) / image.width
        skew = 1, slant, -slant * (_BASELINE - CAPITAL / 2), tilt, 1, -tilt * image.width / 2
        image = image.transform(image.size, Image.Transform.AFFINE, skew, fillcolor=image.getpixel((0, 0)))
    zoom = dice.choice([dice.uniform(7.5, 14), dice.uniform(10, 24), dice.uniform(14, 24)]) / CAPITAL
    stretch = dice.choice([1, dice.uniform(0.75, 1.45)])
    size = round(image.width * zoom * stretch), round(image.height * zoom)
    image = image.resize(
        size, dice.choice([Image.Resampling.BOX, Image.Resampling.HAMMING, Image.Resampling.BICUBIC])
    )
    if dice.chance(0.15):
        image = image.filter(ImageFilter.GaussianBlur(zoom * dice.uniform(0.7, 1.8)))
    if dice.chance(0.2):
        image.save(file := io.BytesIO(), "JPEG", quality=dice.randint(25, 85))
        image = Image.open(file)
    return image


def _labels(placed: list[_Placed], steps: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Label each step. `steps` holds their places in the picture."""
    symbols, is_middle, starts = (
        np.zeros(len(steps), np.uint8),
        np.zeros(len(steps), bool),
        np.zeros(len(steps), bool),
    )
    if not placed:
        return symbols, is_middle, starts
    middles = np.array([(one.box[0] + one.box[2]) / 2 for one in placed])
    distances = abs(steps[:, None] - middles) / (steps[1] - steps[0])
    nearest, distance = distances.argmin(axis=1), distances.min(axis=1)
    # A symbol is named near its middle, but an empty step must part it from the next.
    is_near = (distance < 1.4) & ((distances < distance[:, None] + 1).sum(axis=1) == 1)
    symbols = np.array([SYMBOLS.index(one.symbol) for one in placed], np.uint8)[nearest] * (
        is_near | (distance <= 0.5)
    )
    return symbols, distance <= 0.5, np.array([one.starts_a_word for one in placed])[nearest]
