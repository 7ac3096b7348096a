"""Compiled kernels on disk. Like `minelab.kernels.jit`, this leans on Numba's internals.

Numba's own cache watches only a function's file, though callees and constants are compiled into it, and it runs
damaged code.
"""

import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import locket
import numba
import numpy as np
from numba.core import caching, serialize
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target

from minelab.core.checksums import checksum
from minelab.core.files import write_whole
from minelab.core.sources import digest, kernels_version
from minelab.errors import UsageError
from minelab.kernels import linking
from minelab.kernels.progress import progress

_SECONDS_BETWEEN_KNOCKS = 0.1
_CHECKSUM = 8  # bytes at the start of a file


@cache
def cache_folder() -> Path | None:
    """NUMBA_CACHE_DIR, else the package, else the user's cache folder. None if none can be written."""
    with suppress(RuntimeError):
        return Path(caching.FunctionCache(_read).cache_path)
    return None


class Cache:
    """A file with a checksum for each signature, named after the version of all that the kernel may use."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self.cache_path = folder
        self._module, self._name = function.__module__, function.__name__
        self._package = self._module.split(".")[1]

    def has_any(self) -> bool:
        """Whether the kernel is there for some signature, undamaged."""
        return any(_read(path) is not None for path in self.cache_path.glob(f"{self._stem}.*.nbc"))

    @contextmanager
    def claimed(self, signature: Any, while_waiting: Callable[[], None]) -> Iterator[None]:
        """Of the processes that need a kernel, one compiles it while the others wait."""
        path = self._path(signature)
        if _read(path) is not None:
            yield
            return
        with progress.compiling(self._name), ExitStack() as claim:
            while True:
                try:
                    claim.enter_context(
                        locket.lock_file(path.with_suffix(".lock"), timeout=_SECONDS_BETWEEN_KNOCKS)
                    )
                except locket.LockError:
                    while_waiting()
                    continue
                except OSError:
                    pass  # then both may compile it
                break
            yield

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        if (data := _read(self._path(signature))) is None:
            return None
        callees, compiled = pickle.loads(data)
        linking.load(callees)
        return CompileResult._rebuild(context, *compiled)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        assert not compiled.library.has_dynamic_globals, "a kernel may not use a large global array"
        data = serialize.dumps((linking.callees_of(compiled), compiled._reduce()))
        with suppress(UsageError):  # a full disk costs only the time to compile again
            write_whole(self._path(signature), checksum(data).encode() + data)
        _remove_other_versions(self.cache_path, self._package)

    @property
    def _stem(self) -> str:
        name = f"{self._module.rpartition('.')[2]}.{self._name}"
        return f"{self._package}.{kernels_version(self._package)}.{name}.{_tools()}"

    def _path(self, signature: Any) -> Path:
        return self.cache_path / f"{self._stem}.{digest(repr(signature))[:8]}.nbc"


def _read(path: Path) -> bytes | None:
    """None if the file is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    return stored[_CHECKSUM:] if stored[:_CHECKSUM] == checksum(stored[_CHECKSUM:]).encode() else None


@cache
def _tools() -> str:
    processor = cpu_target.target_context.codegen().magic_tuple()
    return digest(repr((processor, numba.__version__, np.__version__, sys.version_info[:2])))[:8]


@cache
def _remove_other_versions(folder: Path, package: str) -> None:
    for path in (*folder.glob(f"{package}.*.nbc"), *folder.glob(f"{package}.*.lock")):
        if not path.name.startswith(f"{package}.{kernels_version(package)}."):
            with suppress(OSError):
                path.unlink()
