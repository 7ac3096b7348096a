"""The advice on screenshots of lost and won games."""

from pathlib import Path

import numpy as np
import pytest
from captures import capture_of

import minelab as ml
from minelab.cells import MINE
from minelab.cli import main
from minelab.vision.endings import shown_mines

CERTAIN = "!.* 121"
FIFTY_FIFTY = "1! 1."
CORNER = "1!.. .... ...* .*.*"  # Each cell beside the 1 has a risk of 1 in 3, and each other cell of 1 in 4.


def lost_game(seed):
    """A game in which a player opens safe cells, and now and then any cell. It returns each board and click."""
    random, game = np.random.default_rng(seed), ml.Game(6, 6, 7, seed=seed)
    moves = []
    while game.state == "playing":
        before = game.board
        cells = sorted(ml.deduce(before).safe) if random.random() < 0.8 else []
        cells = cells or before.find(".")
        moves.append(cells[random.integers(len(cells))])
        game.open(moves[-1])
    return game, before, moves


def test_the_verdict_and_the_risk_are_those_of_the_review_of_the_same_game():
    verdicts = set()
    for seed in range(30):
        game, before, moves = lost_game(seed)
        if game.state != "lost":
            continue
        replay = ml.Replay.from_moves(game.layout(), [("open", cell) for cell in moves])
        last = ml.review(replay).iloc[-1]
        shown = ml.Board(np.where(game.layout(), np.uint8(MINE), before.codes))
        text = " ".join("".join(shown[x, y] for x in range(6)) for y in range(6))
        loss = ml.advise(capture_of(text, 7).with_fatal(moves[-1])).loss
        assert (loss.verdict, loss.risk) == (last["verdict"], pytest.approx(last["risk"]))
        assert np.array_equal(loss.before.codes, before.codes) and loss.safe == ml.deduce(before).safe
        verdicts.add(loss.verdict)
        weaker = ml.advise(capture_of(text, cut="RB").with_fatal(moves[-1])).loss
        assert weaker.verdict in (loss.verdict, "unknown") and weaker.safe <= loss.safe
    assert verdicts == {"needless", "guess"}


@pytest.mark.parametrize(
    ("text", "mines", "cut", "verdict", "words"),
    [
        (CERTAIN, 2, "", "needless", "The numbers proved that (0, 0) was a mine"),
        (CERTAIN, None, "", "needless", "1 cell was certainly safe: (1, 0)"),
        (FIFTY_FIFTY, 1, "", "guess", "The risk of (1, 0) was 50.0%"),
        ("1!. 1..", 1, "", "guess", "safe cells first could not have revealed the mine"),
        ("1.. !..", 1, "", "needless", "2 cells were certainly safe"),
        ("1!*. 1.*.", 3, "", "guess", "no cell was safe"),
        (CORNER, 4, "", "guess", "A safer guess existed"),
        ("!. ..", 1, "", "guess", "was 25.0%"),
        (CORNER, None, "", "unknown", "not true chances"),
        (CORNER, None, "R", "unknown", "may go on beyond the picture"),
        (CORNER.replace("....", "...?"), 4, "", "unknown", "1 cell could not be read"),
        ("*.* 121", 2, "", "unknown", "does not tell which mine was clicked"),
        ("1* 1.", 1, "", "guess", "the click on (1, 0)"),
        ("1!. 1F.", 1, "", "unknown", "A chord on (0, 0)"),
        ("!2* 121", 2, "", "unknown", "has uncovered every cell"),
        ("*2* 121", 2, "", "unknown", "The game is over."),
        ("!.* 121", 3, "", "unknown", "or the mine total is wrong"),
        (".!* 121", 2, "", "unknown", "allow no mine at (1, 0)"),
    ],
)
def test_the_advice_says_what_the_picture_tells_and_what_it_does_not(text, mines, cut, verdict, words):
    advice = ml.advise(capture_of(text, mines, cut))
    assert (advice.state, advice.move, advice.safe) == ("lost", None, frozenset())
    assert advice.loss.verdict == verdict and words in repr(advice)
    assert ("needless" in advice.headline) == (verdict == "needless")


def test_only_a_shown_mine_can_be_the_fatal_one():
    for capture, cell in (
        (capture_of(CERTAIN), (1, 0)),
        (capture_of(CERTAIN), (9, 9)),
        (capture_of("1."), (1, 0)),
    ):
        with pytest.raises(ml.UsageError, match="mine"):
            capture.with_fatal(cell)


@pytest.mark.parametrize(
    ("text", "mines", "cut", "is_won"),
    [
        ("F2. 121", None, "", True),
        ("FFF2 FFF2", 6, "", True),
        ("FFF2 FFF2", None, "", False),
        ("F2F 121", None, "R", False),
    ],
)
def test_a_won_game_gets_no_move_and_is_called_won_only_on_proof(text, mines, cut, is_won):
    capture = capture_of(text, mines, cut, offered_mines=None if mines else text.count("F"))
    advice = ml.advise(capture)
    assert advice.move is None and "the game is won" in advice.headline
    assert capture.is_won == (advice.state == "won") == ("won" in capture.summary) == is_won
    assert advice.headline.startswith("If") != is_won


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("*.* 121", (2, True)),
        ("1*.* 1...", (2, False)),
        ("1*.. 1...", None),
        ("1*.* 2...", None),
        ("1*.* 1F..", None),
        ("FFF2 FFF2", (6, False)),
        (".FF2 FFF2", None),
        ("... ...", None),
    ],
)
def test_the_mines_of_a_finished_game_are_counted_only_if_they_meet_every_clue(text, shown):
    assert shown_mines(capture_of(text).board.codes) == shown


@pytest.fixture
def analyse(monkeypatch, tmp_path, capsys):
    def run(capture, *options):
        monkeypatch.setattr("minelab.vision.capture.read_capture", lambda *_, **__: capture)
        monkeypatch.chdir(tmp_path)
        Path("shot.png").write_bytes(b"\x89PNG")
        with pytest.raises(SystemExit):
            main(["analyse", "shot.png", *options])
        return " ".join("".join(capsys.readouterr()).split())

    return run


def test_the_command_judges_the_click_and_explains_the_position_before_it(analyse):
    unmarked = capture_of("1*. 1.*", 2)
    assert "add --fatal X,Y" in analyse(unmarked)
    out = analyse(unmarked, "--fatal", "1,0", "--picture", "answer.png")
    assert "0 | 1 ! ." in out and "was 50.0%" in out and Path("answer.png").exists()
    assert "none of the mines" in analyse(unmarked, "--fatal", "0,0")
    out = analyse(unmarked, "--why", "1,1")
    assert "before the last click" in out and "50" in out


def test_the_command_and_load_show_an_offered_total_and_do_not_assume_it(analyse):
    for cut in ("", "R"):
        out = analyse(capture_of("1.. 1..", cut=cut, offered_mines=2))
        assert "with no mine total" in out and "add --mines 2." in out
        with pytest.warns(UserWarning, match="pass mines=2"):
            assert ml.load("shot.png").mines is None
        capture = capture_of("1.. 1..", cut=cut, offered_mines=2)
        assert "perhaps 2 mines" in repr(capture) and "pass mines=2" in repr(ml.advise(capture))


def test_load_says_that_a_game_is_lost(analyse):
    analyse(capture_of(CERTAIN, 2))
    with pytest.warns(UserWarning, match="lost game"):
        ml.load("shot.png")
