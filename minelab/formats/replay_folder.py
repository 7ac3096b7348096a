"""Loads all the replays in a folder, or in a file that holds several."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from minelab.errors import FormatError, MinelabError, UsageError
from minelab.formats import recordings
from minelab.formats.format import Format, Request
from minelab.formats.loading import read_replays
from minelab.formats.registry import FORMATS, UNREAD_REPLAYS, identified, naming, recognised
from minelab.formats.replay_list import Replays
from minelab.formats.replays import evfs
from minelab.formats.source import Source
from minelab.remedies import InPython

_SUFFIXES = {suffix for format in FORMATS.values() if format.holds_replays for suffix in format.suffixes}
_SUFFIXES |= UNREAD_REPLAYS.keys()
_OF_GAMES = [format for format in FORMATS.values() if format.holds_replays or format is recordings.FORMAT]
_ARCHIVES = (".zip", ".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_DETECTION_LENGTH = 200_000  # bytes
_OPEN_IT = InPython("open it with load_recording, or review it with ml.review", "'minelab review' reads it")
# Chromium keeps at least one of these in the folder of a profile.
_OF_A_PROFILE = ("Local State", "Default/Preferences", "Default/Local Storage", "Default/Cookies")


def load_replays(
    folder: str | os.PathLike[str] | bytes, encoding: str = "utf-8", unfinished: bool = False
) -> Replays:
    """Read every replay in a folder and its subfolders, or in a file of several games such as EVFS.

    Args:
        folder: The path of a folder or a file, or a file's bytes.
        encoding: The text encoding of the players' names.
        unfinished: Accept games that are neither won nor lost.

    Returns:
        A list of Replays, in the order of their paths. Its `errors` names each file that may hold a game but did
            not open. Other files are ignored.

    Raises:
        FormatError: The path is no folder, and cannot be read as a file of replays.
    """
    if not isinstance(folder, str | os.PathLike | bytes):
        raise UsageError(f"load_replays takes the path of a folder or a file, not {type(folder).__name__}")
    replays, recorded = games_in(folder, Request(encoding=encoding, unfinished=unfinished))
    for path in recorded:
        replays.failures[path] = FormatError("this is one of minelab's own recordings", remedies=(_OPEN_IT,))
    return replays


def games_in(folder: str | os.PathLike[str] | bytes, request: Request) -> tuple[Replays, list[Path]]:
    """Return the replays in a folder or a file, and the paths of the recordings, which may be very large."""
    replays, recorded = Replays(), list[Path]()
    given = folder if isinstance(folder, bytes) else Path(os.path.expanduser(folder))
    if isinstance(given, bytes) or not os.path.isdir(given):
        with naming(given):
            replays.add(read_replays(given, request), given if isinstance(given, Path) else None)
        return replays, recorded
    for path in sorted(_entries(given, replays.failures)):
        try:
            found = None if path.suffix.lower() in _SUFFIXES else _format_of_a_game(path)
            if found is recordings.FORMAT:
                recorded.append(path)
            elif found or path.suffix.lower() in _SUFFIXES:
                if os.path.exists(path) and not os.path.isfile(path):  # Reading a pipe might never end.
                    raise FormatError("it is not a regular file")
                replays.add(read_replays(path, request), path)
        except FormatError as error:
            # A running bot's temporary file may be gone by now.
            if os.path.lexists(path):
                replays.failures[path] = error.with_traceback(None)
    return replays, recorded


def is_collection(given: Any) -> bool:
    """Whether this is a folder or an EVFS file, however many games it holds."""
    if isinstance(given, str | os.PathLike) and os.path.isdir(os.path.expanduser(given)):
        return True
    with naming(given):
        return isinstance(given, str | os.PathLike | bytes) and identified(given, None)[1] is evfs.FORMAT


def _entries(root: Path, errors: dict[Path, MinelabError]) -> Iterator[Path]:
    def refused(error: OSError) -> None:
        errors[Path(error.filename)] = FormatError(f"cannot look into this folder: {error.strerror}")

    for folder, folders, files in os.walk(root, onerror=refused):
        folders[:] = [name for name in folders if not _holds_no_games(Path(folder, name))]
        yield from (Path(folder, name) for name in files)
        for link in (Path(folder, name) for name in folders if os.path.islink(Path(folder, name))):
            if not link.resolve().is_relative_to(root.resolve()):
                errors[link] = FormatError(
                    "a link to another folder is not followed: open that folder by itself"
                )


def _holds_no_games(folder: Path) -> bool:
    """Whether this is a browser's profile, or holds the pictures of a recording's steps."""
    return folder.suffix == ".captures" or any(os.path.exists(folder / name) for name in _OF_A_PROFILE)


def _format_of_a_game(path: Path) -> Format | None:
    """Recognise a game by its content, in a file whose name does not promise a replay."""
    if os.path.exists(path) and not os.path.isfile(path):
        return None
    if path.suffix.lower() in _ARCHIVES:
        raise FormatError("this is an archive: if it holds replays, unpack it")
    return recognised(Source.of_file(path, most_bytes=_DETECTION_LENGTH), _OF_GAMES)
