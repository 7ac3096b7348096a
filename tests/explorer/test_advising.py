"""The best move and the explanations, as the page gets them."""

import threading
from concurrent.futures import CancelledError

import pytest
from explorer_page import ENDGAME, OPENING, SMALL, Page
from jupyter_lab import until

import minelab as ml
from minelab.explorer import adviser, explanation_request, glyphs

ADVICE = {"layers": ["advice"]}


@pytest.fixture(autouse=True)
def no_lull(monkeypatch):
    monkeypatch.setattr(adviser, "_IDLE_SECONDS", 0)


@pytest.fixture
def endless_games(monkeypatch):
    """The chances never come. Each run's `cancel` is kept."""
    cancels = []

    def with_chances(advice, progress, cancel):
        cancels.append(cancel)
        while not cancel.wait(0.005):
            progress(1, 4)
        raise CancelledError

    monkeypatch.setattr(ml.Advice, "with_chances", with_chances)
    yield cancels
    for cancel in cancels:
        cancel.set()


def hardest():
    names = [record.get("id") or record.get("name") for record in ml.data.answers("hard")]
    return ml.data.positions("hard")[names.index("hard-lattice2-40x40-450")]


def test_the_answer_is_that_of_advise():
    page, advice = Page(ENDGAME), ml.advise(ENDGAME).with_chances()
    until(lambda: page.show(**ADVICE)["answer"]["outlook"])
    frame = page.show(**ADVICE)
    assert frame["answer"]["outlook"] == advice.outlook and str(page.explorer.advice) == str(advice)
    assert [row["wins"] for row in frame["answer"]["candidates"]] == ["25.0%"] * 6
    cells = {stamp: [mark[:2] for mark in frame["marks"] if mark.stamp == stamp] for stamp in range(255)}
    assert cells[glyphs.BEST] == [advice.move.cell] and len(cells[glyphs.CANDIDATE]) == 5
    assert set(cells[glyphs.FIFTY_FIFTY]) == set().union(*advice.fifty_fifties) != set()
    assert page.show()["answer"] is None


def test_the_chances_hold_nothing_up_and_stop_once_they_are_stale(endless_games):
    page = Page(OPENING)
    assert page.show(**ADVICE)["answer"]["headline"] == ml.advise(OPENING).headline
    until(lambda: page.show(**ADVICE)["answer"]["progress"] == 0.25)
    page.act("want", is_wanted=False)
    assert endless_games[0].is_set() and not page.show(**ADVICE)["answer"]["isRunning"]
    page.act("want", is_wanted=True)
    until(lambda: page.show(**ADVICE) and len(endless_games) == 2)
    page.act("paint", cell=(15, 15), symbol="0")
    assert (
        page.show(**ADVICE)["answer"]["headline"].startswith("3 cells are safe") and endless_games[1].is_set()
    )
    until(lambda: len(endless_games) == 3)
    page.explorer.close()
    assert endless_games[2].is_set()


def test_the_chances_stop_when_no_page_follows_them(endless_games, monkeypatch):
    monkeypatch.setattr(adviser, "_LONGEST_UNWATCHED", 0)
    page = Page(OPENING)
    page.show(**ADVICE)
    until(lambda: endless_games and endless_games[0].is_set())
    until(lambda: page.show(**ADVICE)["answer"]["isRunning"] and len(endless_games) > 1)
    page.explorer.close()


def test_long_work_waits_to_be_asked_for():
    large = ml.Board.from_text("1" + "." * 39 + ("\n" + "." * 40) * 39, mines=300)
    for page, task in (
        (Page(ml.Game(9, 9, 10)), "chance to win"),
        (Page(large), "chance to win"),
        (Page(hardest()), "best move"),
    ):
        answer = page.show(**ADVICE)["answer"]
        assert (answer["task"], answer["isRunning"]) == (task, False)


@pytest.mark.parametrize(
    ("name", "headline"), [("expert-lost", "is lost"), ("beginner-won", "is won"), ("endless-22", "safe")]
)
def test_the_last_board_of_a_recording(name, headline):
    assert headline in Page(ml.data.recording(name)).show(-1, **ADVICE)["answer"]["headline"]


def test_a_lost_game_gets_no_move_until_it_is_edited():
    page = Page()
    page.drop((ml.data.folder("data") / "recordings/expert-lost.jsonl").read_bytes(), "lost.jsonl")
    assert page.explorer.advice.state == "lost"
    page.act("paint", cell=page.board.find("*")[0], symbol=".")
    assert page.explorer.advice.move
    game = ml.Game.from_layout([[True, False, False]])
    game.open((0, 0))
    assert ml.explore(game).advice.state == "lost"


def test_an_impossible_position_gets_its_conflict_and_no_advice():
    frame = Page("# mines: 1\n1.0").show(**ADVICE)
    assert frame["answer"] is None and "No layout fits" in frame["note"]


def test_a_slow_explanation_holds_nothing_up_and_goes_with_the_page(monkeypatch):
    may_end = threading.Event()
    monkeypatch.setattr(explanation_request, "explain", lambda *asked: may_end.wait() and ml.explain(*asked))
    page = Page(SMALL)
    page.act("explain", cell=(1, 0))
    assert page.glance()["why"]["isPending"] and page.explorer.explanation is None
    page.messages.clear()
    may_end.set()
    until(lambda: {"kind": "ready"} in page.messages)
    for dismiss in (lambda: page.act("explain", cell=None), lambda: page.type("2")):
        page.act("explain", cell=(1, 0))
        assert page.show()["why"]["text"] == str(page.explorer.explanation) == str(ml.explain(SMALL, (1, 0)))
        dismiss()
        assert page.explorer.explanation is None and page.show()["why"] is None


def test_a_hard_explanation_is_cancelled_and_its_work_stops(monkeypatch):
    endings = []

    def explain(*asked):
        try:
            return ml.explain(*asked)
        except Exception as error:
            endings.append(type(error))
            raise

    monkeypatch.setattr(explanation_request, "explain", explain)
    page = Page(board := hardest())
    page.act("explain", cell=board.find(".")[500])
    assert page.glance()["why"]["isPending"]
    page.act("explain", cell=None)
    assert until(lambda: endings) == [CancelledError]
