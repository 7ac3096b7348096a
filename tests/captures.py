"""Captures that are built from board text, for the tests of what follows the reading of a picture."""

import numpy as np

import minelab as ml
from minelab.vision.lattice import Lattice


def capture_of(text, mines=None, cut="", **more):
    """In the text, a "?" is a cell in doubt and a "!" is the mine that was clicked."""
    rows = text.split()
    marked = {(x, y): symbol for y, row in enumerate(rows) for x, symbol in enumerate(row)}
    shown = ml.load("\n".join(rows).replace("?", ".").replace("!", "*"), mines="unknown")
    left, top, right, bottom = (int(side in cut) for side in "LTRB")
    around = ml.Region.between(-left, -top, shown.width + right, shown.height + bottom)
    return ml.Capture(
        ml.Board(shown.window(around), mines, origin=around[:2]),
        frozenset(cell for cell, symbol in marked.items() if symbol == "?"),
        cut,
        shown.region,
        Lattice((0, 0), (12, 8), shown.width, shown.height),
        np.full((8 * shown.height, 12 * shown.width, 3), 200, np.uint8),
        is_lost=bool(shown.find("*")),
        fatal=next((cell for cell, symbol in marked.items() if symbol == "!"), None),
        **more,
    )
