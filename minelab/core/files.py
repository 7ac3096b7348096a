"""This module writes a file either completely or not at all."""

import os
import secrets
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from minelab.core.interrupts import held
from minelab.display import printable
from minelab.errors import AlreadyExists, UsageError, file_exists


def write_whole(path: str | os.PathLike[str], data: bytes, overwrite: bool = True) -> None:
    """Write a temporary file beside the target, and then rename it.

    After any failure, even a power cut, the path holds what it held before or the whole new file.
    """
    try:
        if os.path.exists(path) and not (overwrite or os.path.isdir(path)):
            raise file_exists(printable(str(path)))
        if os.path.exists(path) and not os.path.isfile(path):
            Path(path).write_bytes(data)  # A device or a pipe must not be replaced by a file.
        else:
            _replace(Path(os.path.realpath(path)), data)
    except AlreadyExists:
        raise
    except (OSError, ValueError) as error:
        raise cannot_write(path, error) from None


def make_folder(folder: Path) -> None:
    """Make a folder and its parents, or raise UsageError."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise cannot_write(folder, error) from None


def unused_name(folder: Path, stem: str, suffix: str = "") -> Path:
    """Return a path in the folder that does not exist yet, by adding a number to the stem if necessary."""
    paths = (folder / f"{stem}{f'-{copy}' if copy else ''}{suffix}" for copy in count())
    return next(path for path in paths if not path.exists())


def cannot_write(path: str | os.PathLike[str], error: Exception, advice: str = "") -> UsageError:
    """Return the error that tells a user why a path could not be written."""
    return UsageError(f"cannot write {printable(str(path))}: {getattr(error, 'strerror', error)}{advice}")


@held
def _replace(path: Path, data: bytes) -> None:
    partial = path.with_name(f".minelab-{secrets.token_hex(6)}.partial")
    try:
        with partial.open("xb") as file:
            if path.exists():
                path.open("ab").close()  # This fails on a read-only file, which a rename would replace.
                with suppress(PermissionError):  # Some file systems have no permissions.
                    shutil.copymode(path, partial)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()
