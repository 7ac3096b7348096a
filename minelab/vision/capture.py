"""This module reads a screenshot into a `Capture`, which holds the board and says what could not be read."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from PIL import Image

from minelab.cells import HIDDEN, MINE, QUESTION, UNSEEN, Cell, Codes, Region, as_cells, is_clue
from minelab.core import checks
from minelab.core.board import Board
from minelab.display import Drawable
from minelab.errors import FormatError, UsageError
from minelab.remedies import Give, InPython, LeaveOut
from minelab.vision import counter
from minelab.vision.boards import Found, find_boards
from minelab.vision.extent import MOST_CELLS
from minelab.vision.given_grid import checked_box, clipped, given_lattice, read_grid, snapped
from minelab.vision.lattice import Box, Lattice, patches
from minelab.vision.marks import misshapen_digits
from minelab.vision.pictures import Pixels, Source, load_pixels
from minelab.vision.thousand_mines.colours import has_red_and_blue_swapped
from minelab.vision.thousand_mines.screen import Reading, read_screen

SITE_DENSITY = 0.31
_TELLING_CELLS = 8
_SIDE_NAMES = {"L": "left", "T": "top", "R": "right", "B": "bottom"}
_GIVE_A_GRID = Give(
    {"box": None, "size": None},
    purpose="(the cells' left, top, right and bottom in pixels; their columns and rows)",
    call="read_capture",
)


@dataclass(frozen=True, repr=False)
class Capture(Drawable):
    """A capture is the board that `read_capture` found in a picture, with what it could not read.

    Pass `board` to the solver. In a notebook, a capture draws itself, so that you can check the reading.

    Attributes:
        board: The position that the picture shows.
        doubts: The cells that could not be read, because they are covered, cut off or unclear. They are
            hidden on `board`, so nothing is deduced from them.
        cut: The sides on which the board goes on beyond the picture, or may do so. Each is a letter of
            "LTRB", for left, top, right and bottom. The string is empty if the picture shows the whole board.
        region: The cells that the picture shows. A board with walls has one more line of hidden cells on each
            cut side, to hold the mines that the clues count there.
        lattice: Where the cells lie in the picture, in pixels.
        pixels: The picture, as an RGB array.
        is_lost: Whether the picture shows the mines of a lost game.
    """

    _view = "captures:capture"

    board: Board
    doubts: frozenset[Cell]
    cut: str
    region: Region
    lattice: Lattice
    pixels: Pixels = field(compare=False)
    is_lost: bool = False

    @property
    def pitch(self) -> float:
        """The pitch is the distance in pixels from one cell to the next."""
        return self.lattice.pitch[0]

    @property
    def offset(self) -> tuple[float, float]:
        """The offset is the pixel (x, y) at which the top-left cell begins."""
        x, y = self.lattice.origin
        return round(x, 2) + 0.0, round(y, 2) + 0.0

    @property
    def usual_mines(self) -> int | None:
        """This is the number of mines that a board of this size usually has. The reader never assumes it.

        It is None if the board is cut, or if its size is not a usual one.
        """
        return None if self.cut else counter.USUAL_TOTALS.get((self.region.width, self.region.height))

    @property
    def summary(self) -> str:
        """The summary is one line that gives the size, and counts the open cells and the cells in doubt."""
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
    size: tuple[int, int] | None = None,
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
        size: The numbers of columns and rows, for a picture whose board is not found or is found wrongly. The
            cells then fill `box`, or the whole picture if there is no box. Every side is cut unless you give
            `mines`.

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
    extent = pixels.shape[1], pixels.shape[0]
    box = (0, 0, *extent) if box is None else checked_box(box, extent)
    # A given grid may be moved a little onto its cells, so it needs the pixels around its box too.
    left, top, right, bottom = clipped(box, extent) if size is None else (0, 0, *extent)
    part = pixels[top:bottom, left:right]
    if isinstance(source, np.ndarray) and has_red_and_blue_swapped(part) and read_screen(part[..., ::-1]):
        raise UsageError("the array's channels are in the order BGR, as OpenCV gives them: pass RGB")
    reading, boards = _search(part) if size is None else (None, [_given(part, given_lattice(box, size))])
    if reading and not boards:
        codes, lattice = reading.codes, _lattice_of(reading)
        density = SITE_DENSITY if density == "auto" else density
        cut, margins, is_lost = "" if density is None else "LTRB", "", False
    else:
        found = _only(boards, left, top)
        lattice, density, cut = found.lattice, None if density == "auto" else density, _cut(found, mines)
        is_lost, codes = bool((found.codes == MINE).any()), found.codes
        margins = cut if density is None else ""
    lattice = lattice.moved(left, top)
    if boards and not cut and mines is None and density is None:
        mines = counter.total(Image.fromarray(pixels), lattice, codes).mines
    rows, columns = np.nonzero(codes == UNSEEN)
    doubts = frozenset(as_cells(columns + origin[0], rows + origin[1]))
    board = _board(codes, margins, mines, density, origin)
    region = Region(*origin, lattice.columns, lattice.rows)
    return Capture(board, doubts, cut, region, lattice, pixels, is_lost)


def _search(pixels: Pixels) -> tuple[Reading | None, list[Found]]:
    """Return the reading as a picture of 1000mines.com. If that is weak, also return the general reader's boards."""
    reading = _read_site(pixels)
    # One red and yellow icon, or a yellow ring, can pass for that site's explosion, with much else in doubt.
    is_weak = reading is None or (
        reading.evidence < _TELLING_CELLS
        and np.mean(reading.codes == UNSEEN) > (0.5 if is_clue(reading.codes).any() else 0.25)
    )
    return reading, find_boards(Image.fromarray(pixels)) if is_weak else []


