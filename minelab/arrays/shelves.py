"""Where a data set's pieces are kept: in memory, or as Parquet files in a folder."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import NamedTuple, NoReturn

import pyarrow as pa

from minelab.arrays.pieces import DATASET, Made, Recipe, table_of
from minelab.bench.game_sets import Walled
from minelab.bench.manifest import reading
from minelab.bench.parquet import is_damaged, table_in
from minelab.bench.reuse import SAMPLE_GAMES, say, spread_over
from minelab.core.files import write_whole
from minelab.core.interrupts import safe_point
from minelab.errors import AlreadyExists, FormatError

_FILE = re.compile(r"games-(\d{10})-(\d{10})-positions-(\d+)\.parquet")
_OPENS = ", which load_dataset opens"
_MOST_SAMPLE_CELLS = 1 << 14  # of the boards of the games that are played again
_COMPARED = [
    "game",
    "step",
    "needs",
    "position",
    "layout",
]  # the chances may differ in rounding between machines


class Piece(NamedTuple):
    games: range
    positions: int

    @property
    def name(self) -> str:
        return f"games-{self.games[0]:010}-{self.games[-1]:010}-positions-{self.positions}.parquet"


class Shelf:
    folder: Path | None = None

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.pieces: dict[int, Piece] = {}  # by their first game
        self._data: dict[Piece, bytes] = {}

    def add(self, made: Made) -> None:
        piece = Piece(made.games, made.positions)
        self._write(piece, made.data)
        self.pieces[piece.games.start] = piece

    def first(self, positions: int) -> list[Piece]:
        """The pieces from the first game on, until they hold so many positions or one is missing."""
        found: list[Piece] = []
        while positions > 0 and (piece := self.pieces.get(found[-1].games.stop if found else 0)):
            found.append(piece)
            positions -= piece.positions
        return found

    @contextmanager
    def read(self, piece: Piece, columns: list[str]) -> Iterator[pa.Table]:
        """Whatever is found wrong with a stored one meanwhile becomes a FormatError."""
        yield table_in(self._data[piece], True, columns)[0]

    def _write(self, piece: Piece, data: bytes) -> None:
        self._data[piece] = data


class FolderShelf(Shelf):
    folder: Path

    def __init__(self, recipe: Recipe, folder: Path) -> None:
        super().__init__(recipe)
        self.folder = folder
        for file in filter(None, map(_FILE.fullmatch, os.listdir(folder))):
            if games := range(int(file[1]), int(file[2]) + 1):
                self.pieces[games.start] = Piece(games, int(file[3]))

    @contextmanager
    def read(self, piece: Piece, columns: list[str]) -> Iterator[pa.Table]:
        path = self.folder / piece.name
        with reading(path, "; remove it, and the call that made the data set will make it again"):
            table, header = table_in(path.read_bytes(), True, list({*columns, "game"}))
            if header != self.recipe.header:
                raise ValueError("it belongs to another data set")
            games = table["game"].to_numpy()
            if len(games) != piece.positions or ((games < piece.games[0]) | (games > piece.games[-1])).any():
                raise ValueError("it does not hold what its name says")
            yield table

    def forget_damaged(self) -> int:
        """Count damaged pieces as missing, so that they are made again. Returns how many there are.

        A file that is whole, but that belongs elsewhere, is refused and never replaced.
        """
        damaged = []
        for start, piece in self.pieces.items():
            safe_point()
            with reading(path := self.folder / piece.name):
                if is_damaged(path.read_bytes()):
                    damaged.append(start)
                    continue
            with self.read(piece, []):
                pass
        for start in damaged:
            del self.pieces[start]
        return len(damaged)

    def game_that_differs(self) -> int | None:
        """Play a sample of the stored games again. Returns the first whose positions are not the stored ones."""
        pieces = self.first(sum(piece.positions for piece in self.pieces.values()))
        most = min(max(_MOST_SAMPLE_CELLS // self.recipe.area, 1), SAMPLE_GAMES)
        for number in spread_over(range(pieces[-1].games.stop if pieces else 0), most):
            safe_point()
            again = table_of(self.recipe, range(number, number + 1)).select(_COMPARED)
            with self.read(next(piece for piece in pieces if number in piece.games), _COMPARED) as table:
                stored = table.filter(table["game"].to_numpy() == number).select(_COMPARED)
            if stored.to_pydict() != again.to_pydict():
                return number
        return None

    def check_no_gap(self, positions: int) -> None:
        first = self.first(positions)
        end = first[-1].games.stop if first else 0
        if sum(piece.positions for piece in first) < positions and max(self.pieces, default=0) > end:
            raise FormatError(
                f"{self.folder} lacks the file that starts with game {end:,}: "
                "the call that made the data set will make it again"
            )

    def _write(self, piece: Piece, data: bytes) -> None:
        write_whole(self.folder / piece.name, data)


def open_folder(folder: Path) -> tuple[FolderShelf, int]:
    """A stored data set, and the most positions that were asked of it."""
    with DATASET.read(folder) as manifest:
        settings = dict(manifest["settings"])
        arena = Walled(**{field.name: settings.pop(field.name) for field in fields(Walled)})
        return FolderShelf(Recipe(arena, **settings), folder), int(manifest["positions"])


@contextmanager
def claim_folder(folder: Path, recipe: Recipe, positions: int) -> Iterator[FolderShelf]:
    """With whatever pieces the folder has. Those of another version of minelab are read, but never added to."""
    with DATASET.claim(folder):
        shelf, earlier = FolderShelf(recipe, folder), 0
        if DATASET.is_in(folder):
            shelf, earlier = open_folder(folder)
            _check_reusable(shelf, recipe, positions)
        DATASET.write(folder, {"settings": shelf.recipe.settings, "positions": max(positions, earlier)})
        yield shelf


def _check_reusable(shelf: FolderShelf, recipe: Recipe, positions: int) -> None:
    """Refuse a folder whose games are not those that the recipe gives. Otherwise say how many are reused."""

    def refuse(cause: str) -> NoReturn:
        raise AlreadyExists(f"{shelf.folder} holds a data set made with {cause}: choose another folder")

    for key, value in shelf.recipe.settings.items():
        if value != recipe.settings[key] and key != "engine":
            refuse(f"{key}={value!r}, not {recipe.settings[key]!r}")
    damaged = shelf.forget_damaged()
    is_enough = sum(piece.positions for piece in shelf.first(positions)) >= positions
    if shelf.recipe.engine != recipe.engine and not is_enough:
        refuse("another version of minelab" + (", and part of it is damaged" if damaged else _OPENS))
    if (game := shelf.game_that_differs()) is not None:
        refuse(f"another player (game {game:,} now goes differently){_OPENS}")
    reused = shelf.first(positions) if is_enough else list(shelf.pieces.values())
    games, held = sum(len(piece.games) for piece in reused), sum(piece.positions for piece in reused)
    line = (
        f"{recipe.strategy}: reused {games:,} games, with {min(held, positions):,} of {positions:,} positions"
    )
    say(f"{line}; damaged files, which count as missing: {damaged:,}" if damaged else line)
