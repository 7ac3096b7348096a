"""Positions and layouts in other programs' formats."""

import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from replay_files import damaged

import minelab as ml
from minelab.cells import CODES

BOARD = ml.Board.from_text("1F..\n11..\n01..", mines=2)
LAYOUT = np.array([[1, 0, 0, 0], [0, 0, 0, 1], [0, 0, 0, 0]], bool)
TATHAM = "9x9:7,8,mc0d6254bc6da9d1f40490"
TATHAM_ROWS = "001001000 000000000 010001000 000000010 000000000 000100000 101010000 000001000 000000000"
NUMBERS = [[1, 11, 10, 10], [1, 1, 10, 10], [0, 1, 10, 10]]
POSITIONS = ["text", "mine", "analysis", "minesweepr", "board", "array"]
LAYOUTS = ["mbf", "pttacg", "tatham", "board", "array"]
FIELDS = "# MINESWEEPER-BOARD v0.1\n# Render: ascii\nauthor: a: b\nrows: 2\ncolumns: 3\nmines: 2\n"


def random_board(random, symbols):
    codes = random.choice([CODES[symbol] for symbol in symbols], random.integers(1, 14, 2))
    return ml.Board(np.sort(codes) if random.random() < 0.5 else codes, int(random.integers(5000)))


def random_layout(random):
    return random.random(random.integers(1, 34, 2)) < random.uniform(0.1, 0.6)


def test_the_vectors_of_positions():
    assert ml.load("4x3x2\n1FHH\n11HH\n01HH") == BOARD
    for code in (
        "aeadaaacb2TcTblT",
        "?analysis=aeadaaacb2TcTblT",
        "See <http://a.test/?analysis=aeadaaacb2TcTblT&x=1>.",
    ):
        assert ml.load(code) == BOARD
    assert ml.export(BOARD, "analysis").endswith("?analysis=aeadaaacb2TcTblT")
    other = ml.load("5x3x3\nHHHHH\nH121H\nHHHHH")
    assert ml.load("afadaaadXlslX") == other and ml.export(other, "analysis").endswith("=afadaaadXlslX")


def test_an_analysis_codes_unflagged_mine_and_uncounted_flag():
    assert ml.load("adabaaabbOb") == ml.Board.from_text("1.1", mines=1)
    assert ml.load("adabaaabl9l") == ml.Board.from_text("1F1", mines=1)


def test_the_vectors_of_layouts():
    for source, format in ((bytes.fromhex("04 03 00 02 00 00 03 01"), "mbf"), ("?b=43&m=g40", "pttacg")):
        assert (ml.load_game(source).layout() == LAYOUT).all() and ml.export(LAYOUT, format) == source
        assert ml.load(source) == ml.Board.from_text("....\n" * 3, mines=2)
    for source in ("https://a.test/#/game?b=0403&m=g40", "4x3:u810", "4x3:810", "4x3%3A3%2C2%2Cu810"):
        assert (ml.load_game(source).layout() == LAYOUT).all()
    assert ml.load("?b=510&m=" + "1" * 10).codes.shape == (10, 5)
    assert ml.load("?b=3&m=" + "1" * 96).codes.shape == (16, 30)


def test_a_tatham_id_starts_after_its_first_click():
    game = ml.load_game(TATHAM)
    assert " ".join("".join(map(str, row)) for row in game.layout().astype(int)) == TATHAM_ROWS
    assert game.board[7, 8] == "0" and ml.load(TATHAM) == game.board and ml.export(TATHAM, "tatham") == TATHAM
    assert ml.play(game).state in ("won", "lost")


def test_minesweepr_is_read_only_when_named():
    for text in (".1x\n.1*", ".1x .1*", ". 1 X\n0 1 *", [".1x", ".1*"]):
        assert ml.load(text, mines=1, format="minesweepr") == ml.Board.from_text("01.\n01*", mines=1)
        with pytest.raises(ml.FormatError, match="minesweepr"):
            ml.load(text, mines=1)


def test_dots_that_may_be_zeros_are_refused():
    for hidden in "?H#":
        with pytest.raises(ml.FormatError, match="hidden or zero"):
            ml.load(f".1{hidden}\n.1{hidden}", mines=1)
    assert ml.load("1?\n..", mines=1) == ml.load("1.\n..", mines=1)  # no zero touches a hidden cell


