"""This module finds what may be lines of text around a board, whatever their size and colour.

Ink is whatever is lighter, darker or more colourful than its surroundings. A blob is a connected piece of ink, and
a line is a row of blobs of about one height. Many lines are not text, and the network reads nothing in those.
"""

from collections.abc import Iterator
from enum import Enum, auto
from functools import reduce
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from minelab.vision.lattice import Box, Lattice, clipped

_REACH = 10, 7  # Text is sought this many cells beside the board, and this many above and below it.
_PITCH = 30  # A picture with larger cells is scaled down to this pitch for the search.
_BLOCK = 4  # Each block of this many pixels is compared with itself and the eight blocks around it.
_CONTRAST = 36  # grey levels
_CLEARLY = 0.3  # Ink lies at least this share of the way from the mean to the most.
_LEAST_HEIGHT = 5  # pixels
_MOST_HEIGHT = 3.2  # cells
_LONG = 2.5  # A line that is this many times as wide as it is high holds several symbols.
_MOST_BLOBS = 300  # of one ink on one side


class Ink(Enum):
    """An ink is the way in which text differs from its background."""

    LIGHT = auto()
    DARK = auto()
    COLOURFUL = auto()

    def amount(self, image: Image.Image) -> np.ndarray:
        """Return how much of this ink each pixel of an RGB image has, from 0 to 255."""
        if self is Ink.COLOURFUL:
            red, green, blue = map(np.asarray, image.split())
            return np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
        grey = np.asarray(image.convert("L"))
        return grey if self is Ink.LIGHT else ~grey


class Line(NamedTuple):
    box: tuple[float, float, float, float]  # left, top, right, bottom, in pixels
    ink: Ink


def lines_around(image: Image.Image, lattice: Lattice) -> list[Line]:
    """Return the lines around a board, with the nearest and largest first."""
    pitch = max(lattice.pitch)
    scale = max(1, pitch / _PITCH)
    lines = []
    for left, top, right, bottom in _sides(lattice, image.size):
        size = round((right - left) / scale), round((bottom - top) / scale)
        if min(size) <= _LEAST_HEIGHT:
            continue
        side = image.resize(size, Image.Resampling.BOX, (left, top, right, bottom))
        stretch = np.tile(np.divide((right - left, bottom - top), size), 2)
        board = (np.array(lattice.box) - (left, top, left, top)) / stretch
        for ink in Ink:
            blobs = _blobs(_inked(ink.amount(side)), _MOST_HEIGHT * pitch / scale)
            blobs = blobs[np.argsort(_distance(blobs, board), kind="stable")[:_MOST_BLOBS]]
            boxes = _rows(_joined(blobs, _are_segments(blobs))) * stretch + (left, top, left, top)
            lines += [Line(tuple(box), ink) for box in boxes.tolist()]
    boxes = np.reshape([line.box for line in lines], (-1, 4))
    # A texture makes many tiny lines, and the labels of rows and columns many short ones. This puts both last.
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    sizes = np.minimum(height, pitch) * np.minimum(width / height, _LONG)
    remoteness = (_distance(boxes, np.array(lattice.box)) + pitch) / sizes
    return [lines[n] for n in np.argsort(remoteness, kind="stable")]


def _sides(lattice: Lattice, size: tuple[int, int]) -> Iterator[Box]:
    """Yield the parts of the picture above, below and beside the board. They overlap at the corners."""
    (left, top, right, bottom), pitch = lattice.box, round(max(lattice.pitch))
    across, down = (cells * pitch for cells in _REACH)
    for box in (
        (left - across, top - down, right + across, top),
        (left - across, bottom, right + across, bottom + down),
        (left - across, top - pitch, left, bottom + pitch),
        (right, top - pitch, right + across, bottom + pitch),
    ):
        yield clipped(box, size)


