"""The options and the output that `minelab play` and `minelab live` share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from minelab.errors import file_exists

ENDLESS_GOAL = 1000
POINTS_A_LIFE = 1000  # This repeats core/board.py's, because importing that would load NumPy for --help.

Record = Annotated[Path | None, typer.Option(help="Record every step in this file.")]
PointsPerLife = Annotated[
    int, typer.Option(help="On an endless board: the points that earn a life, or 0 to earn none.", min=0)
]
Overwrite = Annotated[bool, typer.Option(help="Replace the recording if it exists.")]


def check_record(record: Path | None, overwrite: bool) -> None:
    if record and record.exists() and not overwrite:
        raise file_exists(record)


def print_outcome(outcome: Any) -> None:
    ending = "stopped" if outcome.state == "playing" else outcome.state
    score = f"; score: {outcome.score}; lives lost: {outcome.lives_lost}" if outcome.board.endless else ""
    print(str(outcome.board).rstrip(), f"{ending}; guesses: {len(outcome.guesses)}{score}", sep="\n")
