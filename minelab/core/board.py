"""Board: what a player sees."""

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
_MANY_CELLS = 10_000  # then a look for the greatest number is quicker than translating each
_NO_CELL = 255
_CODE_BY_NUMBER = bytes(MEANINGS.get(number, _NO_CELL) for number in range(256))


class Standing(NamedTuple):
    """What a game's player knows besides the cells."""

    first_click: str = "any"
    score: int | None = None
    lives: int | None = None  # None: unlimited, or not a game with lives

    def protects(self, is_untouched: bool) -> bool:
        """Whether the next click is a first one that cannot hit a mine."""
        return is_untouched and self.first_click != "any"


_NO_STANDING = Standing()


class Board(Drawable):
    """An immutable position: walled, with a mine total if that is known, or endless, with a density.

    Two boards are equal when their cells and their total or density are.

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
        """From whole numbers, [row, column]: 0-8 open, 10 hidden, 11 flagged, 15 a known mine.

        With no total or density, it has walls and any number of mines.
        """
        codes = np.asarray(codes)
        if codes.ndim != 2 or codes.dtype.kind not in "iu":
            raise UsageError("Board takes a 2-D array of whole numbers; for text or another array, use load")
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
        """Read board text. The arguments override its header; `mines="unknown"` gives walls and no total."""
        return cls(*parse(source, Total(mines, density)))

    @classmethod
    def blank(
        cls, region: Region, mines: int | None = None, density: float | None = None, first_click: str = "any"
    ) -> "Board":
        """A board with every cell hidden."""
        check_dense(region)
        standing = Standing(checks.one_of(first_click, "first_click", FIRST_CLICK_RULES))
        return cls(
            np.full((region.height, region.width), HIDDEN, np.uint8), mines, density, region[:2], standing
        )

    def to_text(self) -> str:
        return write(self.codes, UNKNOWN if self.lacks_total else self._mines, self._density, self.origin)

    @property
    def region(self) -> Region:
        """The cells inside the walls, or those that an endless board's text covers."""
        return self._region

    @property
    def width(self) -> int:
        return self._region.width

    @property
    def height(self) -> int:
        return self._region.height

    @property
    def origin(self) -> Cell:
        return self._region.x, self._region.y

    @property
    def mines(self) -> int | None:
        return self._mines

    @property
    def density(self) -> float | None:
        return self._density

    @property
    def endless(self) -> bool:
        return self._density is not None

    @property
    def is_part(self) -> bool:
        """Whether it was cropped from a walled board, so that its edges are not all walls."""
        return self._is_part

    @property
    def lacks_total(self) -> bool:
        """Whether it has walls, and an unknown number of mines."""
        return self._mines is None and self._density is None and not self._is_part

    @property
    def standing(self) -> Standing:
        return self._standing

    @property
    def first_click(self) -> str:
        return self._standing.first_click

    @property
    def is_protected(self) -> bool:
        """Whether the next click is a first one that cannot hit a mine."""
        return self._standing.protects(not self.endless and bool(np.isin(self.codes, (HIDDEN, FLAG)).all()))

    @property
    def score(self) -> int | None:
        return self._standing.score

    @property
    def lives(self) -> int | None:
        return self._standing.lives

    @property
    def codes(self) -> Codes:
        """The whole board as one read-only array of cell codes."""
        if self._codes is None:
            self._codes = self.tiles.window(self._region)
        self._codes.flags.writeable = False  # unpickling forgets it
        return self._codes

    @property
    def tiles(self) -> Tiles:
        if self._tiles is None:
            self._tiles = Tiles.from_array(HIDDEN, self.codes, self._region)
        return self._tiles

    def holds(self, cell: Cell) -> bool:
        """Whether the cell is on the board."""
        return self._density is not None or self._region.holds(cell)

    def code(self, cell: Cell) -> int:
        """A cell's code; hidden beyond the board."""
        return self.tiles[cell]

    def __getitem__(self, cell: Cell) -> str:
        if not self.holds(cell):
            raise IndexError(f"{cell} is outside this {self.width}x{self.height} board")
        return SYMBOLS[self.tiles[cell]]

    def window(self, region: Region) -> Codes:
        """The codes of any region; hidden beyond the board."""
        if self._codes is None:
            return self.tiles.window(region)
        check_dense(region)
        array = np.full((region.height, region.width), HIDDEN, np.uint8)
        copy_overlap(self._codes, self._region, array, region)
        return array

    def pieces(self) -> Iterator[tuple[Region, Codes]]:
        """Disjoint arrays that hold every cell that is not hidden, however far apart those are."""
        for square, tile in self.tiles:
            part = square.overlap(self._region)
            yield part, tile[part.within(square)]

    def find(self, symbols: str) -> list[Cell]:
        """The cells of `region` that show any of these characters, in reading order."""
        wanted = np.array([symbol in symbols for symbol in SYMBOLS])
        cells: list[Cell] = []
        for part, codes in [(self._region, self.codes)] if wanted[HIDDEN] else self.pieces():
            rows, columns = np.nonzero(wanted[codes])
            cells += as_cells(rows + part.y, columns + part.x)
        return [(x, y) for y, x in sorted(cells)]

    def crop(self, region: Region | tuple[int, int, int, int]) -> "Board":
        """A part to look at. The solver refuses a part of a walled board, as its clues count cells beyond it."""
        x, y, width, height = region
        part = Region(*checks.cell((x, y)), checks.whole(width, "width"), checks.whole(height, "height"))
        if not self.endless:
            part = part.overlap(self._region)
        mines = self._mines if part == self._region else None
        board = Board(self.window(part), mines, self._density, part[:2], self._standing)
        board._is_part = self._is_part or not (self.endless or part == self._region)
        return board

    def with_total(self, mines: int | None = None, density: float | None = None) -> "Board":
        """The same cells with another total, or endless with a density; with neither, walled with no total."""
        if self._is_part and density is None:
            raise UsageError("a part of a walled board takes no total, as its clues count cells beyond it")
        return Board(self.codes, mines, density, self.origin, self._standing)

    def changed(
        self, xs: np.ndarray, ys: np.ndarray, codes: np.ndarray, standing: Standing | None = None
    ) -> "Board":
        """A later board of the same game. It shares all tiles but the changed ones."""
        board = object.__new__(Board)
        board._mines, board._density, board._region = self._mines, self._density, self._region
        board._standing, board._is_part = standing or self._standing, self._is_part
        board._tiles = self.tiles.changed(xs, ys, codes)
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
    """A read-only copy, with one code for each meaning. `place` names a bad number's place, from its index."""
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
