"""`sweep` plays a tournament on each of several boards."""

import os
import re
from collections.abc import Iterable
from contextlib import ExitStack
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import pandas as pd

from minelab.bench import tables
from minelab.bench.players import Players, entrants_for
from minelab.bench.reuse import resume
from minelab.bench.run import Run
from minelab.bench.run_folder import claim_folder, open_folder
from minelab.bench.run_missing import MissingGames
from minelab.bench.store import RunStore
from minelab.bench.tournament import game_count
from minelab.core.interrupts import stoppable
from minelab.core.levels import LEVELS, walled_shape
from minelab.decide.player import unused
from minelab.display import Drawable, counted
from minelab.errors import UsageError
from minelab.game_sets.sets import Walled, game_set_for, size_of
from minelab.jobs.scheduler import check_cluster
from minelab.jobs.store import Format, Store, folder_path

if TYPE_CHECKING:
    from distributed import Client

_SWEEP = Format("sweep", "sweep", version=2)
_MOST_BOARDS = 200  # each holds a lock open, and macOS allows 256 files
_BOARD = re.compile(r"\d+x\d+/\d+")


class Sweep(Drawable):
    """The results of a tournament on each of several boards. `sweep` and `load_sweep` return one.

    Print it for a table, or call `draw` for its curves.

    Attributes:
        runs: The `Run` of each board, under a name such as "9x9/10".
        folder: The folder in which the sweep is stored, or None.

    >>> ml.sweep("safest", ["9x9/10", "9x9/15"], games=10).runs["9x9/15"].complete
    True
    """

    _view = "sweeps:sweep"

    def __init__(self, runs: dict[str, Run], folder: Path | None) -> None:
        self.runs = runs
        self.folder = folder

    @property
    def complete(self) -> bool:
        """Whether every game has been played on every board."""
        return all(run.complete for run in self.runs.values())

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A table with a row for each board and player.

        Its columns are the board's `width`, `height`, `mines` and `density`, and then those of `Run.summary`.
        """
        parts = {}
        for board, run in self.runs.items():
            game_set = cast(Walled, run.game_set)
            shape = {"width": game_set.width, "height": game_set.height, "mines": game_set.mines}
            first = pd.DataFrame(
                shape | {"density": game_set.mines / game_set.width / game_set.height}, run.summary.index
            )
            parts[board] = first.join(run.summary)
        return pd.concat(parts, names=["board"])

    @property
    def title(self) -> str:
        """One line that says how many games were played on each board."""
        game_set = cast(Walled, next(iter(self.runs.values())).game_set)
        least, most = self.summary["games"].min(), self.summary["games"].max()
        games = counted(most, "game") if least == most else f"{least:,} to {counted(most, 'game')}"
        return f"{games} a board: first click {game_set.first_click}, seed {game_set.seed}"

    def _readable(self) -> list[pd.DataFrame]:
        rows = self.summary.reset_index()
        shown = rows[["board", "strategy"]].assign(
            won=[tables.interval_of(row, "win_rate", ".1%") for _, row in rows.iterrows()]
        )
        if "cleared" in rows:
            shown["cleared"] = [tables.interval_of(row, "cleared", ".1%") for _, row in rows.iterrows()]
        if "wrong" in rows:
            shown["wrong claims"] = rows["wrong"].fillna(0).astype(int)
        return [shown]

    def __repr__(self) -> str:
        return tables.as_text(self.title, self._readable())


@stoppable
def sweep(
    players: Players,
    boards: Iterable[str | tuple[int, int, int]] | None = None,
    games: int = 1000,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
    client: "Client | None" = None,
    *,
    sizes: Iterable[str | tuple[int, int]] | None = None,
    densities: Iterable[float] | None = None,
    first_click: str = "safe",
    totals: bool = False,
    workers: int | None = None,
    progress: bool | None = None,
) -> Sweep:
    """Play a tournament on each of several walled boards, and return their `Sweep`.

    Give either `boards`, or both `sizes` and `densities`. The arguments that are not listed here are those of
    `benchmark`.

    Args:
        players: One player, a list, or a dict that names them, as `benchmark` takes them.
        boards: Levels such as "expert", or sizes with a number of mines such as "16x16/40".
        games: The number of games for each player on each board.
        sizes: Sizes such as "16x16". Each is played at each density.
        densities: Shares of the cells that are mines, such as 0.2. Each is rounded to a whole number of mines.

    >>> ml.sweep(["best", "safest"], sizes=["9x9"], densities=[0.1, 0.2], games=20).summary["mines"].tolist()
    [8, 8, 16, 16]
    """
    game_sets = {
        name: game_set_for(name, seed, first_click=first_click) for name in _boards(boards, sizes, densities)
    }
    games = game_count(games, next(iter(game_sets.values())))
    check_cluster(client, workers)
    entrants = entrants_for(players, totals=totals)
    stores = [RunStore.of(game_set, entrants) for game_set in game_sets.values()]
    folder = None if out is None else folder_path(out)
    with ExitStack() as claims:
        if folder:
            files = Store(_SWEEP, folder)
            claims.enter_context(files.claim())
            settings = {"first_click": first_click, "seed": next(iter(game_sets.values())).seed}
            stored, earlier, versions = _stored(files) if files.exists else (settings, [], {})
            files.check_settings(stored, settings)
            files.write_manifest(settings=settings, boards=earlier, strategies=versions)
            places = {_place(folder, name): game_set for name, game_set in game_sets.items()}
            for place, wanted in zip(places, stores, strict=True):
                claims.enter_context(claim_folder(place, wanted))
            others = [_place(folder, name) for name in earlier if name not in game_sets]
            entrants, stores = resume(places, entrants, games, totals, client, others)
            every_board, versions = list(dict.fromkeys([*earlier, *game_sets])), versions | stores[0].versions
            files.write_manifest(settings=settings, boards=every_board, strategies=versions)
        runs = {name: Run(store, games, entrants) for name, store in zip(game_sets, stores, strict=True)}
        missing = MissingGames(stores, entrants, games, totals, "ml.load_sweep", is_local=client is None)
        missing.run(client, workers, progress, out)
    return Sweep(runs, folder)


def load_sweep(folder: str | os.PathLike[str]) -> Sweep:
    """Open the sweep that is stored in a folder, with every board that was played there. It may be unfinished.

    If a board was last played by an earlier version of a player, that version is named "NAME (earlier)".

    >>> ml.sweep("safest", ["9x9/10"], games=10, out="a").complete and ml.load_sweep("a").complete
    True
    """
    path = folder_path(folder)
    _, boards, latest = _stored(Store(_SWEEP, path))
    if not boards:
        raise UsageError(f"the sweep in {path} was stopped before it began")
    opened = {board: open_folder(_place(path, board)) for board in boards}
    labels = _labels([store for store, _ in opened.values()], latest)
    runs = {
        board: Run(store, games, labels={name: labels[name, v] for name, v in store.versions.items()})
        for board, (store, games) in opened.items()
    }
    return Sweep(runs, path)


def _labels(stores: list[RunStore], latest: dict[str, str]) -> dict[tuple[str, str], str]:
    """Give each version of each player a name of its own, so that no curve joins two versions."""
    players = [player for store in reversed(stores) for player in store.versions.items()]
    latest = dict(reversed(players)) | latest  # version 1 did not record it, so there the last board decides
    labels: dict[tuple[str, str], str] = {}
    for name, version in dict.fromkeys(players):
        is_latest = version == latest[name]
        labels[name, version] = (
            name if is_latest else unused(f"{name} (earlier)", {*latest, *labels.values()})
        )
    return labels


def holds_sweep(folder: Path) -> bool:
    return Store(_SWEEP, folder).exists


def _stored(files: Store) -> tuple[dict[str, Any], list[str], dict[str, str]]:
    """Return a stored sweep's settings, its boards, and the latest version of each player."""
    with files.manifest() as manifest:
        if not all(map(_BOARD.fullmatch, manifest["boards"])):
            raise ValueError("it lists something that is not a board")
        return dict(manifest["settings"]), list(manifest["boards"]), dict(manifest.get("strategies", {}))


