"""The reader's matrices are small: threads gain nothing on them, and on a busy machine they triple the time."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

import numpy  # noqa: F401 (the controller finds only a BLAS that is loaded)
from threadpoolctl import ThreadpoolController

_controller, _limit, _lock = ThreadpoolController(), ExitStack(), Lock()
_readers = 0


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit is the whole process's, so the first reader sets it and the last lifts it."""
    global _readers
    try:
        with _lock:
            _readers += 1
            if _readers == 1:
                _limit.enter_context(_controller.limit(limits=1, user_api="blas"))
        yield
    finally:
        with _lock:
            _readers -= 1
            if not _readers:
                _limit.close()
