"""The file that says what a stored folder holds, and the lock of whoever writes there."""

import json
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import locket
import pyarrow as pa

from minelab.core.checksums import verify_checksum, with_checksum
from minelab.core.files import write_whole
from minelab.display import printable
from minelab.errors import AlreadyExists, FormatError, UsageError

_LOCK = ".minelab-lock"


class Manifest:
    """Parquet readers skip names that begin with "_" or ".", so `pandas.read_parquet(folder)` gives the games."""

    def __init__(self, kind: str, version: int, unchecked_version: int | None = None) -> None:
        self.kind, self.version, self._unchecked_version = kind, version, unchecked_version
        self.format, self.name = f"minelab-{kind}", f"_{kind}.json"

    def is_in(self, folder: Path) -> bool:
        return os.path.isfile(folder / self.name)

    @contextmanager
    def read(self, folder: Path) -> Iterator[dict[str, Any]]:
        """Whatever is found wrong with it meanwhile becomes a FormatError."""
        if not self.is_in(folder):
            raise FormatError(f"{folder} holds no {self.kind}: there is no {self.name} in it")
        with reading(folder / self.name):
            manifest = json.loads((folder / self.name).read_bytes())
            if manifest["format"] != self.format:
                raise ValueError(f"its format is {manifest['format']!r}")
            if (version := manifest["version"]) not in range(1, self.version + 1):
                raise ValueError(f"it has version {version!r}, and this minelab reads up to {self.version}")
            if version != self._unchecked_version:
                verify_checksum(manifest)
            yield manifest

    def write(self, folder: Path, content: dict[str, Any]) -> None:
        manifest = json.loads(with_checksum({"format": self.format, "version": self.version, **content}))
        data, path = json.dumps(manifest, indent=2).encode(), folder / self.name
        if not (path.exists() and path.read_bytes() == data):
            write_whole(path, data)

    @contextmanager
    def claim(self, folder: Path, half_made: Collection[str] = ()) -> Iterator[None]:
        """A folder of this kind, or an empty one, which nobody else may add to meanwhile."""
        try:
            folder.mkdir(parents=True, exist_ok=True)
            names = set(os.listdir(folder))
            others = names.difference(half_made if _LOCK in names else ())
            if self.name not in names and any(not name.startswith(".") for name in others):
                raise AlreadyExists(
                    f"{folder} holds other files and no {self.kind}: choose a new or an empty folder"
                )
            if self.name in names:
                with self.read(folder):  # before even the lock is put in a stranger's folder
                    pass
            lock = locket.lock_file(str(folder / _LOCK), timeout=0)
            lock.acquire()
        except locket.LockError:
            raise AlreadyExists(f"another {self.kind} is writing to {folder}") from None
        except AlreadyExists:
            raise
        except OSError as error:
            raise UsageError(f"cannot store a {self.kind} in {folder}: {error.strerror}") from None
        try:
            yield
        finally:
            lock.release()


def folder_path(folder: Any) -> Path:
    if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
        raise UsageError(f"a run's folder must be a path, not {folder!r}")
    return Path(folder).expanduser().resolve()


@contextmanager
def reading(path: Path, advice: str = "") -> Iterator[None]:
    try:
        yield
    except FormatError:
        raise
    except (OSError, ValueError, TypeError, LookupError, AttributeError, pa.ArrowException) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise FormatError(f"cannot read {path}: {printable(cause)}{advice}") from None
