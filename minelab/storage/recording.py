"""This module reads recordings. A recording has a header line, and then one line for each step."""

import json
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from minelab.core.board import Board
from minelab.core.checksums import Record, is_as_written, verify_checksum
from minelab.display import counted, printable
from minelab.errors import FormatError
from minelab.storage import codec
from minelab.storage.codec import FORMAT, VERSION
from minelab.storage.growing_file import GrowingFile
from minelab.storage.history import History
from minelab.storage.status import Snapshot
from minelab.storage.step import Step

if TYPE_CHECKING:
    import pandas as pd

_OPENING = f'{{"format":"{FORMAT}"'
_UNCHECKED_VERSION = 1


class Recording(History):
    """A Recording is a recorded game: a sequence of the `Step`s that its session made.

    `load_recording` opens one. You can index it, slice it and loop over it. Each step is rebuilt when you ask
    for it, so a long game takes little memory.

    Attributes:
        final: The last board. It is None only if the file was cut short within its header.
        settings: The settings of the session's player, as a dictionary.
        game: The game that was played, as a dictionary. It holds a simulated game's size, rules and seed, or a
            browser's site and options. It is None for a `Host` of your own, and in a recording of version 1 or 2.
        lives_lost: How many times a mine was opened.

    Examples:
        >>> steps = ml.data.recording("beginner-won")
        >>> steps[0].state, steps[-1].state
        ('playing', 'won')
        >>> steps[-1].after == steps.final
        True
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        """Make a recording of a file that has not been read yet. `refresh` reads it."""
        super().__init__()
        self.path = Path(path).expanduser().absolute()
        self.header: Record = {}
        self.settings: Record = {}
        self.game: Record | None = None
        self.final: Board | None = None
        self.lives_lost = 0
        self.file = GrowingFile(self.path)
        self._line_numbers: list[int] = []
        self._progress: list[tuple[int | None, int | None, int, float | None]] = []
        self._just_parsed: dict[
            int, Record
        ] = {}  # These wait for a checkpoint, which would parse them again.

    def refresh(self, most_bytes: int | None = None) -> int:
        """Read the steps that the file has gained since it was last read. A line that is not whole yet waits.

        Args:
            most_bytes: Reading stops after about this many bytes, and the next call goes on from there.

        Returns:
            The number of new steps.

        Raises:
            FormatError: The file cannot be read, is damaged, or now holds another game.
        """
        known = len(self)
        try:
            self.file.read_on(self._take, math.inf if most_bytes is None else most_bytes)
        finally:
            if len(self) > known:
                self.__dict__.pop("table", None)
        if self.header:
            self.final = self.latest.board
        return len(self) - known

    @property
    def latest(self) -> Snapshot:
        """What the session knew after the last step."""
        return self._before(len(self))

    @property
    def progress(self) -> "pd.DataFrame":
        """A DataFrame with the `score`, `lives`, `lives_lost` and `clock` after each step.

        Unlike `table`, it rebuilds no step, so it is quick for a long game too.
        """
        import pandas as pd

        table = pd.DataFrame(self._progress, columns=["score", "lives", "lives_lost", "clock"])
        return table.apply(pd.to_numeric).rename_axis("step")

    # The lines of a file may be damaged, so these methods add checks to those of History.

    def _take(self, line_number: int, text: str, has_line_end: bool) -> bool:
        """Add a line of the file. Return False if it is cut short, and so cannot be added yet."""
        is_ours = bool(self.header) or _OPENING.startswith(text[: len(_OPENING)])
        if not has_line_end and is_ours and _is_cut(text):
            return False
        with reading_line(line_number):
            if self.header:
                self._take_step(line_number, text)
            else:
                self._take_header(text)
        return True

    def _take_header(self, text: str) -> None:
        header = _parsed(text)
        _check_header(header)
        if header["version"] != _UNCHECKED_VERSION:
            verify_checksum(json.loads(text))
        start = codec.apply_changes(codec.blank_snapshot(header), [header["start"]])
        self.settings = dict(header["settings"])
        self.game = None if header.get("game") is None else dict(header["game"])
        self.lives_lost = codec.lives_lost_after([header["start"]], 0, start.board.endless)
        self._checkpoint(start)
        self.header = header

    def _take_step(self, line_number: int, text: str) -> None:
        record, index = json.loads(text), len(self)
        if self.header["version"] != _UNCHECKED_VERSION and not is_as_written(text):
            verify_checksum(record)
        if record["step"] != index:
            raise FormatError(f"step {record['step']!r} stands where step {index} should", line_number)
        changes, endless = [record["before"], record["after"]], "density" in self.header
        lives_lost = codec.lives_lost_after(changes, self.lives_lost, endless, record["state"])
        score, lives = (None if n is None else int(n) for n in map(record["after"].get, ("score", "lives")))
        self._progress.append((score, lives, lives_lost, codec.read_clock(record)))
        self._line_numbers.append(line_number)
        self._just_parsed[index], self.lives_lost = record, lives_lost
        self._add(text)

    def _record(self, index: int) -> Record:
        return self._just_parsed.pop(index, None) or super()._record(index)

    def _read(self, index: int, earlier: Snapshot) -> tuple[Step, Snapshot]:
        with reading_line(self._line_numbers[index]):
            return codec.read_step(index, earlier, _parsed(self._lines[index]))

    def _advance(self, snapshot: Snapshot, indices: range) -> Snapshot:
        try:
            return super()._advance(snapshot, indices)
        except FormatError:
            raise
        except _DAMAGE:
            for index in indices:  # Reading one line at a time lets the error name the damaged line.
                snapshot = self._read(index, snapshot)[1]
            raise

    def __repr__(self) -> str:
        return f"<Recording of {counted(len(self), 'step')}, ending at {self.final!r}>"


def load_recording(path: str | os.PathLike[str]) -> Recording:
    """Open a game that `Session(..., record=path)` recorded.

    If the file was cut short, every complete step in it is still read.

    Args:
        path: The recording's file.

    Returns:
        The game, as a sequence of steps.

    Raises:
        FormatError: The file cannot be read, is damaged, or comes from a newer minelab. The message names the
            damaged line.

    Examples:
        >>> session = ml.Session(ml.Game(9, 9, 10, seed=1), record="game.jsonl")
        >>> first = session.step()
        >>> steps = ml.load_recording("game.jsonl")
        >>> len(steps), steps[0].plan == first.plan, steps.final == session.board
        (1, True, True)
    """
    recording = Recording(path)
    recording.refresh()
    return recording


def _is_cut(line: str) -> bool:
    """Return whether a line ends before its record does.

    A whole record followed by more text is damage, not a cut.
    """
    try:
        json.JSONDecoder().raw_decode(line.lstrip())
    except (ValueError, RecursionError):
        return True
    return False


def _parsed(line: str) -> Record:
    """Parse a line, and make any control characters in its text harmless to a terminal.

    A line of printable ASCII with no backslash cannot hold such characters, and so needs no cleaning.
    """
    record = json.loads(line)
    return record if line.isascii() and line.isprintable() and "\\" not in line else _printable(record)


def _printable(value: Any) -> Any:
    if isinstance(value, dict):
        return {printable(key): _printable(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_printable, value))
    return printable(value) if isinstance(value, str) else value


_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


@contextmanager
def reading_line(line_number: int) -> Iterator[None]:
    """Turn any error from reading a line into a FormatError that names the line."""
    try:
        yield
    except FormatError:
        raise
    except _DAMAGE as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise FormatError(f"not a line of a minelab recording: {printable(cause)}", line_number) from None


def _check_header(header: Record) -> None:
    if header["format"] != FORMAT:
        raise ValueError(f"its format is {header['format']!r}")
    if header["version"] not in range(1, VERSION + 1):
        raise FormatError(
            f"this recording has version {header['version']!r}; upgrade minelab, which reads up to {VERSION}",
            1,
        )