def _place(folder: Path, board: str) -> Path:
    return folder / board.replace("/", "-")


def _boards(boards: Any, sizes: Any, densities: Any) -> list[str]:
    """Name each board once, as "WxH/mines". Two densities may round to the same board."""
    if (boards is None) == (sizes is None) or (sizes is None) != (densities is None):
        raise UsageError("a sweep takes either boards, or both sizes and densities")
    if boards is None:
        densities = list(map(_density, _listed(densities)))
        boards = [
            (w, h, round(w * h * share)) for w, h in map(size_of, _listed(sizes, 2)) for share in densities
        ]
    names: dict[str, None] = {}
    for board in _listed(boards, 3):
        if not (shape := walled_shape(board)):
            raise UsageError(
                f"a sweep's board is {', '.join(LEVELS)} or a size such as 16x16/40, not {board!r:.80}"
            )
        names["{}x{}/{}".format(*shape)] = None
    if not 0 < len(names) <= _MOST_BOARDS:
        raise UsageError(f"a sweep takes 1 to {_MOST_BOARDS} boards, not {len(names):,}")
    return list(names)


def _listed(values: Any, numbers_in_one: int = 0) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [values]
    values = values if isinstance(values, tuple) else list(values)
    is_one = isinstance(values, tuple) and len(values) == numbers_in_one and isinstance(values[0], Real)
    return [values] if is_one else list(values)


def _density(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < 1:
        raise UsageError(f"a density is the share of cells that are mines, such as 0.2, not {value!r:.80}")
    return float(value)
