"""This module words the errors for a picture that gives no single board."""

from PIL import Image

from minelab.errors import FormatError
from minelab.remedies import Give, InPython
from minelab.vision.lattice import Lattice

GIVE_A_GRID = Give(
    {"box": None, "size": None},
    purpose="(the cells' left, top, right and bottom in pixels; their columns and rows)",
    call="read_capture",
)
_DRAG_A_BOX = InPython(
    "open it with ml.explore and drag a box round the cells",
    "drop it on the explorer in 'minelab lab' and drag a box round the cells",
)


def no_board(image: Image.Image) -> FormatError:
    return FormatError(
        "no board in this picture: found no grid of cells that reads as Minesweeper",
        remedies=("use a sharper picture", GIVE_A_GRID, _DRAG_A_BOX),
    )


def several_boards(lattices: list[Lattice]) -> FormatError:
    boxes = sorted(lattice.framed for lattice in lattices)
    return FormatError(
        f"this picture holds {len(lattices)} boards",
        remedies=("crop it to one", *(Give({"box": box}, call="read_capture") for box in boxes)),
    )
