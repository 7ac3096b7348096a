"""A temporary folder for another program, which goes away with that program however the caller ends.

A killed caller runs no cleanup of its own. So this file also runs as a script, the *cleaner*, in a process that waits
for the caller to end. It imports nothing of minelab, so that it starts quickly and stays small.
"""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from time import monotonic, sleep
from typing import IO, cast

import psutil

SECONDS_TO_QUIT = 5  # The program may be saving its data when the caller is killed.
_POLL_SECONDS = 0.02


class Scratch:
    """A private temporary folder. A process uses it if one of its switches names it, as in `--cache=FOLDER`."""

    def __init__(self) -> None:
        self.path = Path(mkdtemp(prefix="minelab-")).absolute()
        self._folders = [self.path]
        self._cleaner = subprocess.Popen(
            [sys.executable, "-P", __file__, self.path],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            # A signal to the caller's process group must not reach the cleaner.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def adopt(self, folder: Path) -> None:
        """Remove this folder too in the end. It is one that the program has made for itself."""
        self._folders.append(folder)
        with suppress(OSError):  # Somebody has killed the cleaner, and `remove` works without it.
            cast(IO[bytes], self._cleaner.stdin).write(json.dumps(str(folder)).encode() + b"\n")

    def end_users(self) -> None:
        """Kill the processes that use the folder, and their children."""
        _end_users(self.path)

    def remove(self) -> None:
        """Kill the processes that use the folder, and remove it."""
        _remove(self._folders)
        self._cleaner.kill()
        self._cleaner.communicate()


def is_left_within(folder: Path, seconds: float) -> bool:
    """Wait until no process uses a folder, and return False if some still does after so many seconds."""
    deadline = monotonic() + seconds
    while _users(folder):
        if monotonic() > deadline:
            return False
        sleep(10 * _POLL_SECONDS)
    return True


def _users(folder: Path) -> list[psutil.Process]:
    # Chromium joins its arguments with spaces, so they cannot be compared one by one.
    switches = f"={folder} ", f"={folder}{os.sep}"
    commands = (
        (process, " ".join(process.info["cmdline"] or ()) + " ")
        for process in psutil.process_iter(["cmdline"])
    )
    return [process for process, command in commands if any(switch in command for switch in switches)]


def _end_users(folder: Path) -> None:
    processes = _users(folder)
    for user in list(processes):
        with suppress(psutil.Error):
            processes += user.children(recursive=True)
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
    deadline = monotonic() + SECONDS_TO_QUIT
    while any(map(_is_running, processes)) and monotonic() < deadline:
        sleep(_POLL_SECONDS)


def _is_running(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _remove(folders: list[Path]) -> None:
    _end_users(folders[0])
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    # The pipe closes however the caller ends.
    _named = [Path(sys.argv[1]), *(Path(json.loads(line)) for line in sys.stdin)]
    is_left_within(_named[0], SECONDS_TO_QUIT)
    _remove(_named)
