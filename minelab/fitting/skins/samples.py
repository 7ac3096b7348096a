"""This module makes training samples: patches of drawn boards, each labelled with the sight that it shows."""

import numpy as np
from PIL import Image, ImageDraw

from minelab.cells import Region
from minelab.fitting.skins import icons
from minelab.fitting.skins.paint import Dice
from minelab.fitting.skins.pen import scribble
from minelab.fitting.skins.scene import staged, worn
from minelab.fitting.skins.skin import SIGHT_OF_SPRITE, Skin
from minelab.vision.lattice import PATCH, Lattice, patches
from minelab.vision.network import BLANK_HIDDEN, BLANK_OPEN, OTHER

ILLEGIBLE = -1  # A cell under a letter or a dot has this sight, and the network need not name it.
_COLUMNS, _ROWS = 6, 5
_SPRITE_SHARES = (2, 7, 5, 5.5, 4, 3.5, 3.5, 3, 3, 7, 3, 2, 7, 5, 1.5, 3, 1.5)
_JITTER = 0.035  # The lattice is moved by about this share of a cell.
_OUTSIDE = 7  # This many patches are taken from around the board.


def sample(seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Draw one skin. Return its patches, their sights, and whether each has a pen's mark."""
    dice = Dice(seed)
    skin, pitch = Skin(dice), dice.choice([16, dice.randint(12, 24), dice.randint(20, 36)])
    shown = np.reshape(
        dice.choices(range(len(_SPRITE_SHARES)), _SPRITE_SHARES, k=_COLUMNS * _ROWS), (_ROWS, -1)
    )
    if dice.chance(0.4):
        shown[:3, :2] = dice.choice([BLANK_HIDDEN, BLANK_OPEN])
    image, lattice = staged(skin.sprites(), shown, skin, pitch, dice)
    sights = SIGHT_OF_SPRITE[shown]
    _litter(image, lattice, sights, dice)
    is_marked = np.zeros(sights.shape, bool)
    if dice.chance(0.6):
        is_marked, is_illegible = scribble(image, lattice, dice)
        sights[is_illegible] = ILLEGIBLE
    image, lattice = worn((image, lattice), dice)
    around = Region(0, 0, _COLUMNS, _ROWS).grown(1)
    seen = patches(image, _moved(lattice, dice.gauss(0, _JITTER), dice.gauss(0, _JITTER), dice).part(around))
    ring = [
        cell for cell in np.ndindex(seen.shape[:2]) if not (0 < cell[0] <= _ROWS and 0 < cell[1] <= _COLUMNS)
    ]
    others = [np.stack([seen[cell] for cell in dice.sample(ring, _OUTSIDE)])]
    others += [patches(image, _misplaced(lattice, dice))[0] for _ in range(3)]
    found = np.concatenate([seen[1:-1, 1:-1].reshape(-1, PATCH, PATCH, 3), *others])
    more = (0, len(found) - sights.size)
    return found, np.pad(sights.ravel(), more, constant_values=OTHER), np.pad(is_marked.ravel(), more)


def _moved(lattice: Lattice, x: float, y: float, dice: Dice) -> Lattice:
    width, height = (pitch * dice.gauss(1, 0.004) for pitch in lattice.pitch)
    return lattice._replace(origin=lattice.point(x, y), pitch=(width, height))


def _misplaced(lattice: Lattice, dice: Dice) -> Lattice:
    """Return a lattice of two cells that has the wrong pitch, or that is shifted off the board's cells."""
    if dice.chance(0.55):
        shift = [dice.uniform(0.27, 0.73), dice.choice([0, 0.5, dice.random()])]
        dice.shuffle(shift)
        origin, scale = lattice.point(dice.randint(0, 3) + shift[0], dice.randint(0, 3) + shift[1]), 1.0
    else:
        scale = dice.choice([0.5, 0.5, 2, 2, 3, dice.uniform(1.6, 2.5), dice.uniform(0.3, 0.55)])
        origin = lattice.point(dice.randint(0, 3) / 2, dice.randint(0, 4) / 2)
    return Lattice(origin, (lattice.pitch[0] * scale, lattice.pitch[1] * scale), 2, 1)


def _litter(image: Image.Image, lattice: Lattice, sights: np.ndarray, dice: Dice) -> None:
    """Sometimes draw a pointer, a line or a button over the board.

    A small pointer or a line leaves a cell legible. A large pointer or a button changes its sight to OTHER.
    """
    pen, pitch = ImageDraw.Draw(image), lattice.pitch[0]
    x, y = dice.randrange(_COLUMNS), dice.randrange(_ROWS)
    if dice.chance(0.3):
        is_large = dice.chance(0.4)
        tip = (dice.uniform(0.2, 0.4), dice.uniform(0, 0.2)) if is_large else (dice.random(), dice.random())
        icons.pointer(image, *lattice.point(x + tip[0], y + tip[1]), pitch * (1 if is_large else 0.4))
        if is_large:
            sights[y, x] = OTHER
    elif dice.chance(0.15):
        ends = [lattice.point(x + dice.uniform(0, 1), row) for row in (0, _ROWS)]
        pen.line(ends, dice.colour(), max(1, round(pitch * dice.uniform(0.04, 0.12))))
    elif dice.chance(0.25):
        dx, dy = dice.choice([-1, 1]) * dice.uniform(0.2, 0.4), dice.uniform(-0.3, 0.3)
        corners = lattice.point(x + dx, y + dy), lattice.point(x + 1 + dx, y + 1 + dy)
        pen.rounded_rectangle(
            corners, pitch * dice.uniform(0, 0.5), dice.against((128, 128, 128)), dice.colour()
        )
        sights[y, x] = OTHER
