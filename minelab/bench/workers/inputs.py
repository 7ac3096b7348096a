"""A player's inputs: the files, folders and environment variables that it reads, each with a digest.

An input's key is its kind and its name, as in "file:weights.npy".
"""

import hashlib
import os
import stat
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from minelab.core.sources import content, digest
from minelab.errors import MinelabError
from minelab.remedies import InPython

Inputs = dict[str, str]

FILE = "file"  # Python opened it for reading
# The player may read it, or write it, unseen: it is a database, another program got it, or the code names it.
LIKELY_FILE = "likely file"
FOLDER = "folder"  # its names were listed
VARIABLE = "variable"

# These stand in place of a digest.
ABSENT = "absent"
OUTPUT = "output"  # a likely file that the player turned out to write, such as its log
UNSTEADY = "unsteady"  # it did not stay the same, and the player itself may be the cause
EDITED = "edited"  # somebody else changed the file while the player was reading it

# A small file is read each time, since two quick edits can leave it with the same size and time.
_SMALL_FILE = 2**18


def key_of(kind: str, name: str) -> str:
    return f"{kind}:{name}"


def described(key: str) -> str:
    kind, _, name = key.partition(":")
    return {FOLDER: f"the folder {name}", VARIABLE: f"the environment variable {name}"}.get(kind, name)


def current_digest(key: str) -> str:
    kind, _, name = key.partition(":")
    if kind == VARIABLE:
        return digest(os.environ[name]) if name in os.environ else ABSENT
    if kind == FOLDER:
        try:
            return digest(*sorted(set(os.listdir(name)) - {"__pycache__"}))
        except OSError:
            return ABSENT
    return file_digest(name)


def file_digest(path: str) -> str:
    """Digest a file. In a Python file, comments and docstrings do not count. A pipe or a device is never read."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return ABSENT
        if status.st_size < _SMALL_FILE:
            data = Path(path).read_bytes()
            return _digest_of_code(path, data) if path.endswith(".py") else digest(data)
        return _digest_of_large(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
    except (OSError, ValueError):
        return ABSENT


@lru_cache(maxsize=256)
def _digest_of_code(path: str, data: bytes) -> str:
    with suppress(SyntaxError, RecursionError):
        return digest(content(Path(path)))
    return digest(data)


@lru_cache(maxsize=4096)
def _digest_of_large(path: str, *status: int) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def combined(key: str, first: str, second: str) -> str:
    """Merge two digests that were taken of one input at different times."""
    for mark in (OUTPUT, UNSTEADY, EDITED):
        if mark in (first, second):
            return mark
    if first == second:
        return first
    return EDITED if key.startswith(key_of(FILE, "")) else UNSTEADY


def joined(known: Mapping[str, str], new: Mapping[str, str]) -> Inputs:
    """Merge the inputs of a player's earlier games with those of its latest."""
    return {**known, **{key: combined(key, known.get(key, seen), seen) for key, seen in new.items()}}


GIVE_A_VERSION = InPython(
    'skip this check with ml.Player(..., version="1")', 'skip this check with -s "Player(..., version=v1)"'
)


def check_not_edited(inputs: Inputs, player: str) -> None:
    if edited := [key for key, seen in inputs.items() if seen == EDITED]:
        raise MinelabError(
            f"{described(edited[0])} changed while {player} was playing, or differs between the workers, so the "
            "games would be those of two players",
            remedies=("run it again", GIVE_A_VERSION),
        )
