"""This module tells the user that a call is waiting for kernels to be compiled."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from minelab.jobs.progress import is_watched, progress_bar

_NOTICE = "minelab is compiling kernels, once only (`minelab compile` does them all)"


class _Progress:
    """_Progress shows a line that counts the kernels and then disappears. A log or a pipe gets one notice."""

    def __init__(self) -> None:
        self.is_wanted = True
        self._line: Any = None
        self._count = 0

    @contextmanager
    def compiling(self, name: str) -> Iterator[None]:
        """Count one kernel while it compiles. Calls may nest, but Numba compiles on only one thread at a time."""
        is_outermost = self._line is None
        if is_outermost and self.is_wanted:
            self._line = self._new_line()
        self._count += 1
        try:
            if self._line is not None:
                self._line.set_description_str(f"{_NOTICE}: {self._count}, {name}")
            yield
        finally:
            if is_outermost and self._line is not None:
                self._line.close()
                self._line = None

    def _new_line(self) -> Any:
        if threading.current_thread() is not threading.main_thread():
            return None  # In a notebook, the line would appear under whichever cell ran last.
        if not is_watched():
            self.is_wanted = False
            logging.getLogger("minelab").warning(_NOTICE)
            return None
        return progress_bar(None, bar_format="{desc}", leave=False)


progress = _Progress()
