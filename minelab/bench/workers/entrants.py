"""A player as it is sent to a worker, and the modules and settings with which it plays there."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple

from minelab.bench.workers.inputs import Inputs
from minelab.bench.workers.module_settings import apply_settings
from minelab.bench.workers.user_modules import ModuleScope
from minelab.bench.workers.watching import Watch


class Entrant(NamedTuple):
    """A pickled player, with its name and version in one tournament."""

    name: str
    version: str
    built_in: bool
    pickle: bytes
    settings: dict[str, Any]  # the Player's
    has_given_version: bool  # its user gave it a version
    call: str  # differs for each call of `benchmark`, so that no worker plays with what an earlier one read
    folders: tuple[str, ...] = ()  # where its own modules are, besides sys.path
    module_settings: bytes = b""
    named_files: tuple[str, ...] = ()  # texts in its code that may be paths


@dataclass
class _PlayerContext:
    scope: ModuleScope
    watch: Watch | None
    has_settings: bool = False


_contexts: dict[tuple[str, str], _PlayerContext] = {}  # by call and name, for the life of the process


@contextmanager
def turn_of(entrant: Entrant) -> Iterator[None]:
    """Give one of the user's players its own modules during a block, and record what it reads."""
    if entrant.built_in:
        yield
        return
    if (own := _contexts.get((entrant.call, entrant.name))) is None:
        watch = None if entrant.has_given_version else Watch(entrant.named_files)
        own = _contexts[entrant.call, entrant.name] = _PlayerContext(ModuleScope(entrant.folders), watch)
    with own.scope, own.watch or nullcontext():
        if not own.has_settings:
            apply_settings(entrant.module_settings)
            own.has_settings = True
        yield


def inputs_of(entrant: Entrant) -> Inputs:
    """Return all that a player has read in this process."""
    own = _contexts.get((entrant.call, entrant.name))
    return dict(own.watch.inputs) if own and own.watch else {}
