"""A run's games as Parquet files in a folder."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from minelab.bench.manifest import Manifest, reading
from minelab.bench.parquet import read_table, write_table
from minelab.bench.store import SCHEMA, Store
from minelab.bench.workers.inputs import Inputs
from minelab.core.sources import digest
from minelab.display import spreadsheet_safe
from minelab.errors import AlreadyExists, FormatError
from minelab.formats.layouts.csv_file import WON
from minelab.game_sets.sets import Endless, GameSet, Layouts, NoGuess, Walled

_FIRST_VERSION = 1
RUN = Manifest("run", 3, unchecked_version=_FIRST_VERSION)
_TABLE_VERSION = 2  # in the header of each Parquet file, which version 3 left as it was
# Dask reads every file under a folder whose name ends in ".parquet". So since version 3, only the games on show do.
_LAYOUTS, _LAYOUTS_BEFORE_3 = "_layouts.table", "_layouts.parquet"
_EARLIER, _SET_ASIDE = "_earlier", ".earlier"
_BATCH = re.compile(r"games-(\d+)-(\d+)(-[0-9a-f]+)?\.(?:parquet|earlier)")
# Manifests store these class names, so a renamed class must keep its old key here.
_KINDS: dict[str, Any] = {kind.__name__.lower(): kind for kind in (Walled, NoGuess, Endless, Layouts)}


class FolderStore(Store):
    """Each file holds the games of one version of one player."""

    folder: Path
    _version = _TABLE_VERSION

    def __init__(
        self,
        folder: Path,
        game_set: GameSet,
        versions: dict[str, str],
        players: dict[str, Any],
        history: list[dict[str, Any]],
    ) -> None:
        """`history` has the `name`, `version` and `inputs` of every player that has played here."""
        super().__init__(game_set, versions, players)
        self.folder, self.history = folder, history
        self.inputs |= {
            e["name"]: dict(e["inputs"]) for e in history if versions.get(e["name"]) == e["version"]
        }
        files = sorted({f"{path.stem}.parquet" for path in _batch_files(folder)})
        found = list(filter(None, map(_BATCH.fullmatch, files)))
        for name, batches in self.batches.items():
            tag = self._tag(name)
            batches += [range(int(file[1]), int(file[2]) + 1) for file in found if (file[3] or "") == tag]
            for earlier, later in pairwise(batches):
                if later.start < earlier.stop:
                    paths = self._path(name, earlier), self._path(name, later).name
                    raise FormatError(f"{paths[0]} and {paths[1]} overlap: remove one")

    def versions_of(self, name: str, code: str) -> list[str]:
        """The versions under which a player with this name and this digest has played here, oldest first."""
        return [
            e["version"] for e in self.history if (e["name"], e["version"].partition("-")[0]) == (name, code)
        ]

    def of_one(self, name: str, version: str) -> "FolderStore":
        """The games of one version of one player, whether or not they are on show."""
        return FolderStore(self.folder, self.game_set, {name: version}, {}, self.history)

    def note_inputs(self, inputs: dict[str, Inputs]) -> None:
        if inputs != self.inputs:
            super().note_inputs(inputs)
            with RUN.read(self.folder) as manifest:
                content = {key: manifest[key] for key in ("settings", "players", "games")}
            RUN.write(self.folder, content | {"history": self.whole_history()})

    def whole_history(self) -> list[dict[str, Any]]:
        """The history, with this store's own players last."""
        others = [entry for entry in self.history if self.versions.get(entry["name"]) != entry["version"]]
        own = [{"name": name, "version": v, "inputs": self.inputs[name]} for name, v in self.versions.items()]
        return others + own

    def set_others_aside(self) -> None:
        """So that whoever reads the folder as one table never mixes two versions of a player."""
        tags = set(map(self._tag, self.versions))
        for path in _batch_files(self.folder):
            is_current = path.stem.endswith(tuple(tags))
            place = self._places(path.stem)[0 if is_current else 1]
            if path != place:
                place.parent.mkdir(exist_ok=True)
                path.replace(place)

    def header(self, name: str | None = None) -> dict[str, Any]:
        own = {} if name is None else {"strategies": {name: self.versions[name]}}
        return {"format": RUN.format, "version": self._version, "settings": self.board_settings | own}

    def _tag(self, name: str) -> str:
        return f"-{digest(name, self.versions[name])}"

    def _path(self, name: str, numbers: range) -> Path:
        places = self._places(f"games-{numbers[0]:010}-{numbers[-1]:010}{self._tag(name)}")
        return next(filter(Path.exists, places), places[0])

    def _places(self, stem: str) -> list[Path]:
        """Where a file is when it is on show, when it is set aside, and when version 2 set it aside."""
        aside = self.folder / _EARLIER
        return [self.folder / f"{stem}.parquet", aside / f"{stem}{_SET_ASIDE}", aside / f"{stem}.parquet"]

    def _write(self, name: str, numbers: range, table: pa.Table) -> None:
        write_table(self._path(name, numbers), table, self.header(name))

    def _read(self, name: str, numbers: range, columns: list[str]) -> pa.Table:
        path = self._path(name, numbers)
        try:
            with reading(path, "; remove it, and its games will be played again"):
                table, header = self._table(path, name, list({*columns, "game"}))
                if header != self.header(name):
                    raise ValueError("it belongs to another run")
                if not np.array_equal(table["game"], numbers):
                    raise ValueError("it does not hold the games that its name says")
                return table.select(columns)
        except FormatError:
            if not path.exists() or open_folder(self.folder)[0].board_settings != self.board_settings:
                raise FormatError(
                    f"{self.folder} has changed since this run was opened: open it again with load_run"
                ) from None
            raise

    def _table(self, path: Path, name: str, columns: list[str]) -> tuple[pa.Table, Any]:
        return read_table(path, True, columns)


