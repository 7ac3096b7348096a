"""Finds the games in a folder, an EVFS file or a list."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from minelab.errors import FormatError, ImpossibleBoard, UsageError
from minelab.formats.format import Request
from minelab.formats.replay import Replay
from minelab.formats.replay_folder import games_in, is_collection
from minelab.formats.replay_list import Replays
from minelab.storage.recording import Recording


class Collection:
    """A Collection holds many games. A recording stays a path until its turn comes.

    Attributes:
        sources: Each game's name, with the game or its path.
        replays: The replays that were read from files, with the reasons why any files did not open.
    """

    def __init__(self, encoding: str = "utf-8") -> None:
        self.sources: list[tuple[str, Any]] = []
        self.replays = Replays()
        self._request = Request(encoding=encoding)

    def __len__(self) -> int:
        return len(self.sources)

    def add(self, given: Any) -> None:
        """Add a game, the path of one, or all the games of a folder or an EVFS file."""
        if isinstance(given, Replay):
            self.sources.append((given.name, given))
        elif isinstance(given, Recording):
            self.sources.append((given.path.name, given))
        elif is_collection(given):
            replays, recorded = games_in(given, self._request)
            self.replays += replays
            self.replays.failures |= replays.failures
            self.sources += [(replay.name, replay) for replay in replays]
            self.sources += [(os.path.relpath(path, os.path.expanduser(given)), path) for path in recorded]
        else:
            self.sources.append((Path(given).name, Path(given)))

    @contextmanager
    def noting_failure(self, source: Any) -> Iterator[None]:
        """Note a file that cannot be read or judged, so that the other games are still reviewed."""
        try:
            yield
        except (FormatError, ImpossibleBoard, UsageError) as error:
            if not isinstance(source, Path):
                raise
            self.replays.failures[source] = error.with_traceback(None)


def collection_of(games: Any, encoding: str = "utf-8") -> Collection | None:
    """Return the games of a folder, an EVFS file or a list. Return None for anything else, such as one game."""
    collection = Collection(encoding)
    if isinstance(games, Replays):
        collection.replays.failures |= games.failures
    elif isinstance(games, list | tuple):
        if not games or not all(isinstance(game, Replay | Recording | str | os.PathLike) for game in games):
            return None
    elif is_collection(games):
        games = [games]
    else:
        return None
    for game in games:
        with collection.noting_failure(Path(game) if isinstance(game, str | os.PathLike) else game):
            collection.add(game)
    return collection
