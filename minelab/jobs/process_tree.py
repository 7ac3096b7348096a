"""A process and its descendants, which can be measured and killed together."""

from contextlib import suppress
from time import monotonic, sleep

import psutil

_SECONDS_TO_DIE = 5
_POLL_SECONDS = 0.01


class ProcessTree:
    """Remembers each descendant that it has seen, since one whose parent has died can no longer be found.

    psutil knows a process by its id and its time of birth, so it never signals another process that has reused an id.
    """

    def __init__(self, root: psutil.Process) -> None:
        self.root = root
        self.descendants: set[psutil.Process] = set()

    def refresh(self) -> None:
        self.descendants = set(filter(is_alive, self.descendants))
        with suppress(psutil.Error):
            self.descendants.update(self.root.children(recursive=True))

    def kill(self) -> None:
        """Kill them all, and wait until they are gone."""
        self.refresh()
        for member in (self.root, *self.descendants):  # The root is first, or it might replace the others.
            with suppress(psutil.Error):
                member.kill()
        self.wait(_SECONDS_TO_DIE)

    def wait(self, seconds: float) -> None:
        """Wait until they have all ended, or for at most this long."""
        deadline = monotonic() + seconds
        while monotonic() < deadline and any(map(is_alive, (self.root, *self.descendants))):
            sleep(_POLL_SECONDS)


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def memory_of(*processes: psutil.Process) -> int:
    """Return the bytes of memory that these processes hold. One that has ended holds none."""
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total
