"""Boards as they are posted in forums, bug reports and other solvers' tests."""

import json
import random
import re
import string
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import minelab as ml
from minelab.cells import count_around

INPUTS = Path(__file__).with_name("inputs")
INDEX = [json.loads(line) for line in (INPUTS / "index.jsonl").read_text().splitlines()]
CAUSES = {
    "blank-column-a.txt": "line 1: .*blank cells",
    "blank-row-a.csv": "line 3: .*blank cells",
    "lettered-row-a.txt": "line 3: the letters",
    "two-boards-a.txt": "line 1: .*gap.*two boards",
    "count-line-a.txt": "line 1: .*total, a size.*# mines: 2",
    "site-link-a.txt": "link holds no board",
    "tatham-grid-id-a.txt": r"^this game of Mines is on grid type t1 \(wrapping squares\)",
    "tatham-grid-save-a.sav": r"^this game of Mines is on grid type t2 \(a honeycomb\)",
    "dash-hidden-a.txt": "line 2: '-' .*symbols=",
    "space-zero-a.txt": "a blank is a 0.*symbols=",
    "minus-two-a.json": "'-2' .*symbols=",
    "minus-one-flags-a.json": "'-1' .*symbols=",
    "row-words-a.txt": 'labels such as "Row 1:".*symbols=',
    "quoted-cells-a.txt": "in quotes.*symbols=",
    "holes-a.txt": "'#' beside '.' may be a cell that is not on the board",
}


def described(result):
    if isinstance(result, ml.Board):
        return {"rows": result.to_text().splitlines()[1:], "mines": result.mines}
    if isinstance(result, ml.Game):
        mined = [[x, y] for y, x in np.argwhere(result.layout()).tolist()]
        return {
            "width": result.board.width,
            "height": result.board.height,
            "mines": len(mined),
            "mined": mined,
        }
    if isinstance(result, ml.Run):
        board = result.game(0).board
        return {
            "games": len(result.games),
            "width": board.width,
            "height": board.height,
            "mines": board.mines,
        }
    if isinstance(result, ml.Review):
        size, state = re.search(r"(\d+x\d+/\d+), (\w+)", result.summary).groups()
        width, height, mines = map(int, re.split("[x/]", size))
        return {"width": width, "height": height, "mines": mines, "state": state}
    return {"steps": len(result)}


@pytest.mark.parametrize(
    "case", [c for c in INDEX if c["file"] != "evfs-a.evfs"], ids=lambda case: case["file"]
)
def test_each_sample_gives_its_result_or_names_its_cause(case, monkeypatch):
    monkeypatch.chdir(INPUTS)
    if case["file"] in CAUSES:
        assert case["or_error"]
        with pytest.raises(ml.FormatError, match=CAUSES[case["file"]]) as caught:
            eval(case["call"])
        if case["right"] and (suggested := re.search(r"symbols=\{.*\}$", str(caught.value))):
            assert described(eval(f"{case['call'][:-1]}, {suggested[0]})")) == case["right"]
    else:
        assert described(eval(case["call"])) == case["right"]


