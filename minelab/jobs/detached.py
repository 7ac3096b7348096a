"""A detached process, which outlives the process that starts it.

A notebook's kernel is restarted by ending its process group, or on Windows all its descendants. A terminal that
closes signals its session. So a launcher starts the process in a new session, and exits. The process then belongs to
none of those. Its work comes through a pipe, since every user of the machine can read a command line.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from tempfile import TemporaryFile
from time import monotonic, sleep
from typing import IO, Any, cast

from minelab.core.interrupts import held, stoppable
from minelab.errors import MinelabError
from minelab.jobs.child import environment, listen, move_pipes_aside

_LAUNCHER = (
    "import subprocess, sys; subprocess.Popen(sys.argv[1:], stdin=0, stdout=1, stderr=2, "
    "creationflags=getattr(subprocess, 'CREATE_NO_WINDOW', 0))"
)
_SECONDS_TO_GIVE_UP = 20
_POLL_SECONDS = 0.05


class Starter:
    """The process that started this one. It waits for one answer."""

    def __init__(self, requests: IO[bytes], answers: IO[bytes]) -> None:
        self._answers = answers
        self._hung_up: SimpleQueue[Any] = SimpleQueue()
        listen(requests, self._hung_up)

    @property
    def has_left(self) -> bool:
        """Whether the starter waits no longer. Before it has its answer, that means that it was stopped or has died."""
        return not self._hung_up.empty()

    def tell(self, error: BaseException | None = None) -> None:
        """Let the starter return. With an error, it waits for this process to end, and then raises the error."""
        with suppress(OSError):
            pickle.dump(error, self._answers)
            self._answers.flush()


@stoppable
def start_detached(
    function: Callable[..., object], *arguments: Any, while_waiting: Callable[[float], object]
) -> None:
    """Run `function(starter, *arguments)` in a detached process, and wait until it calls `starter.tell`.

    `while_waiting` is called now and then, with the seconds that have passed.
    """
    work, began = pickle.dumps((function, arguments)), monotonic()
    answers: SimpleQueue[Any] = SimpleQueue()
    with TemporaryFile() as complaints:
        with held:
            launcher = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", _LAUNCHER, sys.executable, "-P", "-u", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=complaints,
                env=environment(),
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            listener = listen(cast(IO[bytes], launcher.stdout), answers)
        try:
            with suppress(OSError), cast(IO[bytes], launcher.stdin) as calls:
                calls.write(work)
                calls.flush()
                while answers.empty():
                    sleep(_POLL_SECONDS)  # In Python 3.11, a stop during `join` would spoil the one below.
                    stoppable.safe_point()
                    while_waiting(monotonic() - began)
            if isinstance(error := answers.get(), EOFError):
                complaints.seek(0)
                last_words = complaints.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise MinelabError(f"the new process has died: {last_words or 'it was killed'}")
            if error:
                raise error
        except BaseException:
            listener.join(_SECONDS_TO_GIVE_UP)  # The pipe closes when the process has ended.
            raise
        finally:
            launcher.wait()


def send_output_to(path: os.PathLike[str]) -> None:
    """Append what this process and its later children print to a file."""
    with open(path, "ab") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)


if __name__ == "__main__":
    _requests = open(os.dup(0), "rb")
    _answers = move_pipes_aside()
    try:
        _function, _arguments = pickle.load(_requests)
        _function(Starter(_requests, _answers), *_arguments)
    except BaseException:  # noqa: BLE001 - shown, and then the process ends
        sys.excepthook(*sys.exc_info())
    os._exit(0)
