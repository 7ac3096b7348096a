"""Draws a position as bare pixels, quickly enough for a video. Each kind of cell is drawn once, and then copied."""

from functools import cache

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from minelab.cells import CODES, Codes
from minelab.core.board import Board
from minelab.views import figures

_CELL, _LONGEST_SIDE = 24, 2048  # pixels


def pixels(codes: Codes) -> np.ndarray:
    """Return an image indexed [row, column, RGB]. On a large board the cells shrink, down to one pixel."""
    height, width = codes.shape
    side = min(max(_LONGEST_SIDE // max(height, width), 1), _CELL)
    return _sprites(side)[codes].transpose(0, 2, 1, 3, 4).reshape(height * side, width * side, 3)


@cache
def _sprites(side: int) -> np.ndarray:
    """Return the image of each kind of cell, indexed by its code."""
    codes = sorted(CODES.values())
    row = [codes[0], *codes, codes[-1]]  # The extra cells keep the figure's frame out of the sprites.
    figure = figures.board(Board([row] * 3))
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    image, box = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB"), figure.axes[0].bbox
    drawn = round(box.width / len(row))
    left, top = round(box.x0) + drawn, image.height - round(box.y1) + drawn
    sprites = np.zeros((max(codes) + 1, side, side, 3), np.uint8)
    for place, code in enumerate(codes):
        cell = image.crop((left + place * drawn, top, left + (place + 1) * drawn, top + drawn))
        sprites[code] = np.asarray(cell.resize((side, side), Image.Resampling.BOX))
    return sprites
