"""What the commands that read positions share."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from minelab.errors import UsageError

Mines = Annotated[
    str | None, typer.Option(help="The mine total of a walled board, or unknown; overrides the header.")
]
Density = Annotated[float | None, typer.Option(help="The density of an endless board; overrides the header.")]
Format = Annotated[str | None, typer.Option(help="Such as minesweepr. Default: told by the content.")]
Symbols = Annotated[
    list[str] | None,
    typer.Option(
        metavar="SYMBOL=CELL", help="What a symbol of the text means, such as x=. or 9=F; repeat it."
    ),
]


def total_of(mines: str | None) -> int | str | None:
    return int(mines) if mines and mines.lstrip("-").isdecimal() else mines


@contextmanager
def symbols_of(options: list[str] | None) -> Iterator[dict[str, str]]:
    """Gives what `--symbols` says. An error inside the block suggests that option, and not Python's argument."""
    from minelab.core.text.symbols import UnclearSymbols
    from minelab.formats.positions.suggestions import as_argument

    for option in options or ():
        if "=" not in option:
            raise UsageError(f"--symbols takes a symbol, '=' and a cell, such as x=. or 9=F, not {option!r}")
    try:
        yield dict(option.rpartition("=")[::2] for option in options or ())
    except UnclearSymbols as error:
        given = " ".join(f"--symbols {shlex.quote(f'{key}={cell}')}" for key, cell in error.symbols.items())
        error.args = (str(error).replace(as_argument(error.symbols), f"give {given}"),)
        raise
