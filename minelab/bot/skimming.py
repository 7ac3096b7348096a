"""Reads how a game stood from single lines of its recording, so that the cost does not grow with the game."""

import json
from pathlib import Path
from typing import NamedTuple

from minelab.core.checksums import verify_checksum

_FIRST_TAIL = 1 << 14  # bytes


class Totals(NamedTuple):
    """A game's running totals after one of its steps."""

    steps: int = 0
    score: int = 0
    lives: int | None = None
    lives_lost: int = 0
    seconds: float = 0.0
    state: str = "playing"


def last_totals(path: Path) -> Totals:
    """Return the totals after the last whole step. The file may be growing, or may have been cut short."""
    size, tail = path.stat().st_size, _FIRST_TAIL
    with path.open("rb") as file:
        while True:
            file.seek(max(0, size - tail))
            totals = next(filter(None, map(_totals_in, reversed(file.read(tail).splitlines()))), None)
            if totals or tail >= size:
                return totals or Totals()
            tail *= 4


def spaced_totals(path: Path, count: int) -> list[Totals]:
    """Return the totals at the start, and after at most `count` steps that are evenly spread through the file."""
    size = path.stat().st_size
    with path.open("rb") as file:
        found = [_totals_in(file.readline())]
        for place in (size * part // count for part in range(count)):
            if place > file.tell():
                file.seek(place)
                file.readline()  # This is the rest of a line.
            found.append(_totals_in(file.readline()))
    return list(filter(None, found))


def _totals_in(line: bytes) -> Totals | None:
    """Return the totals in a step's line or in the header. Return None for a part of a line, or a damaged one."""
    try:
        record = json.loads(line)
        verify_checksum(record)
        if "start" in record:
            return Totals(0, record["start"]["score"] or 0, record["start"]["lives"])
        score, lost, clock = (record[key] or 0 for key in ("score", "lives_lost", "clock"))
        return Totals(record["step"] + 1, score, record["lives"], lost, clock, record["state"])
    except (ValueError, TypeError, LookupError, RecursionError):
        return None
