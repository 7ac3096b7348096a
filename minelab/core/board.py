"""This module defines Board, which holds what a player sees."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from minelab.cells import (
    FLAG,
    HIDDEN,
    MEANINGS,
    SYMBOLS,
    Cell,
    Codes,
    Region,
    as_cells,
    copy_overlap,
)
from minelab.core import checks
from minelab.core.text.alphabet import NUMBERS_LEGEND
from minelab.core.text.header import NO_OFFSET, UNKNOWN, Total
from minelab.core.text.reader import parse
from minelab.core.text.writer import write
from minelab.core.tiles import Tiles, check_dense
from minelab.display import Drawable, counted
from minelab.errors import UsageError

FIRST_CLICK_RULES = ("safe", "opening", "any")
POINTS_A_LIFE = 1000
MOST_MINES = 2**31
_MOST_CELLS_PRINTED = 12_000
_MANY_CELLS = 10_000  # Above this size, finding the greatest number is quicker than translating every number.
_NO_CELL = 255
_CODE_BY_NUMBER = bytes(MEANINGS.get(number, _NO_CELL) for number in range(256))


class Standing(NamedTuple):
    """A Standing holds what a player knows besides the cells: the first-click rule, the score and the lives."""

    first_click: str = "any"
    score: int | None = None
    lives: int | None = None  # None means that lives are unlimited, or that the game has none.

    def protects(self, is_untouched: bool) -> bool:
        """Return whether the next click is a first click that cannot hit a mine."""
        return is_untouched and self.first_click != "any"


_NO_STANDING = Standing()


class Board(Drawable):
    """A Board is an immutable position: what a player sees at one moment.

    A walled board is a rectangle, and has a total number of mines if that is known. An endless board has no
    edge, and has a density instead. `board[x, y]` gives the character that a cell shows. Two boards are equal
    when they have the same cells and the same total or density.

    Most boards come from `Board.from_text`, `ml.load` or `game.board`.

    >>> board = ml.Board.from_text("01F.\\n01..", mines=2)
    >>> board[2, 0], board.find("1")
    ('F', [(1, 0), (1, 1)])
    """

    _view = "figures:board"

    __slots__ = ("_codes", "_density", "_is_part", "_mines", "_region", "_standing", "_tiles")

    def __init__(
        self,
        codes: ArrayLike,
        mines: int | None = None,
        density: float | None = None,
        origin: Cell = NO_OFFSET,
        standing: Standing | None = None,
    ) -> None:
        """Make a board from an array of cell codes.

        With neither `mines` nor `density`, the board has walls and may hold any number of mines.

        Args:
            codes: Whole numbers, indexed by [row, column]. 0 to 8 are open cells, 10 is a hidden cell, 11 is
                a flag, and 15 is a known mine.
            mines: The total number of mines on a walled board.
            density: Each cell's chance of being a mine. Giving it makes the board endless.
            origin: The coordinates of the top-left cell.
            standing: The first-click rule, score and lives of the game that the board comes from.

        Raises:
            UsageError: A number is no cell code, the array is too large, or both `mines` and `density` are
                given.
        """
        codes = np.asarray(codes)
        if codes.ndim != 2 or codes.dtype.kind not in "iu":
            raise UsageError(
                "Board takes a 2-D array of whole numbers; for text or another array, use ml.load"
            )
        if mines is not None and density is not None:
            raise UsageError("a board has a mine total or a density, not both")
        origin = origin if origin is NO_OFFSET else checks.cell(origin, "origin")
        self._region = Region(*origin, codes.shape[1], codes.shape[0])
        check_dense(self._region)
        self._mines = None if mines is None else checks.whole(mines, "mines", most=MOST_MINES)
        self._density = None if density is None else checks.fraction(density, "density")
        self._standing = standing or _NO_STANDING
        self._codes: Codes | None = as_codes(codes)
        self._tiles: Tiles | None = None
        self._is_part = False

    @classmethod
    def from_text(cls, source: str, mines: int | str | None = None, density: float | None = None) -> "Board":
        """Read a board from text.

        Args:
            source: The text, with one line for each row. A digit is an open cell, "." a hidden cell, "F" a
                flag and "*" a known mine.
            mines: The total number of mines, in place of any in the text's header. With "unknown", the board
                has walls and no total.
            density: Each cell's chance of being a mine, in place of the text's header. Giving it makes the
                board endless.

        Returns:
            The board.

        Raises:
            FormatError: The text is not a board.
        """
        return cls(*parse(source, Total(mines, density)))

    @classmethod
    def blank(
        cls, region: Region, mines: int | None = None, density: float | None = None, first_click: str = "any"
    ) -> "Board":
        """Make a board that covers `region`, with every cell hidden."""
        check_dense(region)
        standing = Standing(checks.one_of(first_click, "first_click", FIRST_CLICK_RULES))
        return cls(
            np.full((region.height, region.width), HIDDEN, np.uint8), mines, density, region[:2], standing
        )

    def to_text(self) -> str:
        """Return the board as text that `Board.from_text` reads back, with its header."""
        return write(self.codes, UNKNOWN if self.lacks_total else self._mines, self._density, self.origin)

    @property
    def region(self) -> Region:
        """The cells inside the walls, or those that an endless board's text covers."""
        return self._region

    @property
    def width(self) -> int:
        """The number of columns in `region`."""
        return self._region.width

    @property
    def height(self) -> int:
        """The number of rows in `region`."""
        return self._region.height

    @property
    def origin(self) -> Cell:
        """The coordinates of the top-left cell of `region`."""
        return self._region.x, self._region.y

    @property
    def mines(self) -> int | None:
        """The total number of mines, or None if the board is endless or its total is not known."""
        return self._mines

    @property
    def density(self) -> float | None:
        """Each cell's chance of being a mine on an endless board, or None on a walled board."""
        return self._density

    @property
    def endless(self) -> bool:
        """Whether the board has no edge."""
        return self._density is not None

    @property
    def is_part(self) -> bool:
        """Whether the board was cropped from a walled board, so that not all of its edges are walls."""
        return self._is_part

    @property
    def lacks_total(self) -> bool:
        """Whether the board has walls and an unknown number of mines."""
        return self._mines is None and self._density is None and not self._is_part

    @property
    def standing(self) -> Standing:
        """The first-click rule, the score and the lives together."""
        return self._standing

    @property
    def first_click(self) -> str:
        """The rule for the first click: "safe", "opening" or "any". `Game` describes the rules."""
        return self._standing.first_click

    @property
    def is_protected(self) -> bool:
        """Whether the next click is a first click that cannot hit a mine."""
        return self._standing.protects(not self.endless and bool(np.isin(self.codes, (HIDDEN, FLAG)).all()))

    @property
    def score(self) -> int | None:
        """The sum of the open digits, if the board comes from a game that reports it.

        Otherwise it is None.
        """
        return self._standing.score

    @property
    def lives(self) -> int | None:
        """The lives that are left, or None if the game does not limit them."""
        return self._standing.lives

    @property
    def codes(self) -> Codes:
        """The whole board as a read-only array of cell codes, indexed by [row, column]."""
        if self._codes is None:
            self._codes = self.tiles.window(self._region)
        self._codes.flags.writeable = False  # An unpickled array is writeable again.
        return self._codes

    @property
    def tiles(self) -> Tiles:
        """The cells as square tiles, which later boards of the same game can share."""
        if self._tiles is None:
            self._tiles = Tiles.from_array(HIDDEN, self.codes, self._region)
        return self._tiles

    def holds(self, cell: Cell) -> bool:
        """Return whether the cell is on the board. Every cell is on an endless board."""
        return self._density is not None or self._region.holds(cell)

    def code(self, cell: Cell) -> int:
        """Return the code of a cell. A cell beyond the board counts as hidden."""
        return self.tiles[cell]

    def __getitem__(self, cell: Cell) -> str:
        if not self.holds(cell):
            raise IndexError(f"{cell} is outside this {self.width}x{self.height} board")
        return SYMBOLS[self.tiles[cell]]

    def window(self, region: Region) -> Codes:
        """Return the codes of any region as a new array. Cells beyond the board count as hidden."""
        if self._codes is None:
            return self.tiles.window(region)
        check_dense(region)
        array = np.full((region.height, region.width), HIDDEN, np.uint8)
        copy_overlap(self._codes, self._region, array, region)
        return array

    def pieces(self) -> Iterator[tuple[Region, Codes]]:
        """Yield regions with their codes. They do not overlap, and they cover every cell that is not hidden.

        Unlike `codes`, this works however far apart the open parts of an endless board lie.
        """
        for square, tile in self.tiles:
            part = square.overlap(self._region)
            yield part, tile[part.within(square)]

    def find(self, symbols: str) -> list[Cell]:
        """Find the cells that show certain characters.

        Args:
            symbols: The characters to look for. For example, ".F" finds hidden and flagged cells.

        Returns:
            The matching cells of `region`, in reading order.
        """
        wanted = np.array([symbol in symbols for symbol in SYMBOLS])
        cells: list[Cell] = []
        for part, codes in [(self._region, self.codes)] if wanted[HIDDEN] else self.pieces():
            rows, columns = np.nonzero(wanted[codes])
            cells += as_cells(rows + part.y, columns + part.x)
        return [(x, y) for y, x in sorted(cells)]

    def crop(self, region: Region | tuple[int, int, int, int]) -> "Board":
        """Cut out a part of the board, to print or draw.

        The solver refuses a part of a walled board, because the part's clues count cells that lie outside it.

        Args:
            region: The part to keep, as `(x, y, width, height)`.

        Returns:
            A board whose cells keep their coordinates.
        """
        x, y, width, height = region
        part = Region(*checks.cell((x, y)), checks.whole(width, "width"), checks.whole(height, "height"))
        if not self.endless:
            part = part.overlap(self._region)
        mines = self._mines if part == self._region else None
        board = Board(self.window(part), mines, self._density, part[:2], self._standing)
        board._is_part = self._is_part or not (self.endless or part == self._region)
        return board

    def with_total(self, mines: int | None = None, density: float | None = None) -> "Board":
        """Return a board with the same cells and another total or density.

        With neither argument, the new board has walls and no total.

        Args:
            mines: The total number of mines. The new board has walls.
            density: Each cell's chance of being a mine. The new board is endless.

        Raises:
            UsageError: Both arguments are given, or this board is a part of a walled board and no density is
                given.
        """
        if self._is_part and density is None:
            raise UsageError("a part of a walled board takes no total, as its clues count cells beyond it")
        return Board(self.codes, mines, density, self.origin, self._standing)

    def changed(
        self,
        xs: np.ndarray,
        ys: np.ndarray,
        codes: np.ndarray,
        standing: Standing | None = None,
        defer: bool = False,
    ) -> "Board":
        """Return a later board of the same game, on which the cells at `xs` and `ys` have these codes.

        The new board shares every unchanged tile with this one. With `defer`, the other tiles are made only
        when the new board is first read, so the three arrays must never change.
        """
        board = object.__new__(Board)
        board._mines, board._density, board._region = self._mines, self._density, self._region
        board._standing, board._is_part = standing or self._standing, self._is_part
        tiles = self.tiles
        board._tiles = (
            tiles.deferred(lambda: (xs, ys, codes)) if defer and len(xs) else tiles.changed(xs, ys, codes)
        )
        board._codes = None if len(xs) else self._codes
        if len(xs) and self.endless:
            box = Region.between(int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1)
            board._region = self._region.union(box)
        return board

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return self._kind() == other._kind() and not len(self.tiles.differences(other.tiles)[0])

    def __hash__(self) -> int:
        shown = frozenset((square, tile.tobytes()) for square, tile in self.tiles if (tile != HIDDEN).any())
        return hash((self._kind(), shown))

    def _kind(self) -> tuple[int | None, float | None, bool, Region | None]:
        return self._mines, self._density, self._is_part, None if self.endless else self._region

    def __str__(self) -> str:
        return self.to_text() if self._region.area <= _MOST_CELLS_PRINTED else repr(self)

    def __repr__(self) -> str:
        kind = f"endless, density {self._density}" if self.endless else counted(self._mines or 0, "mine")
        if self._mines is None and not self.endless:
            kind = "a part of a walled board" if self._is_part else "no mine total"
        return f"<Board {self.width}x{self.height} at {self.origin}, {kind}>"


def as_codes(numbers: np.ndarray, place: Callable[..., object] = lambda y, x: (x, y)) -> Codes:
    """Return a read-only copy of an array, with one code for each meaning.

    For the error message, `place` turns the index of a bad number into a description of where it is.
    """
    as_bytes = numbers
    if numbers.itemsize > 1:
        is_in_range = not numbers.size or 0 <= np.bitwise_or.reduce(numbers, axis=None) <= 127
        in_range = numbers if is_in_range else np.where((numbers < 0) | (numbers > 127), 127, numbers)
        as_bytes = in_range.astype(np.uint8)
    data = as_bytes.tobytes()
    is_long_and_plain = len(data) > _MANY_CELLS and as_bytes.view(np.uint8).max() <= FLAG and 9 not in data
    data = data if is_long_and_plain else data.translate(_CODE_BY_NUMBER)
    codes = np.ndarray(numbers.shape, np.uint8, data)
    if _NO_CELL in data:
        index = tuple(np.argwhere(codes == _NO_CELL)[0].tolist())
        raise UsageError(f"{numbers[index]} at {place(*index)} is not a cell: {NUMBERS_LEGEND}")
    return codes
