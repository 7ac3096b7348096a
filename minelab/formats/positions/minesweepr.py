"""minesweepr's text, in which 'x' is hidden and '.' is zero. It cannot be detected, so the user must name it."""

from minelab.core.board import Board
from minelab.core.text.alphabet import count_symbols, is_run
from minelab.core.text.header import setting_in
from minelab.core.text.lines import Line, lines_of
from minelab.formats.format import Format, Request
from minelab.formats.position import spelled, writable_codes
from minelab.formats.source import Source

_AS_OURS = str.maketrans(".xX", "0..")


def _read(source: Source, request: Request) -> Board:
    text = "\n".join(map(_as_board_text, lines_of(source.text)))
    return Board.from_text(text, request.total.mines, request.total.density)


def _write(board: Board) -> str:
    codes = writable_codes(board, "minesweepr", "*", has_total=False)
    return "\n".join(spelled(codes, {"0": ".", ".": "x"})) + "\n"


def _as_board_text(line: Line) -> str:
    row = Line.of(line.number, line.text.translate(_AS_OURS))
    if setting_in(line.text, line.number) or 3 * count_symbols(row.squeezed) < 2 * len(row.squeezed):
        return line.text
    words = row.text.split()
    is_several_rows = is_run(row.squeezed) and "".join(words) == row.squeezed and min(map(len, words)) > 1
    return "\n".join(words) if is_several_rows else row.text


FORMAT = Format("minesweepr", (), None, _read, write_position=_write)
