"""`minelab compile` compiles every Numba kernel before its first use."""

from typing import Annotated

import typer


def compile(quiet: Annotated[bool, typer.Option(help="Print nothing.")] = False) -> None:
    """Compile the solver now, so that no later call has to wait.

    minelab turns its solver into machine code on first use, and keeps the result. This command does all of that at
    once, on every core.
    """
    from minelab.compiling import compile_all
    from minelab.jobs.progress import progress_bar

    form = "compiling {percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} kernels, {elapsed}"
    with progress_bar(1, shown=False if quiet else None, bar_format=form, leave=False) as bar:

        def report(ready: int, total: int) -> None:
            bar.n, bar.total = ready, total
            bar.refresh()

        compile_all(report)
    if not quiet:
        print("All kernels are compiled.")
