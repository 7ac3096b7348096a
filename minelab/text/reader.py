"""Sorts the lines of board text into settings, prose and rows."""

import re
from collections import Counter

import numpy as np

from minelab.cells import MAX_CELLS, Cell, Codes
from minelab.errors import FormatError, UsageError
from minelab.text import header
from minelab.text.rows import (
    Line,
    check_dots,
    count_cell_characters,
    is_comment,
    is_prose,
    lines_of,
    to_codes,
)

MAX_CHARACTERS = 16 * MAX_CELLS  # room for separators and quotes
_ROOM_FOR_PROSE = 10_000
# A code fence, a title's underline, Excel's note of its separator, or a size as a title.
_DECORATION = re.compile(r"(```+|~~~+)[A-Za-z]*|===+|sep=|9x9|16x16|30x16|\d{1,4}x\d{1,4}/\d+")
_WORD_LETTER = re.compile(r"[^\W\d_fhx]", re.IGNORECASE)


def parse(
    source: str, mines: int | None, density: float | None
) -> tuple[Codes, int | None, float | None, Cell]:
    """The codes, total, density and origin. A given total or density overrides the header."""
    if not isinstance(source, str):
        raise UsageError(f"board text is a str, not {type(source).__name__}; for a file, use load(path)")
    if mines is not None and density is not None:
        raise FormatError("both a mine total (walled) and a density (endless) are given: pass only one")
    check_length(source)
    settings, lines = _settings_and_lines(source)
    if lines:
        codes = _grid(lines, settings)
    elif mines is None and any(setting.key == "density" for setting in settings):
        codes = np.empty((0, 0), np.uint8)  # an endless board before its first click
    else:
        raise _no_rows()
    if mines is None and density is None:
        mines, density = header.total_or_density(settings)
    return codes, mines, density, header.origin(settings)


def check_length(source: str) -> None:
    if len(source) > MAX_CHARACTERS or count_cell_characters(source) > MAX_CELLS + _ROOM_FOR_PROSE:
        raise _too_large()
    if max(source.count("\n"), source.count("\r")) > MAX_CELLS + _ROOM_FOR_PROSE:
        raise FormatError(f"the text is over the limit of {MAX_CELLS:,} lines")


def _settings_and_lines(source: str) -> tuple[list[header.Setting], list[Line]]:
    settings, lines, borders = [], [], []
    for line in lines_of(source):
        if not line.is_row and (setting := header.setting_in(line.text, line.number)):
            settings.append(setting)
            borders.append(line.number)
        elif _DECORATION.fullmatch(line.cells):
            borders.append(line.number)
        elif line.cells:
            lines.append(line)
    return settings, _without_outer_words(lines, borders)


def _without_outer_words(lines: list[Line], borders: list[int]) -> list[Line]:
    """Words that a header or a fence parts from the rows are no row, however short they are."""
    rows = [line.number for line in lines if line.is_row and line.cells != "#"]
    if not rows:
        return lines
    top = max((border for border in borders if border < rows[0]), default=0)
    bottom = min((border for border in borders if border > rows[-1]), default=lines[-1].number)
    return [line for line in lines if top < line.number <= bottom or not _WORD_LETTER.search(line.cells)]


def _grid(lines: list[Line], settings: list[header.Setting]) -> Codes:
    model = _typical_row(lines)
    width = len(model.cells)
    lines = [line for line in lines if not is_comment(line, width)]
    places = [place for place, line in enumerate(lines) if line.is_row or not is_prose(line, width)]
    if not places:
        raise _no_rows()
    rows = lines[places[0] : places[-1] + 1]
    for setting in settings:
        if rows[0].number < setting.line < rows[-1].number:
            raise FormatError(
                f"'{setting.key}' is between rows: keep one board in a text, with its header first",
                setting.line,
            )
    codes = to_codes(rows, model)
    if codes.size > MAX_CELLS:
        raise _too_large()
    check_dots(rows, codes)
    return codes


def _typical_row(lines: list[Line]) -> Line:
    """The first row of the commonest width, so that an error names the odd row and not the others."""
    rows = [line for line in lines if line.is_row]
    rows = [row for row in rows if row.cells != "#"] or rows or lines[-1:]
    [(width, _)] = Counter(len(row.cells) for row in rows).most_common(1)
    return next(row for row in rows if len(row.cells) == width)


def _no_rows() -> FormatError:
    return FormatError("the text has no rows of cells, such as '01F.'")


def _too_large() -> FormatError:
    return FormatError(f"the text is over the limit of {MAX_CELLS:,} cells")
