"""Notes the inputs of the player that is playing in this process.

Python tells an audit hook of each file that it opens. A hook can never be removed, so only a process that does
nothing but play calls `start_watching`.
"""

import os
import sys
import threading
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.util import source_from_cache
from shutil import which
from types import FrameType
from typing import Any

from minelab.bench.workers import inputs
from minelab.bench.workers.inputs import FILE, FOLDER, LIKELY_FILE, OUTPUT, UNSTEADY, VARIABLE, Inputs, key_of
from minelab.bench.workers.user_modules import is_library_file

_MOST_INPUTS = 10_000
_TOO_MANY = key_of(FILE, f"one of its more than {_MOST_INPUTS:,} files")
_OF_THE_SYSTEM = ("/proc/", "/sys/", "/dev/")
_CODE = (".py", ".so", ".pyd")
# What these read is a cache of compiled code, a line to show in a warning, or the list of installed packages.
_HOUSEKEEPING = (
    *("numba", "llvmlite", "minelab.kernels"),
    "linecache",
    *("importlib.metadata", "importlib_metadata", "zipimport"),
)
_IMPORTERS = ("importlib", "_frozen_importlib")  # which list every folder of sys.path
_PROGRAM_EVENTS = ("subprocess.Popen", "os.system")
_EVENTS = frozenset(
    (
        "open",
        "import",
        "os.listdir",
        "os.scandir",
        "os.rename",
        "tempfile.mkdtemp",
        "sqlite3.connect",
        "ctypes.dlopen",
        *_PROGRAM_EVENTS,
    )
)
_GET_VARIABLE = "os.environ"  # Python raises no such event

_watch: "Watch | None" = None
_busy = threading.local()


class Watch:
    """A block in which whatever is read counts as an input of one player. It may be entered many times."""

    def __init__(self, named_files: Iterable[str] = ()) -> None:
        """`named_files` are strings in the player's code. Compiled code may read such a file unseen by Python."""
        self.inputs: Inputs = {}
        self._keys: defaultdict[str, set[str]] = defaultdict(set)  # of each absolute path
        self._made: set[str] = set()  # files and temporary folders whose whole content is the player's own
        self._written: set[str] = set()
        self._runs_programs = False
        for name in named_files:
            self._keys[os.path.abspath(name)].add(key_of(LIKELY_FILE, name))
            if os.path.isfile(name):
                self._note(key_of(LIKELY_FILE, name))

    def __enter__(self) -> None:
        global _watch
        _watch = self

    def __exit__(self, *error: object) -> None:
        global _watch
        _watch = None

    def on_event(self, event: str, arguments: tuple[Any, ...], caller: FrameType) -> None:
        if event == _GET_VARIABLE:
            if (key := key_of(VARIABLE, arguments[0])) not in self.inputs and _is_for_the_player(caller):
                self._note(key)
        elif not _is_for_the_player(caller):
            return
        elif event == "open":
            self._opened(os.fsdecode(arguments[0]), arguments[2])
        elif event in ("os.rename", "tempfile.mkdtemp"):
            self._wrote(os.fsdecode(arguments[1 if event == "os.rename" else 0]), whole=True)
        elif event == "import":
            self._read(FILE, os.fsdecode(arguments[1]))  # only a compiled module comes with its file
        elif event in _PROGRAM_EVENTS:
            self._ran(arguments[1] if event == "subprocess.Popen" else arguments[0])
        elif event in ("sqlite3.connect", "ctypes.dlopen"):
            self._read(LIKELY_FILE, os.fsdecode(arguments[0]).removeprefix("file:").partition("?")[0])
        elif not caller.f_globals.get("__name__", "").startswith(_IMPORTERS):
            self._read(FOLDER, os.fsdecode(arguments[0] or "."))

    def _opened(self, path: str, flags: int) -> None:
        if flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL | os.O_APPEND):
            self._wrote(path, whole=bool(flags & (os.O_TRUNC | os.O_EXCL)))
            if flags & os.O_RDWR:
                self._read(FILE, path)
        else:
            # A change is not somebody else's edit if the player, or a program that it ran, can have made it.
            self._read(LIKELY_FILE if flags & os.O_RDWR or self._runs_programs else FILE, path)

    def _ran(self, command: Any) -> None:
        self._runs_programs = True
        parts = [command] if isinstance(command, str | bytes | os.PathLike) else command
        texts = list(map(os.fsdecode, parts))
        words = " ".join(texts).split()  # a shell gets its whole command as one part
        for word in {*texts, *words, which(texts[0]) or ""}:
            if os.path.isfile(word):
                self._read(LIKELY_FILE, word)

    def _read(self, kind: str, path: str) -> None:
        if path.endswith(".pyc") and "__pycache__" in path:
            path = source_from_cache(path)
        whole_path = os.path.abspath(path)
        is_library_code = path.endswith(_CODE) and is_library_file(whole_path)
        is_own = whole_path in self._made or os.path.dirname(whole_path) in self._made
        if is_library_code or is_own or whole_path.startswith(_OF_THE_SYSTEM):
            return
        key = key_of(kind, path)
        if len(self.inputs) >= _MOST_INPUTS and key not in self.inputs:
            self.inputs[_TOO_MANY] = UNSTEADY
        elif whole_path in self._written:
            self.inputs[key_of(FILE, path)] = UNSTEADY
        else:
            self._keys[whole_path].add(key)
            self._note(key)

    def _wrote(self, path: str, whole: bool) -> None:
        whole_path = os.path.abspath(path)
        (self._made if whole else self._written).add(whole_path)
        for key in self._keys.get(whole_path, ()):
            self.inputs[key] = OUTPUT if key.startswith(LIKELY_FILE) else UNSTEADY

    def _note(self, key: str) -> None:
        seen = inputs.current_digest(key)
        self.inputs[key] = inputs.combined(key, self.inputs.get(key, seen), seen)


def _is_for_the_player(frame: FrameType | None) -> bool:
    """Tell whether a read is the player's. What a library reads for itself, as on import, is not."""
    while frame and is_library_file(frame.f_code.co_filename):
        module = frame.f_globals.get("__name__") or ""
        if module == "minelab.bench.workers.batch":
            break
        if frame.f_code.co_name == "<module>" or module.startswith(_HOUSEKEEPING):
            return False
        frame = frame.f_back
    return True


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _EVENTS:
        _report(event, arguments)


def _report(event: str, arguments: tuple[Any, ...]) -> None:
    if (watch := _watch) is None or getattr(_busy, "is_set", False):
        return
    _busy.is_set = True  # taking a digest opens the file too
    try:
        with suppress(
            TypeError, ValueError, IndexError
        ):  # a file descriptor, or anything else that is no path
            watch.on_event(event, arguments, sys._getframe(2))
    finally:
        _busy.is_set = False


class _WatchedEnvironment(type(os.environ)):  # type: ignore[misc]
    def __getitem__(self, name: str) -> str:
        _report(_GET_VARIABLE, (name,))
        return super().__getitem__(name)


@cache
def start_watching() -> None:
    sys.addaudithook(_audit)
    os.environ.__class__ = _WatchedEnvironment
