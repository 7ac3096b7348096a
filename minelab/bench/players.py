"""The players of a tournament, each with a name of its own and a version."""

import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple
from uuid import uuid4

from minelab.bench.workers.entrants import Entrant
from minelab.bench.workers.fingerprints import Fingerprint
from minelab.bench.workers.module_settings import pickled_settings
from minelab.bench.workers.pickling import UNPICKLABLE, pickled_with_modules, pickled_without_modules
from minelab.bench.workers.user_modules import ModuleScope, users_modules
from minelab.bench.workers.versions import fingerprint_of, is_built_in, version_from
from minelab.decide.player import Player, as_player, unused
from minelab.errors import UsageError
from minelab.strategies.base import Strategy

Players = Strategy | Player | Iterable[Strategy | Player] | Mapping[str, Strategy | Player]
_DATA_FILE = re.compile(r"[^\0\n]*[\w-]\.(?!py$)\w{1,12}")  # a name with an extension, other than Python's


class ScopedPlayer(NamedTuple):
    """A player or strategy that was loaded within a scope, and finds its modules there."""

    player: Strategy | Player
    scope: ModuleScope


def entrants_for(players: Any, taken: Iterable[str] = (), totals: bool = False) -> list[Entrant]:
    """Prepare one player, a list or a dict for the workers. The names in `taken` belong to outside players."""
    if isinstance(players, str | Player) or callable(players):
        players = [players]
    if not isinstance(players, Iterable) or isinstance(players, set | frozenset):
        raise UsageError(f"strategies must be a list, or a dict by name, not {type(players).__name__}")
    named: dict[str, tuple[Player, ModuleScope]] = {}
    if isinstance(players, Mapping):
        named = {name: _player(given) for name, given in players.items()}
    else:
        for player, scope in map(_player, players):
            named[unused(str(player.name), {*named, *taken})] = player, scope
    if not named:
        raise UsageError("there are no strategies to play")
    for name in named:
        if not isinstance(name, str) or not name.strip() or not name.isprintable():
            raise UsageError(f"a strategy's name must be one line of text, not {name!r}")
        if name in taken:
            raise UsageError(f"{name!r} is the name of an outside player in the file of layouts")
    call = uuid4().hex
    return [_entrant(name, player, scope, totals, call) for name, (player, scope) in named.items()]


def _player(given: Any) -> tuple[Player, ModuleScope]:
    given, scope = given if isinstance(given, ScopedPlayer) else (given, ModuleScope())
    return given if isinstance(given, Player) else as_player(strategy=given), scope


def _entrant(name: str, player: Player, scope: ModuleScope, totals: bool, call: str) -> Entrant:
    with scope:
        sent, has_modules = _pickled(name, player)
        imported = {module.__name__ for module in users_modules()} - {"__main__"}
        with ModuleScope():  # what is imported only for the fingerprint must be read afresh by the next call
            whole = fingerprint_of(player)
            # The worker imports the modules that do not travel, and those that functions import in their bodies.
            used = Fingerprint(whole.inner_imports, whole.names).used if has_modules else whole.used
        settings = pickled_settings(
            {sys.modules[module]: used[module] for module in used if module in imported}
        )
    return Entrant(
        name,
        version_from(player, whole, totals),
        is_built_in(player),
        sent,
        player.settings,
        player.version is not None,
        call,
        scope.folders,
        settings,
        tuple(sorted(filter(_DATA_FILE.fullmatch, whole.texts))),
    )


def _pickled(name: str, player: Player) -> tuple[bytes, bool]:
    """Return the player as bytes, and whether the user's modules are among them."""
    with suppress(*UNPICKLABLE):
        return pickled_with_modules(player), True
    try:
        return pickled_without_modules(player), False
    except UNPICKLABLE as error:
        raise UsageError(
            f"the strategy {name} uses something that cannot be sent to a worker: {error}"
        ) from None
