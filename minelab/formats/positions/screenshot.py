"""Screenshots, through the capture reader."""

import re
import warnings
from typing import Any

from minelab.core.board import Board
from minelab.core.text.header import Total
from minelab.formats.format import Format, Request
from minelab.formats.source import Source

_SIGNATURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*"
    rb"|\0\0..ftyp(?:avi[fs]|he[iv][cxms]|mif1|msf1)",
    re.DOTALL,
)


def _recognises(source: Source) -> bool:
    return bool(_SIGNATURE.match(source.data))


def _read(source: Source, request: Request) -> Board:
    return read(source.data, request.total)


def read(picture: Any, total: Total) -> Board:
    from minelab.vision.capture import read_capture

    mines, density = total.numbers
    capture = read_capture(picture, density if total.is_given else "auto", mines=mines)
    if not total.is_given and capture.board.endless:
        warnings.warn(
            f"a picture holds no mine total, so it is read as endless at density {capture.board.density}; "
            "pass mines or density to choose",
            stacklevel=2,
        )
    elif not total.is_given and capture.board.lacks_total:
        warnings.warn(_why_no_total(capture.cut, capture.usual_mines), stacklevel=2)
    if capture.doubts:
        warnings.warn(
            f"{len(capture.doubts):,} cells are covered, cut off or unclear, and are read as hidden; "
            "read_capture(picture).doubts lists them",
            stacklevel=2,
        )
    return capture.board


def _why_no_total(cut: str, usual: int | None) -> str:
    if cut:
        return (
            f"the board may go on beyond the picture (sides {cut}), so it has a line of hidden cells there and "
            "no mine total; if it is whole, pass mines"
        )
    hint = f", which is usually {usual} at this size" if usual else ""
    return f"the picture shows no mine total for sure, so the board has none; pass mines{hint}"


FORMAT = Format("screenshot", (), _recognises, _read, is_binary=True)
