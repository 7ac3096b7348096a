"""`minelab compile`: every kernel, ahead of its first use."""

import sys
from typing import Annotated

import typer


def compile(quiet: Annotated[bool, typer.Option(help="Print nothing.")] = False) -> None:
    """Compile every kernel on all cores, so that no later call has to."""
    from tqdm import tqdm

    from minelab.compiling import compile_all

    form = "compiling {percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} kernels, {elapsed}"
    with tqdm(total=1, bar_format=form, leave=False, disable=quiet or not sys.stderr.isatty()) as bar:

        def report(ready: int, total: int) -> None:
            bar.n, bar.total = ready, total
            bar.refresh()

        compile_all(report)
    if not quiet:
        print("All kernels are compiled.")