def _given(pixels: Pixels, lattice: Lattice) -> Found:
    image = Image.fromarray(pixels)
    return read_grid(image, snapped(image, lattice))


def _read_site(pixels: Pixels) -> Reading | None:
    """Read a picture of 1000mines.com, or return None if it shows another game.

    That site's digits are read by colour. Another game may use the same colours, so their shapes are checked
    too.
    """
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


def _only(boards: list[Found], left: int, top: int) -> Found:
    """Return the one board that was found. Raise a FormatError if there is none, or if there are several."""
    if not boards:
        raise FormatError(
            "no board in this picture: found no grid of cells, 12 to 240 pixels each and at most "
            f"{MOST_CELLS:,} cells in all, that reads as Minesweeper",
            remedies=(
                "use a sharper picture",
                _GIVE_A_GRID,
                InPython(
                    "drop it on ml.explore() and drag a box round the cells",
                    "drop it on the explorer in 'minelab lab' and drag a box round the cells",
                ),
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
    """Return the sides on which the board may go on.

    A side whose edge the picture does not show counts as a wall only if the user gave the number of mines.
    """
    if found.cut and mines is not None:
        sides = ", ".join(_SIDE_NAMES[side] for side in found.cut)
        raise UsageError(
            f"the board goes on beyond the picture ({sides}), so its total says nothing of the part shown",
            remedies=(LeaveOut("mines"), _GIVE_A_GRID),
        )
    return (
        ""
        if mines is not None
        else "".join(side for side in _SIDE_NAMES if side in found.cut + found.unknown)
    )


def _board(codes: Codes, margins: str, mines: int | None, density: float | None, origin: Cell) -> Board:
    """Build the board, with a line of hidden cells on each side in `margins`.

    That line holds the mines that the clues count beyond the picture.
    """
    left, top, right, bottom = (int(side in margins) for side in _SIDE_NAMES)
    codes = np.where(np.isin(codes, (UNSEEN, QUESTION)), HIDDEN, codes)
    padded = np.pad(codes, ((top, bottom), (left, right)), constant_values=HIDDEN)
    return Board(padded, mines, density, (origin[0] - left, origin[1] - top))
