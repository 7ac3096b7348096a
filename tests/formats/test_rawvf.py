"""RAWVF, as converters write it and as people save it."""

import hashlib
import json
import re
from pathlib import Path

import numpy as np
import pytest
from replay_files import random_game, rawvf, scripted

import minelab as ml

SAMPLE = Path(__file__).with_name("inputs") / "rawvf-a.rawvf"
TEXT = SAMPLE.read_text()
REAL = Path(__file__).resolve().parents[3] / "shared" / "rawvf"
needs_real = pytest.mark.skipif(
    not REAL.is_dir(),
    reason="../shared/rawvf is absent: it holds other people's games, which are not shipped",
)


def test_the_sample():
    assert ml.review(SAMPLE).summary.startswith("Test: 4x3/2, won after 1.3 s")
    assert ml.load(SAMPLE).to_text().split()[3:] == ["001.", "0022", "001."]
    assert np.argwhere(ml.load_game(SAMPLE).layout()).tolist() == [[0, 3], [2, 3]]


@needs_real
def test_every_real_file_matches_the_index():
    found = [
        {"file": replay.name, "layout_sha256": hashlib.sha256(replay.layout + np.uint8(48)).hexdigest()}
        | {name: getattr(replay, name) for name in ("width", "height", "mines", "bbbv", "won")}
        for replay in ml.load_replays(REAL)
    ]
    assert found == [json.loads(line) for line in (REAL / "index.jsonl").read_text().splitlines()]
    assert [replay.seconds for replay in ml.load_replays(REAL)] == [7.37, 27.887, 80.075]


@needs_real
def test_the_clicks_open_the_cells_that_freesweeper_lists():
    path = REAL / "freesweeper-lost.rawvf"
    replay, listed = ml.load_replay(path), re.findall(r"number(\d) (\d+) (\d+)", path.read_text())
    board = replay.board(len(replay.moves) - 1)
    assert replay.state == "lost"
    assert {cell: board[cell] for cell in board.find("012345678")} == {
        (int(x) - 1, int(y) - 1): clue for clue, x, y in listed
    }


FORMS = {
    "as text": TEXT,
    "Windows": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "CR": TEXT.replace("\n", "\r"),
    "posted": "My best game\n```\n"
    + TEXT.replace("\n", " \n\n    ").replace(" ", "\N{NO-BREAK SPACE}")
    + "```",
    "no version": TEXT.partition("\n")[2],
    "no size": re.sub("(Width|Height|Mines).*\n", "", TEXT),
    "only cells": re.sub(r" \(.*", "", TEXT),
    "only pixels": re.sub(r"\d \d \(", "(", TEXT).replace("Events:\n", ""),
    "large cells": re.sub(r"\d \d \(", "(", TEXT)
    .replace("56 24", "84 36")
    .replace("Mode", "SquareSize: 24\nMode"),
    "decimal commas": TEXT.replace(".", ","),
    "enriched": TEXT + "Cell opened (Number 2) 4 2\n1.300 Solved 3BV: 2 of 2\n1.30 won\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_the_same_game_in_any_form(form):
    replay = ml.load_replay(FORMS[form])
    assert (replay.moves, replay.player) == (ml.load_replay(SAMPLE).moves, "Test")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("\n0000\n", "\n0\n", "line 11: .* 1 cell, not 4"),
        ("\n0000\n", "\n", "says height 3"),
        ("Mines: 2", "Mines: 3", "says mines 3"),
        ("Width: 4", "Width: four", "width is 'four'"),
        ("1.30 lr", "1.30 xr", "line 17: .* not a RAWVF event"),
        ("1.30 lr 4 2 (56 24)", "1.30 lr 4 2 (56 2", "line 17: .* not a RAWVF event"),
        ("1.30 lr 4 2 (56 24)", "", "do not finish"),
        ("Events:", "Events:\n0.00 boom", "says otherwise"),
        ("Board:", "", "no line 'Board:'"),
        ("Events:", TEXT, "one game"),
    ],
)
def test_damage_is_named_and_never_taken_for_a_board(old, new, cause):
    with pytest.raises(ml.FormatError, match=cause):
        ml.load(TEXT.replace(old, new))


def test_a_board_is_not_taken_for_rawvf():
    board = ml.load("# RawVF_Version: Rev5\nBoard:\n001.\n002.\n001.", mines=2)
    assert board == ml.load("001.\n002.\n001.", mines=2)


def test_a_name_in_any_encoding():
    assert ml.load_replay(rawvf(random_game(0), "扫雷".encode("gbk")), encoding="gbk").player == "扫雷"
    assert ml.load_replay(TEXT.replace("Test", "Zoë").encode("utf-16")).player == "Zoë"


def test_question_marks_are_switched_on_during_a_game():
    thrice = [(button, (3, 0)) for button in 3 * ["rc", "rr"]]
    steps = [("lc", (0, 0)), ("lr", (0, 0)), ("mt", (0, 0)), *thrice, ("mt", (0, 0)), *thrice]
    replay = ml.load_replay(rawvf(scripted([[0, 0, 0, 1], [0] * 4], steps, False)), unfinished=True)
    assert [move.action for move in replay.moves] == "open flag unflag flag unflag flag".split()


LLAMA = SAMPLE.with_name("rawvf-from-zero-a.rawvf").read_text()
LEFT_CHORD = SAMPLE.with_name("rawvf-left-chord-a.rawvf").read_text()


def test_llamasweeper_s_loss_and_its_floods_through_flags():
    clicks = [("rc", 0, 3), ("rr", 0, 3), ("lc", 0, 0), ("lr", 0, 0), ("lc", 4, 0), ("lr", 4, 0)]
    events = "".join(f"0.100 {button} {x} {y} ({64 * x} {64 * y})\n" for button, x, y in clicks)
    header = LLAMA.partition("Events:")[0].replace("won", "loss")
    replay = ml.load_replay(header + events)
    assert (replay.state, replay.final[0, 3], replay.final[4, 0]) == ("lost", "0", "*")
    assert ml.load(ml.export(replay, "evf")) == replay.final
    with pytest.raises(ml.FormatError, match="says otherwise"):
        ml.load_replay(LLAMA.replace("won", "loss"))


def test_a_left_click_on_a_number_chords_only_where_the_file_says_so():
    replay = ml.load_replay(LEFT_CHORD)
    assert [move.action for move in replay.moves[:3]] == ["open", "flag", "chord"]
    assert ml.load_replay(ml.export(replay, "evf")).moves == replay.moves
    with pytest.raises(ml.FormatError, match="says otherwise|do not finish"):
        ml.load_replay(LEFT_CHORD.replace("SuperClick: On", "SuperClick: Off"))


def test_a_saved_evf_says_whether_it_is_transcoded_and_from_what():
    converted = ml.export(ml.load_replay(LLAMA), "evf")
    own = ml.export(ml.Replay.from_moves([[0, 1]], [("open", (0, 0))], player="Ada"), "evf")
    assert (converted[1] & 0x08, own[1] & 0x08) == (0x08, 0)
    assert re.match(rb"LlamaSweeper\0minelab [\d.]+\0utf-8\0\0", converted[34:])
    assert own[34:].startswith(b"minelab\0Ada\0")
    for data in (converted, own):
        assert ml.export(ml.load_replay(data), "evf") == data
