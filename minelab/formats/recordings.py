"""Registers minelab's own recordings as a format, so that `load` opens them too."""

import re

from minelab.errors import FormatError
from minelab.formats.format import Format, Request
from minelab.formats.source import Source
from minelab.storage.recording import Recording, load_recording


def _recognises(source: Source) -> bool:
    """Recognise a recording by its header's first key, even if the file is cut off within that key."""
    start = re.sub(r"\s", "", source.start[:200])
    return "minelab-recording" in start or (
        len(start) > 1 and '{"format":"minelab-recording'.startswith(start)
    )


def _read(source: Source, request: Request) -> Recording:
    if source.path is None or not source.path.is_file():
        raise FormatError("a minelab recording is read only from a file")
    return load_recording(source.path)


FORMAT = Format("recording", (".jsonl",), _recognises, _read)
