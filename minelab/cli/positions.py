"""What the commands that read positions share."""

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


def symbols_of(options: list[str] | None) -> dict[str, str]:
    """Return the mapping that the `--symbols` options give."""
    for option in options or ():
        if "=" not in option:
            raise UsageError(f"--symbols takes a symbol, '=' and a cell, such as x=. or 9=F, not {option!r}")
    return dict(option.rpartition("=")[::2] for option in options or ())
