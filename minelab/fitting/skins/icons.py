"""This module draws flags, mines, decorations and the mouse pointer."""

import math

from PIL import Image, ImageDraw

from minelab.fitting.skins.lettering import SANS, typeset
from minelab.fitting.skins.paint import BLACK, SIDE, WHITE, Colour, Dice


def flag(image: Image.Image, ground: Colour, dice: Dice) -> None:
    pen, middle = ImageDraw.Draw(image), SIDE / 2
    cloth = dice.against(ground, dice.near((235, 20, 20), 35) if dice.chance(0.6) else None, 35)
    if dice.chance(0.12):
        return _printed_flag(image, ground, cloth, dice)
    pole = dice.choice(
        [
            cloth,
            cloth,
            dice.shade(ground, 20, 90),
            *[dice.against(ground, wish, 25) for wish in (BLACK, BLACK, WHITE)],
        ]
    )
    height, way = dice.uniform(*dice.choice([(13, 24), (22, 38), (22, 38)])), dice.choice([-1, 1])
    width, drop = height * dice.uniform(0.33, 0.9), height * dice.uniform(0.36, 0.68)
    x, top = middle - way * width * dice.uniform(0.1, 0.5), middle - height / 2 + dice.uniform(-2, 2)
    bottom, tip, lean = top + height, x + way * width, dice.choice([0, 0, 0, dice.uniform(-5, 5)])
    pen.line([(x, top), (x + lean, bottom)], pole, dice.randint(2, 4))
    if dice.chance(0.1 if pole == cloth else 0.7):  # In one colour, a flag on a foot is too like a 1.
        half, rise, foot = height * dice.uniform(0.15, 0.45), height * dice.uniform(0.1, 0.3), x + lean
        foot = dice.choice([foot, (foot + middle) / 2])
        pen.rectangle((foot - half, bottom - rise * 0.6, foot + half, bottom), pole)
        pen.rectangle((foot - half / 2, bottom - rise, foot + half / 2, bottom), pole)
    x, wave, fold = x - way * 1.5, dice.uniform(0, 4), (x + tip) / 2
    pennant = [(tip, top + drop * dice.choice([0.5, 0.5, dice.uniform(0.3, 1)]))]
    fly = [
        (tip, top + wave),
        (tip - way * dice.choice([0, 0, 5]), top + wave + drop / 2),
        (tip, top + drop + wave),
    ]
    banner = [(fold, top), (fold, top + wave), *fly, (fold, top + drop + wave), (fold, top + drop)]
    pen.polygon(
        [(x, top), *(pennant if dice.chance(0.4 if pole == cloth else 0.65) else banner), (x, top + drop)],
        cloth,
    )


def _printed_flag(image: Image.Image, ground: Colour, cloth: Colour, dice: Dice) -> None:
    mask = typeset(dice.choice("⚑⚑⚑⚐"), SANS, dice.randint(0, 1))
    height = dice.randint(16, 34)
    mask = mask.resize((round(height * dice.uniform(0.7, 1)), height), Image.Resampling.BILINEAR)
    x, y = (round((SIDE - size) / 2 + dice.uniform(-3, 3)) for size in mask.size)
    image.paste(dice.choice([cloth, dice.against(ground, dice.choice([BLACK, WHITE]))]), (x, y), mask)


def mine(image: Image.Image, ground: Colour, dice: Dice) -> None:
    pen, middle, radius = ImageDraw.Draw(image), SIDE / 2 + dice.uniform(-1, 2), dice.uniform(9, 15)
    colour = dice.against(ground, dice.near((15, 15, 15), 15) if dice.chance(0.75) else None)
    spikes, width, reach = (
        dice.choice([8, 8, 8, 6, 12, 1]),
        dice.randint(2, 5),
        radius * dice.uniform(1.25, 1.5),
    )
    short = dice.choice([1, 0.85])
    for n in range(spikes):
        angle, length = 2 * math.pi * n / spikes - (spikes == 1), reach * (short if n % 2 else 1)
        end = middle + length * math.cos(angle), middle + length * math.sin(angle)
        pen.line([(middle, middle), end], colour, width)
    pen.ellipse((middle - radius, middle - radius, middle + radius, middle + radius), colour)
    if dice.chance(0.65):
        pen.ellipse((middle - 7, middle - 7, middle - 1, middle - 1), WHITE)


def sparkles(image: Image.Image, ground: Colour, dice: Dice) -> None:
    pen, colour = ImageDraw.Draw(image), dice.against(ground)
    for _ in range(dice.randint(1, 5)):
        x, y, arm = dice.uniform(6, 42), dice.uniform(6, 42), dice.uniform(1, 5)
        pen.line([(x - arm, y), (x + arm, y)], colour, 2)
        pen.line([(x, y - arm), (x, y + arm)], colour, 2)
        pen.ellipse((x - arm / 2, y - arm / 2, x + arm / 2, y + arm / 2), colour)


def pointer(image: Image.Image, x: float, y: float, size: float) -> None:
    outline = (0, 0), (0, 0.85), (0.2, 0.67), (0.35, 1), (0.48, 0.94), (0.34, 0.62), (0.6, 0.62)
    ImageDraw.Draw(image).polygon([(x + size * a, y + size * b) for a, b in outline], WHITE, BLACK)
