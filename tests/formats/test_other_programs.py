"""Links, saves and layouts as other programs write them."""

import json
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pytest

import minelab as ml

INPUTS = Path(__file__).with_name("inputs")
MINES = [(4, 0), (4, 2), (5, 3)]


def rows(board):
    return board.to_text().splitlines()[1:]


def mines_in(given):
    return [(x, y) for y, x in np.argwhere(ml.load_game(given).layout()).tolist()]


def saved_game(*moves, parameters="6x4n3", description="0,0,u080081", clicked=True):
    """Mines writes PRIVDESC only if the layout was made at the player's own first click."""
    entries = [("SAVEFILE", "Simon Tatham's Portable Puzzle Collection"), ("GAME", "Mines")]
    entries += [("CPARAMS", parameters), ("DESC", description), *[("PRIVDESC", "u080081")] * clicked]
    entries += [(key, str(len(moves) + 1)) for key in ("NSTATES", "STATEPOS")]
    entries += [("SOLVE" if move == "S" else "MOVE", move) for move in moves]
    return "".join(f"{key:8}:{len(value)}:{value}\n" for key, value in entries)


@pytest.mark.parametrize(
    ("moves", "wanted"),
    [
        (["PQ0,3", "O0,0"], "0001.. 0002.. 0001.. .001.."),
        (["PF0,3", "PU0,3", "O0,0"], "0001.. 0002.. 0001.. 0001.."),
        (["PQ0,3", "O0,0", "O0,3"], "0001.. 0002.. 0001.. 0001.."),
        (["O0,0", "PF4,0", "PQ4,1", "C3,0"], "0001F. 00022. 0001.. 0001.."),
        (["O0,0", "O5,0;O4,1;O5,1;O5,2;O4,3"], "0001F1 000222 0001F2 00012F"),
        (["O0,0", "F4,0", "O4,2", "S"], "0001F. 0002.. 0001*. 0001.*"),
    ],
)
def test_a_save_of_mines_follows_its_rules(moves, wanted):
    assert rows(ml.load(saved_game(*moves))) == wanted.split()


def test_a_save_of_a_game_from_an_id_has_its_first_click():
    assert rows(ml.load(saved_game("F4,0", clicked=False)))[0] == "0001F."
    assert rows(ml.load(saved_game("F4,0")))[0] == "....F."


@pytest.mark.parametrize("parameters", ["6x4", "6x4t0", "6x4p12.5", "6x4n3aX0Y0"])
def test_the_parameters_of_mines(parameters):
    assert mines_in(f"{parameters}:0,0,u080081+2") == MINES
    assert mines_in(saved_game(parameters=parameters, description="0,0,u080081+2")) == MINES


@pytest.mark.parametrize("game_id", ["9x9t1p25#123", "7x7t5:0_3,98,mab", "9x9t18:0,1,2,3_r20,u,ab"])
def test_another_grid_of_mines_is_named(game_id):
    with pytest.raises(ml.FormatError, match="on grid type t"):
        ml.load(game_id)


PUZZLE = "pzprv3\nmines\n2\n3\n1 . - \n. . 2 \n. # . \n+ . . \n"


@pytest.mark.parametrize(
    "link",
    [
        "https://puzz.link/p?mines/3/2/1g.h2",
        "http://pzv.jp/p.html?mines_edit/3/2/1g.h2/",
        "https://puzz.link/p?type=player&mines/3/2/1g.h2",
        "Try [this](https://puzz.link/p?mines/3/2/1g.h2), it is hard",
        "It is at https://puzz.link/p?mines/3/2/1g.h2.",
        "mines/3/2/1g.h2",
    ],
)
def test_a_pencil_puzzle_has_no_total(link):
    assert ml.load(link) == ml.Board.from_text("1.+\n..2", "unknown")


@pytest.mark.parametrize(
    "text",
    [
        PUZZLE,
        PUZZLE.replace("\n", "\r\n").encode("utf-16"),
        PUZZLE + 'info:{\n "metadata": {"author": "A/B"}\n}',
        "https://puzz.link/p?" + quote(PUZZLE.replace("\n", "/")),
    ],
)
def test_the_marks_in_a_pzprv3_file_prove_nothing(text):
    assert ml.load(text) == ml.Board.from_text("1F+\n..2", "unknown")


