"""The options of the commands that read positions."""

from typing import Annotated

import typer

from minelab.errors import UsageError

Mines = Annotated[
    str | None, typer.Option(help="The board's total number of mines, or 'unknown'. It overrides the file's.")
]
Density = Annotated[
    float | None,
    typer.Option(help="The share of cells that are mines, on an endless board. It overrides the file's."),
]
Format = Annotated[
    str | None,
    typer.Option(help="The file's format, such as minesweepr. Default: detected from its content."),
]
Symbols = Annotated[
    list[str] | None,
    typer.Option(
        metavar="SYMBOL=CELL",
        help="What a symbol in the text means, such as x=. (x is hidden) or 9=F (9 is a flag). Repeat it for each.",
    ),
]


def total_of(mines: str | None) -> int | str | None:
    """Return the value of `--mines` as a number, or unchanged if it is a word such as "unknown"."""
    return int(mines) if mines and mines.lstrip("-").isdecimal() else mines


def symbols_of(options: list[str] | None) -> dict[str, str]:
    """Return the mapping that the `--symbols` options give."""
    for option in options or ():
        if "=" not in option:
            raise UsageError(f"--symbols takes a symbol, '=' and a cell, such as x=. or 9=F, not {option!r}")
    return dict(option.rpartition("=")[::2] for option in options or ())