def test_lists_and_arrays():
    rows = ["1F..", "11..", "01.."]
    saved = "\n".join(",".join(map(str, row)) for row in NUMBERS)
    printed = [str(NUMBERS), repr(np.array(NUMBERS)), str(np.array(NUMBERS, float)), "Game 12\n" + saved]
    printed.append("\n".join(" ".join(f"{number:.18e}" for number in row) for row in NUMBERS))
    arrays = [NUMBERS, np.array(NUMBERS, float), pd.DataFrame(NUMBERS), rows, list(map(list, rows))]
    for value in printed + arrays:
        assert ml.load(value, mines=2) == BOARD
    assert ml.load([[12, 14, 15, 16, 18]], density=0.2).to_text().endswith("\n.F**.\n")
    for layout in (LAYOUT, LAYOUT.astype(int).tolist(), [[-1, 1, 1, 1], [1, 1, 1, -1], [0, 0, 1, 1]]):
        assert (ml.load_game(layout).layout() == LAYOUT).all()


def test_a_board_file_with_both_sections_in_either_render():
    keycap = "\ufe0f\u20e3"
    for view in ("#2X\n@?U", f"❌2{keycap}💥\n💣❓⬜"):
        text = f"{FIELDS}[real]\n12*\n*21\n\n[view]\n# after the blast\n{view}\n"
        assert ml.load(text) == ml.Board.from_text("F2*\n*..", mines=2)
        assert ml.load_game(text).layout().tolist() == [[False, False, True], [True, False, False]]


def test_a_mine_file_that_marks_every_mine_is_a_layout_too():
    text = "4x3x2\nMHHH\n1HHm\n0hHH"
    assert (ml.load_game(text).layout() == LAYOUT).all() and ml.load(text).find("F*") == [(0, 0)]


def test_a_link_in_a_remark_is_not_the_board():
    assert ml.load("# from ?analysis=afadaaadXlslX\n" + BOARD.to_text()) == BOARD


@pytest.mark.parametrize("format", POSITIONS)
def test_written_positions_read_back(format):
    random = np.random.default_rng(0)
    symbols = "001122345678...." + {"text": "F*+", "mine": "F", "analysis": "FF", "minesweepr": "*"}.get(
        format, "F*"
    )
    for board in (random_board(random, symbols) for _ in range(60)):
        if format == "array" and board.codes.max() <= 1:
            continue  # that is a layout
        mines = board.mines if format in ("minesweepr", "array") else None
        assert (
            ml.load(ml.export(board, format), mines, format=format if format == "minesweepr" else None)
            == board
        )


@pytest.mark.parametrize("format", LAYOUTS)
def test_written_layouts_read_back(format):
    random = np.random.default_rng(0)
    for layout in (random_layout(random) for _ in range(40)):
        assert np.array_equal(ml.load_game(ml.export(layout, format)).layout(), layout)


def test_what_a_format_cannot_hold_is_refused():
    for value, format in [
        (ml.Board.from_text("1*", mines=1), "mine"),
        (BOARD, "minesweepr"),
        (BOARD, "mbf"),
        (ml.Board.from_text("1.", density=0.2), "analysis"),
        (np.zeros((1, 300), bool), "mbf"),
        (ml.Game.endless(seed=1), "tatham"),
    ]:
        with pytest.raises(ml.UsageError):
            ml.export(value, format)


def test_save_goes_by_the_suffix_and_load_by_the_content(tmp_path):
    ml.save(BOARD, tmp_path / "a.mine")
    ml.save(ml.Game.from_layout(LAYOUT), tmp_path / "a.abf")
    with pytest.raises(ml.AlreadyExists):
        ml.save(BOARD, tmp_path / "a.mine")
    assert ml.load((tmp_path / "a.mine").rename(tmp_path / "b.avf")) == BOARD
    assert (ml.load_game((tmp_path / "a.abf").rename(tmp_path / "b.txt")).layout() == LAYOUT).all()


def with_separator(separator):
    def is_row(line):
        return len(line) == 4 and not set(line) - set("01.*FHUx")

    return lambda text: "\n".join(
        separator.join(line) if is_row(line) else line for line in text.splitlines()
    )


WAYS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "blank lines": lambda text: "\n\n" + text.replace("\n", "\n\n") + "\n\n",
    "indented": lambda text: "\n".join(f"    {line} " for line in text.splitlines()),
    "title": lambda text: "Expert game 12, from the forum\n" + text,
    "fence": lambda text: f"## Help\n```text\n{text.strip()}\n```\nWhat is safe here?\n",
    "upper": str.upper,
    "lower": str.lower,
    "spaces": with_separator(" "),
    "commas": with_separator(","),
    "semicolons": with_separator(";"),
    "tabs": with_separator("\t"),
}
SAMPLES = {format: ml.export(BOARD, format) for format in ("text", "mine", "analysis", "board")}
SAMPLES |= {format: ml.export(LAYOUT, format) for format in ("pttacg", "tatham")}
SAMPLES |= {"array": f"Mines = 2\n{np.array(NUMBERS)}", "minesweepr": "Mines = 2\n1*xx\n11xx\n.1xx\n"}


