"""This module makes the cell network's training samples: patches of drawn boards, each with the sight that it shows."""

import numpy as np

from minelab.cells import Region
from minelab.fitting.skins.paint import Dice, VariedDice
from minelab.fitting.skins.pen import changed_shares, litter, scribble
from minelab.fitting.skins.scene import any_skin, staged, worn
from minelab.fitting.skins.sprites import HIDDEN, ZERO
from minelab.fitting.skins.terminal import Terminal
from minelab.vision.lattice import PATCH, Lattice, patches
from minelab.vision.network import OTHER

ILLEGIBLE = -1  # A cell under a letter or a dot has this sight, and the network need not name it.
_COLUMNS, _ROWS = 5, 5
_SPRITE_SHARES = (2.5, 7, 5, 5.5, 4.5, 4, 4, 3.5, 3.5, 6, 3.5, 1.5, 5, 4, 1.5, 1.5, 1.5, 1.5, 0.5)
_OUTSIDE = 3  # This many patches are taken from around the board.


def sample(seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Draw one skin. Return its patches, their sights, and whether each has a pen's mark."""
    dice = VariedDice(seed)
    skin, pitch = (
        any_skin(dice),
        dice.choice([16, dice.randint(11, 24), dice.randint(20, 32), dice.randint(28, 44)]),
    )
    shown = np.reshape(
        dice.choices(range(len(_SPRITE_SHARES)), _SPRITE_SHARES, k=_COLUMNS * _ROWS), (_ROWS, -1)
    )
    if dice.chance(0.2):
        shown[:2, :2] = dice.choice([HIDDEN, ZERO])
    images, sight_of_sprite, _ = zip(*skin.sprites(), strict=True)
    image, lattice = staged(list(images), shown, skin, pitch, dice, (1.1, 1.1, 1.1, 1.1))
    sights, clean = np.array(sight_of_sprite)[shown], image.copy()
    if dice.chance(0.35):
        litter(image, lattice, dice)
        shares = changed_shares(clean, image, lattice)
        sights = np.select([shares > 0.6, shares > 0.25], [OTHER, ILLEGIBLE], sights)
    if dice.chance(0.4):
        cells = dice.sample([list(cell) for cell in np.ndindex(shown.shape)], dice.randint(2, 6))
        is_hidden = scribble(image, lattice, cells, dice)
        sights[is_hidden & (changed_shares(clean, image, lattice) > 0.04)] = ILLEGIBLE
    is_marked = changed_shares(clean, image, lattice) > 0.04
    image, lattice = worn((image, lattice), dice)
    others = [patches(image, misplaced(lattice, dice)._replace(columns=1, rows=1))[0] for _ in range(4)]
    if is_cropped := dice.chance(0.12):
        left, top = (round(place) for place in lattice.point(dice.uniform(0, 0.3), dice.uniform(0, 0.3)))
        right, bottom = lattice.point(_COLUMNS - dice.uniform(0, 0.3), _ROWS - dice.uniform(0, 0.3))
        image, lattice = image.crop((left, top, round(right), round(bottom))), lattice.moved(-left, -top)
    seen = patches(image, jittered(lattice, dice).part(Region(0, 0, _COLUMNS, _ROWS).grown(1)))
    ring = [
        cell for cell in np.ndindex(seen.shape[:2]) if not (0 < cell[0] <= _ROWS and 0 < cell[1] <= _COLUMNS)
    ]
    around = np.stack([seen[cell] for cell in dice.sample(ring, _OUTSIDE)])
    found = np.concatenate([seen[1:-1, 1:-1].reshape(-1, PATCH, PATCH, 3), around, *others])
    # Nothing but its place tells a row's number in a terminal from a clue.
    outside = [ILLEGIBLE if is_cropped or isinstance(skin, Terminal) else OTHER] * _OUTSIDE
    sights = np.array([*sights.ravel(), *outside, *[OTHER] * len(others)])
    return found, sights, np.pad(is_marked.ravel(), (0, len(found) - is_marked.size))


def jittered(lattice: Lattice, dice: Dice) -> Lattice:
    """Return a lattice that is slightly off the cells, as one that was fitted to a picture is."""
    spread = dice.choice([0.01, 0.03, 0.06])
    x, y, right, bottom = (dice.gauss(0, spread / 2) for _ in range(4))
    lattice = lattice._replace(origin=lattice.point(dice.gauss(0, spread), dice.gauss(0, spread)))
    box = *lattice.point(x, y), *lattice.point(lattice.columns + right, lattice.rows + bottom)
    return Lattice.filling(box, lattice.columns, lattice.rows)


def misplaced(lattice: Lattice, dice: Dice) -> Lattice:
    """Return a lattice that has the wrong pitch, or that is shifted off the board's cells."""
    if dice.chance(0.45):
        shift = [dice.choice([0.5, dice.uniform(0.33, 0.67)]), dice.choice([0, 0, 0.5, dice.random()])]
        dice.shuffle(shift)
        return lattice._replace(
            origin=lattice.point(dice.randint(0, 3) + shift[0], dice.randint(0, 3) + shift[1])
        )
    scale = dice.choice([0.5, 2, 2, 2, 3, dice.uniform(1.8, 2.5)])
    scales = dice.choice([(scale, scale), (scale, 1), (1, scale)])
    origin = lattice.point(*(dice.randint(0, 2) + dice.choice([0, 0, 0.5]) * (each != 1) for each in scales))
    return lattice._replace(origin=origin, pitch=(lattice.pitch[0] * scales[0], lattice.pitch[1] * scales[1]))
