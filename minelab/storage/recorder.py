"""This module writes a recording, one line at a time."""

import os
import sys
from contextlib import suppress
from io import FileIO
from pathlib import Path

from minelab.core.checksums import Record, with_checksum
from minelab.core.files import cannot_write, make_folder, write_whole
from minelab.core.host import Host
from minelab.core.interrupts import held
from minelab.decide.player import Player
from minelab.errors import AlreadyExists, UsageError, file_exists
from minelab.storage import codec
from minelab.storage.descriptions import describe_game, describe_strategy
from minelab.storage.recording import Recording
from minelab.storage.status import Snapshot
from minelab.storage.step import Step

_TAIL = 12  # This many bytes at the end of a line hold its checksum.


class Recorder:
    """A Recorder keeps steps in memory until `flush` has written them, so a full disk loses no step."""

    def __init__(self, path: Path, size: int, tail: bytes, latest: Snapshot, lives_lost: int) -> None:
        """Add to a file whose first `size` bytes end with `tail`. Use `create` or `continuing` to make one."""
        self.path, self._size, self._tail = path, size, tail
        self._latest, self._lives_lost = latest, lives_lost
        self._waiting = b""
        self._torn = b""  # An earlier writer left this part of a line, which the first step replaces.

    @classmethod
    def create(
        cls, path: str | os.PathLike[str], start: Snapshot, player: Player, host: Host, overwrite: bool
    ) -> "Recorder":
        """Begin a recording, by writing its header."""
        file = Path(path).expanduser().absolute()
        if file.is_file() and not overwrite:
            raise file_exists(path)
        strategy = describe_strategy(player.strategy)
        header = codec.header_record(start, player.settings, strategy, describe_game(host))
        line = _line(header)
        make_folder(file.parent)
        write_whole(file, line, overwrite)
        return cls(file, len(line), line[-_TAIL:], start, header["lives_lost"])

    @classmethod
    def continuing(cls, recording: Recording) -> "Recorder":
        """Go on with a recording that has just been read. Nothing is written before the next step."""
        path, size, last_line = recording.path, recording.file.end, recording.file.last_line
        if not recording.file.is_plain:
            raise UsageError(
                f"no steps can be added to {path}", remedies=("save it as UTF-8, with line feeds",)
            )
        recorder = cls(path, size, last_line.encode()[-_TAIL:], recording.latest, recording.lives_lost)
        try:
            with path.open("rb") as file:
                file.seek(size - _TAIL)
                found = file.read()
        except (OSError, ValueError) as error:
            raise cannot_write(path, error) from None
        recorder._torn = found[_TAIL:]
        if found[:_TAIL] != recorder._tail or b"\n" in recorder._torn.lstrip():
            raise AlreadyExists(f"another session is still writing to {path}", remedies=("stop it first",))
        return recorder

    def add(self, step: Step, later: Snapshot) -> None:
        record = codec.step_record(self._latest, step, later, self._lives_lost)
        # A stop may have come between a line's last character and its line feed.
        lacks_line_feed = not (self._waiting or self._tail).endswith(b"\n")
        self._waiting += b"\n" * lacks_line_feed + _line(record)
        self._latest, self._lives_lost = later, record["lives_lost"]

    @held
    def flush(self) -> None:
        """Append the waiting steps to the file, unless something else has changed it."""
        if not self._waiting:
            return
        try:
            was_ours = self._append()
        except FileNotFoundError:
            was_ours = False
        except OSError as error:
            raise cannot_write(self.path, error, "; the step is kept, and the next call writes it") from None
        if not was_ours:
            raise AlreadyExists(f"something else has changed {self.path}, so this session will not add to it")
        self._size, self._tail, self._waiting = self._size + len(self._waiting), self._waiting[-_TAIL:], b""

    def _append(self) -> bool:
        """Write the waiting lines.

        Return False, and write nothing, if the file does not end as it was left.
        """
        with self.path.open("r+b", buffering=0) as file:
            _lock(file)
            file.seek(self._size - _TAIL)
            found, wanted = file.read(), self._tail + self._waiting
            if self._torn and found == self._tail + self._torn:
                file.seek(file.truncate(self._size))
                found, self._torn = self._tail, b""
            # A write that failed earlier may have left a part of the waiting lines.
            if len(found) < _TAIL or not wanted.startswith(found):
                return False
            try:
                done = len(found)
                while done < len(wanted):
                    done += file.write(wanted[done:])
            except OSError:
                with suppress(OSError):
                    file.truncate(self._size)
                raise
        return True


def _lock(file: FileIO) -> None:
    """Keep other sessions out until the file is closed, so that two cannot both find it unchanged and write."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):  # Some network file systems have no locks.
            fcntl.flock(file, fcntl.LOCK_EX)


def _line(record: Record) -> bytes:
    return with_checksum(record).encode() + b"\n"
