"""`export` and `save`."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from minelab.core import checks
from minelab.core.board import Board
from minelab.core.files import write_whole
from minelab.errors import UsageError
from minelab.formats.played_layouts import layout_of, layouts_of
from minelab.formats.registry import BY_SUFFIX, FORMATS
from minelab.formats.replay import Replay
from minelab.solver.constraints import Constraints


def export(value: Any, format: str) -> Any:
    """A Board as a position; a Game, Replay, won recording or boolean array as a layout; or a Replay as "evf".

    "dimacs" and "opb" take a Board or its Constraints, and "layouts" any number of games.
    The result is a str, but bytes for "mbf" and "evf", and a list of rows for "array".

    >>> ml.export(ml.Board.from_text("1F\\n1.", mines=1), "array")
    [[1, 11], [1, 10]]
    """
    if isinstance(value, Board):
        return _writer("position", format)(value)
    if isinstance(value, Constraints):
        return _writer("constraints", format)(value)
    if format in FORMATS and FORMATS[format].write_layouts:
        return _writer("layouts", format)(layouts_of(value))
    if isinstance(value, Replay) and format in FORMATS and FORMATS[format].write_replay:
        return _writer("replay", format)(value.playback)
    return _writer("layout", format)(layout_of(value))


def save(
    value: Any, path: str | os.PathLike[str], format: str | None = None, overwrite: bool = False
) -> None:
    """Write what `export` gives to a file. The format is by default that of the suffix."""
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"save takes the value and then a path, not {type(path).__name__}")
    file = Path(os.path.expanduser(path))
    if format is None and file.suffix.lower() not in BY_SUFFIX:
        raise UsageError(f"the suffix {file.suffix!r} names no format: pass format=, such as 'text'")
    write_whole(file, as_bytes(export(value, format or BY_SUFFIX[file.suffix.lower()].name)), overwrite)


def as_bytes(exported: Any) -> bytes:
    content = json.dumps(exported) if isinstance(exported, list) else exported
    return content.encode() if isinstance(content, str) else content


def _writer(kind: str, format: str) -> Callable[[Any], Any]:
    writers = {name: write for name, known in FORMATS.items() if (write := getattr(known, f"write_{kind}"))}
    return writers[
        checks.one_of(format, f"the format of {kind if kind.endswith('s') else 'a ' + kind}", writers)
    ]
