"""minesweepr's ASCII: 'x' is hidden and '.' is zero. Nothing in it tells it from other boards with an 'x'."""

from minelab.board import Board
from minelab.formats.position import Total, spelled, writable_codes
from minelab.text.header import setting_in
from minelab.text.rows import Line, count_cell_characters, lines_of

_AS_OURS = str.maketrans(".xX", "0..")


def read(text: str, total: Total) -> Board:
    return Board.from_text("\n".join(map(_as_board_text, lines_of(text))), *total)


def write(board: Board) -> str:
    return "\n".join(spelled(writable_codes(board, "minesweepr", "*"), ".12345678x?*")) + "\n"


def _as_board_text(line: Line) -> str:
    row = Line.of(line.number, line.text.translate(_AS_OURS))
    if setting_in(line.text, line.number) or 3 * count_cell_characters(row.cells) < 2 * len(row.cells):
        return line.text
    words = row.text.split()
    is_several_rows = row.is_row and "".join(words) == row.cells and all(len(word) > 1 for word in words)
    return "\n".join(words) if is_several_rows else row.text