ROWS = ["01F..", "012..", "001..", "001.."]
BOARD = ml.Board.from_text("\n".join(ROWS), mines=4)
FRAME = pd.DataFrame(map(list, ROWS))
NUMBERS = np.array(ml.export(BOARD, "array"))
READ = {
    "pandas": FRAME.to_csv(),
    "pandas without its index": pd.DataFrame(NUMBERS).to_csv(index=False),
    "pandas without its header": FRAME.to_csv(header=False),
    "pandas printed": str(pd.DataFrame(NUMBERS)),
    "pandas in floats, the European way": pd.DataFrame(NUMBERS * 1.0).to_csv(sep=";", decimal=","),
    "R": '"","V1","V2","V3","V4","V5"\n'
    + "\n".join(f'"{y}",' + ",".join(map(str, r)) for y, r in enumerate(NUMBERS, 1)),
    "R printed": "     [,1] [,2] [,3] [,4] [,5]\n"
    + "\n".join(f"[{y},]" + "".join(f"{n:5}" for n in r) for y, r in enumerate(NUMBERS, 1)),
    "markdown with labels": "|   | A | B | C | D | E |\n|--:|:-:|:-:|:-:|:-:|:-:|\n"
    + "\n".join(f"| {y} | {' | '.join(r)} |" for y, r in enumerate(ROWS, 1)),
    "markdown with a blank heading": "| | | | | |\n|-|-|-|-|-|\n"
    + "\n".join(f"|{'|'.join(r)}|" for r in ROWS),
    "a box": "┌─────┐\n" + "\n".join(f"│{r}│" for r in ROWS) + "\n└─────┘",
    "a console game": "    1 2 3 4 5\n  +-----------+\n"
    + "\n".join(f"{y} | {' '.join(r)} |" for y, r in zip("ABCD", ROWS, strict=True)),
    "chess labels": "\n".join(f"{4 - y} {' '.join(r)}" for y, r in enumerate(ROWS)) + "\n  a b c d e",
    "cells in brackets": "\n".join("".join(f"[{cell}]" for cell in r) for r in ROWS),
    "numbered lines": "\n".join(f"{y}: {r}" for y, r in enumerate(ROWS)),
    "strings": str(ROWS),
    "strings in a program": "board = [\n" + "".join(f'    "{r}",\n' for r in ROWS) + "]",
    "characters": repr(np.array(list(map(list, ROWS)))),
    "NumPy's scalars": str([list(row) for row in NUMBERS]),
    "indented JSON": json.dumps(NUMBERS.tolist(), indent=2),
    "a JSON object": json.dumps({"rows": ROWS, "mines": 4}),
    "tuples": str(tuple(map(tuple, NUMBERS.tolist()))),
    "a size and a total": "5 4 4\n" + "\n".join(ROWS),
    "shortcodes": "\n".join(ROWS).translate(
        str.maketrans({"0": ":zero:", "1": ":one:", "2": ":two:", ".": "⬛", "F": "🚩"})
    ),
    "floats among symbols": "\n".join(map(",".join, ROWS)).replace("1", "1.0"),
    "a sloppy space": "0 1 F . .\n0  1 2 . .\n 0 0 1 . .\n0 0 1 . .",
}


@pytest.mark.parametrize("text", READ.values(), ids=READ)
def test_an_ordinary_form_gives_the_clean_board(text):
    assert ml.load(text, mines=4) == ml.Board.from_text(text, mines=4) == BOARD


REFUSED = [
    ("  1 #\n1 2 #\n# # #", "blank"),
    ("  1 #\n  1 1\n1 1", "blank"),
    (",1,?\n,1,?\n,1,?", "blank"),
    (",,,,\n,1,2,1,\n,,,,", "blank"),
    ("? ? ?\n1 1 1\n\n1 1 1\n? ? ?", "blank"),
    ("|     1 # |\n|     1 # |", "blank"),
    ("| 1 |   | # |\n| 1 | 1 | # |", "blank"),
    ("[['1', ' '], ['1', '?']]", "blank"),
    ("01.. 01F.\n01.. 011.", "two boards"),
    ("0,1,.,,0,1,F\n0,1,.,,0,1,1", "two boards"),
    ("01.\n01.\n01.\n\n01F\n011\n000", "two boards"),
    ("a b c d e\n. 1 2 1 .\n. . . . .", "letters"),
    ("ABCDE\n.121.\n.....", "letters"),
    ("M S M S B\n. 1 2 1 .", "letters"),
    ("0,1,2\n0,1,10\n0,1,10", "labels, or clues"),
    ("01234\n01...\n01...", "labels, or clues"),
    ("3 3 1\n0 1 .\n0 1 .\n0 1 .", "size"),
    ("⬜1️⃣⬛\n⬜1️⃣⬛", "hidden or zero"),
    (str(np.full((40, 40), 10)), "print all"),
    ('{"width": 9, "mines": [[1, 2], [3, 4]]}', "braces"),
    ("{{0, 1, 10},\n {0, 1, 10}", "braces"),
    ("Can I win this? https://minesweeper.example/game/1\n", "link holds no board"),
]


