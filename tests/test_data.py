import pytest

import minelab as ml


@pytest.mark.parametrize("name", ["expert", "large", "hard", "cases", "solved"])
def test_positions_line_up_with_their_answers(name):
    boards, records = ml.data.positions(name), ml.data.answers(name)
    assert boards and [board.mines for board in boards] == [record.get("mines") for record in records]


def test_the_recorded_games_are_small_and_of_both_kinds():
    assert {ml.data.recording(name).final.endless for name in ml.data.recordings()} == {False, True}
    assert all(path.stat().st_size < 500_000 for path in (ml.data.folder("data") / "recordings").iterdir())


def test_load_gives_the_last_board_of_a_recording():
    path = ml.data.folder("data") / "recordings" / "expert-won.jsonl"
    assert ml.load(path) == ml.data.recording("expert-won").final
    assert ml.load(path, mines=100).mines == 100


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ml.UsageError, match="'expert'"):
        ml.data.positions("exprt")
    with pytest.raises(ml.UsageError, match="'expert-won'"):
        ml.data.recording("exprt")
