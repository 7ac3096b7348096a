"""Splits a line into fields, however they are separated or framed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from minelab.core.text.alphabet import is_number, is_run, value_of, with_emoji
from minelab.core.text.lines import Line

# A row's separator is one of these, or else a comma, a semicolon, a tab or a bar.
TOUCHING, SPACED = "", " "

_PADDING = " \t,;"
_PLAIN = str.maketrans("│┃║¦╎┆", "||||||", "\"'")
_LABEL = re.compile(r"[(\[]?([A-Za-z]{1,2}|(?:[A-Za-z]{1,6}[ _]?)?-?\d{1,10})[:.)\]]?")
_LABEL_OF_R = re.compile(r"\[(?:,(\d+)|(\d+),)\]")
_CELLS_IN_BRACKETS = re.compile(r"[^\[\]]{0,8}(?:\[[^\[\],]{1,3}\] ?){2,}\s*")


@dataclass(frozen=True)
class Row:
    """A line that has been split into fields. A field may be a cell or a label."""

    line: Line
    fields: Sequence[str]  # a str where the cells touch; a blank field is ""
    separator: str
    margins: tuple[int, int] = (0, 0)  # blank fields, or a frame's spare spaces, on either side
    set_off: tuple[bool, bool] = (False, False)  # whether the first and last fields stand apart, as labels do
    spaced_text: str = ""  # where spaces separate: the text that holds the fields
    skipped: int = 0  # the fields of that text which have been taken off its left

    @property
    def number(self) -> int:
        return self.line.number

    @property
    def is_cells(self) -> bool:
        """Whether the row holds only cells, and perhaps a label at either end."""
        if isinstance(self.fields, str):
            return is_run(self.fields)
        fields = [field for field in self.fields if field]
        ends = [field for field in fields[:1] + fields[1:][-1:] if value_of(field) is None]
        inside = set(fields[1:-1])
        return (
            len(ends) < len(fields) and all(map(_LABEL.fullmatch, ends)) and None not in map(value_of, inside)
        )

    def without(self, first: bool, last: bool) -> "Row":
        """Return the row without its first field, its last field, or both."""
        fields = self.fields[first : len(self.fields) - last]
        margins = (0 if first and not self.set_off[0] else self.margins[0], 0 if last else self.margins[1])
        set_off = (self.set_off[0] and not first, self.set_off[1] and not last)
        skipped = self.skipped + (first and not self.set_off[0])
        return replace(self, fields=fields, margins=margins, set_off=set_off, skipped=skipped)

    def spans(self) -> list[tuple[int, int]]:
        """Return where each field starts and ends in `spaced_text`."""
        if self.separator == TOUCHING:
            start = len(self.spaced_text) - len(self.spaced_text.lstrip())
            return [(start, start + 1)]
        spans = [field.span() for field in re.finditer(r"\S+", self.spaced_text)]
        return spans[self.skipped :][: len(self.fields)]


def row_of(line: Line) -> Row:
    text = line.text
    if is_run(text):
        return Row(line, text, TOUCHING)
    text = with_emoji(text).translate(_PLAIN)
    if "[" in text:
        text = _LABEL_OF_R.sub(lambda label: f"n{label[1] or label[2]}", text)
        if _CELLS_IN_BRACKETS.fullmatch(text):
            text = re.sub(r"\] ?\[|[\[\]]", "|", text)
    inner = text.strip(_PADDING)
    if "|" in inner:
        return _split_at_bars(line, inner)
    is_one_field = len(inner) == 1 or (is_label(inner) and not is_run(inner))
    marked = text.lstrip("\t") if is_one_field else inner
    if separator := next((mark for mark in "\t;," if mark in marked), None):
        before, _, after = text.partition(inner)
        fields = [field.strip(_PADDING) for field in inner.split(separator)]
        return _with_runs(Row(line, fields, separator, (before.count(separator), after.count(separator))))
    return _split_at_spaces(line, text.rstrip(_PADDING).replace(",", " ").replace(";", " ").expandtabs())


def is_label(field: str) -> bool:
    return bool(_LABEL.fullmatch(field))


def _split_at_spaces(line: Line, text: str) -> Row:
    fields = text.split()
    if len(fields) == 1:
        return Row(line, fields[0], TOUCHING, spaced_text=text)
    return _with_runs(Row(line, fields, SPACED, spaced_text=text))


def _split_at_bars(line: Line, text: str) -> Row:
    """Split a line that has bars, which stand either between all the cells or only around them."""
    parts = text.removeprefix("|").removesuffix("|").split("|")
    fields = [part.strip() for part in parts]
    wide = [place for place, field in enumerate(fields) if len(field.split()) > 1 or _is_several(field)]
    if len(parts) == 1:
        wide = [0]
    if len(wide) != 1 or wide[0] > 1 or len(parts) - wide[0] > 2:
        return Row(line, fields, "|")
    inside = parts[wide[0]]
    framed = _split_at_spaces(line, inside)
    if framed.set_off != (False, False) or len(parts) == 1 and not fields[0]:
        return framed
    pitch = 1 + (framed.separator == SPACED)
    left, right = (
        max(len(inside) - len(bare) - 1, 0) // pitch for bare in (inside.lstrip(), inside.rstrip())
    )
    before, after = fields[: wide[0]], fields[wide[0] + 1 :]
    labelled = [*before, *framed.fields, *after] if before or after else framed.fields
    return replace(framed, fields=labelled, margins=(left, right), set_off=(bool(before), bool(after)))


def _with_runs(row: Row) -> Row:
    """Split a run of touching cells that stands beside a label."""
    if len(row.fields) > 3:
        return row
    runs = [place for place, field in enumerate(row.fields) if _is_several(field)]
    run = max(runs, key=lambda place: len(row.fields[place]), default=None)
    if run is None or run > 1 or len(row.fields) - run > 2:
        return row
    before, after = row.fields[:run], row.fields[run + 1 :]
    if not all(map(is_label, [*before, *after])) or any(len(label) > len(row.fields[run]) for label in after):
        return row
    fields = [*before, *row.fields[run], *after]
    return Row(row.line, fields, TOUCHING, set_off=(bool(before), bool(after)))


def _is_several(field: str) -> bool:
    return len(field) > 1 and is_run(field) and not is_number(field)