@pytest.mark.parametrize(("text", "cause"), REFUSED)
def test_two_readings_are_named_and_none_is_chosen(text, cause):
    with pytest.raises(ml.FormatError, match=cause):
        ml.load(text, mines=2)


def test_minus_one_is_hidden_unless_the_array_is_a_layout():
    jumanji, layout = [[0, 2, -1, -1], [0, 3, -1, -1], [0, 2, -1, -1]], [[-1, 1, 0], [1, 1, 0]]
    assert ml.load(jumanji, mines=4).find("23") == [(1, 0), (1, 1), (1, 2)]
    assert ml.load(layout) == ml.Board.from_text("...\n...", mines=1)
    for array, mines in ((jumanji, None), (jumanji, 6), (layout, 1)):
        with pytest.raises(ml.FormatError, match="mine in a layout, or a hidden cell"):
            ml.load(array, mines)
    assert ml.load_game(jumanji).layout().sum() == 6


def test_there_is_one_array_encoding():
    numbers = np.array([[0, 1, 10, 11, 12, 13, 14, 15, 16, 18]])
    board = ml.Board(numbers, mines=5)
    assert board == ml.load(numbers, mines=5) == ml.Board.from_text("01.F.+F**.", mines=5)
    assert board.codes.tolist() == ml.export(board, "array")
    for number in (9, -1, 266):
        with pytest.raises(ml.UsageError, match=rf"{number} at \(1, 0\).*10 \(hidden\)"):
            ml.Board([[1, number]], mines=1)


@pytest.mark.parametrize(
    "text", ["*..\n..*", "100\n001", "*21\n12*", "TRUE,FALSE,FALSE\nFALSE,FALSE,TRUE", "💣2️⃣1️⃣\n1️⃣2️⃣💣"]
)
def test_layouts_as_text(text):
    assert ml.load_game(text).layout().tolist() == [[True, False, False], [False, False, True]]


def test_a_mine_file_with_the_letters_i_and_o():
    text = "3x2x2\nI2O\n121\nGame created by a test"
    assert ml.load(text) == ml.Board.from_text(".2F\n121", mines=2)
    assert ml.load_game(text).layout().sum() == 2


def test_a_tatham_id_keeps_its_start_and_a_save_its_position():
    game_id = "9x9:7,8,mc0d6254bc6da9d1f40490"
    game = ml.load_game(game_id)
    assert ml.export(game, "tatham") == game_id
    ml.play(game)
    assert ml.export(game, "tatham") == game_id
    saved = (INPUTS / "tatham-save-a.sav").read_text()
    assert ml.load(saved) == ml.Board.from_text("001F\n002.\n001.", mines=2)
    assert ml.load(saved.replace("STATEPOS:1:3", "STATEPOS:1:2")).find("F") == []
    with pytest.raises(ml.FormatError, match="cut short"):
        ml.load(saved.rpartition("MOVE")[0])


def played_position(draw):
    """A position that a game could reach, with some of its mines flagged."""
    width, height = draw.choice([2, 3, 4, 5, 9, 12, 30]), draw.choice([2, 3, 4, 5, 9, 16])
    game = ml.Game(
        width, height, max(1, int(width * height * draw.uniform(0.08, 0.25))), draw.randrange(10**6)
    )
    for _ in range(draw.randint(1, 6)):
        x, y = cell = draw.randrange(width), draw.randrange(height)
        (game.flag if game.score and game.layout()[y, x] else game.reveal)(cell)
    return game.board


def labelled(draw, count):
    kinds = [list(range(count)), list(range(1, count + 1)), [f"V{n + 1}" for n in range(count)]]
    kinds += [[n % 10 for n in range(count)]] + [list(string.ascii_uppercase[:count])] * (count <= 26)
    return list(map(str, draw.choice(kinds)))


