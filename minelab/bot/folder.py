"""A bot's folder: its manifest, its recordings, and a note on each game.

docs/reference/bot.md describes the format. A game's figures are read from its recording, so the two always agree.
"""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from minelab.bot.skimming import Totals, last_totals
from minelab.core.checksums import verify_checksum, with_checksum
from minelab.core.files import cannot_write, make_folder, write_whole
from minelab.display import printable
from minelab.errors import AlreadyExists, FormatError, UsageError
from minelab.jobs.store import Format, Store, reading

FORMAT = Format("bot", "bot")
_NOTES, _LOG, _STOP = "_games", "_bot.log", "_stop"
_GAME_FILE = re.compile(r"game-(\d{5}|[1-9]\d{5,})\.jsonl?", re.ASCII)
_ENDING_OF_STATE = {"lost": "death", "won": "win"}


@dataclass
class Launch:
    """One start of a bot in its folder, and what has become of it. Times are seconds since 1970."""

    pid: int
    born: float  # when the process began, which tells it from a later process with the same id
    player: str
    first_game: int
    started: float
    until: float | None = None
    ended: float | None = None
    ended_by: str | None = None
    problem: str | None = None  # the latest failure, until a game is under way again
    retry_at: float | None = None


class GameRow(NamedTuple):
    """What is known of one game. `ended_by` is None while it is being played."""

    number: int
    seed: int | None = None
    started: float | None = None
    ended_by: str | None = None
    problem: str | None = None
    totals: Totals = Totals()
    recording: Path | None = None


class BotFolder:
    """Reads and writes a bot's folder."""

    def __init__(self, path: Path) -> None:
        self.path, self.store = path, Store(FORMAT, path)
        self.log = path / _LOG
        self._finished: dict[int, tuple[int | None, GameRow]] = {}  # each with the size of its recording

    @contextmanager
    def claim(self) -> Iterator[None]:
        """Lock the folder for a bot, and close it to other users."""
        try:
            self.path.mkdir(0o700, parents=True, exist_ok=True)
            names = os.listdir(self.path)
            # `claim` refuses any other folder, whose permissions must stay as they are.
            if self.store.exists or all(name.startswith(".") for name in names):
                self._make_private()
        except OSError as error:
            raise cannot_write(self.path, error) from None
        if self.store.exists and self.store.is_claimed:
            raise AlreadyExists(
                f"another bot is running in {self.path}",
                remedies=("choose another folder", "stop it first, with minelab bot FOLDER --stop"),
            )
        with self.store.claim():
            (self.path / _STOP).unlink(missing_ok=True)
            yield

    def _make_private(self) -> None:
        if not _is_own(self.path) or not all(map(_is_own, self.path.rglob("*"))):
            raise UsageError(
                f"{self.path} or a file in it belongs to another user, who could control the bot",
                remedies=("choose a new folder",),
            )
        with suppress(PermissionError):  # Some file systems have no permissions.
            self.path.chmod(0o700)

    def ask_to_stop(self) -> None:
        try:
            (self.path / _STOP).touch()
        except OSError as error:
            raise cannot_write(self.path / _STOP, error) from None

    @property
    def is_asked_to_stop(self) -> bool:
        return os.path.exists(self.path / _STOP) and _is_own(self.path / _STOP)

    def launches(self) -> list[Launch]:
        with self.store.manifest() as manifest:
            if not manifest["launches"]:
                raise ValueError("it lists no launch")
            return [Launch(**launch) for launch in manifest["launches"]]

    def write_launches(self, launches: list[Launch]) -> None:
        self.store.write_manifest(launches=list(map(asdict, launches)))

    def recording(self, number: int) -> Path:
        return self.path / f"game-{number:05}.jsonl"

    def numbers(self, subfolder: str = "") -> list[int]:
        """List the games that have a recording, or with `subfolder`, a file there."""
        matches = map(_GAME_FILE.fullmatch, self.store.names(subfolder))
        return sorted(int(match[1]) for match in matches if match)

    def games(self) -> list[GameRow]:
        """Return every game. One that has no ending is being played, or was cut short when its bot was killed."""
        return list(filter(None, map(self.game, sorted({*self.numbers(), *self.numbers(_NOTES)}))))

    def game(self, number: int) -> GameRow | None:
        """Return a game, or None if it never began. If its recording was removed, its note supplies the figures."""
        path = self.recording(number)
        size = path.stat().st_size if path.is_file() else None
        if number in self._finished and self._finished[number][0] == size:
            return self._finished[number][1]
        game = self._noted(number)
        if size is not None:
            with reading(path):
                game = game._replace(totals=last_totals(path, game.totals), recording=path)
        elif game.ended_by in (None, "unknown"):
            return None
        if game.ended_by:
            self._finished[number] = size, game
        return game

    def begin_game(self, number: int, seed: int | None, started: float) -> None:
        """Write a game's note. That comes before its recording, so that no recording lacks one."""
        self._write_note(GameRow(number, seed, started))

    def end_game(self, game: GameRow, ended_by: str, problem: str | None = None) -> None:
        self._write_note(ended(game, ended_by)._replace(problem=problem))

    def _note(self, number: int) -> Path:
        return self.path / _NOTES / f"game-{number:05}.json"

    def _write_note(self, game: GameRow) -> None:
        note: dict[str, Any] = game._asdict() | {"totals": game.totals._asdict()}
        del note["recording"]
        make_folder(self.path / _NOTES)
        write_whole(self._note(game.number), with_checksum(FORMAT.header(FORMAT.version, game=note)).encode())

    def _noted(self, number: int) -> GameRow:
        if not (path := self._note(number)).exists():
            return GameRow(number, ended_by="unknown")
        with reading(path, "; remove it, and the game is read from its recording alone"):
            note = json.loads(path.read_bytes())
            verify_checksum(note)
            if note["version"] > FORMAT.version:
                raise FormatError(f"{path} has version {note['version']}: upgrade minelab")
            if note["game"]["number"] != number:
                raise ValueError("it belongs to another game")
            game = GameRow(**note["game"] | {"totals": Totals(**note["game"]["totals"])})
            return game._replace(ended_by=game.ended_by and printable(game.ended_by))


def ended(game: GameRow, ended_by: str) -> GameRow:
    """Give a game its ending. A win or a death in its recording counts, whatever else happened at that moment."""
    return game._replace(ended_by=_ENDING_OF_STATE.get(game.totals.state, ended_by))


def as_killed(launch: Launch, games: list[GameRow]) -> Launch:
    """Close a launch whose process died without a word. It is known to have lived until its last step."""
    own = [game for game in games if game.number >= launch.first_game]
    last_steps = [game.started + game.totals.seconds for game in own if game.started]
    return replace(launch, ended=max([launch.started, *last_steps]), ended_by="killed", retry_at=None)


def _is_own(path: Path) -> bool:
    with suppress(FileNotFoundError):  # A bot that is running here may just have renamed it.
        return sys.platform == "win32" or path.lstat().st_uid == os.geteuid()
    return True
