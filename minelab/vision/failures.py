"""This module words the errors for a picture that gives no single board."""

from PIL import Image

from minelab.errors import FormatError
from minelab.remedies import Give, InPython, Remedy
from minelab.vision.lattice import Lattice
from minelab.vision.refusals import SMALLEST_PITCH, Refusal, reason

GIVE_A_GRID = Give(
    {"box": None, "size": None},
    purpose="(the cells' left, top, right and bottom in pixels; their columns and rows)",
    call="read_capture",
)
_DRAG_A_BOX = InPython(
    "open it with ml.explore and drag a box round the cells",
    "drop it on the explorer in 'minelab lab' and drag a box round the cells",
    "drag a box round the cells",
)
_MARK_THE_CELLS = GIVE_A_GRID, _DRAG_A_BOX
_WORDS: dict[Refusal, tuple[str, tuple[Remedy, ...]]] = {
    Refusal.HEXAGONS: (
        "its cells seem to be hexagons or triangles, and minelab reads only rows and columns of four-sided cells",
        ("use a picture of a game with square cells",),
    ),
    Refusal.BLURRED: ("it is too blurred", ("take a sharper picture", *_MARK_THE_CELLS)),
    Refusal.TOO_SMALL: (
        f"its cells are under {SMALLEST_PITCH} pixels wide",
        ("zoom in on the game and take another picture", *_MARK_THE_CELLS),
    ),
    Refusal.NO_GRID: ("no grid of cells was found", ("crop it to the board", *_MARK_THE_CELLS)),
    Refusal.NOT_MINESWEEPER: (
        "it shows a grid, but the cells do not look like Minesweeper",
        ("check that it is the right picture", *_MARK_THE_CELLS),
    ),
}


def no_board(image: Image.Image) -> FormatError:
    """Return the error that says why an RGB image gave no board."""
    cause, remedies = _WORDS[reason(image)]
    return FormatError(f"found no board in this picture, because {cause}", remedies=remedies)


def several_boards(lattices: list[Lattice]) -> FormatError:
    boxes = sorted(lattice.framed for lattice in lattices)
    return FormatError(
        f"this picture holds {len(lattices)} boards",
        remedies=("crop it to one", *(Give({"box": box}, call="read_capture") for box in boxes)),
    )
