"""Plays the games that are missing from each store, on one cluster and with one progress bar."""

from functools import partial
from typing import Any

from minelab.bench.store import Store
from minelab.bench.workers.batch import Batch, Played
from minelab.bench.workers.dispatch import Dispatcher, Job
from minelab.bench.workers.entrants import Entrant
from minelab.bench.workers.inputs import Inputs, check_not_edited, joined
from minelab.core import checks
from minelab.core.interrupts import explain, held
from minelab.errors import UsageError
from minelab.game_sets.version import engine_version
from minelab.jobs.progress import progress_bar


def fill(
    stores: list[Store],
    entrants: list[Entrant],
    games: int,
    totals: bool,
    client: Any,
    workers: int | None,
    progress: bool | None,
    kept: tuple[Any, str],
) -> None:
    """`kept` is for whoever stops it: the folder, if any, and the function that opens that."""
    asked = games * len(stores)
    inputs: dict[str, Inputs] = {entrant.name: {} for entrant in entrants}  # on all the boards
    for store in stores:
        inputs = {name: joined(known, store.inputs[name]) for name, known in inputs.items()}

    def done() -> int:
        return asked - sum(store.count_missing(games) for store in stores)

    @held
    def keep(store: Store, played: Played) -> None:
        for name, read in played.inputs.items():
            inputs[name] = joined(inputs[name], read)
            check_not_edited(inputs[name], name)
        store.note_inputs(inputs)  # first, so that no game is ever stored without them
        store.add(played)
        bar.update(len(played.numbers))

    try:
        if done() < asked:
            with progress_bar(asked, "games", progress, initial=done()) as bar:
                jobs = []
                for store in stores:
                    whole = Batch(store.game_set, entrants, engine_version(), range(games), bool(totals))
                    for names, gaps in store.missing(games).items():
                        jobs.append(Job(whole.only(names), gaps, partial(keep, store)))
                Dispatcher(jobs).run(client, workers)
    except KeyboardInterrupt as stop:
        out, opener = kept
        stored = f"They are stored in {out}: the same call goes on, and {opener} opens them."
        advice = stored if out else "With out=FOLDER they would be kept, and the run could go on."
        explain(stop, f"Stopped after {done():,} of {asked:,} games. {advice}")
        raise


def check_cluster(client: Any, workers: int | None) -> None:
    if workers is not None:
        checks.whole(workers, "workers", least=1, most=1024)
    if client is not None:
        from distributed import Client

        if not isinstance(client, Client) or client.asynchronous:
            raise UsageError(f"client must be a synchronous distributed.Client, not {client!r:.80}")
        if workers is not None:
            raise UsageError("give a client or a number of workers, not both")
