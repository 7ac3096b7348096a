"""Games that are some way in, as a screenshot might catch them."""

import numpy as np
from scipy import ndimage

from minelab.cells import FLAG, HIDDEN, beside, count_around

SIZES = (9, 9, 10), (16, 16, 40), (30, 16, 99), (12, 10, 20), (10, 18, 30)


def position(seed, size=None):
    """A game some way in: its codes, its mines, and its moves as ("O" or "F", x, y)."""
    rng = np.random.default_rng(seed)
    width, height, count = size or SIZES[seed % len(SIZES)]
    mines = (rng.permutation(width * height) < count).reshape(height, width)
    codes, moves = played(mines, rng)
    return codes, mines, moves


def played(mines, rng):
    clues = count_around(mines)
    openings, _ = ndimage.label((clues == 0) & ~mines, np.ones((3, 3)))
    codes, moves = np.full(mines.shape, HIDDEN, np.uint8), []
    choices, flagging = openings > 0 if openings.any() else ~mines, rng.choice([0, 0.5, 1])
    for _ in range(rng.integers(1, 2 * mines.sum())):
        y, x = rng.choice(np.argwhere(choices)).tolist()
        if not mines[y, x]:
            opened = beside(openings == openings[y, x]) if openings[y, x] else np.zeros_like(mines)
            opened[y, x] = True
            codes[opened] = clues[opened]
            moves.append(("O", x, y))
        elif rng.random() < flagging:
            codes[y, x] = FLAG
            moves.append(("F", x, y))
        choices = beside(codes <= 8) & (codes == HIDDEN)
        if np.count_nonzero((codes == HIDDEN) & ~mines) < 8:
            break
    return codes, moves
