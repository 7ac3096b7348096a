"""This module caches compiled kernels on disk. Like `minelab.kernels.jit`, it relies on Numba's internals.

Numba's own cache is not enough. It watches only a function's own file, although callees and constants from
other files are compiled into the function. It also runs cached code that is damaged.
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
from numba.core.runtime import rtsys

from minelab.core.checksums import checksum
from minelab.core.files import write_whole
from minelab.core.sources import digest, kernels_version
from minelab.errors import UsageError
from minelab.kernels import linking
from minelab.kernels.progress import progress

_SECONDS_BETWEEN_TRIES = 0.1
_CHECKSUM = 8  # The checksum takes this many bytes at the start of a file.


@cache
def cache_folder() -> Path | None:
    """Return the first writable one of NUMBA_CACHE_DIR, the package and the user's cache folder, or else None."""
    with suppress(RuntimeError):
        return Path(caching.FunctionCache(_read).cache_path)
    return None


class Cache:
    """A Cache keeps one kernel, in a file with a checksum for each signature.

    The file's name includes a digest of all the code that the kernel may use, so an edit makes it stale.
    """

    def __init__(self, function: Callable[..., Any], folder: Path, is_inlined: bool) -> None:
        self.cache_path, self._is_inlined = folder, is_inlined
        self._module, self._name = function.__module__, function.__name__
        self._package = self._module.split(".")[1]

    def has_any(self) -> bool:
        """Return whether an undamaged file holds this kernel for some signature."""
        return any(_read(path) is not None for path in self.cache_path.glob(f"{self._stem}.*.nbc"))

    @contextmanager
    def claimed(self, signature: Any, while_waiting: Callable[[], None]) -> Iterator[None]:
        """Hold a lock while a kernel is compiled, so that other processes wait for it and do not compile it too."""
        path = self._path(signature)
        if _read(path) is not None:
            yield
            return
        with progress.compiling(self._name), ExitStack() as claim:
            while True:
                try:
                    claim.enter_context(
                        locket.lock_file(path.with_suffix(".lock"), timeout=_SECONDS_BETWEEN_TRIES)
                    )
                except locket.LockError:
                    while_waiting()
                    continue
                except OSError:
                    pass  # Without a lock, the worst result is that two processes compile the kernel.
                break
            yield

    def load_overload(self, signature: Any, context: Any) -> Any:
        if (data := _read(self._path(signature))) is None:
            return None
        # Numba's own cache would load the whole compiler here, and SciPy with it. Machine code needs only the runtime.
        rtsys.initialize(context)
        callees, compiled = pickle.loads(data)
        linking.load(callees)
        return CompileResult._rebuild(context, *compiled)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        assert not compiled.library.has_dynamic_globals, "a kernel may not use a large global array"
        data = serialize.dumps((linking.callees_of(compiled), self._essentials(compiled)))
        with suppress(UsageError):  # If the disk is full, the only cost is that of compiling again.
            write_whole(self._path(signature), checksum(data).encode() + data)
        _remove_other_versions(self.cache_path, self._package)

    def _essentials(self, compiled: Any) -> tuple[Any, ...]:
        """Return the arguments of `CompileResult._rebuild`, without the parts that are slow to load and never used."""
        (name, kind, (machine_code, bitcode)), *middle, environments = compiled._reduce()
        if linking.is_on() and not self._is_inlined:
            bitcode = linking.outline(compiled)
        # An environment holds a function's Python constants, and loading it imports that function's module.
        needed = tuple(environment for environment in environments if environment.consts)
        return (name, kind, (machine_code, bitcode)), *middle, needed

    @property
    def _stem(self) -> str:
        name = f"{self._module.rpartition('.')[2]}.{self._name}"
        return f"{self._package}.{kernels_version(self._package)}.{name}.{_tools()}"

    def _path(self, signature: Any) -> Path:
        return self.cache_path / f"{self._stem}.{digest(repr(signature))[:8]}.nbc"


def _read(path: Path) -> bytes | None:
    """Return the contents of a cache file, or None if it is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    return stored[_CHECKSUM:] if stored[:_CHECKSUM] == checksum(stored[_CHECKSUM:]).encode() else None


@cache
def _tools() -> str:
    """Return a digest of everything besides minelab's source that affects the machine code."""
    processor = cpu_target.target_context.codegen().magic_tuple()
    versions = numba.__version__, np.__version__, sys.version_info[:2]
    return digest(repr((processor, versions, linking.is_on())))[:8]


@cache
def _remove_other_versions(folder: Path, package: str) -> None:
    for path in (*folder.glob(f"{package}.*.nbc"), *folder.glob(f"{package}.*.lock")):
        if not path.name.startswith(f"{package}.{kernels_version(package)}."):
            with suppress(OSError):
                path.unlink()
