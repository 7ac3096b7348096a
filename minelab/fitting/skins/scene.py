"""This module draws a board in its window, as a screenshot might show it. A scene is that image and its lattice."""

import io
import string

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from minelab.cells import FLAG, HIDDEN, MINE, Codes
from minelab.fitting.skins import lettering
from minelab.fitting.skins.paint import BLACK, WHITE, Dice, mixed
from minelab.fitting.skins.skin import Skin
from minelab.vision.lattice import Lattice
from minelab.vision.network import BLANK_HIDDEN, BLANK_OPEN, FLAGGED, MINED

Scene = tuple[Image.Image, Lattice]


def screenshot(codes: Codes, seed: int, pitch: int | None = None) -> Scene:
    """Draw a position in a random skin."""
    dice = Dice(seed)
    skin = Skin(dice)
    sights = np.select(
        [codes == 0, codes == HIDDEN, codes == FLAG, codes == MINE],
        [BLANK_OPEN, BLANK_HIDDEN, FLAGGED, MINED],
        codes.astype(int),
    )
    return staged(skin.sprites(), sights, skin, pitch or dice.randint(16, 48), dice)


def staged(sprites: list[Image.Image], shown: np.ndarray, skin: Skin, pitch: int, dice: Dice) -> Scene:
    """Draw a board with a frame, text and buttons around it. `shown` gives the index of each cell's sprite."""
    filter = dice.choice([Image.Resampling.BOX, Image.Resampling.BILINEAR, Image.Resampling.HAMMING])
    cells = np.stack([np.asarray(sprite.resize((pitch, pitch), filter)) for sprite in sprites])[shown]
    rows, columns = shown.shape
    if skin.chequer:
        odd = np.indices(shown.shape).sum(axis=0) % 2 == 1
        cells[odd] = np.maximum(cells[odd], round(skin.chequer)) - round(skin.chequer)
    board = Image.fromarray(cells.transpose(0, 2, 1, 3, 4).reshape(rows * pitch, columns * pitch, 3))
    left, top = (round(pitch * dice.uniform(1.1, most)) for most in (1.6, 3))
    paper = dice.choice([dice.colour(), dice.colour(), skin.line, dice.shade(skin.hidden, 0, 40)])
    image = Image.new("RGB", (board.width + 2 * left, board.height + top + left), paper)
    _clutter(image, paper, pitch, top, dice)
    lattice = Lattice((left, top), (pitch, pitch), columns, rows)
    _frame(image, lattice, paper, dice)
    image.paste(board, (left, top))
    return image, lattice


def worn(scene: Scene, dice: Dice) -> Scene:
    """Degrade a scene at random: it may be scaled, blurred, dithered or compressed."""
    image, lattice = scene
    if dice.chance(0.35):
        scale = max(dice.uniform(0.6, 1.4), 10.5 / lattice.pitch[0])
        size = round(image.width * scale), round(image.height * scale)
        box = np.array(lattice.box) * np.tile(np.divide(size, image.size), 2)
        lattice = Lattice.filling(box.tolist(), lattice.columns, lattice.rows)
        image = image.resize(size, dice.choice([Image.Resampling.NEAREST, Image.Resampling.BICUBIC]))
    if dice.chance(0.18):
        image = image.filter(ImageFilter.GaussianBlur(dice.uniform(0.015, 0.045) * lattice.pitch[0]))
    if dice.chance(0.04):
        image = image.convert("P").convert("RGB")  # dithered, as in a GIF
    elif dice.chance(0.3):
        file = io.BytesIO()
        image.save(file, "JPEG", quality=dice.randint(45, 92))
        image = Image.open(file).convert("RGB")
    return image, lattice


def _frame(image: Image.Image, lattice: Lattice, paper: tuple[int, int, int], dice: Dice) -> None:
    pen, (left, top, right, bottom) = ImageDraw.Draw(image), lattice.box
    widths = [max(1, round(lattice.pitch[0] * dice.uniform(0.02, 0.4))) for _ in range(dice.randint(0, 3))]
    for reach in np.cumsum(widths)[::-1].tolist():
        x0, y0, x1, y1 = left - reach, top - reach, right + reach - 1, bottom + reach - 1
        colour = dice.choice([dice.colour(), paper, mixed(paper, BLACK, 0.4), mixed(paper, WHITE, 0.8)])
        pen.rectangle((x0, y0, x1, y1), colour)
        if dice.chance(0.4):
            corner = [(x1, y0), (x1, y1), (x0, y1), (left, bottom), (right, top)]
            pen.polygon(corner, mixed(colour, WHITE, 0.8))


def _clutter(image: Image.Image, paper: tuple[int, int, int], pitch: int, top: int, dice: Dice) -> None:
    pen = ImageDraw.Draw(image)
    for _ in range(dice.randint(0, 7)):
        x = dice.uniform(-pitch, image.width)
        y = dice.choice([dice.uniform(-pitch / 2, top - pitch * 0.8), image.height - pitch * dice.random()])
        ground = paper
        if dice.chance(0.55):
            ground, box = (
                dice.colour(),
                (x, y, x + pitch * dice.uniform(1.3, 6), y + pitch * dice.uniform(0.6, 1.6)),
            )
            pen.rounded_rectangle(box, dice.choice([0, 0, 4]), ground, dice.colour(), dice.randint(0, 2))
        text = "".join(dice.choices(dice.choice([string.digits, string.ascii_letters]), k=dice.randint(2, 7)))
        face = lettering.font(dice.choice(lettering.FONTS), 2 * round(pitch * dice.uniform(0.2, 0.6)))
        pen.text((x + 3, y + 1), text, dice.against(ground), face)
