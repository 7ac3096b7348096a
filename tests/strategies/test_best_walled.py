import itertools

import brute
import numpy as np
import pytest

import minelab as ml
from minelab.solver.state.knowledge import Knowledge
from minelab.strategies.network import fitted
from minelab.strategies.walled.deep_look_ahead import DEEP_FEATURES, follow
from minelab.strategies.walled.features import FEATURES, PROGRESS
from minelab.strategies.walled.fifty_fifties import INSIDE
from minelab.strategies.walled.position import Position


@pytest.mark.parametrize(
    "solved", ml.data.answers("solved"), ids=lambda s: "{width}x{height}-{mines}".format(**s)
)
def test_it_wins_the_optimal_number_of_layouts(solved):
    strategy = "best" if solved["layouts"] <= 2000 else ml.Best(endgame=10_000)
    area, wins = solved["width"] * solved["height"], 0
    for mines in itertools.combinations(range(area), solved["mines"]):
        mined = np.zeros(area, bool)
        mined[list(mines)] = True
        wins += ml.play(ml.Game.from_layout(mined.reshape(solved["height"], -1)), strategy).won
    assert wins == solved["wins"]


def stuck_boards(width, height, mines, most_hidden, games):
    boards = []

    def spy(board):
        if len(board.find(".")) <= most_hidden:
            boards.append(ml.Board.from_text(board.to_text().replace("F", "*")))
        return ml.guess(board, "safest").cell

    for seed in range(games):
        ml.play(ml.Game(width, height, mines, seed), spy)
    return boards


ENDGAMES = stuck_boards(7, 5, 9, 10, 600)


def test_every_shortcut_makes_an_optimal_guess():
    reasons = set()
    for board in ENDGAMES:
        wins, layouts = brute.wins(board)
        for strategy in (ml.Best(), ml.Best(endgame=3, narrow=0)):
            pick = ml.guess(board, strategy)
            if "part of a 50/50" in pick.reason:
                reasons.add(pick.reason)
                assert max(wins[row.x, row.y] for row in pick.candidates.itertuples()) == max(wins.values())
            elif "look-ahead" not in pick.reason and "lowest risk" not in pick.reason:
                reasons.add(pick.reason)
                assert wins[pick.cell] == max(wins.values()), (board, pick)
        for row in ml.guess(board).candidates.dropna(subset="win").itertuples():
            assert row.win == pytest.approx(wins[row.x, row.y] / layouts)
    assert len(reasons) >= 3


def test_a_narrow_search_never_overstates():
    for board in ENDGAMES[::3]:
        wins, layouts = brute.wins(board)
        pick = ml.guess(board, ml.Best(endgame=0, fifty_fifties=False))
        assert all(
            0 < row.score <= wins[row.x, row.y] / layouts + 1e-12 for row in pick.candidates.itertuples()
        )


def test_the_look_ahead_agrees_with_brute_force():
    for board in ENDGAMES[::2]:
        hidden, bits = brute.layouts(board)
        knowledge = Knowledge.of(board)
        position = Position(knowledge.key)
        for index, row in zip(*position.describe(position.fifty_fifty_shares()), strict=True):
            cell = knowledge.plane.cell(int(index))
            safe = bits[bits[:, hidden.index(cell)] == 0]
            numbers = safe[:, [other in brute.around(cell) for other in hidden]].sum(axis=1)
            groups = [safe[numbers == number] for number in set(numbers)]
            progress = sum(len(group) for group in groups if (~group.any(axis=0)).sum() > 1) / len(safe)
            assert row[PROGRESS] == pytest.approx(progress, abs=0.004)
            assert row[FEATURES.index("likeliest")] == pytest.approx(max(map(len, groups)) / len(safe))


def lines_of(board, least):
    """Each candidate, with the features of its lines by name."""
    position = Position((knowledge := Knowledge.of(board)).key)
    cells, ahead = position.describe(position.fifty_fifty_shares())[0], Position(position.key).trial
    network = fitted("walled", FEATURES)
    rows = follow(position.known, ahead, position.trial, position.log_layouts, cells, network, least)
    for index, row in zip(cells, rows, strict=True):
        yield knowledge.plane.cell(int(index)), dict(zip(DEEP_FEATURES[len(FEATURES) :], row, strict=True))


