"""JSMinesweeper's .mine: WIDTHxHEIGHTxMINES, then the rows."""

import re

import numpy as np

from minelab.board import Board
from minelab.errors import FormatError
from minelab.formats.layout import Layout, check_size
from minelab.formats.position import Total, spelled, writable_codes
from minelab.text.header import setting_in
from minelab.text.rows import Line, lines_of

_HEADER = re.compile(r"(\d{1,30})[x×](\d{1,30})[x×](\d{1,30})", re.IGNORECASE)
# The Java program's flagged and unflagged mines.
_AS_SEEN = str.maketrans("Mm", "FH")
_MINES_AS_STARS = str.maketrans("FfMm?", "*****")


def recognises(text: str) -> bool:
    return any(_HEADER.fullmatch(line.cells) for line in lines_of(text))


def read(text: str, total: Total) -> Board:
    return total.imposed_on(_parsed(text, _AS_SEEN))


def read_layout(text: str) -> Layout:
    board = _parsed(text, _MINES_AS_STARS)
    mined = np.zeros(board.codes.shape, bool)
    for x, y in (shown := board.find("*")):
        mined[y, x] = True
    if len(shown) != board.mines:
        raise FormatError(
            f"this is a position, not a layout: it marks {len(shown)} of its {board.mines} mines"
        )
    return Layout(mined)


def write(board: Board) -> str:
    rows = spelled(writable_codes(board, "mine", "F"), "012345678HF")
    return "\n".join([f"{board.width}x{board.height}x{board.mines}", *rows]) + "\n"


def _parsed(text: str, letters: dict[int, int]) -> Board:
    lines = lines_of(text)
    header, match = next(((line, m) for line in lines if (m := _HEADER.fullmatch(line.cells))), (None, None))
    if header is None or match is None:
        raise FormatError("a .mine file starts with WIDTHxHEIGHTxMINES, such as 30x16x99")
    width, height, mines = map(int, match.groups())
    check_size(width, height, header.number)

    def as_board_text(line: Line) -> str:
        if line.number == header.number:
            return f"# mines: {mines}"
        if line.number < header.number:
            return line.text if setting_in(line.text, line.number) else ""
        row = Line.of(line.number, line.text.translate(letters))
        return row.text if row.is_row else line.text

    board = Board.from_text("\n".join(map(as_board_text, lines)))
    if (board.width, board.height) != (width, height):
        raise FormatError(
            f"the header says {width}x{height}, but the rows are {board.width}x{board.height}: "
            "correct it, or add the missing cells",
            header.number,
        )
    return board
