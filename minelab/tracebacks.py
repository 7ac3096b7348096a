"""Short tracebacks in notebooks, for what is raised inside a call of minelab.

They show the error and the user's own lines, and leave out minelab's frames. `%tb` shows the full traceback.
"""

import linecache
import os
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from types import FrameType
from typing import Any, NamedTuple

_MOST_FRAMES = 3
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
_RED, _PLAIN = "\x1b[31m", "\x1b[39m"


class Frame(NamedTuple):
    """A line of the user's code."""

    file: str
    line: int
    function: str

    def __str__(self) -> str:
        """Quote the line. This must run in the notebook's process, since only that has the text of a cell."""
        shell = ipython_shell()
        cell = shell.compile.format_code_name(self.file) if shell else None
        place = f"line {self.line} of {' '.join(cell) if cell else self.file}"
        place = f"in {place}" if self.function == "<module>" else f"in {self.function}, {place}"
        linecache.checkcache(self.file)
        text = linecache.getline(self.file, self.line).strip()
        return f"{place}\n    {text}" if text else place


def ipython_shell() -> Any:
    """Return the running IPython shell, or None. IPython is never imported for this."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def shorten_in_ipython() -> None:
    """Shorten the traceback of a stop inside minelab, and of an error in code that minelab calls back.

    Those exceptions are not of our classes, so they need IPython's hook. The hook passes every other exception
    on unchanged. IPython holds one hook only, so one that is already set stays.
    """
    shell = ipython_shell()
    if shell and not shell.custom_exceptions:
        shell.set_custom_exc((Exception, KeyboardInterrupt), _show)


def render(error: BaseException, called_back: Sequence[Frame] = ()) -> list[str]:
    """Return the lines that IPython shows for an error. `called_back` are the user's frames in another process."""
    shell = ipython_shell()
    if shell and was_shown(error):
        return shell.InteractiveTB.structured_traceback(type(error), error, error.__traceback__)
    vars(error)["_shown_for"] = id(error.__traceback__)

    callers, callbacks = _users_frames(error)
    message = str(error) or ("stopped" if isinstance(error, KeyboardInterrupt) else "")
    name = f"{_RED}{type(error).__name__}{_PLAIN}"
    quoted = "\n".join(map(str, called_back))
    callbacks += [frame for frame in called_back if not _is_of_a_library(frame.file)] or called_back
    lines = [*map(str, reversed(callbacks[-_MOST_FRAMES:]))]
    lines.append(f"{name}: {message}" if message else name)
    lines += [note for note in getattr(error, "__notes__", ()) if note != quoted]
    lines += map(str, callers[-1:])
    return [*lines, "Run %tb for the full traceback."]


def was_shown(error: BaseException) -> bool:
    """Whether IPython has shown this raising of the error. It asks again for its history, and for `%tb`."""
    return vars(error).get("_shown_for") == id(error.__traceback__)


def _show(shell: Any, kind: type, error: BaseException, traceback: Any, tb_offset: Any = None) -> None:
    if not hasattr(error, "_render_traceback_") and _arose_within_a_call(error):
        vars(error)["_render_traceback_"] = partial(render, error)
    shell.showtraceback(running_compiled_code=True)


def _arose_within_a_call(error: BaseException) -> bool:
    """Any other error from minelab's frames is a bug of ours, and its report needs the full traceback."""
    if isinstance(error, KeyboardInterrupt):
        return any(_is_ours(frame) for frame, _ in _frames(error))
    return bool(_users_frames(error)[1])


def _users_frames(error: BaseException) -> tuple[list[Frame], list[Frame]]:
    """Return the user's frames that called minelab, and those that minelab called."""
    callers: list[Frame] = []
    callbacks: list[Frame] = []
    is_inside = False
    for frame, line in _frames(error):
        if _is_ours(frame):
            is_inside = True
        elif not _is_of_a_library(frame.f_code.co_filename):
            found = Frame(frame.f_code.co_filename, line, frame.f_code.co_name)
            (callbacks if is_inside else callers).append(found)
    return callers, callbacks


def _frames(error: BaseException) -> Iterator[tuple[FrameType, int]]:
    from traceback import walk_tb

    return walk_tb(error.__traceback__)


def _is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] == "minelab"


def _is_of_a_library(file: str) -> bool:
    if file.startswith("<ipython-input"):  # This is a cell of IPython in a terminal.
        return False
    return (
        not os.path.isabs(file)  # Generated code and compiled extensions have no path.
        or file.startswith(os.path.dirname(os.__file__) + os.sep)
        or not _LIBRARY_FOLDERS.isdisjoint(file.split(os.sep))
    )
