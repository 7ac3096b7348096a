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
    lab,
    layouts,
    live,
    play,
    review,
    solve,
    sweep,
)
from minelab.errors import MinelabError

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
    sweep.sweep,
    dataset.dataset,
    compare.compare,
    layouts.layouts,
    live.live,
    review.review,
    fit.fit,
    drill.drill,
):
    app.command()(command)
app.add_typer(bench.app, name="bench")


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # on Windows, a pipe or a file is in a legacy code page
            stream.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="minelab")
    except (MinelabError, OSError) as error:
        from minelab.display import printable

        message = " ".join([f"minelab: {error}", *(f"({note})" for note in getattr(error, "__notes__", ()))])
        print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr)  # it may quote a file
        sys.exit(1)