def test_lines_of_one_step_agree_with_brute_force():
    for board in ENDGAMES[::2]:
        hidden, bits = brute.layouts(board)
        undecided = (bits.any(axis=0) & ~bits.all(axis=0)).sum()
        for cell, row in lines_of(board, least=1.0):
            safe = bits[bits[:, hidden.index(cell)] == 0]
            numbers = safe[:, [other in brute.around(cell) for other in hidden]].sum(axis=1)
            groups = [safe[numbers == number] for number in set(numbers)]
            left = sum(len(group) * (group.any(axis=0) & ~group.all(axis=0)).sum() for group in groups)
            rare = any(len(group) < 0.051 * len(safe) for group in groups)  # such a number may not be tried
            share = 1 - left / len(safe) / undecided
            assert row["end_decided_share"] == pytest.approx(share, abs=0.05 if rare else 1e-9)
            assert (row["survival"], row["guesses"]) == pytest.approx((0, 0))


def test_lines_followed_to_the_end_win_as_often_as_perfect_play_or_nearly():
    shortfalls = []
    for board in ENDGAMES:
        (wins, _), (hidden, bits) = brute.wins(board), brute.layouts(board)
        for cell, row in lines_of(board, least=1e-9):
            perfect = wins[cell] / (bits[:, hidden.index(cell)] == 0).sum()
            assert row["end_decided_share"] == pytest.approx(1)
            assert (row["guesses"] == 0) == (perfect == 1)
            if not row["risked_in_5050s"] and not row["avoided_5050s"]:
                assert np.exp(row["survival"]) == pytest.approx(1 - row["risked"])
                shortfalls.append(perfect - np.exp(row["survival"]))
    assert len(shortfalls) > 100 and min(shortfalls) > -1e-9 and np.mean(shortfalls) < 0.01


def test_the_deep_look_ahead_changes_only_close_choices():
    changed = 0
    for board in stuck_boards(30, 16, 99, 480, 30):
        deep, shallow = (ml.guess(board, ml.Best(deep=deep)) for deep in (True, False))
        if deep.cell != shallow.cell:
            changed += 1
            assert shallow.candidates.set_index(["x", "y"]).score[deep.cell] >= 0.97
            assert deep.candidates.score[0] == 1 and deep.candidates.score.is_monotonic_decreasing
    assert changed >= 3


def test_a_forced_pair_is_taken_before_a_safer_cell():
    board = ml.Board.from_text("..*.........\n14*.........\n02*.........", mines=7)
    pick = ml.guess(board)
    assert pick.cell in {(0, 0), (1, 0)} and pick.risk == pytest.approx(0.5) and "50/50" in pick.reason
    position = Position((knowledge := Knowledge.of(board)).key)
    assert position.fifty_fifty_shares()[knowledge.plane.index((0, 0)), INSIDE] == pytest.approx(0.5)


def test_a_guess_depends_on_the_board_alone():
    for board in ml.data.positions("expert")[::7]:
        flagged = board.to_text().replace(".", "F", 30)
        pick = ml.guess(board)
        assert pick.cell == ml.guess(ml.Board.from_text(flagged)).cell == ml.Best()(board)
        assert tuple(pick.candidates.loc[0, ["x", "y"]]) == pick.cell
        assert pick.risk == pytest.approx(ml.probabilities(board)[pick.cell])


@pytest.mark.parametrize(("rule", "cell"), [("safe", (0, 0)), ("opening", (3, 3))])
def test_the_first_click_suits_its_rule(rule, cell):
    assert ml.guess(ml.Game(30, 16, 99, first_click=rule).board).cell == cell


def test_it_copes_with_large_hard_and_thin_boards():
    for board in ml.data.positions("large")[::5] + ml.data.positions("hard")[7:9]:
        assert board[ml.guess(board).cell] == "."
    for size in [(1, 1, 0), (1, 40, 9), (40, 1, 9), (2, 30, 20), (12, 12, 130), (200, 200, 9000)]:
        assert all(ml.play(ml.Game(*size, seed)).state != "playing" for seed in range(5))


def test_settings_are_checked_and_named():
    assert (ml.Best().name, ml.Best(endgame=0).name) == ("best", "best(endgame=0)")
    with pytest.raises(ml.UsageError):
        ml.Best(endgame=10**9)
