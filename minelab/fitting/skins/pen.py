"""This module draws the marks that people add to a screenshot: letters, dots, rings and lines."""

import math
import string

import numpy as np
from PIL import Image, ImageDraw

from minelab.fitting.skins import lettering
from minelab.fitting.skins.paint import BLACK, WHITE, Colour, Dice
from minelab.vision.lattice import Lattice, patches

# The letters that resemble digits are drawn more often. Those that some fonts draw just like a 0 or a 1 are left out.
_LETTERS = "".join(sorted(set(string.ascii_letters) - set("IOlo"))) + 3 * "ABDGJSTZabdgsy!"
_INKS = (BLACK, BLACK, WHITE, (255, 0, 0), (255, 0, 0), (0, 0, 255), (0, 140, 0), (255, 230, 0))


def scribble(image: Image.Image, lattice: Lattice, dice: Dice) -> tuple[np.ndarray, np.ndarray]:
    """Draw marks on a few cells. Return masks of the cells that are marked, and of those that are illegible."""
    pen, pitch = ImageDraw.Draw(image, "RGBA"), lattice.pitch[0]
    before, is_covered = patches(image, lattice).astype(int), np.zeros((lattice.rows, lattice.columns), bool)
    for y, x in dice.sample(list(np.ndindex(is_covered.shape)), dice.randint(3, 8)):
        ink: Colour = dice.choice([dice.choice(_INKS), dice.colour()])
        paint = (*ink, dice.choice([255, 255, 255, dice.randint(130, 255)]))
        scatter = dice.choice([0, 0.05, 0.14])
        middle = np.array(lattice.point(dice.gauss(x + 0.5, scatter), dice.gauss(y + 0.5, scatter)))
        width = max(1, round(pitch * dice.uniform(0.04, 0.16)))
        kind = dice.choice(["letter", "letter", "letter", "dot", "dot", "ring", "line", "underline"])
        if kind == "letter":
            font = lettering.font(dice.choice(lettering.FONTS), 2 * round(pitch * dice.uniform(0.25, 0.52)))
            pen.text(middle.tolist(), dice.choice(_LETTERS), paint, font, "mm")
        elif kind == "dot":
            pen.circle(middle.tolist(), pitch * dice.uniform(0.06, 0.45), paint)
        elif kind == "ring":
            pen.circle(middle.tolist(), pitch * dice.uniform(0.25, 0.7), outline=paint, width=width)
        else:
            turn = dice.uniform(0, math.pi) if kind == "line" else dice.gauss(0, 0.05)
            half = pitch * dice.uniform(0.25, 0.7) * np.array([math.cos(turn), math.sin(turn)])
            if kind == "underline":
                middle[1] += pitch * dice.uniform(0.22, 0.4)
            pen.line([*(middle - half), *(middle + half)], paint, width)
        is_covered[y, x] = kind in ("letter", "dot")
    change = abs(patches(image, lattice) - before)[..., 5:-5, 5:-5, :].max(axis=-1)
    is_marked = (change > 25).mean(axis=(2, 3)) > 0.04
    return is_marked, is_marked & is_covered