LIST = {"width": 6, "height": 6, "mine_positions": MINES}
SPOILERS = (INPUTS / "spoilers-a.txt").read_text()
LAYOUTS = [
    json.dumps(LIST | {"start_x": 0, "start_y": 0}),
    json.dumps(LIST | {"mine_positions": [{"row": y, "col": x} for x, y in MINES]}),
    INPUTS / "num-mines-a.json",
    json.dumps({"board": ["....*.", "......", "....*.", ".....*"], "mines": MINES}),
    f"My board:\n```json\n{json.dumps(LIST | {'width': 6.0, 'height': '4'})}\n```",
    "06 04 00 03\r\n04 00\r\n04 02\r\n05 03\r\n",
    "Mines: 3, good luck!\n" + SPOILERS.replace("||||", "|| ||") + "Thanks for playing",
    SPOILERS.replace(":bomb:", "<:mine:123>").replace(":zero:", ":white_large_square:"),
    SPOILERS.replace(":bomb:", "💥").replace(":one:", " `1` ").replace(":two:", "2\ufe0f\u20e3"),
]


@pytest.mark.parametrize("given", LAYOUTS, ids=range(len(LAYOUTS)))
def test_the_same_layout_from_each_program(given):
    assert mines_in(given) == MINES


def test_a_layout_shows_only_what_is_open_at_the_start():
    assert rows(ml.load(SPOILERS)) == ["......"] * 4
    assert rows(ml.load(SPOILERS.replace("||:zero:||", ":zero:"))) == ["000..."] * 4
    assert rows(ml.load(INPUTS / "json-mine-list-a.json"))[0] == "0001.."


def test_mbf_as_hex_is_written_and_is_no_array():
    assert ml.export(ml.load_game(SPOILERS), "mbf-hex") == (INPUTS / "mbf-hex-a.txt").read_text().strip()
    assert rows(ml.load("10 10 11 10\n10 10 10 10", 1)) == ["..F.", "...."]
    assert rows(ml.load("01\n01\n00\n00\n0.", 1)) == ["01", "01", "00", "00", "0."]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("https://puzz.link/p?mines/3/2/1g.", "cut short"),
        ("https://puzz.link/p?mines/3/2/1zz", "too long"),
        ("https://puzz.link/p?mines/3/2/1g9h2", "cannot hold '9'"),
        ("https://puzz.link/p?mines/99999/99999/1", "over the limit"),
        ("https://puzz.link/p?nurikabe/3/2/1g.h2", "kind 'nurikabe'"),
        ("https://puzz.link/p?mines/v:/3/2/1g.h2", "variant"),
        ("https://minesweeper.example/?game/3/2", "link holds no board"),
        (PUZZLE.replace("mines", "kurotto"), "kind 'kurotto'"),
        (PUZZLE.replace(". . 2 \n", ". 2\n"), "line 6: .*must be 3 of"),
        (PUZZLE.replace(". . 2 \n", ""), "line 6: .*must be 3 of"),
        (PUZZLE.replace("+ . . \n", ""), "1 of its 2 rows of marks"),
        (json.dumps(LIST), r"\[x, y\] or \[row, column\]"),
        (json.dumps(LIST | {"height": 4, "mines": 4}), "4 mines, and it places 3"),
        (json.dumps(LIST | {"start_x": 4, "start_y": 0}), "on a mine"),
        (json.dumps(LIST | {"width": 10**6, "height": 10**6}), "over the limit"),
        (json.dumps(LIST | {"mine_positions": [3, 8]}), "a pair of whole numbers"),
        (json.dumps({"n_rows": 3, "board_mine": [[0, 1], [0, 0]]}), "not the size"),
        ("06 04 00 03 04 00", "3 mines has 10 bytes, not 6"),
        (SPOILERS.partition("\n")[2], "does not count the mines"),
        (SPOILERS.replace("||:two:||", "", 1), "line 2: this row has 5 cells"),
    ],
)
def test_damage_and_doubt_are_named(text, cause):
    with pytest.raises(ml.FormatError, match=cause):
        ml.load(text)
