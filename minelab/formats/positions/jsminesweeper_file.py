"""JSMinesweeper's .mine files: a line WIDTHxHEIGHTxMINES, then the rows. The Java version adds comments below."""

import re

import numpy as np

from minelab.cells import MINE
from minelab.core.board import Board
from minelab.core.text.alphabet import is_run
from minelab.core.text.header import setting_in
from minelab.core.text.lines import Line, lines_of
from minelab.display import counted
from minelab.errors import FormatError
from minelab.formats.format import Format, Request
from minelab.formats.position import spelled, writable_codes
from minelab.formats.source import Source
from minelab.game.layout import Layout, check_size, not_a_layout

_HEADER = re.compile(r"(\d{1,30})[x×](\d{1,30})[x×](\d{1,30})", re.IGNORECASE)
# M and m are the Java program's flagged and unflagged mines. I is a known mine with no flag, and O a flag.
_AS_SEEN = str.maketrans("MmIiOo", "FHHHFF")
_MINES_AS_STARS = str.maketrans("FfMm?IiOo", "*********")


def _recognises(source: Source) -> bool:
    return any(_HEADER.fullmatch(line.squeezed) for line in lines_of(source.start))


def _read(source: Source, request: Request) -> Board:
    return _parsed(source.text, _AS_SEEN)


def _read_layout(source: Source) -> Layout:
    board = _parsed(source.text, _MINES_AS_STARS)
    mined = board.codes == MINE
    if (marked := np.count_nonzero(mined)) != board.mines:
        raise not_a_layout(f"it marks {marked} of its {counted(board.mines or 0, 'mine')}")
    return Layout(mined)


def _write(board: Board) -> str:
    rows = spelled(writable_codes(board, "mine", "F"), {".": "H"})
    return "\n".join([f"{board.width}x{board.height}x{board.mines}", *rows]) + "\n"


def _parsed(text: str, letters: dict[int, int]) -> Board:
    lines = lines_of(text)
    headers = [(line, size.groups()) for line in lines if (size := _HEADER.fullmatch(line.squeezed))]
    if not headers:
        raise FormatError("a .mine file starts with WIDTHxHEIGHTxMINES, such as 30x16x99")
    if len(headers) > 1:
        raise FormatError("a second board starts here: keep one", headers[1][0].number)
    header, (width, height, mines) = headers[0][0], map(int, headers[0][1])
    check_size(width, height, header.number)

    texts, rows = [], 0
    for line in lines:
        row = Line.of(line.number, line.text.translate(letters))
        if line is header:
            texts.append(f"# mines: {mines}")
        elif (
            line.number > header.number
            and is_run(row.squeezed)
            and (rows < height or len(row.squeezed) == width)
        ):
            texts.append(row.squeezed if len(row.squeezed) == width else row.text)
            rows += len(row.squeezed) == width
        else:
            is_outside = line.number < header.number or rows >= height
            texts.append("" if is_outside and not setting_in(line.text, line.number) else line.text)
    board = Board.from_text("\n".join(texts))
    if (board.width, board.height) != (width, height):
        raise FormatError(
            f"the header says {width}x{height}, but the rows are {board.width}x{board.height}: "
            "correct it, or add the missing cells",
            header.number,
        )
    return board


FORMAT = Format("mine", (".mine",), _recognises, _read, _read_layout, _write)
