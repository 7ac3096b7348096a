"""`minelab dataset`: labelled positions, in a folder."""

from pathlib import Path
from typing import Annotated, Any

import typer

import minelab as ml
from minelab.cli.bench_run import Progress, Scheduler, Workers, playing
from minelab.display import counted


def dataset(
    out: Annotated[Path, typer.Option(help="Store the data set in this folder, or resume it.")],
    board: Annotated[str, typer.Argument(help="A level, or a size such as 16x16/40.")] = "expert",
    positions: Annotated[int, typer.Option(help="How many.")] = 100_000,
    seed: Annotated[int, typer.Option(help="Chooses the games.")] = 0,
    steps: Annotated[str, typer.Option(help="all, csp (reduction is stuck) or guess.")] = "all",
    strategy: Annotated[str, typer.Option("--strategy", "-s", help="safest, best or random.")] = "safest",
    first_click: Annotated[str, typer.Option(help="safe, opening or any.")] = "safe",
    workers: Workers = None,
    scheduler: Scheduler = None,
    progress: Progress = None,
) -> None:
    """Store positions from played games, with their exact chances and true layouts."""
    options: dict[str, Any] = {"steps": steps, "strategy": strategy, "first_click": first_click}
    with playing(scheduler, out) as client:
        data = ml.arrays.dataset(
            board, positions, seed, out, client, workers=workers, progress=progress, **options
        )
    print(f"Stored {counted(len(data), 'position')} in {out}. Open them with ml.arrays.load_dataset.")
