"""`minelab analyse`, on texts, links and screenshots."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from explorer_page import oblong_picture
from screenshots import SKINS

import minelab as ml
from minelab.advice import Candidate
from minelab.cells import HIDDEN
from minelab.cli import main
from minelab.vision.lattice import Lattice

CORNER = "mines: 3\n. . 1 0\n. . 2 1\n1 2 F 1\n"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("safe.txt").write_text("mines: 2\n.F.\n121\n")
    Path("corner.txt").write_text(CORNER)

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        return ended.value.code, out, err

    return run


def doubting(board, doubts):
    """The capture of a board in which these cells could not be read."""
    codes = board.codes.copy()
    for x, y in doubts:
        codes[y, x] = HIDDEN
    lattice = Lattice((0.0, 0.0), (16.0, 16.0), board.width, board.height)
    pixels = np.zeros((16 * board.height, 16 * board.width, 3), np.uint8)
    return ml.Capture(ml.Board(codes, board.mines), frozenset(doubts), "", board.region, lattice, pixels)


def test_the_board_has_axes_and_the_answer_on_it(run):
    status, out, _ = run("analyse", "safe.txt")
    assert status == 0 and "3 columns by 2 rows, with 2 mines in all." in out
    assert "x   0 1 2\ny +------\n0 | M X M\n1 | 1 2 1\n" in out
    assert "1 cell is safe: (1, 0)." in out and "1 flag is wrong" in out
    assert "8 cells are safe" in run("analyse", "https://a.test/?analysis=afadaaacXlslX")[1]


def test_a_guess_comes_with_its_reason_and_chances(run):
    out = run("analyse", "corner.txt")[1]
    assert "No cell is safe. The best guess is" in out and "you win 50.0% of the time" in out
    assert "A 50/50 that no number can ever settle: (0, 0) (1, 0) (0, 1) (1, 1)." in out
    assert "you win" not in run("analyse", "corner.txt", "--games", 0)[1]
    assert "total is not known" in run("analyse", "corner.txt", "--mines", "unknown")[1]


def test_ctrl_c_during_the_chances_keeps_the_move_and_adds_the_table_and_the_picture(
    run, monkeypatch, capsys
):
    shown_first = []

    def stopped(*_, **__):
        shown_first.append(capsys.readouterr().out)
        raise KeyboardInterrupt

    monkeypatch.setattr(ml.Advice, "with_chances", stopped)
    status, out, err = run("analyse", "corner.txt", "--picture", "answer.png")
    assert "The best guess is" in shown_first[0] and "Ctrl-C skips them" in shown_first[0]
    assert status and "Traceback" not in err and "The picture is in" in out and Path("answer.png").exists()


def test_a_hard_position_gets_a_first_answer_before_the_full_count(run, monkeypatch):
    def stopped(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(ml, "advise", stopped)
    ml.save(next(board for board in ml.data.positions("hard") if board.mines == 450), "hard.txt")
    out = run("analyse", "hard.txt")[1]
    assert "cells are safe" in out and "minelab is looking for more" in out


@pytest.mark.parametrize(
    ("cell", "verdict"),
    [
        ((1, 0), "stands: open (1, 0)"),
        ((2, 0), "was wrong: (2, 0) is a mine"),
        ((4, 0), "replaces the first"),
    ],
)
def test_the_full_answer_says_what_became_of_the_first(run, monkeypatch, cell, verdict):
    def rough(seen):
        return ml.Advice(seen, "guess", is_exact=False, candidates=(Candidate(cell, 0.1),))

    monkeypatch.setattr("minelab.advice.advising.first_look", rough)
    Path("wide.txt").write_text("mines: 3\n......\n121+..\n")
    out = run("analyse", "wide.txt")[1]
    assert out.index(f"If you cannot wait, try {cell}") < out.index(verdict) < out.index("safe: (1, 0)")


def test_the_default_effort_shrinks_on_boards_larger_than_expert(run, monkeypatch):
    efforts, advise = [], ml.advise
    monkeypatch.setattr(ml, "advise", lambda seen, effort: efforts.append(effort) or advise(seen))
    ml.save(ml.Game(32, 30, 200).board, "large.txt")
    for arguments in (["safe.txt"], ["large.txt"], ["large.txt", "--effort", 2]):
        run("analyse", *arguments, "--games", 0)
    assert efforts == [1, 0.5, 2]


def test_why_and_the_picture(run):
    assert "(1, 0) is safe, by 3 clues." in run("analyse", "safe.txt", "--why", "(1, 0)")[1]
    assert run("analyse", "corner.txt", "--picture", "new/answer.png")[0] == 0
    assert Path("new/answer.png").read_bytes().startswith(b"\x89PNG")
    status, out, err = run("analyse", "safe.txt", "--picture", "new/answer.png")
    assert (status, out) == (1, "") and "--overwrite" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("safe.txt --why 3", "such as 3,4"),
        ("safe.txt --why 1,7", "the column, then the row"),
        ("safe.txt --why 1,1", "already open"),
        ("safe.txt --mines 1", "or a wrong total"),
        ("safe.txt --picture a.doc", "--picture must end in"),
        ("safe.txt --box 0,0,9,9", "screenshot"),
        ("safe.txt --size 9x9", "leave out --size"),
        ("safe.txt --size 9", "such as 30,16"),
        ("bare.txt", "give --mines unknown"),
        ("absent.png", "cannot read absent.png"),
    ],
)
def test_a_mistake_is_one_line(run, arguments, cause):
    Path("bare.txt").write_text("1.\n..\n")
    status, _, err = run("analyse", *arguments.split())
    assert (status, err.count("\n")) == (1, 1) and cause in err


def test_a_lost_replay_gets_no_advice(run):
    ml.save(ml.Replay.from_moves([[0, 0, 1, 0]], [("open", (0, 0)), ("open", (2, 0))]), "game.evf")
    assert "The game is lost." in run("analyse", "game.evf")[1]


def test_doubts_never_give_a_confident_wrong_answer():
    rng, guesses = np.random.default_rng(0), 0
    for board in ml.data.positions("expert")[:60]:
        whole = ml.advise(board)
        near = [*whole.safe, *(c.cell for c in whole.candidates[:1]), *board.find("12345678")]
        doubts = {near[i] for i in [0, *rng.integers(len(near), size=3)]}
        advice = ml.advise(doubting(board, doubts))
        assert advice.safe <= whole.safe - doubts and advice.mines <= whole.mines
        assert set(advice.fifty_fifties) <= set(whole.fifty_fifties)
        assert doubts.isdisjoint(each.cell for each in advice.candidates)
        assert "could not be read" in advice.caveats[0] and advice.with_chances() is advice
        if advice.state == "guess":
            guesses += 1
            assert "If you must guess" in advice.headline and "roughly" in advice.headline
            assert ("Before you guess" in repr(advice)) == bool(advice.safe_unseen)
    assert guesses > 10


def test_the_command_marks_doubts_and_explains_only_what_is_proved(run, monkeypatch):
    capture = doubting(ml.load("...\n121", mines=2), [(0, 1), (1, 1)])
    monkeypatch.setattr("minelab.vision.capture.read_capture", lambda *_, **__: capture)
    Path("shot.png").write_bytes(b"\x89PNG")
    out = run("analyse", "shot.png", "--picture", "answer.png")[1]
    assert "1 | ? ? 1" in out and "2 cells could not be read" in out and "wins" not in out
    out = run("analyse", "shot.png", "--why", "1,0")[1]
    assert "cannot be proved" in out and "%" not in out
    assert "could not be read" in run("analyse", "shot.png", "--why", "0,1")[2]


def test_a_picture_of_an_untouched_board_has_a_safe_first_click():
    capture = doubting(ml.Game(9, 9, 10).board, [])
    for board in (capture.board, capture.board.with_total()):
        assert ml.advise(replace(capture, board=board)).headline == "Start at (0, 0)."


@pytest.mark.skipif(not SKINS.is_dir(), reason="../shared/skins is absent: it holds other people's pictures")
def test_real_screenshots(run):
    index = {row["file"]: row for row in map(json.loads, (SKINS / "index.jsonl").read_text().splitlines())}
    truth = ml.load("\n".join(index["xp-questions-16.png"]["rows"]), mines=40)
    out = run("analyse", SKINS / "xp-questions-16.png")[1]
    assert "with 40 mines in all" in out and f"{len(ml.deduce(truth).safe)} cells are safe" in out
    assert "may go on beyond the picture" in run("analyse", SKINS / "cleanone-zoomed.jpg")[1]


def test_solve_begins_with_the_move(run):
    assert run("solve", "safe.txt")[1].startswith("Open (1, 0)\n")
    assert run("solve", "corner.txt")[1].startswith(
        f"Guess {ml.guess(ml.load(CORNER)).cell}, with a risk of 50.0%\n"
    )


def test_a_refused_picture_names_the_options_that_read_it(run):
    data, box = oblong_picture()
    Path("oblong.png").write_bytes(data)
    assert "give --box and --size" in run("analyse", "oblong.png")[2]
    options = "--box", ",".join(map(str, box)), "--size", "16x16", "--mines", 40, "--games", 0, "--effort", 0
    code, out, _ = run("analyse", "oblong.png", *options)
    assert code == 0 and "16 columns by 16 rows, with 40 mines" in out and "(14, 2)" in out
