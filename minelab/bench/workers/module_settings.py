"""Carries the settings of the user's modules to a worker that has to import those modules itself.

A setting is any value that a player reaches through a module, such as `bot.DEPTH` or `bot.Config.depth`. The
user may have changed it since the import, and then the module's file no longer says what it is.
"""

import pickle
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from importlib import import_module
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from minelab.bench.workers.fingerprints import Fingerprint
from minelab.bench.workers.pickling import UNPICKLABLE, pickled_without_modules
from minelab.errors import UsageError

_DEEPEST = 8  # names in a path
_OF_A_FUNCTION = ("__code__", "__defaults__", "__kwdefaults__")
_DESCRIPTORS = (staticmethod, classmethod, property)
_MISSING = object()


class Setting(NamedTuple):
    path: tuple[Any, ...]  # a module's name, then attributes or keys
    value: Any  # or the name of its type, if it cannot be pickled
    is_sent: bool = True

    def __str__(self) -> str:
        return ".".join(map(str, self.path))


def pickled_settings(used: Mapping[ModuleType, Collection[str]]) -> bytes:
    """Pickle the settings that these names reach in each module."""
    settings = [
        setting
        for module, names in used.items()
        for name in sorted(vars(module).keys() & names)
        if not name.startswith("__")
        for setting in _settings((module.__name__, name), vars(module)[name], ())
    ]
    return pickled_without_modules(settings) if settings else b""


def _settings(path: tuple[Any, ...], value: Any, within: tuple[int, ...]) -> Iterator[Setting]:
    if id(value) in within or len(path) > _DEEPEST or isinstance(value, _DESCRIPTORS):
        return
    inner = getattr(value, "__wrapped__", value) if callable(value) else value
    is_defined_here = isinstance(inner, type | FunctionType) and inner.__module__ == path[0]
    is_defined_here = is_defined_here and inner.__qualname__ == ".".join(map(str, path[1:]))
    if is_defined_here:  # it would be pickled as a mere name
        members = dict(vars(value)) if isinstance(value, type | FunctionType) else {}
        members = {name: member for name, member in members.items() if not name.startswith(("__", "_abc_"))}
        if isinstance(value, FunctionType):
            members |= {name: getattr(value, name) for name in _OF_A_FUNCTION}
    elif _can_pickle(value):
        yield Setting(path, value)
        return
    else:
        yield Setting(path, type(value).__name__, is_sent=False)
        members = _members(value)
    for name, member in members.items():
        if _can_pickle(name):
            yield from _settings((*path, name), member, (*within, id(value)))


def _members(value: Any) -> dict[Any, Any]:
    if isinstance(value, dict | list):
        return dict(value) if isinstance(value, dict) else dict(enumerate(value))
    return dict(getattr(value, "__dict__", {}))


def _can_pickle(value: Any) -> bool:
    try:
        pickled_without_modules(value)
    except UNPICKLABLE:
        return False
    return True


def apply_settings(data: bytes) -> None:
    """Import the modules, and replace only the values that differ from the caller's."""
    try:
        settings: list[Setting] = pickle.loads(data) if data else []
        found = [(setting, _find(setting.path)) for setting in settings]
    except ImportError:  # the player will fail there itself, if it ever gets there
        return
    lacking = [s for s, own in found if not s.is_sent and type(own).__name__ != s.value]
    changed = [s for s, own in found if s.is_sent and _differ(own, s.value)]
    changed = [s for s in changed if not any(s.path[: len(other.path)] == other.path for other in lacking)]
    for setting in changed:
        # A flag such as LOADED = True must not arrive without the thing that was loaded.
        if other := next((other for other in lacking if other.path[0] == setting.path[0]), None):
            raise UsageError(
                f"{setting} has changed since its module was imported, and so has {other}, which cannot be sent to "
                "a worker: set them in the module's file and restart Python"
            )
        _replace(_find(setting.path[:-1]), setting.path[-1], setting.value)


def _differ(own: Any, callers: Any) -> bool:
    return own is _MISSING or Fingerprint(own).digest != Fingerprint(callers).digest


def _find(path: tuple[Any, ...]) -> Any:
    value: Any = import_module(path[0])
    for name in path[1:]:
        is_of_function = isinstance(value, FunctionType) and name in _OF_A_FUNCTION
        value = getattr(value, name) if is_of_function else _members(value).get(name, _MISSING)
    return value


def _replace(owner: Any, name: Any, value: Any) -> None:
    # An edit of the file may have removed the owner, or given a function another closure.
    with suppress(AttributeError, IndexError, TypeError, ValueError):
        if isinstance(owner, type | FunctionType):
            setattr(owner, name, value)
        else:
            (owner if isinstance(owner, dict | list) else vars(owner))[name] = value
