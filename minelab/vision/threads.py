"""This module limits NumPy's linear algebra to one thread while a picture is read.

The reader's matrices are small, so threads gain nothing on them. On a busy machine, threads triple the time.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

import numpy  # noqa: F401 (the controller finds only a BLAS that is loaded)
from threadpoolctl import ThreadpoolController

_controller, _limit, _lock = ThreadpoolController(), ExitStack(), Lock()
_readers = 0


@contextmanager
def one_thread() -> Iterator[None]:
    """Use one thread inside the block.

    The limit applies to the whole process, so the first reader sets it and the last reader lifts it.
    """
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
