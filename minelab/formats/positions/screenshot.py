"""Reads a screenshot as a position, through `read_capture`."""

import re
from typing import TYPE_CHECKING, Any

from minelab.core.board import Board
from minelab.core.text.header import GIVE_A_TOTAL, Total
from minelab.display import counted
from minelab.errors import MinelabWarning, warn
from minelab.formats.format import Format, Request
from minelab.formats.source import Source
from minelab.remedies import Give, InPython

if TYPE_CHECKING:
    from minelab.vision.capture import Capture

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
    """Return a picture's board, and warn if it lacks a mine total, has unclear cells or shows a lost game."""
    from minelab.vision.capture import read_capture

    mines, density = total.numbers
    capture = read_capture(picture, density if total.is_given else "auto", mines=mines)
    if not total.is_given and (capture.board.endless or capture.board.lacks_total):
        warn(_no_total(capture))
    if capture.doubts:
        cells = counted(len(capture.doubts), "cell is", "cells are")
        doubts = InPython("ml.read_capture(picture).doubts lists them", "'minelab analyse' marks them")
        cause = f"{cells} covered, cut off or unclear, and read as hidden"
        warn(MinelabWarning(cause, remedies=(doubts,)))
    if capture.is_lost:
        verdict = InPython(
            "ml.advise(ml.read_capture(picture)) judges the last click",
            "'minelab analyse' judges the last click",
        )
        cause = "the picture shows a lost game, and the board holds its mines as known mines"
        warn(MinelabWarning(cause, remedies=(verdict,)))
    return capture.board


def _no_total(capture: "Capture") -> MinelabWarning:
    if capture.board.endless:
        return MinelabWarning(
            f"a picture holds no mine total, so it is read as endless at density {capture.board.density}",
            remedies=GIVE_A_TOTAL,
        )
    offered = capture.offered_mines
    if capture.cut:
        condition = (
            f"if it is whole and has the {offered} mines that it suggests" if offered else "if it is whole"
        )
        return MinelabWarning(
            f"the board may go on beyond the picture (sides {capture.cut}), so it has a line of hidden cells there "
            "and no mine total",
            remedies=(Give({"mines": offered}, condition),),
        )
    if offered:
        return MinelabWarning(
            f"the picture suggests {counted(offered, 'mine')} but does not prove it, so the board has no total",
            remedies=(Give({"mines": offered}, "if that is right"),),
        )
    usual = capture.usual_mines
    return MinelabWarning(
        "the picture shows no mine total for sure, so the board has none",
        remedies=(Give({"mines": None}, purpose=f"(it is usually {usual} at this size)" if usual else ""),),
    )


FORMAT = Format("screenshot", (), _recognises, _read, is_binary=True)
