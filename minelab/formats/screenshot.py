"""Screenshots, through the capture reader."""

import re
import warnings
from typing import Any

from minelab.board import Board
from minelab.formats.position import Total

_SIGNATURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*", re.DOTALL
)


def recognises(data: bytes) -> bool:
    return bool(_SIGNATURE.match(data))


def read(picture: Any, total: Total) -> Board:
    from minelab.live.reader.capture import read_capture

    given: dict[str, Any] = {name: value for name, value in total._asdict().items() if value is not None}
    capture = read_capture(picture, **given)
    if not given:
        warnings.warn(
            f"a picture holds no mine total, so it is read as endless at density {capture.board.density}; "
            "pass mines or density to choose",
            stacklevel=2,
        )
    if capture.doubts:
        warnings.warn(
            f"{len(capture.doubts):,} cells are covered, cut off or unclear, and are read as hidden; "
            "read_capture(picture).doubts lists them",
            stacklevel=2,
        )
    return capture.board
