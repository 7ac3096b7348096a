"""The options and the output that `minelab play` and `minelab live` share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from minelab.errors import file_exists

ENDLESS_GOAL = 1000

Record = Annotated[Path | None, typer.Option(help="Record every step in this file.")]
Overwrite = Annotated[bool, typer.Option(help="Replace the recording if it exists.")]


def check_record(record: Path | None, overwrite: bool) -> None:
    if record and record.exists() and not overwrite:
        raise file_exists(record)


def print_outcome(outcome: Any) -> None:
    ending = "stopped" if outcome.state == "playing" else outcome.state
    score = f"; score: {outcome.score}; lives lost: {outcome.lives_lost}" if outcome.board.endless else ""
    print(str(outcome.board).rstrip(), f"{ending}; guesses: {len(outcome.guesses)}{score}", sep="\n")
