"""This module makes looks, by which the cells of one board are compared.

A look is a cell's picture, averaged down to 7x7 pixels. It is coarse, so noise and small shifts hardly change
it.
"""

import numpy as np

from minelab.vision.lattice import CELL, MARGIN

_SIDE = 7
_MOST_EXAMPLES = 400
_POOL = np.eye(_SIDE, dtype=np.float32).repeat(CELL, axis=1).reshape(_SIDE, CELL, _SIDE).sum(axis=2) / CELL
_RIM = np.pad(np.zeros((_SIDE - 2, _SIDE - 2), bool), 1, constant_values=True)


def interiors(patches: np.ndarray) -> np.ndarray:
    """Return the patches without their margins, which show the neighbouring cells."""
    return patches[..., MARGIN:-MARGIN, MARGIN:-MARGIN, :]


def looks(patches: np.ndarray) -> np.ndarray:
    """Return the look of each patch, as [..., y, x, channel]."""
    planes = np.moveaxis(interiors(patches), -1, -3).astype(np.float32)
    return np.moveaxis(_POOL @ planes @ _POOL.T, -3, -1)


def rims(looks: np.ndarray) -> np.ndarray:
    """Return the outermost pixels of each look, which no glyph covers."""
    return looks[..., _RIM, :]


def middles(looks: np.ndarray) -> np.ndarray:
    """Return each look without its rim. This is the part in which a glyph is drawn."""
    return looks[..., 1:-1, 1:-1, :]


def colours(looks: np.ndarray) -> np.ndarray:
    """Return the colour at the centre of each look."""
    return looks[..., _SIDE // 2, _SIDE // 2, :]


def grounds(looks: np.ndarray) -> np.ndarray:
    """Return each look's ground, which is the colour behind its glyph."""
    return np.median(middles(looks)[..., [0, 0, -1, -1], [0, -1, 0, -1], :], axis=-2)


def are_plain(looks: np.ndarray) -> np.ndarray:
    """Say which looks have one even colour around their centre."""
    return middles(middles(looks)).std(axis=(-2, -3)).max(axis=-1) < 2.5


def distances(these: np.ndarray, examples: np.ndarray) -> np.ndarray:
    """Return the distance in grey levels from each look to the nearest example, or infinity if there is none."""
    if not len(these) or not len(examples):
        return np.full(len(these), np.inf)
    examples = examples[:: len(examples) // _MOST_EXAMPLES + 1]
    these, examples = (looks.reshape(len(looks), -1) - np.float32(128) for looks in (these, examples))
    squares = ((examples**2).sum(axis=1) - 2 * these @ examples.T).min(axis=1) + (these**2).sum(axis=1)
    return np.sqrt(np.maximum(squares, 0) / these.shape[1])
