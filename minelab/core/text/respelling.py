"""Applies the user's `symbols=` to the lines of a text, before its rows are looked for."""

import re
from collections import Counter

from minelab.cells import MAX_CELLS
from minelab.core.text import prose
from minelab.core.text.alphabet import is_run, with_emoji
from minelab.core.text.lines import Line
from minelab.core.text.rows import row_of
from minelab.core.text.symbols import Symbols, UnclearSymbols
from minelab.errors import FormatError

_FRAMED = re.compile(r"\s*[|│](.*)[|│]\s*")
_SEPARATOR = re.compile(r"[|│\t;,]")
_SIZE = re.compile(r"\s*(\d{1,7}) (\d{1,7})(?: \d{1,7})?\s*")
_WORD = re.compile(r"[^\W\d_]{3}")


def respelled(lines: list[Line], symbols: Symbols) -> list[Line]:
    if not symbols:
        return lines
    changed = [Line.of(line.number, symbols.text(line.text)) for line in lines]
    widths = Counter(len(row.fields) for row in map(row_of, changed) if row.is_cells)
    width = max(widths, key=widths.__getitem__, default=0)
    lines = [old if _is_no_row(old, new, width) else new for old, new in zip(lines, changed, strict=True)]
    return _with_blanks(lines, symbols) if symbols.blank else lines


def _is_no_row(old: Line, new: Line, width: int) -> bool:
    """Whether a line is a comment or a table's border. Such a line is not translated."""
    if old == new:
        return True
    before, after = row_of(old), row_of(new)
    if after.is_cells and len(after.fields) == width and not re.search(r"\+--+\+", old.text):
        return False
    is_remark = old.text.lstrip().startswith("# ") and bool(_WORD.search(new.text))
    return is_remark or prose.is_decoration(before) or prose.is_rule(before)


def _with_blanks(lines: list[Line], symbols: Symbols) -> list[Line]:
    texts = {line.number: line.text.replace("[ ]", f"[{symbols.blank}]") for line in lines}
    bare: dict[int, str] = {}  # the lines in which nothing but spaces may part the cells
    for number, text in texts.items():
        framed = _FRAMED.fullmatch(text)
        inside = with_emoji(framed[1] if framed else text)
        if re.search(r"[\[\]{}()]", text):  # Blanks in brackets are quoted, so they are fields already.
            continue
        if separator := _SEPARATOR.search(inside):
            if not _WORD.search(inside):
                fields = (
                    field if field.strip(' "') else symbols.blank for field in inside.split(separator[0])
                )
                texts[number] = separator[0].join(fields).join("||" if framed else ("", ""))
        elif not inside.strip() or is_run("".join(map(symbols.field, inside.replace(" ", "")))):
            bare[number] = inside
    texts |= _filled(bare, symbols)
    return [Line.of(number, text) for number, text in texts.items()]


def _filled(bare: dict[int, str], symbols: Symbols) -> dict[int, str]:
    """Turn the spaces in rows into cells. Either every character is a cell, or every second one is.

    Short rows are padded, because editors trim the ends of lines.
    """
    if not any(text.strip() for text in bare.values()):
        return {}
    numbers = [number for number, text in bare.items() if text]
    size = _SIZE.fullmatch(bare[numbers[0]])
    if size and len(numbers) > 1 and numbers[-1] - numbers[0] in map(int, size.groups()):
        numbers = numbers[1:]
    rows = {number: text for number, text in bare.items() if numbers[0] <= number <= numbers[-1]}
    width = max(map(len, rows.values()))
    if len(rows) * width > 2 * MAX_CELLS:  # A cell takes at most two characters.
        raise FormatError(f"with its blanks, the text is over the limit of {MAX_CELLS:,} cells")
    for first in (0, 1) if width > 2 else ():
        if not any(text[1 - first :: 2].strip() for text in rows.values()):
            _check_spaced(symbols, numbers[0])
            rows = {number: text.ljust(width)[first::2] for number, text in rows.items()}
            return {number: " ".join(text.replace(" ", symbols.blank)) for number, text in rows.items()}
    return {number: text.ljust(width).replace(" ", symbols.blank) for number, text in rows.items()}


def _check_spaced(symbols: Symbols, line: int) -> None:
    """Refuse a text whose every second column is blank, if those blanks could be cells.

    In a game they cannot all be zeros, but in a puzzle they can all be hidden.
    """
    if "" not in symbols.given and symbols.given[" "] != "0":
        raise UnclearSymbols(
            "every second column is blank, so the spaces may be cells or may only part them: write '.' for each "
            "cell",
            line,
            {"": symbols.given[" "]},
        )