class _FirstFormat(FolderStore):
    """Version 1: a file holds every player, and has fewer columns and no checksum."""

    _version = _FIRST_VERSION

    def header(self, name: str | None = None) -> dict[str, Any]:
        return super().header() | {"settings": self.settings}

    def _tag(self, name: str) -> str:
        return ""

    def _table(self, path: Path, name: str, columns: list[str]) -> tuple[pa.Table, Any]:
        table, header = read_table(path, False)
        table = table.filter(pa.array([stored == name for stored in table["strategy"].to_pylist()]))
        return pa.concat_tables([SCHEMA.empty_table(), table], promote_options="default"), header


def open_folder(folder: Path) -> tuple[FolderStore, int]:
    """A stored run, and the most games that were asked of it."""
    with RUN.read(folder) as manifest:
        settings, is_first = dict(manifest["settings"]), manifest["version"] == _FIRST_VERSION
        kind, versions = _KINDS[settings.pop("kind")], dict(settings.pop("strategies"))
        layouts = _read_layouts(folder, not is_first) if kind is Layouts else {}
        game_set, games = kind(**settings, **layouts), int(manifest["games"])
        if is_first:
            return _FirstFormat(folder, game_set, versions, {}, []), games
        history = list(manifest.get("history", []))
        return FolderStore(folder, game_set, versions, dict(manifest["players"]), history), games


@contextmanager
def claim_folder(folder: Path, wanted: Store) -> Iterator[None]:
    """Lock a folder that is new, or that holds a run on the same boards."""
    with RUN.claim(folder, half_made=[_LAYOUTS, _LAYOUTS_BEFORE_3]):
        if RUN.is_in(folder):
            _check_same_games(open_folder(folder)[0], wanted)
        yield


def show_players(folder: Path, wanted: Store, games: int) -> FolderStore:
    """Put a run's players on show in a claimed folder. Returns their store, with the games that they have there."""
    game_set, versions, players = wanted.game_set, dict(wanted.versions), dict(wanted.players)
    stored, earlier_games = open_folder(folder) if RUN.is_in(folder) else (None, 0)
    store = FolderStore(folder, game_set, wanted.versions, wanted.players, stored.history if stored else [])
    games = max(games, earlier_games)
    if stored:
        # The folder goes on showing a player that this call leaves out, if it can still be compared.
        behind = {name for names in stored.missing(games) for name in names}
        for name in [name for name in stored.versions if name not in {*versions, *behind}]:
            versions[name], players[name] = stored.versions[name], stored.players[name]
    elif isinstance(game_set, Layouts):
        outside = {name + WON: won for name, won in game_set.outside.items()}
        table = pa.table({"layout": list(game_set.layouts.values()), **outside})
        write_table(folder / _LAYOUTS, table, store.header())
    shown = FolderStore(folder, game_set, versions, players, [])
    content = {"settings": shown.settings, "players": players, "games": games}
    RUN.write(folder, content | {"history": store.whole_history()})
    shown.set_others_aside()
    if stored and (folder / _LAYOUTS_BEFORE_3).exists():
        (folder / _LAYOUTS_BEFORE_3).replace(folder / _LAYOUTS)
    return store


def _check_same_games(stored: FolderStore, wanted: Store) -> None:
    causes = [
        "other layouts" if key == "digest" else f"{key}={value!r}, not {wanted.board_settings.get(key)!r}"
        for key, value in stored.board_settings.items()
        if value != wanted.board_settings.get(key)
    ] + ["an earlier minelab, which load_run opens"] * isinstance(stored, _FirstFormat)
    if causes:
        raise AlreadyExists(f"{stored.folder} holds a run made with {causes[0]}: choose another folder")


def _batch_files(folder: Path) -> list[Path]:
    places = (place for place in (folder, folder / _EARLIER) if place.is_dir())
    return [place / name for place in places for name in os.listdir(place) if _BATCH.fullmatch(name)]


def _read_layouts(folder: Path, is_checked: bool) -> dict[str, Any]:
    path = next(filter(Path.exists, (folder / _LAYOUTS, folder / _LAYOUTS_BEFORE_3)), folder / _LAYOUTS)
    with reading(path):
        table, _ = read_table(path, is_checked)
        outside = {
            spreadsheet_safe(name.removesuffix(WON)): table[name].to_numpy()
            for name in table.column_names[1:]
        }
        return {"layouts": dict(enumerate(table["layout"].to_pylist())), "outside": outside}
