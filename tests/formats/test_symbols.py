"""`symbols=`, and the mappings that errors suggest."""

import json
import pickle
import random
import re
import shlex

import numpy as np
import pandas as pd
import pytest

import minelab as ml
from minelab.cli import main

ROWS = ["0001F.", "0002..", "0112..", "01...."]
BOARD = ml.Board.from_text("\n".join(ROWS), mines=4)


def cells(spelling, rows=ROWS):
    return [[spelling.get(cell, cell if cell in ".F" else int(cell)) for cell in row] for row in rows]


def text(spelling, separator="", rows=ROWS):
    return "\n".join(separator.join(map(str, row)) for row in cells(spelling, rows))


def inverse(spelling):
    return {symbol: cell for cell, symbol in spelling.items()}


SPELLINGS = [
    {".": "-", "0": " "},
    {".": "x", "0": "."},
    {".": "#", "0": ".", "F": "*"},
    {".": "F", "F": "."},
    {".": 9, "F": "M"},
    {".": "🟨", "0": "⬜", "F": "P"},
    {".": 0, "0": "_"},
    {".": "+", "F": "!"},
]
LONG_SPELLINGS = [{".": -2, "F": -1}, {".": 255, "F": 99}, {".": "unknown", "F": "flag"}, {".": 11, "F": 10}]


@pytest.mark.parametrize("spelling", SPELLINGS + LONG_SPELLINGS, ids=str)
def test_a_dialect_gives_the_same_board_in_every_form(spelling):
    forms = [text(spelling, separator) for separator in [" ", ",", ";", "\t", " | "]]
    forms += [text(spelling)] * (spelling in SPELLINGS)
    grid = cells(spelling)
    forms += [grid, np.array(grid), str(grid), json.dumps({"board": grid}), pd.DataFrame(grid).to_csv()]
    for form in forms:
        assert ml.load(form, mines=4, symbols=inverse(spelling)) == BOARD, form


@pytest.mark.parametrize("spelling", SPELLINGS, ids=str)
def test_headers_titles_and_remarks_are_not_translated(spelling):
    source = (
        f"Expert game - my next move?\n# mines: 9\n# origin: -10 0\n# a remark\n```\n{text(spelling)}\n```\n"
    )
    assert ml.load(source, symbols=inverse(spelling)) == ml.Board(BOARD.codes, 9, origin=(-10, 0))


def test_labels_and_borders_are_not_translated():
    rows = [row + "." * 6 for row in ROWS]
    labelled = pd.DataFrame(cells({".": 9, "F": 10}, rows)).to_csv()
    assert ml.load(labelled, 4, symbols={9: ".", 10: "F"}) == ml.load(rows, 4)
    boxed = "\n".join(["+------+", *(f"|{row}|" for row in text({".": "-"}).split()), "+------+"])
    assert ml.load(boxed, 4, symbols={"-": "."}) == BOARD
    assert ml.load("|-|-|-|\n|1|2|1|", 2, symbols={"-": "."}) == ml.load("...\n121", 2)


@pytest.mark.parametrize("missing", [None, np.nan, -2.0, 0.5])
def test_values_of_an_array(missing):
    grid = cells({".": missing, "F": 11})
    for form in (grid, np.array(grid), pd.DataFrame(grid, dtype=object), str(grid), json.dumps(grid)):
        assert ml.load(form, 4, symbols={missing: "."}) == BOARD, form


def test_blanks_that_an_editor_has_trimmed():
    rows = ["01.", "011", "000", "110", ".10"]
    for separator in ("", " "):
        trimmed = "\n".join(line.rstrip() for line in text({"0": " "}, separator, rows).split("\n"))
        assert ml.load(f"\n{trimmed}\n\n", 2, symbols={" ": "0"}) == ml.load(rows, 2)
    assert ml.load("2 3\n 1.\n 1.", 1, symbols={" ": 0}) == ml.load("01.\n01.", 1)


def test_blank_columns_that_may_be_cells_or_separators():
    with pytest.raises(ml.FormatError, match=r"every second column.*symbols="):
        ml.load("1   1\n  2", "unknown", symbols={" ": "."})
    assert ml.load("1   1\n  2", "unknown", symbols={"": "."}) == ml.load("1.1\n.2.", "unknown")


