"""The `minelab` command. Commands reach the library through `ml`, so that `--help` loads nothing heavy."""

import io
import sys

import typer

from minelab.cli import (
    analyse,
    bench,
    compare,
    compile,
    dataset,
    drill,
    fit,
    generate,
    lab,
    layouts,
    live,
    play,
    review,
    solve,
    sweep,
)
from minelab.cli.messages import Command

app = typer.Typer(
    help="A Minesweeper workbench.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    lab.lab,
    compile.compile,
    analyse.analyse,
    solve.solve,
    play.play,
    generate.generate,
    sweep.sweep,
    dataset.dataset,
    compare.compare,
    layouts.layouts,
    live.live,
    review.review,
    fit.fit,
    drill.drill,
):
    app.command(cls=Command)(command)
app.add_typer(bench.app, name="bench")


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # on Windows, a pipe or a file is in a legacy code page
            stream.reconfigure(errors="backslashreplace")
    app(arguments, prog_name="minelab")
