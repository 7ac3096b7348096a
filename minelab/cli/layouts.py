"""`minelab layouts` saves played games as a file that `minelab bench` plays again."""

from pathlib import Path
from typing import Annotated

import typer

import minelab as ml


def layouts(
    sources: Annotated[
        list[str], typer.Argument(help="Replays, folders of them, won recordings or layouts.")
    ],
    out: Annotated[Path, typer.Option(help="The CSV file to write.")],
    overwrite: Annotated[bool, typer.Option(help="Replace the file if it exists.")] = False,
) -> None:
    """Save the mines and first clicks of played games.

    'minelab bench' takes the CSV file as its board, so that strategies play the same games as you did.

    For example: minelab layouts my-replays --out mine.csv
    """
    ml.save(sources, out, "layouts", overwrite)
    print(f"Saved {out}, which minelab bench takes as its board.")
