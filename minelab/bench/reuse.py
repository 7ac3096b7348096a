"""Decides whether the games in a folder are those of the player at hand, and says what was decided.

Three things must agree: the digest of the player's code, the inputs that it read, and a sample of its games.
"""

import secrets
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from minelab.bench.run_folder import open_folder, show_players
from minelab.bench.store import RUN, SCHEMA, RunStore, join_range
from minelab.bench.workers.batch import Batch, Played, Row, play_batch, raise_failure
from minelab.bench.workers.entrants import Entrant
from minelab.bench.workers.inputs import GIVE_A_VERSION, OUTPUT, UNSTEADY, Inputs, described, joined
from minelab.bench.workers.isolation import Isolated, play_beside_worker, play_isolated
from minelab.display import counted
from minelab.game_sets.sets import GameSet
from minelab.game_sets.spot_checks import evenly_spaced
from minelab.game_sets.version import engine_version
from minelab.jobs.progress import print_notice
from minelab.jobs.scheduler import Task, run_tasks
from minelab.jobs.store import Store
from minelab.remedies import notice_wording

_FEWEST_SAMPLE_GAMES = 2
_SAMPLE_SECONDS = 10.0  # of stored playing time, past which a slow player's sample is cut short
_COMPARED = [name for name in SCHEMA.names if not name.endswith("seconds")]


class Verdict(NamedTuple):
    entrant: Entrant  # with the version under which its games are stored
    reason: str = ""  # why stored games under its name are not its own


def resume(
    folders: Mapping[Path, GameSet],
    entrants: list[Entrant],
    games: int,
    totals: bool,
    client: Any,
    other_folders: Iterable[Path] = (),
) -> tuple[list[Entrant], list[RunStore]]:
    """Return the players with their final versions, and for each claimed folder a store of their games.

    `other_folders` hold a sweep's other boards. They are checked too, as a player has one version on all
    boards.
    """
    stored = [open_folder(folder)[0] for folder in (*folders, *other_folders) if Store(RUN, folder).exists]
    verdicts = _judge(stored, entrants, totals, client)
    entrants = [verdict.entrant for verdict in verdicts]
    stores = [show_players(f, RunStore.of(game_set, entrants), games) for f, game_set in folders.items()]
    if stored:
        _report(verdicts, stores, games)
    return entrants, stores


def _judge(stored: list[RunStore], entrants: list[Entrant], totals: bool, client: Any) -> list[Verdict]:
    with closing(Isolated()) as isolated:
        play = partial(_play, isolated, client)
        return [_verdict(stored, entrant, _SampleCheck(entrant, totals, play)) for entrant in entrants]


def _verdict(stored: list[RunStore], entrant: Entrant, check: "_SampleCheck") -> Verdict:
    name, code = entrant.name, entrant.version
    if entrant.has_given_version:
        is_new = any(store.versions.get(name, code) != code for store in stored)
        return Verdict(entrant, "it has another version" if is_new else "")
    # The user will ask why the version on show was not reused, so it is tried first. Then come the latest.
    shown = [store.versions.get(name, "") for store in stored]
    versions = {version: None for store in stored for version in store.versions_of(name, code)}
    reasons: list[str] = []
    for version in sorted(reversed(versions), key=lambda version: version not in shown):
        stores = [store.of_one(name, version) for store in stored]
        if not (reason := check.difference(stores)):
            return Verdict(entrant._replace(version=version))
        if version in shown:
            reasons.append(reason)
    if any(shown) and not reasons:
        reasons.append("its code, its settings or minelab changed")
    version = f"{code}-{secrets.token_hex(4)}" if versions else code
    return Verdict(entrant._replace(version=version), reasons[0] if reasons else "")


class _SampleCheck:
    """Compares one player with stored versions of the same code."""

    def __init__(self, entrant: Entrant, totals: bool, play: Callable[[Batch], Played]) -> None:
        self._entrant, self._totals, self._play = entrant, totals, play
        self._played: dict[tuple[int, range], Played] = {}

    def difference(self, stores: list[RunStore]) -> str:
        """Say why the games of these stores are not the player's. Return "" if they are."""
        name, known = self._entrant.name, Inputs()
        for store in stores:
            known = joined(known, store.inputs[name])
        if unsteady := [key for key, seen in known.items() if seen == UNSTEADY]:
            return _with_advice(f"{described(unsteady[0])} changes while it plays")
        if asked := tuple(key for key, seen in known.items() if seen != OUTPUT):
            now = self._play(self._batch(stores[0], range(0))._replace(asked=asked)).current
            if changed := [key for key in asked if now[key] != known[key]]:
                return f"{described(changed[0])} changed"
        for board, store in enumerate(stores):
            numbers, sample = _sample(store, name)
            if not numbers:
                continue
            if (board, numbers) not in self._played:
                self._played[board, numbers] = self._play(self._batch(store, numbers))
            played = self._played[board, numbers]
            if new := [
                key for key, seen in played.inputs[name].items() if key not in known and seen != OUTPUT
            ]:
                return f"it now reads {described(new[0])}"
            for old, row in zip(sample, played.rows[name], strict=True):
                if any(old[column] != row.get(column) for column in _COMPARED):
                    return _with_advice(f"game {old['game']} went differently when it was played again")
        return ""

    def _batch(self, store: RunStore, numbers: range) -> Batch:
        return Batch(store.game_set, [self._entrant], engine_version(), numbers, self._totals).of(numbers)


def _with_advice(reason: str) -> str:
    return f"{reason}. If it is still the same player, {notice_wording.get().in_python(GIVE_A_VERSION)}"


def _sample(store: RunStore, name: str) -> tuple[range, list[Row]]:
    """Choose games from a player's longest unbroken range of stored games. Return their numbers and rows."""
    stretches: list[range] = []
    for batch in store.batches[name]:
        join_range(stretches, batch)
    numbers = evenly_spaced(max(stretches, key=len, default=range(0)))
    rows: list[Row] = []
    for number in numbers:
        if len(rows) >= _FEWEST_SAMPLE_GAMES and sum(row["seconds"] for row in rows) > _SAMPLE_SECONDS:
            break
        rows += next(store.read(range(number, number + 1), SCHEMA.names))[name].to_pylist()
    return numbers[: len(rows)], rows


def _play(isolated: Isolated, client: Any, batch: Batch) -> Played:
    """Play a batch where the tournament will be played, since a client's workers have files of their own."""
    if client is None:
        return raise_failure(play_batch(batch) if batch.built_in else isolated.play(batch), batch)
    results: list[Any] = []
    tasks = [Task(partial(play_beside_worker, batch), results.append, partial(play_isolated, batch))]
    run_tasks(client, lambda threads: tasks.pop() if tasks else None)
    return raise_failure(results[0], batch)


def _report(verdicts: list[Verdict], stores: list[RunStore], games: int) -> None:
    """Print a line for each player, even if no progress bar is wanted."""
    for entrant, reason in verdicts:
        reused = sum(store.count_held(games)[entrant.name] for store in stores)
        line = f"{entrant.name}: reused {reused:,} of {counted(games * len(stores), 'game')}"
        print_notice(f"{line}, because {reason}" if reason else line)
