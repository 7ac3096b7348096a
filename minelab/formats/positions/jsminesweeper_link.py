"""JSMinesweeper's ?analysis= links: a size, a total, and run-length coded cells."""

import re
import string
from itertools import groupby

import numpy as np

from minelab.cells import FLAG, HIDDEN, count_around, first_cell
from minelab.core.board import Board
from minelab.display import counted
from minelab.errors import FormatError, UsageError
from minelab.formats import links
from minelab.formats.format import Format, Request
from minelab.formats.position import writable_codes
from minelab.formats.source import Source
from minelab.game.layout import check_size

_PAGE = "https://davidnhill.github.io/JSMinesweeper/index.html"
_ALPHABET = string.ascii_lowercase + string.ascii_uppercase + string.digits
_LINK = re.compile(r"\b(?i:analysis)=(\w*)", re.ASCII)
_BARE_CODE = re.compile(r"\A\s*([a-d][^\W_][a-d][^\W_]a[^\W_]{4,})\s*\Z", re.ASCII)

# The clues beside a FLAG or an _UNFLAGGED_MINE are stored less one.
_UNFLAGGED_MINE, _UNCOUNTED_FLAG = FLAG + 1, FLAG + 2
_STORED = (*range(9), HIDDEN, FLAG, _UNFLAGGED_MINE, _UNCOUNTED_FLAG)
_DIGITS = dict(
    zip(
        _STORED,
        "abcdefghij klmnopq rstuv wxyzA BCDE FGH IJK L M RSTUVWXYZ0 12345678 NOPQ 9".split(),
        strict=True,
    )
)
_SYMBOL = {digit: symbol for symbol, digits in _DIGITS.items() for digit in digits}


def _recognises(source: Source) -> bool:
    return links.is_the_board(_LINK, source) or bool(_BARE_CODE.match(source.start))


def _read(source: Source, request: Request) -> Board:
    text = source.text
    code = links.the_only(_LINK, text, "a link")[1] if links.holds(_LINK, text) else text.strip()
    if not re.fullmatch("[a-zA-Z0-9]{9,}", code):
        raise FormatError(f"an analysis code is nine or more letters and digits, not {code[:40]!r}")
    width, height, mines = (_number(part, _ALPHABET) for part in (code[:2], code[2:4], code[4:8]))
    check_size(width, height)
    stored = _expanded(code[8:], width, height)
    is_clue = stored <= 8
    clues = stored + count_around(np.isin(stored, (FLAG, _UNFLAGGED_MINE)))
    if (too_high := is_clue & (clues > 8)).any():
        raise FormatError(f"the analysis code is damaged: the clue at {first_cell(too_high)} is over 8")
    codes = np.select([is_clue, np.isin(stored, (FLAG, _UNCOUNTED_FLAG))], [clues, FLAG], HIDDEN)
    return Board(codes, mines)


def _write(board: Board) -> str:
    codes = writable_codes(board, "analysis", "F").astype(int)
    is_clue, flags = codes <= 8, codes == FLAG
    overflagged = is_clue & (count_around(flags) > codes)
    counted = flags & (count_around(overflagged) == 0)
    stored = np.select([is_clue, flags & ~counted], [codes - count_around(counted), _UNCOUNTED_FLAG], codes)
    sizes = [(board.width, 2), (board.height, 2), (board.mines or 0, 4)]
    if any(size >= len(_ALPHABET) ** digits for size, digits in sizes):
        raise UsageError(f"{board!r} is too large for an analysis link, whose sides end at 3,843")
    head = "".join(_written(size, _ALPHABET).rjust(digits, "a") for size, digits in sizes)
    runs = (_written(len(list(run)), _DIGITS[symbol]) for symbol, run in groupby(stored.ravel().tolist()))
    return f"{_PAGE}?analysis={head}{''.join(runs)}"


def _expanded(runs: str, width: int, height: int) -> np.ndarray:
    cells = bytearray()
    for symbol, characters in groupby(runs, _SYMBOL.__getitem__):
        run, digits = "".join(characters), _DIGITS[symbol]
        length = len(run) if len(digits) == 1 else _number(run.lstrip(digits[0])[:20], digits)
        if len(cells) + length > width * height:
            raise FormatError(f"the analysis code is damaged: it has too many cells for {width}x{height}")
        cells += bytes([symbol]) * length
    if len(cells) < width * height:
        raise FormatError(
            f"the analysis code is cut short: it has {counted(len(cells), 'cell')} of a {width}x{height} board"
        )
    return np.frombuffer(cells, np.uint8).reshape(height, width).astype(int)


def _number(text: str, digits: str) -> int:
    return sum(digits.index(digit) * len(digits) ** place for place, digit in enumerate(reversed(text)))


def _written(number: int, digits: str) -> str:
    if len(digits) == 1:
        return digits * number
    rest, last = divmod(number, len(digits))
    return (_written(rest, digits) if rest else "") + digits[last]


FORMAT = Format("analysis", (), _recognises, _read, write_position=_write, is_link=True)