def written(draw, board):
    """The board in a random combination of forms, and whether each of them has one reading."""
    spelling = draw.choice(
        [
            {},
            {".": "?"},
            {".": "#"},
            {".": "H"},
            {".": "10", "F": "11"},
            {".": "10.0", "F": "11.0"},
            {".": "-1", "F": "-1"},
        ]
        + [{".": "⬜", "F": "🚩"} | {str(n): f"{n}\ufe0f\u20e3" for n in range(9)}]
    )
    if "-1" in spelling.values():
        board = ml.Board.from_text(board.to_text().replace("F", "."))
    rows = [[spelling.get(cell, cell) for cell in row] for row in board.to_text().splitlines()[1:]]
    are_numbers = len(spelling.get(".", ".")) > 1
    is_plain = "-1" not in spelling.values()
    shape = draw.choice(
        ["touching", "spaces", "aligned", ",", ";", "\t", "markdown", "box", "list", "json", "braces"]
    )
    if shape in ("list", "json", "braces"):
        values = [[json.loads(cell) for cell in row] for row in rows] if are_numbers else rows
        values = ["".join(row) for row in rows] if not are_numbers and draw.random() < 0.5 else values
        text = str(values) if shape == "list" else json.dumps(values, indent=draw.choice([None, 1]))
        return board, text.translate(str.maketrans("[]", "{}")) if shape == "braces" else text, is_plain
    shape = "spaces" if shape == "touching" and are_numbers else shape
    if draw.random() < 0.15 and shape not in ("touching", "spaces", "aligned", "box"):
        rows, is_plain = [["" if cell[0] == "0" else cell for cell in row] for row in rows], False
    top, side = (
        draw.choice([(0, 0), (0, 0), (1, 1), (1, 1), (1, 0), (0, 1)]) if shape != "touching" else (0, 0)
    )
    # An edge of one or two labels cannot be told from cells.
    top, side = top and (side or board.width > 2), side and (top or board.height > 2)
    if side:
        rows = [[label, *row] for label, row in zip(labelled(draw, board.height), rows, strict=True)]
    if top:
        rows = [[""] * side + labelled(draw, board.width), *rows]
    is_plain &= top == side and min(board.width, board.height) > 3
    size = (
        max(len(cell) for row in rows for cell in row)
        if shape == "aligned" and "🚩" not in spelling.values()
        else 1
    )
    join = {"touching": "", "spaces": " ", "aligned": " ", "box": " ", "markdown": " | "}.get(
        shape, shape
    ).join
    lines = [join(cell.rjust(size * (shape == "aligned")) for cell in row) for row in rows]
    if shape == "markdown":
        lines = [f"| {line} |" for line in lines]
        lines.insert(1, "|---" * len(rows[0]) + "|")
    if shape == "box":
        lines = ["+-------+", *(f"| {line} |" for line in lines), "+-------+"]
    lines = (
        ["Stuck here, what now?"] * draw.randint(0, 1) + lines + ["Thanks for any help!"] * draw.randint(0, 1)
    )
    return board, draw.choice(["\n", "\r\n"]).join(lines) + "\n", is_plain


@pytest.mark.parametrize("seed", range(4))
def test_random_boards_in_random_forms_come_back_or_are_refused(seed):
    draw, read = random.Random(seed), 0
    for _ in range(400):
        board, text, is_plain = written(draw, played_position(draw))
        if not board.find(".") or not board.find("12345678"):
            continue
        try:
            assert ml.load(text, mines=board.mines) == board, text
            read += 1
        except ml.FormatError as error:
            causes = ("blank", "labels", "-1 may mean", "a size", "hidden or zero")
            assert not is_plain and any(cause in str(error) for cause in causes), f"{error}\n{text}"
    assert read > 250


def test_count_around_is_the_sum_over_neighbours():
    marked = np.random.default_rng(0).random((5, 7)) < 0.5
    padded = np.pad(marked, 1)
    wanted = [[padded[y : y + 3, x : x + 3].sum() - marked[y, x] for x in range(7)] for y in range(5)]
    assert count_around(marked).tolist() == wanted
