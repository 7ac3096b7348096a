"""Coarse pictures of cells, by which those of one board are compared."""

import numpy as np

from minelab.vision.lattice import CELL, MARGIN

_SIDE = 7
_MOST_EXAMPLES = 400
_POOL = np.eye(_SIDE, dtype=np.float32).repeat(CELL, axis=1).reshape(_SIDE, CELL, _SIDE).sum(axis=2) / CELL
_RIM = np.pad(np.zeros((_SIDE - 2, _SIDE - 2), bool), 1, constant_values=True)


def interiors(patches: np.ndarray) -> np.ndarray:
    return patches[..., MARGIN:-MARGIN, MARGIN:-MARGIN, :]


def looks(patches: np.ndarray) -> np.ndarray:
    """[..., y, x, channel]"""
    planes = np.moveaxis(interiors(patches), -1, -3).astype(np.float32)
    return np.moveaxis(_POOL @ planes @ _POOL.T, -3, -1)


def rims(looks: np.ndarray) -> np.ndarray:
    """The part that no glyph covers."""
    return looks[..., _RIM, :]


def middles(looks: np.ndarray) -> np.ndarray:
    """The part that a glyph does."""
    return looks[..., 1:-1, 1:-1, :]


def colours(looks: np.ndarray) -> np.ndarray:
    """In the very middle."""
    return looks[..., _SIDE // 2, _SIDE // 2, :]


def grounds(looks: np.ndarray) -> np.ndarray:
    """The colours behind glyphs."""
    return np.median(middles(looks)[..., [0, 0, -1, -1], [0, -1, 0, -1], :], axis=-2)


def are_plain(looks: np.ndarray) -> np.ndarray:
    """Which have nothing in their very middle."""
    return middles(middles(looks)).std(axis=(-2, -3)).max(axis=-1) < 2.5


def distances(these: np.ndarray, examples: np.ndarray) -> np.ndarray:
    """From each look to the nearest example, in grey levels; infinite if there is none."""
    if not len(these) or not len(examples):
        return np.full(len(these), np.inf)
    examples = examples[:: len(examples) // _MOST_EXAMPLES + 1]
    these, examples = (looks.reshape(len(looks), -1) - np.float32(128) for looks in (these, examples))
    squares = ((examples**2).sum(axis=1) - 2 * these @ examples.T).min(axis=1) + (these**2).sum(axis=1)
    return np.sqrt(np.maximum(squares, 0) / these.shape[1])
