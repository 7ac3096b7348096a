"""Reads how a game stood from single lines of its recording, so that the cost does not grow with the game."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from minelab.core.checksums import Record, verify_checksum

_FIRST_TAIL = 1 << 14  # bytes
_NO_SCORE = -1  # The page shows no score, as most walled pages do. The open digits must then be added up.
_DAMAGE = (ValueError, TypeError, LookupError, RecursionError)


class Totals(NamedTuple):
    """A game's running totals after one of its steps."""

    steps: int = 0
    score: int = 0
    lives: int | None = None
    lives_lost: int = 0
    seconds: float = 0.0
    state: str = "playing"


def last_totals(path: Path, known: Totals | None = None) -> Totals:
    """Return the totals after the last whole step. The file may be growing, or may have been cut short.

    `known` are totals that were read from this file before. They spare adding up its digits again, and they
    stand in if no line can be read any more.
    """
    size, tail = path.stat().st_size, _FIRST_TAIL
    with path.open("rb") as file:
        while True:
            file.seek(max(0, size - tail))
            totals = next(filter(None, map(_totals_in, reversed(file.read(tail).splitlines()))), None)
            if totals or tail >= size:
                break
            tail *= 4
    if totals and totals.score == _NO_SCORE:
        return known if known and known.steps == totals.steps > 0 else [Totals(), *_added_up(path)][-1]
    return totals or known or Totals()


def spaced_totals(path: Path, count: int) -> list[Totals]:
    """Return the totals at the start, and after at most `count` steps that are evenly spread through the file."""
    size = path.stat().st_size
    with path.open("rb") as file:
        lines = [file.readline()]
        for place in (size * part // count for part in range(count)):
            if place > file.tell():
                file.seek(place)
                file.readline()  # This is the rest of a line.
            lines.append(file.readline())
    found = {totals.steps: totals for totals in map(_totals_in, lines) if totals}
    if any(totals.score == _NO_SCORE for totals in found.values()):
        return [totals for totals in _added_up(path) if totals.steps in found]
    return list(found.values())


def _added_up(path: Path) -> Iterator[Totals]:
    """Yield the totals of every line, with the sum of the digits so far as the score. A cell opens only once."""
    score = 0
    with path.open("rb") as file:
        for line in file:
            if totals := _totals_in(line):
                score += _digits_in(json.loads(line))
                yield totals._replace(score=score)


def _digits_in(record: Record) -> int:
    changes = (record[key] for key in ("start", "before", "after") if key in record)
    cells = "".join(text for change in changes for _, _, text in change["cells"])
    return sum(digit * cells.count(str(digit)) for digit in range(1, 9))


def _totals_in(line: bytes) -> Totals | None:
    """Return the totals in a step's line or in the header. Return None for a part of a line, or a damaged one."""
    try:
        record = json.loads(line)
        verify_checksum(record)
        standing = record.get("start", record)
        score = _NO_SCORE if standing["score"] is None else standing["score"]
        totals = Totals(0, score, standing["lives"], record["lives_lost"])
        if "start" in record:
            return totals
        return totals._replace(
            steps=record["step"] + 1, seconds=record["clock"] or 0.0, state=record["state"]
        )
    except _DAMAGE:
        return None
