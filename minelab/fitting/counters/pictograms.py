"""This module draws the icons that stand beside a game's numbers: flags, mines, clocks and buttons."""

import math
from functools import cache

from PIL import Image, ImageChops, ImageDraw

from minelab.fitting.skins import icons, lettering
from minelab.fitting.skins.paint import BLACK, SIDE, WHITE, Dice, VariedDice
from minelab.vision.counter.lines import Ink
from minelab.vision.counter.network import CLOCK_ICON, FLAG_ICON, MINE_ICON, OTHER

_SIGNS = "☰✕✕□□○◁▶▼↻↺⟳⊗⊕★♥☺☹←→⋮✓▢◯■❐♪≡⊞"


@cache
def pictogram(symbol: str, seed: int) -> tuple[Image.Image, Image.Image]:
    """Return an icon's amount of some ink, and its mask."""
    dice, image = VariedDice(seed), Image.new("RGBA", (SIDE, SIDE))
    if symbol == OTHER and dice.chance(0.6):
        _face(image, dice)
    elif symbol == OTHER:
        image = Image.merge(
            "RGBA", [lettering.typeset(dice.choice(_SIGNS), lettering.SANS, dice.randint(0, 1))] * 4
        )
    elif symbol == CLOCK_ICON:
        _clock(image, dice)
    else:
        (icons.flag if symbol == FLAG_ICON else icons.mine)(image, dice.colour(), dice)
        if dice.chance(0.15):  # The icon is on a button.
            button = Image.new("RGBA", image.size)
            ImageDraw.Draw(button).rounded_rectangle(
                (0, 0, SIDE, SIDE), dice.choice([0, 8, SIDE]), dice.colour()
            )
            image = Image.alpha_composite(button, image)
            return Image.fromarray(dice.choice([Ink.LIGHT, Ink.DARK]).amount(image)), image.getchannel("A")
    image = image.crop(image.getbbox())
    amount = Image.fromarray(
        dice.choice([Ink.LIGHT, Ink.DARK, Ink.DARK, Ink.COLOURFUL]).amount(image.convert("RGB"))
    )
    is_invisible = not ImageChops.multiply(amount, image.getchannel("A")).getbbox()
    if is_invisible or (symbol in (FLAG_ICON, MINE_ICON) and dice.chance(0.3)):
        amount = Image.new("L", image.size, 255)
    return amount, image.getchannel("A")


def _face(image: Image.Image, dice: Dice) -> None:
    """Draw the face that starts a new game. It is round like a clock or a mine, and often stands beside the counter."""
    pen, middle, radius, weight = ImageDraw.Draw(image), SIDE / 2, dice.uniform(15, 21), dice.randint(1, 4)
    skin, lines = dice.choice(
        [*[((255, 240, 0), BLACK)] * 3, (None, WHITE), (None, BLACK), (dice.colour(), BLACK)]
    )
    if dice.chance(0.4):
        pen.rectangle((0, 0, SIDE - 1, SIDE - 1), dice.colour(), dice.colour(), dice.randint(1, 4))

    def around(x: float, y: float, across: float, down: float) -> tuple[float, float, float, float]:
        return middle + x - across, middle + y - down, middle + x + across, middle + y + down

    pen.ellipse(around(0, 0, radius, radius), skin, lines, dice.choice([weight, 0]) if skin else weight)
    apart, eye = radius * dice.uniform(0.28, 0.42), dice.choice([(2, 2), (2, 4), (3, 3), (6, 4)])
    for x in (-apart, apart):
        pen.ellipse(around(x, -radius / 4, *eye), lines)
    y, start = dice.choice([(0.1, 20), (0.2, 20), (0.7, 200)])
    mouth = around(0, y * radius, radius * dice.uniform(0.35, 0.6), radius * dice.uniform(0.1, 0.5))
    getattr(pen, dice.choice(["arc", "arc", "chord"]))(mouth, start, start + 140, lines, width=weight + 1)


def _clock(image: Image.Image, dice: Dice) -> None:
    pen, (x, y), radius, weight = ImageDraw.Draw(image), (SIDE / 2, SIDE / 2 + 3), 18, dice.randint(2, 5)
    rim, face, hands = dice.choice(
        [(WHITE, None, WHITE), (BLACK, None, BLACK), (WHITE, WHITE, BLACK), (dice.colour(), WHITE, BLACK)]
    )
    pen.ellipse((x - radius, y - radius, x + radius, y + radius), face, rim, weight)
    for length in dice.choice([(12,), (12, 9), (12, 9)]):
        angle = dice.choice([0, dice.uniform(0, 2 * math.pi)]) if length == 12 else dice.uniform(1.5, 4.7)
        pen.line([(x, y), (x + length * math.sin(angle), y - length * math.cos(angle))], hands, weight)
    if dice.chance(0.5):  # A stopwatch has buttons.
        pen.line([(x - 6, y - radius - 5), (x + 6, y - radius - 5)], rim, 4)
        pen.line([(x + 12, y - 12), (x + 17, y - 17)], rim, 4)
