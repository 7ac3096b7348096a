"""This module maps the cells of a tilted grid to the pixels of a picture.

A homography is the 3x3 matrix of a perspective map. Here it takes a point (u, v), which counts cells across and
down, to the pixel (x, y). A box is the left, top, right and bottom of a rectangle, in cells.
"""

import numpy as np
from PIL import Image


def mapped(homography: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Map points that are [..., (u, v)]."""
    seen = points @ homography[:, :2].T + homography[:, 2]
    return seen[..., :2] / seen[..., 2:]


def affine(steps: np.ndarray, origin: np.ndarray) -> np.ndarray:
    """Return the homography whose two steps are the columns of a matrix, and which takes (0, 0) to `origin`."""
    return np.vstack([np.column_stack([steps, origin]), [0, 0, 1]])


def steps_at(homography: np.ndarray, point: np.ndarray) -> np.ndarray:
    """Return the steps in pixels from a cell to the next, across and down, as the columns of a matrix."""
    return (mapped(homography, point + np.eye(2) / 2) - mapped(homography, point - np.eye(2) / 2)).T


def corners(box: np.ndarray) -> np.ndarray:
    return box[[[0, 1], [2, 1], [2, 3], [0, 3]]]


def sides(homography: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Return the picture's left, top, right and bottom as lines (a, b, c). Inside, a u + b v + c is positive."""
    return np.array([[1, 0, 0], [0, 1, 0], [-1, 0, size[0]], [0, -1, size[1]]]) @ homography


def warped(image: Image.Image, homography: np.ndarray, box: np.ndarray, pitch: int) -> Image.Image:
    """Return the upright picture of a box, at `pitch` pixels a cell."""
    # Pillow's warp takes single samples, so larger cells are averaged down first, or they would alias.
    factor = round(np.hypot(*steps_at(homography, corners(box).mean(axis=0))).min() / pitch)
    if factor > 1:
        seen = mapped(homography, corners(box)).clip(0, image.size)
        low = np.minimum(seen.min(axis=0), np.subtract(image.size, 1)).astype(int)
        high = np.maximum(np.ceil(seen.max(axis=0)), low + 1).astype(int)
        image = image.reduce(factor, (*low.tolist(), *high.tolist()))
        homography = affine(np.eye(2) / factor, -low / factor) @ homography
    matrix = homography @ affine(np.eye(2) / pitch, box[:2])
    width, height = np.maximum((box[2:] - box[:2]) * pitch, 1).astype(int).tolist()
    numbers = (matrix / matrix[2, 2]).ravel()[:8].tolist()
    return image.transform((width, height), Image.Transform.PERSPECTIVE, numbers, Image.Resampling.BILINEAR)
