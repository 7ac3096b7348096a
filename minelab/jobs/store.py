"""The resumable store. Runs, sweeps, data sets and the checkpoints of fits are all kept in it.

A store is a folder with a manifest, a lock and shards. The *manifest* is a JSON file that says what the folder
holds. A *shard* is a Parquet file with a checksum, which is written whole or not at all. The names of the manifest
and the lock begin with "_" and ".", which Parquet readers skip, so `pandas.read_parquet(folder)` gives the rows.
"""

import json
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import locket
import pyarrow as pa

from minelab.core.checksums import verify_checksum, with_checksum
from minelab.core.files import write_whole
from minelab.display import printable
from minelab.errors import AlreadyExists, FormatError, UsageError
from minelab.jobs.parquet import is_damaged, table_bytes, table_in
from minelab.remedies import Remedy

_LOCK = ".minelab-lock"
# `is_claimed` takes a free lock for a moment. Whoever meets it just then must not take it for a writer.
_SECONDS_TO_CLAIM, _SECONDS_TO_ASK = 0.2, 0.02

Settings = Mapping[str, Any]


class Format(NamedTuple):
    """A kind of store, with the versions that are written today."""

    key: str  # in the manifest's name, and in the header of each file
    noun: str  # in messages
    version: int = 1
    shard_version: int = 1
    unchecked_version: int | None = None  # a released version that had no checksums

    def header(self, version: int, **content: Any) -> dict[str, Any]:
        return {"format": f"minelab-{self.key}", "version": version, **content}

    def encode(self, table: pa.Table, settings: Settings) -> bytes:
        """Make a shard's bytes. A worker may do this, to spare the process that writes them."""
        return table_bytes(table, self.header(self.shard_version, settings=settings))


