"""Writes a file whole or not at all."""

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
    """Write beside the file, and rename. After any failure, even of the power, the old file stands or none does."""
    try:
        if os.path.exists(path) and not (overwrite or os.path.isdir(path)):
            raise file_exists(printable(str(path)))
        if os.path.exists(path) and not os.path.isfile(path):
            Path(path).write_bytes(data)  # a device or a pipe must not be replaced
        else:
            _replace(Path(os.path.realpath(path)), data)
    except AlreadyExists:
        raise
    except (OSError, ValueError) as error:
        raise cannot_write(path, error) from None


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise cannot_write(folder, error) from None


def unused_name(folder: Path, stem: str, suffix: str = "") -> Path:
    paths = (folder / f"{stem}{f'-{copy}' if copy else ''}{suffix}" for copy in count())
    return next(path for path in paths if not path.exists())


def cannot_write(path: str | os.PathLike[str], error: Exception, advice: str = "") -> UsageError:
    return UsageError(f"cannot write {printable(str(path))}: {getattr(error, 'strerror', error)}{advice}")


@held
def _replace(path: Path, data: bytes) -> None:
    partial = path.with_name(f".minelab-{secrets.token_hex(6)}.partial")
    try:
        with partial.open("xb") as file:
            if path.exists():
                path.open("ab").close()  # a rename would not respect a read-only file
                with suppress(PermissionError):  # some file systems have no modes
                    shutil.copymode(path, partial)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()
