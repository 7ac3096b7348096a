"""Pictures of games, cropped at random and drawn on with a pen.

`python tests/marked_pictures.py FIRST_SEED COUNT` reads so many of them, and counts the verdicts.
"""

import io
import sys
from collections import Counter
from typing import NamedTuple

import numpy as np
from midgames import position
from PIL import Image, ImageDraw

import minelab as ml
from minelab.cells import MINE, beside, is_clue, neighbours
from minelab.fitting.skins import lettering
from minelab.fitting.skins.paint import Dice
from minelab.fitting.skins.scene import screenshot, worn
from minelab.vision.lattice import Lattice

PENS = ("red", "red", "black", "black", "blue", "green", "white", "yellow", "orange", "magenta")


class Picture(NamedTuple):
    image: Image.Image
    lattice: Lattice  # of the whole board, so it may reach beyond the image
    codes: np.ndarray
    mines: np.ndarray


def drawn(seed):
    """A game in a made-up skin, cropped and marked."""
    codes, mines, _ = position(seed)
    return marked(Picture(*worn(screenshot(codes, seed), Dice(seed)), codes, mines), seed)


def marked(picture, seed):
    dice = Dice(f"marks {seed}")
    # People crop and mark the cells that they are thinking about, which are those near the frontier.
    opened = is_clue(picture.codes)
    frontier = np.argwhere(beside(opened) & beside(~opened))[:, ::-1].tolist()
    picture = _cropped(picture, dice.choice(frontier), dice)
    pitch, pen = picture.lattice.pitch[0], ImageDraw.Draw(picture.image, "RGBA")
    in_sight = [cell for cell in frontier if _holds(picture.image, picture.lattice.middle(cell))] or frontier
    for _ in range(dice.randint(1, 3)):
        ink = Image.new("RGB", (1, 1), dice.choice([*PENS, dice.colour()])).getpixel((0, 0))
        ink = (*ink, dice.choice([255, 255, 255, 150]))
        draw, scatter = dice.choice([_dot, _letter, _line, _circle]), dice.choice([0, 0.08, 0.2])
        shape = dice.random()
        for x, y in dice.choices(in_sight, k=dice.choice([1, 1, 2, 4])):
            spot = picture.lattice.point(dice.gauss(x + 0.5, scatter), dice.gauss(y + 0.5, scatter))
            # One pen often makes the very same mark several times, as a stamp does.
            draw(pen, spot, pitch, ink, Dice(shape if dice.chance(0.6) else dice.random()))
    if dice.chance(0.15):
        picture.image.save(data := io.BytesIO(), "JPEG", quality=dice.randint(70, 95))
        return picture._replace(image=Image.open(data).convert("RGB"))
    return picture


def _holds(image, point):
    return 0 <= point[0] < image.width and 0 <= point[1] < image.height


def _cropped(picture, cell, dice):
    """Each side is left whole, cut along a line or cut through cells. At least seven lines remain around `cell`."""
    lattice, box = picture.lattice, [0, 0, *picture.image.size]
    for axis, count in enumerate((lattice.columns, lattice.rows)):
        kept = dice.choice([size for size in (8, 9, 16, dice.randint(min(7, count), count)) if size <= count])
        first = int(np.clip(cell[axis] - dice.randint(2, kept - 3), 0, count - kept))
        for end, line, outwards in ((axis, first, -1), (axis + 2, first + kept, 1)):
            if dice.chance(0.6 if 0 < line < count else 0.25):
                place = line + outwards * dice.choice([0, dice.uniform(0, 0.3), dice.random()])
                box[end] = int(np.clip(round(lattice.point(place, place)[axis]), 0, picture.image.size[axis]))
    return picture._replace(image=picture.image.crop(box), lattice=lattice.moved(-box[0], -box[1]))


def _dot(pen, spot, pitch, ink, dice):
    pen.circle(spot, pitch * dice.uniform(0.08, 0.42), ink)


def _letter(pen, spot, pitch, ink, dice):
    font = lettering.font(dice.choice(lettering.FONTS), 2 * round(pitch * dice.uniform(0.25, 0.5)))
    pen.text(spot, dice.choice("ABCDEFGHIJLMOSTXYZabcdxy?!"), ink, font, "mm")


def _line(pen, spot, pitch, ink, dice):
    """An underline, a stroke through the cell, or a long line across the board."""
    turn, reach, drop = dice.choice(
        [(0, 0.3, dice.uniform(0.25, 0.4)), *[(dice.uniform(0, np.pi), length, 0) for length in (0.4, 3)]]
    )
    middle, half = np.add(spot, (0, drop * pitch)), reach * pitch * np.array([np.cos(turn), np.sin(turn)])
    pen.line([*(middle - half), *(middle + half)], ink, _thickness(pitch, dice))


def _circle(pen, spot, pitch, ink, dice):
    radius = pitch * dice.choice([dice.uniform(0.25, 0.6), dice.uniform(0.6, 2)])
    pen.circle(spot, radius, outline=ink, width=_thickness(pitch, dice))


def _thickness(pitch, dice):
    return max(1, round(pitch * dice.uniform(0.04, 0.16)))


def verdict(picture):
    """Refused; unsafe, if a mine is called safe; misread, if a premise is false all the same; or else right."""
    try:
        capture = ml.read_capture(picture.image)
    except ml.FormatError:
        return "refused"
    if capture.is_straightened:
        return "straightened"  # Its cells cannot be matched with the true ones.
    height, width = picture.codes.shape

    def true_cell(cell):
        middle = capture.lattice.middle(cell)
        return tuple(
            np.floor(np.subtract(middle, picture.lattice.origin) / picture.lattice.pitch).astype(int)
        )

    def is_on_board(x, y):
        return 0 <= x < width and 0 <= y < height

    try:
        safe = ml.deduce(capture.board).safe
    except ml.ImpossibleBoard:
        return "misread"
    if any(is_on_board(x, y) and picture.mines[y, x] for x, y in map(true_cell, safe)):
        return "unsafe"
    board = capture.board
    for cell in capture.region.cells():
        if is_clue(code := board.code(cell)) or code == MINE:
            x, y = true_cell(cell)
            if not is_on_board(x, y) or picture.codes[y, x] != code:
                return "misread"
            if any(not board.holds(near) and is_on_board(*true_cell(near)) for near in neighbours(cell)):
                return "misread"
    return "right" if board.mines in (None, picture.mines.sum()) else "misread"


def seeded_verdict(seed):
    return verdict(drawn(seed))


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    verdicts = Counter()
    for seed in range(first, first + count):
        verdicts[word := seeded_verdict(seed)] += 1
        if word in ("unsafe", "misread"):
            print(seed, word, flush=True)
    print(dict(verdicts))
