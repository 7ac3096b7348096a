"""This package reads a game's mine total from the counter that it shows beside its board.

`lines` finds the text, `words` reads it, `numbers` gives each number its caption, and `evidence` decides.
"""

from PIL import Image

from minelab.cells import Codes
from minelab.vision.counter.evidence import USUAL_TOTALS, Total, weigh
from minelab.vision.counter.numbers import numbers_in
from minelab.vision.counter.words import words_around
from minelab.vision.lattice import Lattice
from minelab.vision.threads import one_thread

__all__ = ["USUAL_TOTALS", "Total", "total"]


@one_thread()
def total(image: Image.Image, lattice: Lattice, codes: Codes, may_be_cut: bool = False) -> Total:
    """Read the total of the board that `lattice` places in an RGB image, and whose cells are `codes`.

    `may_be_cut` says that the picture does not show the edge of some side. `mines` is then given only if the
    evidence also shows that the board is whole.
    """
    return weigh(numbers_in(words_around(image, lattice)), lattice, codes, may_be_cut)
