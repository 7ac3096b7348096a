"""This module reads a screenshot into a `Capture`, which holds the board and says what could not be read."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np
from PIL import Image

from minelab.cells import HIDDEN, MINE, QUESTION, UNSEEN, Cell, Codes, Region, as_cells, is_clue
from minelab.core import checks
from minelab.core.board import Board
from minelab.display import Drawable, counted
from minelab.errors import UsageError
from minelab.remedies import LeaveOut
from minelab.solver.cell_names import joined
from minelab.vision.boards import Found
from minelab.vision.counter import USUAL_TOTALS
from minelab.vision.endings import shown_mines
from minelab.vision.failures import GIVE_A_GRID
from minelab.vision.given_grid import checked_box
from minelab.vision.lattice import Box, Lattice, clipped
from minelab.vision.pictures import Pixels, Source, load_pixels
from minelab.vision.search import Located, given_board, only_board
from minelab.vision.thousand_mines.colours import has_red_and_blue_swapped
from minelab.vision.thousand_mines.screen import read_screen
from minelab.vision.totals import total_of

SITE_DENSITY = 0.31
_SIDE_NAMES = {"L": "left", "T": "top", "R": "right", "B": "bottom"}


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
        pixels: The picture, as an RGB array. If `is_straightened`, this is the straightened picture.
        is_lost: Whether the picture shows the mines of a lost game.
        fatal: The mine that lost the game, or None if the picture does not mark it.
        offered_mines: The total that the picture suggests but does not prove, or None. The reader never assumes
            it. To accept it, pass it as `mines`.
        is_straightened: Whether the picture was taken at a slant, and was straightened before it was read.
    """

    _view = "captures:capture"

    board: Board
    doubts: frozenset[Cell]
    cut: str
    region: Region
    lattice: Lattice
    pixels: Pixels = field(compare=False)
    is_lost: bool = False
    fatal: Cell | None = None
    offered_mines: int | None = None
    is_straightened: bool = False

    @property
    def pitch(self) -> float:
        """The pitch is the distance in pixels from one column to the next. `lattice.pitch` has the rows' too."""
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
        return None if self.cut else USUAL_TOTALS.get((self.region.width, self.region.height))

    @property
    def is_won(self) -> bool:
        """Whether the picture shows the whole board, and every safe cell of it is open."""
        board = self.board
        if self.is_lost or self.cut or self.doubts or board.endless or not is_clue(board.codes).any():
            return False
        if board.mines is not None:
            return bool(np.count_nonzero(~is_clue(board.codes)) == board.mines)
        shown = shown_mines(board.codes)
        return bool(shown and shown.is_proved)

    def with_fatal(self, cell: Cell) -> Self:
        """Return the same capture, with this cell as the mine that lost the game.

        Raises:
            UsageError: The game is not lost, or the cell is none of the mines that it shows.
        """
        cell = checks.cell(cell)
        if not self.is_lost:
            raise UsageError("the picture shows no lost game, so no mine was clicked")
        if not self.board.holds(cell) or self.board.code(cell) != MINE:
            raise UsageError(f"{cell} is none of the mines that the picture shows")
        return replace(self, fatal=cell)

    @property
    def cut_in_words(self) -> str:
        """The names of the sides in `cut`, such as "top and right"."""
        return joined([_SIDE_NAMES[side] for side in self.cut])

    @property
    def summary(self) -> str:
        """The summary is one line that gives the size, the open cells and doubts, any offered total, and any ending."""
        opened = np.count_nonzero(is_clue(self.board.codes))
        text = (
            f"{self.region.width}x{self.region.height} cells: {opened:,} open, {len(self.doubts):,} in doubt"
        )
        if self.cut and not self.board.endless:
            text += f", may go on at the {self.cut_in_words}"
        if self.offered_mines and self.board.lacks_total:
            text += f", perhaps {counted(self.offered_mines, 'mine')}"
        return text + (", lost" if self.is_lost else ", won" if self.is_won else "")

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
    """Read the board in a screenshot of any Minesweeper, or in a photograph of a screen.

    Args:
        source: The picture: a path, a file's bytes, a Pillow image, or an RGB or RGBA array.
        density: The share of cells that are mines, which makes the board endless. By default a picture of
            1000mines.com is endless at density 0.31, and any other board has walls. `None` always gives walls.
        origin: The coordinates of the top-left cell.
        mines: The number of mines in the whole game. It also says that the picture shows the whole board.
            Without it, the board has the total that the picture shows for sure, or no total.
        box: The part of the picture to read, in pixels: left, top, right and bottom.
        size: The numbers of columns and rows, for a picture whose board is not found or is found wrongly. The
            cells then fill `box`, or the whole picture if there is no box. Every side is cut unless you give
            `mines`, or the game's counter shows that the board is whole.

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
    if isinstance(source, np.ndarray):
        _check_channels(pixels, clipped(box, extent))
    located = only_board(pixels, box) if size is None else given_board(pixels, box, size)
    if density == "auto":
        density = SITE_DENSITY if located.is_site else None
    return _capture(located, mines, density, origin)


def _check_channels(pixels: Pixels, box: Box) -> None:
    part = pixels[box[1] : box[3], box[0] : box[2]]
    if has_red_and_blue_swapped(part) and read_screen(part[..., ::-1]):
        raise UsageError("the array's channels are in the order BGR, as OpenCV gives them: pass RGB")


def _capture(located: Located, mines: int | None, density: float | None, origin: Cell) -> Capture:
    found, pixels, is_site, is_straightened = located
    codes, offered = found.codes, None
    if mines is None and density is None and not is_site:
        mines, offered = total_of(Image.fromarray(pixels), found)
    cut = "LTRB" if is_site and density is not None else _cut(found, mines)
    rows, columns = np.nonzero(codes == UNSEEN)
    return Capture(
        _board(codes, cut if density is None else "", mines, density, origin),
        frozenset(as_cells(columns + origin[0], rows + origin[1])),
        cut,
        Region(*origin, found.lattice.columns, found.lattice.rows),
        found.lattice,
        pixels,
        is_lost=not is_site and bool((codes == MINE).any()),
        fatal=found.fatal and (found.fatal[0] + origin[0], found.fatal[1] + origin[1]),
        offered_mines=offered,
        is_straightened=is_straightened,
    )


def _cut(found: Found, mines: int | None) -> str:
    """Return the sides on which the board may go on.

    A side whose edge the picture does not show counts as a wall only if the number of mines is known.
    """
    if found.cut and mines is not None:
        sides = ", ".join(_SIDE_NAMES[side] for side in found.cut)
        raise UsageError(
            f"the board goes on beyond the picture ({sides}), so its total says nothing of the part shown",
            remedies=(LeaveOut("mines"), GIVE_A_GRID),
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
