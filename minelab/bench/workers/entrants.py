"""A player on its way to a worker, and the surroundings in which it plays there."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple

from minelab.bench.workers.inputs import Inputs
from minelab.bench.workers.module_settings import apply_settings
from minelab.bench.workers.user_modules import ModuleScope
from minelab.bench.workers.watching import Watch


class Entrant(NamedTuple):
    name: str
    version: str
    built_in: bool
    pickle: bytes
    settings: dict[str, Any]  # the Player's
    is_vouched_for: bool  # its user gave it a version
    call: str  # differs for each call of `benchmark`, so that no worker plays with what an earlier one read
    folders: tuple[str, ...] = ()  # where its own modules are, besides sys.path
    module_settings: bytes = b""
    named_files: tuple[str, ...] = ()  # texts in its code that may be paths


@dataclass
class _Surroundings:
    scope: ModuleScope
    watch: Watch | None
    has_settings: bool = False


_surroundings: dict[tuple[str, str], _Surroundings] = {}  # by call and name, for the life of the process


@contextmanager
def turn_of(entrant: Entrant) -> Iterator[None]:
    """A block in which one of the user's players has its own modules, and what it reads is noted."""
    if entrant.built_in:
        yield
        return
    if (own := _surroundings.get((entrant.call, entrant.name))) is None:
        watch = None if entrant.is_vouched_for else Watch(entrant.named_files)
        own = _surroundings[entrant.call, entrant.name] = _Surroundings(ModuleScope(entrant.folders), watch)
    with own.scope, own.watch or nullcontext():
        if not own.has_settings:
            apply_settings(entrant.module_settings)
            own.has_settings = True
        yield


def inputs_of(entrant: Entrant) -> Inputs:
    """All that a player has read in this process."""
    own = _surroundings.get((entrant.call, entrant.name))
    return dict(own.watch.inputs) if own and own.watch else {}
