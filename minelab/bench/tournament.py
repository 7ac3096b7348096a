"""`benchmark`: strategies on the same games."""

import os
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from minelab.bench.players import Players, entrants_for
from minelab.bench.reuse import resume
from minelab.bench.run import Run
from minelab.bench.run_folder import claim_folder
from minelab.bench.run_missing import MissingGames
from minelab.bench.store import RunStore
from minelab.core import checks
from minelab.core.interrupts import stoppable
from minelab.game_sets.sets import USUAL_LIVES, Endless, GameSet, Layouts, game_set_for, outside_players
from minelab.jobs.scheduler import check_cluster
from minelab.jobs.store import folder_path

if TYPE_CHECKING:
    from distributed import Client

_MOST_GAMES = 10**10  # a batch's name has ten digits


@stoppable
def benchmark(
    strategies: Players,
    board: str | os.PathLike[str] | tuple[int, int, int] = "expert",
    games: int | None = None,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
    client: "Client | None" = None,
    *,
    workers: int | None = None,
    first_click: str | None = None,
    no_guess: bool | str = False,
    density: float | None = None,
    lives: int | None = USUAL_LIVES,
    max_score: int | None = None,
    size: str | tuple[int, int] | None = None,
    totals: bool = False,
    progress: bool | None = None,
) -> Run:
    """Play every strategy or Player on the same games, on all local cores or on a Dask client.

    `board` is a level, a size such as "50x50/500", "endless" or a CSV file of layouts. With `out`, games are
    stored as they finish, and the same call plays only those that are missing. It first checks that
    the stored games are still this player's, and says how many it reuses. With `totals`, games go
    step by step, and their steps, clicks and captured area are compared too. `no_guess` is as for a `Game`.

    >>> ml.benchmark(["best", "safest"], "beginner", games=20).summary.index.tolist()
    ['best', 'safest']
    """
    options = {"first_click": first_click, "density": density, "max_score": max_score, "size": size}
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    given |= {} if no_guess is False or no_guess is None else {"no_guess": no_guess}
    game_set = game_set_for(board, seed, **given, **({} if lives == USUAL_LIVES else {"lives": lives}))
    games = game_count(games, game_set)
    check_cluster(client, workers)
    entrants = entrants_for(strategies, outside_players(game_set), totals)
    store = RunStore.of(game_set, entrants)
    with nullcontext() if out is None else claim_folder(folder_path(out), store):
        if out is not None:
            entrants, (store,) = resume({folder_path(out): game_set}, entrants, games, totals, client)
        run = Run(store, games, entrants)
        missing = MissingGames([store], entrants, games, totals, "load_run", is_local=client is None)
        missing.run(client, workers, progress, out)
    return run


def game_count(games: int | None, game_set: GameSet) -> int:
    if isinstance(game_set, Layouts):
        held = len(game_set.layouts)
        return held if games is None else checks.whole(games, "games from this file", least=1, most=held)
    if games is None:
        return 100 if isinstance(game_set, Endless) else 1000
    return checks.whole(games, "games", least=1, most=_MOST_GAMES)