@pytest.mark.parametrize(
    ("given", "options", "cause"),
    [
        ("1-\n--", {"symbols": "-=."}, "a dict such as"),
        ("1-\n--", {"symbols": {"-": "hidden"}}, "not board text"),
        ("1-\n--", {"symbols": {("-",): "."}}, "a key of symbols"),
        ("1-\n--", {"symbols": {-2: ".", "-2.0": "F"}}, "two meanings"),
        ("1x\nxx", {"symbols": {"x": "."}, "format": "minesweepr"}, "only with board text"),
        (b"\4\3\0\1\0\0", {"symbols": {"x": "."}}, "only with board text"),
        (BOARD, {"symbols": {"x": "."}}, "only with board text"),
    ],
)
def test_symbols_that_cannot_be_right(given, options, cause):
    with pytest.raises(ml.UsageError, match=cause):
        ml.load(given, mines=1, **options)


def suggested(call, *arguments):
    with pytest.raises(ml.FormatError) as caught:
        call(*arguments)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    return eval(re.search(rf"ml\.{call.__name__} reads it with symbols=(.*)", str(caught.value))[1])


UNFLAGGED = [row.replace("F", ".") for row in ROWS]


@pytest.mark.parametrize(
    "spelling",
    [
        {".": "-"},
        {".": "x", "0": "."},
        {".": "#", "0": "."},
        {".": "-", "0": " "},
        {".": "U", "0": "_"},
        {".": 9},
    ],
    ids=str,
)
def test_the_suggested_call_reads_the_board(spelling):
    forms = [text(spelling, separator, UNFLAGGED) for separator in ["", " ", ","]]
    for form in [*forms, cells(spelling, UNFLAGGED), json.dumps(cells(spelling, UNFLAGGED))]:
        assert ml.load(form, 4, symbols=suggested(ml.load, form, 4)) == ml.load(UNFLAGGED, 4), form


def test_a_layout_is_suggested_its_mines():
    for form in ("x..\n..x", "X21\n12X", [[9, 2, 1], [1, 2, 9]]):
        game = ml.load_game(form, symbols=suggested(ml.load_game, form))
        assert np.argwhere(game.layout()).tolist() == [[0, 0], [1, 2]]


def test_whatever_is_suggested_for_a_damaged_text_reads_it():
    draw, count = random.Random(0), 0
    for _ in range(300):
        source = list(text({}, draw.choice(["", " ", ","])))
        for _ in range(draw.randint(1, 4)):
            source[draw.randrange(len(source))] = draw.choice([*"x-_ #9`'\"|\n,", "-2", ""])
        try:
            ml.load("".join(source), 4)
        except ml.FormatError as error:
            if found := re.search("symbols=(.*)", str(error)):
                count += ml.load("".join(source), 4, symbols=eval(found[1])).mines == 4
    assert count > 30


def test_nothing_is_suggested_for_a_row_that_lacks_a_cell():
    with pytest.raises(ml.FormatError, match="each empty one$"):
        ml.load("01.\n01\n01.", 1)


def test_a_cell_that_is_off_the_board_holds_no_mine():
    board = ml.load("#1.\n#.#", 1, symbols={"#": "+"})
    assert ml.probabilities(board)[2, 0] == 0.5


@pytest.mark.parametrize("command", ["solve", "compare"])
def test_a_command_suggests_its_own_option(command, tmp_path, capsys):
    (tmp_path / "board.txt").write_text("-1 \n-2 \n-1 ")
    arguments = [command, str(tmp_path / "board.txt"), "--mines", "2"]
    with pytest.raises(SystemExit):
        main(arguments)
    options = re.search(r"give (--symbols .*) \(in ", capsys.readouterr().err)[1]
    with pytest.raises(SystemExit) as ending:
        main(arguments + shlex.split(options))
    assert ending.value.code == 0
    assert ("Open (0, 1)" if command == "solve" else "reduction") in capsys.readouterr().out


@pytest.mark.parametrize("padded", [" 1. \n 1. ", " 1.\n 1.\n   ", "  .1\n  .1"])
def test_padding_is_not_taken_for_zeros_that_would_make_a_cell_safe(padded):
    with pytest.raises(ml.FormatError, match="may be padding"):
        ml.load(padded, 1, symbols={" ": "0"})


def test_short_rows_are_not_padded_past_the_limit():
    with pytest.raises(ml.FormatError, match="over the limit"):
        ml.load("1" * 9000 + "\n1" * 1000, 1, symbols={" ": "0"})