def _distance(boxes: np.ndarray, board: np.ndarray) -> np.ndarray:
    return np.maximum(0, np.maximum(board[:2] - boxes[:, 2:], boxes[:, :2] - board[2:])).sum(axis=1)


def _inked(amount: np.ndarray) -> np.ndarray:
    """Return a mask of the pixels that have clearly more ink than the mean of those around them.

    Plain areas are in the mask too. So a background makes one large blob, and not a halo around each letter.
    """
    height, width = amount.shape
    padded = np.pad(amount, ((0, -height % _BLOCK), (0, -width % _BLOCK)), "edge")
    rows = padded.reshape(-1, _BLOCK, padded.shape[1])

    def nearby(combine: np.ufunc) -> np.ndarray:
        columns = combine.reduce(rows, axis=1, dtype=np.uint16)
        blocks = np.pad(reduce(combine, (columns[:, n::_BLOCK] for n in range(_BLOCK))), 1, "edge")
        across = reduce(combine, (blocks[:, :-2], blocks[:, 1:-1], blocks[:, 2:]))
        return reduce(combine, (across[:-2], across[1:-1], across[2:]))

    least, most, mean = nearby(np.minimum), nearby(np.maximum), nearby(np.add) / (3 * _BLOCK) ** 2
    threshold = np.where(most - least < _CONTRAST, 0, mean + _CLEARLY * (most - mean)).astype(np.uint8)
    return (rows >= threshold.repeat(_BLOCK, axis=1)[:, None]).reshape(padded.shape)[:height, :width]


def _blobs(inked: np.ndarray, most_height: float) -> np.ndarray:
    """Return the boxes of the blobs that have the size of a letter, of a word or of a display's segment."""
    places = ndimage.find_objects(ndimage.label(inked, np.ones((3, 3)))[0])
    boxes = np.array([(x.start, y.start, x.stop, y.stop) for y, x in places], np.float32).reshape(-1, 4)
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    is_whole_side = (height == len(inked)) & (width > height)
    return boxes[
        (np.maximum(width, height) >= 3) & (height <= most_height) & (width < 12 * height) & ~is_whole_side
    ]


def _gaps(boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the gaps across and down between each two boxes. An overlap is a negative gap."""
    left, top, right, bottom = boxes.T
    return (
        np.maximum.outer(left, left) - np.minimum.outer(right, right),
        np.maximum.outer(top, top) - np.minimum.outer(bottom, bottom),
    )


def _are_segments(boxes: np.ndarray) -> np.ndarray:
    """Say of each two blobs whether they nearly touch, one above the other, as the segments of a digit do."""
    across, down = _gaps(boxes)
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    length = np.maximum(width, height)
    shorter, longer = np.minimum.outer(length, length), np.maximum.outer(length, length)
    is_stacked = down > -0.4 * np.minimum.outer(height, height) - 1
    return is_stacked & (np.maximum(across, down) <= 0.3 * shorter) & (longer < 2.5 * shorter)


def _rows(boxes: np.ndarray) -> np.ndarray:
    """Join the boxes that stand side by side and have about one height."""
    boxes = boxes[boxes[:, 3] - boxes[:, 1] >= _LEAST_HEIGHT]
    across, down = _gaps(boxes)
    height = boxes[:, 3] - boxes[:, 1]
    lower, higher = np.minimum.outer(height, height), np.maximum.outer(height, height)
    return _joined(boxes, (across < 1.5 * higher) & (-down > 0.7 * lower) & (higher < 1.5 * lower))


def _joined(boxes: np.ndarray, are_linked: np.ndarray) -> np.ndarray:
    """Return the box around each group of linked boxes."""
    count, groups = connected_components(csr_array(are_linked, dtype=float), directed=False)
    joined = np.tile([np.inf, np.inf, -np.inf, -np.inf], (count, 1))
    np.minimum.at(joined[:, :2], groups, boxes[:, :2])
    np.maximum.at(joined[:, 2:], groups, boxes[:, 2:])
    return joined
