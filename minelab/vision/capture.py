"""Capture: the board in a picture, and the cells that could not be read."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from PIL import Image

from minelab.cells import HIDDEN, QUESTION, UNSEEN, Cell, Codes, Region, as_cells, is_clue
from minelab.core import checks
from minelab.core.board import Board
from minelab.display import Drawable
from minelab.errors import FormatError, UsageError
from minelab.remedies import Give, LeaveOut
from minelab.vision import counter
from minelab.vision.boards import Found, find_boards
from minelab.vision.lattice import Box, Lattice, patches
from minelab.vision.loss import loss
from minelab.vision.marks import misshapen_digits
from minelab.vision.pictures import Pixels, Source, load_pixels
from minelab.vision.thousand_mines.colours import has_red_and_blue_swapped
from minelab.vision.thousand_mines.screen import Reading, read_screen

SITE_DENSITY = 0.31
_TELLING_CELLS = 8
_SIDE_NAMES = {"L": "left", "T": "top", "R": "right", "B": "bottom"}


@dataclass(frozen=True, repr=False)
class Capture(Drawable):
    """A picture, read: its `board`, the cells in `doubts`, and the sides on which the board is `cut`."""

    _view = "captures:capture"

    board: Board
    doubts: frozenset[Cell]  # covered, cut off or unclear; hidden on the board
    cut: str  # the sides, out of "LTRB", on which the board goes on beyond the picture, or may
    region: Region  # the cells in the picture; a walled board has a line of hidden ones more on each cut side
    lattice: Lattice  # where they lie in it
    pixels: Pixels = field(compare=False)
    is_lost: bool = False  # the picture shows the mines of a lost game

    @property
    def pitch(self) -> float:
        """The pixels from one cell to the next."""
        return self.lattice.pitch[0]

    @property
    def offset(self) -> tuple[float, float]:
        """The pixel at which the top-left cell begins."""
        x, y = self.lattice.origin
        return round(x, 2) + 0.0, round(y, 2) + 0.0

    @property
    def usual_mines(self) -> int | None:
        """The total that a board of this size has as a rule. It is never assumed."""
        return None if self.cut else counter.USUAL_TOTALS.get((self.region.width, self.region.height))

    @property
    def summary(self) -> str:
        opened = np.count_nonzero(is_clue(self.board.codes))
        text = (
            f"{self.region.width}x{self.region.height} cells: {opened:,} open, {len(self.doubts):,} in doubt"
        )
        if self.cut and not self.board.endless:
            text += f", cut {self.cut}"
        return f"{text}, lost" if self.is_lost else text

    def __repr__(self) -> str:
        return f"<Capture of {self.summary}>"

    def __str__(self) -> str:
        return f"Capture of {self.summary}\n{self.board}"


def read_capture(
    source: Source,
    density: float | Literal["auto"] | None = "auto",
    origin: Cell = (0, 0),
    mines: int | None = None,
    box: Box | None = None,
) -> Capture:
    """Read the board in a screenshot of any Minesweeper.

    Args:
        source: The picture: a path, a file's bytes, a Pillow image, or an RGB or RGBA array.
        density: The share of cells that are mines, which makes the board endless. By default a picture of
            1000mines.com is endless at density 0.31, and any other board has walls. `None` always gives walls.
        origin: The coordinates of the top-left cell.
        mines: The number of mines in the whole game. It also says that the picture shows the whole board.
            Without it, the board has the total that its counter shows for sure, or no total.
        box: The part of the picture to read, in pixels: left, top, right and bottom.

    Returns:
        The board, with the cells that could not be read and the sides on which it may go on.

    Raises:
        FormatError: The file is no picture or is too large, or the picture holds no board or several.
    """
    origin = checks.cell(origin, "origin")
    if mines is not None:
        mines, density = checks.whole(mines, "mines"), None
    elif density is not None and not (isinstance(density, str) and density == "auto"):
        density = checks.fraction(density, "density")
    pixels = load_pixels(source)
    left, top, right, bottom = _checked(box, pixels)
    part = pixels[top:bottom, left:right]
    if isinstance(source, np.ndarray) and has_red_and_blue_swapped(part) and read_screen(part[..., ::-1]):
        raise UsageError("the array's channels are in the order BGR, as OpenCV gives them: pass RGB")
    reading = _read_site(part)
    # One red and yellow icon, or a yellow ring, can pass for that site's explosion, with much else in doubt.
    is_weak = reading is None or (
        reading.evidence < _TELLING_CELLS
        and np.mean(reading.codes == UNSEEN) > (0.5 if is_clue(reading.codes).any() else 0.25)
    )
    boards = find_boards(Image.fromarray(part)) if is_weak else []
    if reading and not boards:
        codes, lattice = reading.codes, _lattice_of(reading)
        density = SITE_DENSITY if density == "auto" else density
        cut, margins, is_lost = "" if density is None else "LTRB", "", False
    else:
        found = _only(boards, left, top)
        lattice, density, cut = found.lattice, None if density == "auto" else density, _cut(found, mines)
        is_lost, codes = loss(found.codes, patches(Image.fromarray(part), lattice), cut)
        margins = cut if density is None else ""
    lattice = lattice.moved(left, top)
    if boards and not cut and mines is None and density is None:
        mines = counter.total(Image.fromarray(pixels), lattice, codes)
    rows, columns = np.nonzero(codes == UNSEEN)
    doubts = frozenset(as_cells(columns + origin[0], rows + origin[1]))
    board = _board(codes, margins, mines, density, origin)
    region = Region(*origin, lattice.columns, lattice.rows)
    return Capture(board, doubts, cut, region, lattice, pixels, is_lost)


def _read_site(pixels: Pixels) -> Reading | None:
    """Read a picture of 1000mines.com, whose digits are told by colour. None if their shapes show it to be another game."""
    reading = read_screen(pixels)
    if reading is None:
        return None
    codes = reading.codes
    misshapen = misshapen_digits(codes, patches(Image.fromarray(pixels), _lattice_of(reading)))
    if np.count_nonzero(misshapen) > np.count_nonzero(is_clue(codes) & (codes > 0)) / 2:
        return None
    return reading._replace(codes=np.where(misshapen, np.uint8(UNSEEN), codes))


def _lattice_of(reading: Reading) -> Lattice:
    across, down = reading.grid
    start, pitch = (float(across.start), float(down.start)), float(across.pitch)
    return Lattice(start, (pitch, pitch), across.cells, down.cells)


def _checked(box: Any, pixels: Pixels) -> Box:
    height, width = pixels.shape[:2]
    if box is None:
        return 0, 0, width, height
    if not isinstance(box, tuple | list | np.ndarray) or len(box) != 4:
        raise UsageError(f"box is four numbers of pixels, (left, top, right, bottom), not {box!r}")
    (left, top), (right, bottom) = checks.cell(tuple(box[:2]), "box"), checks.cell(tuple(box[2:]), "box")
    left, top, right, bottom = max(left, 0), max(top, 0), min(right, width), min(bottom, height)
    if left >= right or top >= bottom:
        raise UsageError(
            f"(left, top, right, bottom) holds nothing of this {width}x{height} picture", argument="box"
        )
    return left, top, right, bottom


def _only(boards: list[Found], left: int, top: int) -> Found:
    if not boards:
        raise FormatError(
            "no board in this picture: found no grid of cells, 12 to 240 pixels each, that reads as Minesweeper",
            remedies=(
                "crop it to the board",
                "use a sharper picture",
                Give({"box": None}, call="read_capture"),
            ),
        )
    if len(boards) > 1:
        framed = sorted(board.lattice.moved(left, top).framed for board in boards)
        raise FormatError(
            f"this picture holds {len(boards)} boards",
            remedies=("crop it to one", *(Give({"box": box}, call="read_capture") for box in framed)),
        )
    return boards[0]


def _cut(found: Found, mines: int | None) -> str:
    """Where the picture shows no edge, only the user's total says that a side is a wall."""
    if found.cut and mines is not None:
        sides = ", ".join(_SIDE_NAMES[side] for side in found.cut)
        raise UsageError(
            f"the board goes on beyond the picture ({sides}), so its total says nothing of the part shown",
            remedies=(LeaveOut("mines"),),
        )
    return (
        ""
        if mines is not None
        else "".join(side for side in _SIDE_NAMES if side in found.cut + found.unknown)
    )


def _board(codes: Codes, margins: str, mines: int | None, density: float | None, origin: Cell) -> Board:
    """A line of hidden cells on a cut side holds whatever the clues beside it count."""
    left, top, right, bottom = (int(side in margins) for side in _SIDE_NAMES)
    codes = np.where(np.isin(codes, (UNSEEN, QUESTION)), HIDDEN, codes)
    padded = np.pad(codes, ((top, bottom), (left, right)), constant_values=HIDDEN)
    return Board(padded, mines, density, (origin[0] - left, origin[1] - top))
