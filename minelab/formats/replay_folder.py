"""Loads all the replays in a folder, or in a file that holds several."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from minelab.errors import FormatError, UsageError
from minelab.formats import recordings
from minelab.formats.format import Request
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
_BY_ITSELF = InPython(
    "pass this file's path to ml.review or ml.load_recording", "give this file's path in place of the folder"
)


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
    replays, request = Replays(), Request(encoding=encoding, unfinished=unfinished)
    given = folder if isinstance(folder, bytes) else Path(os.path.expanduser(folder))
    if isinstance(given, bytes) or not os.path.isdir(given):
        with naming(given):
            replays.add(read_replays(given, request), given if isinstance(given, Path) else None)
        return replays
    for path in sorted(_entries(given, replays.failures)):
        try:
            if _may_hold_a_game(path):
                replays.add(read_replays(path, request), path)
        except FormatError as error:
            replays.failures[path] = error.with_traceback(None)
    return replays


def is_collection(given: Any) -> bool:
    """Whether this is a folder or an EVFS file, however many games it holds."""
    if isinstance(given, str | os.PathLike) and os.path.isdir(os.path.expanduser(given)):
        return True
    with naming(given):
        return isinstance(given, str | os.PathLike | bytes) and identified(given, None)[1] is evfs.FORMAT


def _entries(root: Path, errors: dict[Path, FormatError]) -> Iterator[Path]:
    def refused(error: OSError) -> None:
        errors[Path(error.filename)] = FormatError(f"cannot look into this folder: {error.strerror}")

    for folder, folders, files in os.walk(root, onerror=refused):
        yield from (Path(folder, name) for name in files)
        for link in (Path(folder, name) for name in folders if os.path.islink(Path(folder, name))):
            if not link.resolve().is_relative_to(root.resolve()):
                errors[link] = FormatError(
                    "a link to another folder is not followed: open that folder by itself"
                )


def _may_hold_a_game(path: Path) -> bool:
    suffix = path.suffix.lower()
    if os.path.exists(path) and not os.path.isfile(path):  # Reading a pipe might never end.
        if suffix in _SUFFIXES:
            raise FormatError("it is not a regular file")
        return False
    if suffix in _SUFFIXES:
        return True
    if suffix in _ARCHIVES:
        raise FormatError("this is an archive: if it holds replays, unpack it")
    found = recognised(Source.of_file(path, most_bytes=_DETECTION_LENGTH), _OF_GAMES)
    if found is recordings.FORMAT:
        raise FormatError("minelab's own recordings are not read from a folder", remedies=(_BY_ITSELF,))
    return found is not None
