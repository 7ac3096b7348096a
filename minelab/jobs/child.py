"""Child processes that never import the caller's script, and never outlive the caller.

Those of `multiprocessing`, which Dask's own clusters use, run a script again unless it has a `__main__` guard.
Those of loky need no guard, but one that is stuck in C code outlives a killed caller, and they share its process
group, so they would still need most of this file and guard.py.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pkgutil import resolve_name
from queue import SimpleQueue
from typing import IO, Any, cast

import psutil

from minelab.core.interrupts import held
from minelab.jobs.cancelling import wait_for
from minelab.jobs.process_tree import ProcessTree

_GUARD = os.path.join(os.path.dirname(__file__), "guard.py")
_THREAD_LIMITS = (
    "OMP_NUM_THREADS OPENBLAS_NUM_THREADS MKL_NUM_THREADS VECLIB_MAXIMUM_THREADS NUMBA_NUM_THREADS"
)


class Child:
    """A child process. It starts at once and imports `modules`, while the caller prepares its work."""

    @held
    def __init__(self, *modules: str) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", __name__, *modules],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment(),
            # Ctrl-C is for the caller, who then ends its children.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._calls = cast(IO[bytes], self.process.stdin)
        self.tree = ProcessTree(psutil.Process(self.process.pid))
        self._answers: SimpleQueue[Any] = SimpleQueue()
        listen(cast(IO[bytes], self.process.stdout), self._answers)

    def call(self, function: Callable[..., Any] | str, *arguments: Any) -> None:
        """Run `function(tell, *arguments)`. The answers are what it passes to `tell`, then what it returns.

        The function may be given as "module:name", which spares the caller from importing it.
        """
        with suppress(OSError):  # it has died, as `answer` and its exit status will show
            pickle.dump((function, arguments), self._calls)
            self._calls.flush()

    @property
    def has_answered(self) -> bool:
        """Whether `answer` will return without waiting. That is also true once the child has died."""
        return not self._answers.empty()

    def answer(self) -> Any:
        """Wait for the next answer. Raise EOFError if the child has died."""
        if isinstance(answer := wait_for(self._answers), EOFError):
            self._answers.put(answer)
            raise answer
        return answer

    @held
    def end(self, patience: float = 0) -> int:
        """Kill the child and its own children, and return its exit status.

        Those children first get `patience` seconds in which to notice, and to end by themselves.
        """
        self.tree.refresh()
        self.process.kill()  # first, or it might replace them
        with suppress(OSError):
            self._calls.close()
        self.tree.wait(patience)
        self.tree.kill()
        return self.process.wait()


def cause_of_death(status: int) -> str | None:
    return f"exit status {status}" if status >= 0 else signal.strsignal(-status)


def environment() -> dict[str, str]:
    """Return the environment of a process that imports what this one would, and uses one core."""
    paths = os.pathsep.join(map(os.path.abspath, sys.path))
    limits = dict.fromkeys(_THREAD_LIMITS.split(), "1")
    return os.environ | limits | {"PYTHONHASHSEED": "0", "PYTHONPATH": paths}


def move_pipes_aside() -> IO[bytes]:
    """Keep a strategy's `print` or `input` away from the pipes to the caller. Return the pipe for answers."""
    answers = open(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return answers


def listen(pipe: IO[bytes], answers: SimpleQueue[Any]) -> threading.Thread:
    """Start a thread that queues what comes through a pipe. When the pipe closes, it queues an EOFError and ends."""
    thread = threading.Thread(target=_listen, args=(pipe, answers), daemon=True)
    thread.start()
    return thread


def _listen(pipe: IO[bytes], answers: SimpleQueue[Any]) -> None:
    with pipe:
        try:
            while True:
                answers.put(pickle.load(pipe))
        except (EOFError, pickle.UnpicklingError):
            pass
        finally:
            answers.put(EOFError())


def _serve(modules: list[str]) -> None:
    guard = subprocess.Popen([sys.executable, "-I", "-S", _GUARD, str(os.getpid())], stdout=subprocess.PIPE)
    requests, answers = cast(IO[bytes], guard.stdout), move_pipes_aside()
    for module in modules:
        import_module(module)

    def tell(answer: Any) -> None:
        with suppress(BrokenPipeError):  # the guard is about to end the process
            answers.write(pickle.dumps(answer))  # One write, since another thread may be telling too.
            answers.flush()

    while requests.peek():  # type: ignore[attr-defined]
        function, arguments = pickle.load(requests)
        tell((resolve_name(function) if isinstance(function, str) else function)(tell, *arguments))


if __name__ == "__main__":
    try:
        _serve(sys.argv[1:])
    except BaseException:  # noqa: BLE001 - shown, and then the process ends
        sys.excepthook(*sys.exc_info())
    os._exit(1)  # an ordinary exit would wait for a strategy's threads