class Store:
    """Shards by name, in a folder. With no folder they are kept in memory, and there is no manifest or lock."""

    def __init__(self, format: Format, folder: Path | None = None) -> None:
        self.format, self.folder = format, folder
        self._manifest_name = f"_{format.key}.json"
        self._in_memory: dict[str, pa.Table | bytes] = {}

    @property
    def exists(self) -> bool:
        """Whether the folder has a manifest of this format."""
        return self.folder is not None and os.path.isfile(self.path(self._manifest_name))

    def path(self, name: str) -> Path:
        assert self.folder is not None
        return self.folder / name

    @contextmanager
    def manifest(self) -> Iterator[dict[str, Any]]:
        """Read and check the manifest. A fault that the block finds in it becomes a FormatError too."""
        format, name = self.format, self._manifest_name
        if not self.exists:
            raise FormatError(f"{self.folder} holds no {format.noun}: there is no {name} in it")
        with reading(self.path(name)):
            manifest = json.loads(self.path(name).read_bytes())
            if manifest["format"] != f"minelab-{format.key}":
                raise ValueError(f"its format is {manifest['format']!r}")
            if (version := manifest["version"]) not in range(1, format.version + 1):
                raise ValueError(f"it has version {version!r}, and this minelab reads up to {format.version}")
            if version != format.unchecked_version:
                verify_checksum(manifest)
            yield manifest

    def write_manifest(self, **content: Any) -> None:
        manifest = json.loads(with_checksum(self.format.header(self.format.version, **content)))
        data, path = json.dumps(manifest, indent=2).encode(), self.path(self._manifest_name)
        if not (path.exists() and path.read_bytes() == data):
            write_whole(path, data)

    @contextmanager
    def claim(self, before_manifest: Collection[str] = ()) -> Iterator[None]:
        """Lock the folder for writing. It must be new, empty, or a store of this format.

        `before_manifest` names the files that are written first, and that a stop may therefore leave alone there.
        """
        folder, noun = self.path(""), self.format.noun
        try:
            folder.mkdir(parents=True, exist_ok=True)
            names = set(os.listdir(folder))
            others = names.difference(before_manifest if _LOCK in names else ())
            if self._manifest_name in names:
                with self.manifest():  # so that not even a lock is put in another program's folder
                    pass
            elif any(not name.startswith(".") for name in others):
                raise AlreadyExists(
                    f"{folder} holds other files and no {noun}: choose a new or an empty folder"
                )
            lock = locket.lock_file(str(folder / _LOCK), timeout=_SECONDS_TO_CLAIM)
            lock.acquire()
        except locket.LockError:
            raise AlreadyExists(f"another {noun} is writing to {folder}") from None
        except AlreadyExists:
            raise
        except OSError as error:
            raise UsageError(f"cannot store a {noun} in {folder}: {error.strerror}") from None
        try:
            yield
        finally:
            lock.release()

    @property
    def is_claimed(self) -> bool:
        """Whether a process holds the folder's lock. The system frees the lock however that process ends."""
        try:
            with locket.lock_file(
                str(self.path(_LOCK)), timeout=_SECONDS_TO_ASK, retry_period=_SECONDS_TO_ASK / 4
            ):
                return False
        except locket.LockError:
            return True
        except OSError:  # The folder is gone, or nobody can write to it.
            return False

    def lock_identity(self) -> tuple[int, int] | None:
        """Return what tells the lock's file from any other. It changes if the folder is removed or replaced."""
        try:
            found = self.path(_LOCK).stat()
        except OSError:
            return None
        return found.st_dev, found.st_ino

    def check_settings(self, stored: Settings, wanted: Settings) -> None:
        """Refuse to add to a store that was made with other settings."""
        for key, value in stored.items():
            if value != wanted.get(key):
                self.refuse(f"{key}={value!r}, not {wanted.get(key)!r}")

    def refuse(self, made_with: str, *remedies: Remedy) -> NoReturn:
        cause = f"{self.folder} holds a {self.format.noun} made with {made_with}"
        raise AlreadyExists(cause, remedies=("choose another folder", *remedies))

    def names(self, subfolder: str = "") -> list[str]:
        """List the files in the folder, or in one of its subfolders."""
        is_there = self.folder is not None and self.path(subfolder).is_dir()
        return sorted(os.listdir(self.path(subfolder))) if is_there else []

    def has(self, name: str) -> bool:
        return name in self._in_memory if self.folder is None else self.path(name).exists()

    def write(self, name: str, shard: pa.Table | bytes, settings: Settings) -> None:
        """Store a table, or the bytes that `Format.encode` made of it. `settings` go in its header."""
        if self.folder is None:
            self._in_memory[name] = shard
        else:
            data = shard if isinstance(shard, bytes) else self.format.encode(shard, settings)
            write_whole(self.path(name), data)

    @contextmanager
    def read(
        self, name: str, settings: Settings | None, columns: list[str] | None = None, is_checked: bool = True
    ) -> Iterator[pa.Table]:
        """Read a shard, and check its checksum and its settings. A fault that the block finds is a FormatError too.

        With `settings` None, the header is not checked.
        """
        format = self.format
        if self.folder is None:
            shard = self._in_memory[name]
            yield table_in(shard, False, columns)[0] if isinstance(shard, bytes) else shard
            return
        can_be_remade = settings and is_checked
        advice = (
            f"; remove it, and then start the same {format.noun} again to replace it" if can_be_remade else ""
        )
        with reading(self.path(name), advice):
            table, header = table_in(self.path(name).read_bytes(), is_checked, columns)
            version = format.shard_version if is_checked else format.unchecked_version or 0
            if settings and header != format.header(version, settings=settings):
                raise ValueError(f"it belongs to another {format.noun}")
            yield table

    def is_damaged(self, name: str) -> bool:
        with reading(self.path(name)):
            return is_damaged(self.path(name).read_bytes())

    def move(self, name: str, new_name: str) -> None:
        if name != new_name:
            self.path(new_name).parent.mkdir(exist_ok=True)
            self.path(name).replace(self.path(new_name))


def folder_path(folder: Any) -> Path:
    if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
        raise UsageError(f"the folder must be a path, not {folder!r}")
    return Path(folder).expanduser().resolve()


@contextmanager
def reading(path: Path, advice: str = "") -> Iterator[None]:
    """Turn any error from reading a file into a FormatError that names the file."""
    try:
        yield
    except FormatError:
        raise
    except (OSError, ValueError, TypeError, LookupError, AttributeError, pa.ArrowException) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise FormatError(f"cannot read {path}: {printable(cause)}{advice}") from None