@pytest.mark.parametrize("format", SAMPLES)
def test_each_text_format_as_people_save_it(format, tmp_path):
    named = format if format == "minesweepr" else None
    clean = ml.load(SAMPLES[format], format=named)
    for way, change in WAYS.items():
        if format == "analysis" and way in ("upper", "lower"):
            continue  # its letters are digits in base 62
        content = change(SAMPLES[format])
        (tmp_path / "saved").write_bytes(content if isinstance(content, bytes) else content.encode())
        assert ml.load(tmp_path / "saved", format=named) == clean, way


REFUSED = [
    ("4x3x2\n1FHH\n11HH", "header says 4x3"),
    ("4x3x2\n1FHH\n11H\n01HH", "line 3"),
    ("4x3x2\n1FHH\n11HZ\n01HH", "'Z'"),
    ("4x3x2\n# mines: 3\n1FHH\n11HH\n01HH", "delete one"),
    ("?analysis=aeadaaacb2TcTbl", "cut short"),
    ("?analysis=aeadaaacb2TcTblU", "too many cells"),
    ("?analysis=aeadaaacb2TcTblT\n?analysis=afadaaadXlslX", "several boards"),
    ("?b=43&m=g4", "3 characters"),
    ("?b=43&m=g41", "beyond the last cell"),
    ("?b=43&m=gz0", "'z'"),
    ("9x9n10#12345", "seed"),
    ("9x9:r10,u,abcd", "seed"),
    (TATHAM[:-1], "21 hex digits"),
    ("4x3:0,0,u810", "first click"),
    (FIELDS + "[real]\n11*\n*21", "does not count"),
    (FIELDS + "[real]\n01*\n011", "has 1 mine,"),
    (FIELDS + "[view]\nUUU", "1 row,"),
    (FIELDS + "[view]\nUUU\nUZU", "'Z'"),
    (NUMBERS, "pass mines"),
    ([[1, 10], [10]], "row 1"),
    ("#DIV/0!,1,10\n1,1,10\n1,1,10", "DIV"),
    ("1,,10\n,1,10", "blank"),
    ([[1, 9]], "9 at"),
    ([[1, 10.5]], "10.5"),
    ([[1, None]], "None"),
    ([[1, -1], [-1, -1]], "If -1 means hidden"),
    ([], "shape"),
    (b"", "empty"),
    (bytes(range(200)), "not a position"),
]


@pytest.mark.parametrize(("source", "cause"), REFUSED)
def test_errors_name_the_cause(source, cause):
    with pytest.raises(ml.FormatError, match=cause):
        ml.load(source)


def test_a_position_is_not_a_game():
    for source in (SAMPLES["mine"], SAMPLES["board"], SAMPLES["text"], NUMBERS):
        with pytest.raises(ml.FormatError, match="not a layout"):
            ml.load_game(source)


HUGE = ["99999x99999x1\nH", "?analysis=9999aaab00000000", "?b=9999999999&m=0", "99999x99999:m00"]
HUGE += ["[view]\nrows: 99999\ncolumns: 99999\nmines: 1", [[10] * 50_000] * 50_000]


@pytest.mark.parametrize("source", HUGE, ids=range(len(HUGE)))
def test_a_huge_claim_takes_no_memory(source):
    tracemalloc.start()
    try:
        with pytest.raises(ml.FormatError, match="over the limit"):
            ml.load(source)
        assert tracemalloc.get_traced_memory()[1] < 200_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("format", [*SAMPLES, "mbf"])
def test_cut_or_damaged_input_gives_a_board_or_an_error(format):
    data, random = (
        ml.export(LAYOUT, "mbf") if format == "mbf" else SAMPLES[format].encode(),
        np.random.default_rng(0),
    )
    whole, refused = ml.load(data, format=format), 0
    for changed in [data[:length] for length in range(len(data))] + [
        damaged(data, random) for _ in range(150)
    ]:
        for named in (format, None):
            try:
                board = ml.load(changed, format=named)
            except ml.FormatError:
                refused += 1
            else:
                states_its_size = format not in ("text", "minesweepr")
                assert board == whole or not (states_its_size and data.startswith(changed))
    assert refused > 100


def test_a_screenshot_goes_through_the_capture_reader():
    pictures = Path(__file__).resolve().parents[3] / "shared" / "site" / "captures"
    if not pictures.is_dir():
        pytest.skip("../shared/site is absent: it holds other people's pictures, which are not shipped")
    path = pictures / "035514-2-page.png"
    with Image.open(path) as image:
        for source in (path, image, np.asarray(image.convert("RGB"))):
            with pytest.warns(UserWarning, match="read as hidden"):
                assert ml.load(source, density=0.2) == ml.read_capture(path, 0.2).board
