"""Tells the words around a board from its rows. A doubtful line counts as a damaged row, so it is never dropped."""

import re

from minelab.core.text.alphabet import count_symbols, is_run, value_of
from minelab.core.text.rows import SPACED, TOUCHING, Row

_LETTERS_TYPED_FOR_CELLS = set("fhxoil")
# A code fence, a title's underline, Excel's note of its separator, or a level's size as a title.
_DECORATION = re.compile(r"(```+|~~~+)[A-Za-z]*|===+|sep=|9x9|16x16|30x16|\d{1,4}x\d{1,4}/\d+")
_RULE = re.compile(r"[-=_+:|\u2500-\u257f]+")
_BETWEEN_WORDS = re.compile(r'[^\s,;"|]+')


def is_decoration(row: Row) -> bool:
    return bool(_DECORATION.fullmatch(row.line.squeezed))


def is_rule(row: Row, width: int | None = None) -> bool:
    """Whether a line is the border of a table or a box. As many bare dashes as a row has cells may be a row instead."""
    squeezed = row.line.squeezed
    if not _RULE.fullmatch(squeezed) or not re.search(r"--|==|__|[+|:]-|-[+:]|[─━═┌┏╔╭]", row.line.text):
        return False
    return bool(squeezed.strip("-_")) or (width is not None and len(squeezed) != width)


def is_comment(row: Row, model: Row) -> bool:
    """Whether a line that starts with '#' is a remark, and not a row that starts with a hidden cell."""
    line = row.line
    if not line.squeezed.startswith("#"):
        return False
    if any(len(field) > 1 and value_of(field) is not None for field in model.fields):
        return line.text.lstrip().startswith("# ")  # In a grid of numbers, '#' is never a cell.
    if is_run(line.squeezed):
        return line.squeezed == "#" and len(model.fields) > 1
    mark, *words = line.text.strip(' \t,;"').split()
    is_heading = not mark.strip("#") and any(map(str.isalpha, words))
    return ((mark == "#" or is_heading) and 2 * len(words) <= len("".join(words))) or is_prose(row, model)


def is_prose(row: Row, model: Row) -> bool:
    """Whether a line is certainly words, given that the rows look like `model`."""
    text, width = row.line.squeezed, len(model.fields) - sum(model.set_off)
    words = _BETWEEN_WORDS.findall(row.line.text)
    is_of_labels = all(len(word) <= 2 for word in words) and abs(len(words) - width) <= (
        2 if len(words) > 2 else 0
    )
    if is_of_labels or _holds_a_row(words, width):
        return False
    if model.separator != TOUCHING:
        if any(len(word) >= 3 and word.isalpha() for word in words):
            is_sentence = row.separator == SPACED and (model.separator != SPACED or words[0].istitle())
            return (
                is_sentence or len(words) != width or 2 * sum(value_of(w) is not None for w in words) < width
            )
        if len(words) == 1 and len(text) > 4 and len(text) != width and not is_run(text):
            return True
    letters = set(filter(str.isalpha, text.lower())) - _LETTERS_TYPED_FOR_CELLS
    mostly_cells = 2 * count_symbols(text) >= len(text)
    if len(text) == width:
        return len(letters) >= 4 and not mostly_cells and (len(words) > 1 or words[0].istitle())
    starts_with_word = len(letters) >= 3 and text[:3].isalpha() and abs(len(text) - width) > 1
    return starts_with_word or (len(letters) >= 2 and not mostly_cells)


def _holds_a_row(words: list[str], width: int) -> bool:
    """Whether cells stand among the words. A number after a word, as in "Game 1234", is not cells."""
    if sum(value_of(word) is not None and word != "#" for word in words) >= max(2, width - 1):
        return True
    runs = [word for word in words if is_run(word) and word.strip("#")]
    return any(len(run) == width and (run == words[0] or not run.isdigit()) for run in runs)
