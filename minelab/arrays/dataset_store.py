"""Where a data set's shards are kept: in memory, or as Parquet files in a folder."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import NamedTuple, NoReturn

import pyarrow as pa

from minelab.arrays.shards import DATASET, Made, Recipe, table_of
from minelab.bench.manifest import reading
from minelab.bench.parquet import is_damaged, table_in
from minelab.bench.reuse import SAMPLE_GAMES, evenly_spaced, print_notice
from minelab.core.files import write_whole
from minelab.errors import AlreadyExists, FormatError
from minelab.game_sets.sets import Walled
from minelab.jobs.cancelling import safe_point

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


class Shard(NamedTuple):
    games: range
    positions: int

    @property
    def name(self) -> str:
        return f"games-{self.games[0]:010}-{self.games[-1]:010}-positions-{self.positions}.parquet"


class DatasetStore:
    folder: Path | None = None

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.shards: dict[int, Shard] = {}  # by their first game
        self._data: dict[Shard, bytes] = {}

    def add(self, made: Made) -> None:
        shard = Shard(made.games, made.positions)
        self._write(shard, made.data)
        self.shards[shard.games.start] = shard

    def first(self, positions: int) -> list[Shard]:
        """The shards from the first game on, until they hold so many positions or one is missing."""
        found: list[Shard] = []
        while positions > 0 and (shard := self.shards.get(found[-1].games.stop if found else 0)):
            found.append(shard)
            positions -= shard.positions
        return found

    @contextmanager
    def read(self, shard: Shard, columns: list[str]) -> Iterator[pa.Table]:
        """Whatever is found wrong with a stored one meanwhile becomes a FormatError."""
        yield table_in(self._data[shard], True, columns)[0]

    def _write(self, shard: Shard, data: bytes) -> None:
        self._data[shard] = data


class FolderDatasetStore(DatasetStore):
    folder: Path

    def __init__(self, recipe: Recipe, folder: Path) -> None:
        super().__init__(recipe)
        self.folder = folder
        for file in filter(None, map(_FILE.fullmatch, os.listdir(folder))):
            if games := range(int(file[1]), int(file[2]) + 1):
                self.shards[games.start] = Shard(games, int(file[3]))

    @contextmanager
    def read(self, shard: Shard, columns: list[str]) -> Iterator[pa.Table]:
        path = self.folder / shard.name
        with reading(path, "; remove it, and the call that made the data set will make it again"):
            table, header = table_in(path.read_bytes(), True, list({*columns, "game"}))
            if header != self.recipe.header:
                raise ValueError("it belongs to another data set")
            games = table["game"].to_numpy()
            if len(games) != shard.positions or ((games < shard.games[0]) | (games > shard.games[-1])).any():
                raise ValueError("it does not hold what its name says")
            yield table

    def forget_damaged(self) -> int:
        """Count damaged shards as missing, so that they are made again. Returns how many there are.

        A file that is whole, but that belongs elsewhere, is refused and never replaced.
        """
        damaged = []
        for start, shard in self.shards.items():
            safe_point()
            with reading(path := self.folder / shard.name):
                if is_damaged(path.read_bytes()):
                    damaged.append(start)
                    continue
            with self.read(shard, []):
                pass
        for start in damaged:
            del self.shards[start]
        return len(damaged)

    def game_that_differs(self) -> int | None:
        """Play a sample of the stored games again. Returns the first whose positions are not the stored ones."""
        shards = self.first(sum(shard.positions for shard in self.shards.values()))
        most = min(max(_MOST_SAMPLE_CELLS // self.recipe.area, 1), SAMPLE_GAMES)
        for number in evenly_spaced(range(shards[-1].games.stop if shards else 0), most):
            safe_point()
            again = table_of(self.recipe, range(number, number + 1)).select(_COMPARED)
            with self.read(next(shard for shard in shards if number in shard.games), _COMPARED) as table:
                stored = table.filter(table["game"].to_numpy() == number).select(_COMPARED)
            if stored.to_pydict() != again.to_pydict():
                return number
        return None

    def check_no_gap(self, positions: int) -> None:
        first = self.first(positions)
        end = first[-1].games.stop if first else 0
        if sum(shard.positions for shard in first) < positions and max(self.shards, default=0) > end:
            raise FormatError(
                f"{self.folder} lacks the file that starts with game {end:,}: "
                "the call that made the data set will make it again"
            )

    def _write(self, shard: Shard, data: bytes) -> None:
        write_whole(self.folder / shard.name, data)


def open_folder(folder: Path) -> tuple[FolderDatasetStore, int]:
    """A stored data set, and the most positions that were asked of it."""
    with DATASET.read(folder) as manifest:
        settings = dict(manifest["settings"])
        game_set = Walled(**{field.name: settings.pop(field.name) for field in fields(Walled)})
        return FolderDatasetStore(Recipe(game_set, **settings), folder), int(manifest["positions"])


@contextmanager
def claim_folder(folder: Path, recipe: Recipe, positions: int) -> Iterator[FolderDatasetStore]:
    """With whatever shards the folder has. Those of another version of minelab are read, but never added to."""
    with DATASET.claim(folder):
        store, earlier = FolderDatasetStore(recipe, folder), 0
        if DATASET.is_in(folder):
            store, earlier = open_folder(folder)
            _check_reusable(store, recipe, positions)
        DATASET.write(folder, {"settings": store.recipe.settings, "positions": max(positions, earlier)})
        yield store


def _check_reusable(store: FolderDatasetStore, recipe: Recipe, positions: int) -> None:
    """Refuse a folder whose games are not those that the recipe gives. Otherwise say how many are reused."""

    def refuse(cause: str) -> NoReturn:
        raise AlreadyExists(f"{store.folder} holds a data set made with {cause}: choose another folder")

    for key, value in store.recipe.settings.items():
        if value != recipe.settings[key] and key != "engine":
            refuse(f"{key}={value!r}, not {recipe.settings[key]!r}")
    damaged = store.forget_damaged()
    is_enough = sum(shard.positions for shard in store.first(positions)) >= positions
    if store.recipe.engine != recipe.engine and not is_enough:
        refuse("another version of minelab" + (", and part of it is damaged" if damaged else _OPENS))
    if (game := store.game_that_differs()) is not None:
        refuse(f"another player (game {game:,} now goes differently){_OPENS}")
    reused = store.first(positions) if is_enough else list(store.shards.values())
    games, held = sum(len(shard.games) for shard in reused), sum(shard.positions for shard in reused)
    line = (
        f"{recipe.strategy}: reused {games:,} games, with {min(held, positions):,} of {positions:,} positions"
    )
    print_notice(f"{line}; damaged files, which count as missing: {damaged:,}" if damaged else line)
