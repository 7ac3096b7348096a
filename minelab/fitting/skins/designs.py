"""This module builds tiles at random from a shape, a surface and an edge, as a style sheet would."""

import math

import numpy as np
from PIL import Image

from minelab.fitting.skins.paint import SIDE, Colour, Dice

_Y, _X = np.mgrid[:SIDE, :SIDE].astype(np.float32) - (SIDE - 1) / 2


class Design:
    """A design is the shape and shading of a tile, which can be drawn in any colour.

    `outline` is the radius of the corners, or None for an octagon. `gap` is the space around the tile. A
    `quiet` design has faint shading, so that a digit on it stays legible.
    """

    def __init__(self, dice: Dice, outline: float | None, gap: float, quiet: bool) -> None:
        self._dice, self._depth = dice, _depth(outline, gap)
        self._cover = np.clip(self._depth + 0.5, 0, 1)[..., None]
        surfaces = dice.choice([0, 0, 0, 1] if quiet else [0, 1, 1, 1, 2])
        edges = dice.choice([0, 0, 1, 1] if quiet else [0, 1, 1, 2])
        light = sum((self._surface(quiet) for _ in range(surfaces)), np.zeros_like(_X))
        light = light * (0.3 if quiet else 1) + sum(self._edge(quiet) for _ in range(edges))
        self._light = light[..., None] * dice.choice([(1, 1, 1), [dice.uniform(0.2, 1.4) for _ in range(3)]])
        self._shadow = np.zeros_like(self._cover)
        if not quiet and dice.chance(0.25):
            fallen = np.roll(self._depth, (dice.randint(0, 4), dice.randint(0, 3)), (0, 1))[..., None]
            self._shadow = np.clip(fallen / 4 + 0.7, 0, 1) * dice.uniform(-70, 30)

    def tile(self, colour: Colour, ground: Colour) -> Image.Image:
        pixels = self._cover * (self._light + colour) + (1 - self._cover) * (self._shadow + ground)
        return Image.fromarray(np.clip(pixels, 0, 255).astype(np.uint8))

    def _surface(self, quiet: bool) -> np.ndarray:
        dice = self._dice
        angle = dice.choice([math.pi / 4, -math.pi / 4, math.pi / 2, dice.uniform(0, math.pi)])
        along, strength = _X * math.cos(angle) + _Y * math.sin(angle), dice.uniform(8, 60) * dice.sign()
        bold = [] if quiet else ["stripes", "stripes", "shine", "spots"]
        match dice.choice(["slope", "shine", "grain", *bold]):
            case "slope":
                return strength * along / 24
            case "shine":
                reach = np.hypot(_X - dice.uniform(-12, 4), _Y - dice.uniform(-14, 4)) / dice.uniform(9, 30)
                return dice.uniform(20, 170) * np.maximum(1 - reach, 0)
            case "stripes":
                wave = np.sin(along * 2 * math.pi / dice.uniform(4, 14) + dice.uniform(0, 6))
                return 1.5 * strength * np.clip(3 * (wave - dice.uniform(0, 0.7)), 0, 1)
            case "spots":
                period = dice.choice([8, 12, 16]) / (2 * math.pi)
                return strength * (np.cos(_X / period) + np.cos(_Y / period) > dice.uniform(0, 1.4))
        grain = dice.choice([2, 3, 4, 6])
        noise = np.random.default_rng(dice.getrandbits(32)).normal(0, abs(strength) / 3, (SIDE // grain,) * 2)
        return noise.repeat(grain, 0).repeat(grain, 1)

    def _edge(self, quiet: bool) -> np.ndarray:
        dice, depth = self._dice, self._depth
        strength, width = (
            dice.uniform(12, 70 if quiet else 170) * dice.sign(),
            dice.uniform(1, 3 if quiet else 5),
        )
        bold = [] if quiet else ["ring", "lip", "relief"]
        match dice.choice(["line", "line", "glow", "relief", *bold]):
            case "line":
                return strength * np.clip(width - depth + 0.5, 0, 1)
            case "ring":
                return strength * np.clip(1.5 - abs(depth - dice.uniform(3, 9)), 0, 1)
            case "glow":
                return strength * np.exp(-np.maximum(depth, 0) / (1.3 * width))
            case "lip":
                return -min(abs(strength), 80) * (np.roll(depth, -round(1.7 * width), 0) < 0.5) * (_Y > 0)
        facing = np.add(*np.gradient(depth)) * (-1 if quiet else 1)
        return 0.6 * abs(strength) * facing * np.clip(1.7 * width - depth, 0, dice.choice([1, 1.5]))


def _depth(radius: float | None, gap: float) -> np.ndarray:
    """Return how far each pixel lies inside a square with corners of this radius, or an octagon if it is None."""
    x, y, half = abs(_X), abs(_Y), SIDE / 2 - gap
    if radius is None:
        return half - np.maximum(np.maximum(x, y), (x + y) / 1.45)
    x, y = x - half + (radius := min(radius, half)), y - half + radius
    return radius - np.hypot(np.maximum(x, 0), np.maximum(y, 0)) - np.minimum(np.maximum(x, y), 0)
