"""Editing a player and running again, totals, and sweeps."""

import pandas as pd
import pytest

import minelab as ml
from minelab.cli import main

NOVICE = ml.Player(["reduction"], "random", name="novice")


def files(folder):
    return {path.stem: path.read_bytes() for path in folder.rglob("games-*")}


def results(run):
    return run.games.drop(columns="seconds")


def test_only_what_is_new_is_played_and_nothing_is_mixed_or_lost(tmp_path):
    edited = ml.Player(["subset"], "random", name="novice")
    first = ml.benchmark(["safest", NOVICE], "9x9/14", 30, out=tmp_path)
    before = files(tmp_path)
    second = ml.benchmark(["safest", edited, "best"], "9x9/14", 50, out=tmp_path)
    assert results(second).equals(results(ml.benchmark(["safest", edited, "best"], "9x9/14", 50)))
    assert second.games[:30].equals(first.games[:30])  # their seconds too, so they were not played again
    assert before.items() <= files(tmp_path).items()
    assert ml.load_run(tmp_path).games.equals(second.games)
    assert len(pd.read_parquet(tmp_path)) == 150

    before = files(tmp_path)
    assert ml.benchmark(["safest", NOVICE], "9x9/14", 30, out=tmp_path).games.equals(first.games)
    assert files(tmp_path) == before
    assert ml.load_run(tmp_path).strategies == ["safest", "novice", "best"]


def test_a_typo_shows_its_line_and_can_be_mended(tmp_path):
    def mine(board):
        return board.fnid(".")[0]

    with pytest.raises(ml.StrategyFailed) as failed:
        ml.benchmark(["safest", mine], "beginner", 5, out=tmp_path)
    assert 'return board.fnid(".")[0]' in failed.value.__notes__[0]
    assert ml.benchmark({"safest": "safest", "mine": NOVICE}, "beginner", 5, out=tmp_path).complete


def test_totals_are_the_sums_of_the_tables_and_are_compared():
    single = ml.Player(strategy="safest", planner=ml.MinimalPathfinder(double_click=False), name="single")
    run = ml.benchmark(["safest", single], "beginner", 20, totals=True)
    session = ml.Session(run.game(3), player=single)
    session.run()
    row = run.games.set_index(["strategy", "game"]).loc["single", 3]
    assert (row.steps, row.clicks) == (len(session.table), session.table["clicks"].sum())
    assert row.captured_area == session.table["captured_area"].sum()
    pair, clicks = run.pairs.iloc[0], run.games.groupby("strategy")["clicks"].mean()
    assert pair.clicks_difference == pytest.approx(clicks["safest"] - clicks["single"])
    assert 0 < pair.clicks_low < pair.clicks_difference < pair.clicks_high
    assert "cells in planned regions" in repr(run) and "captured" not in repr(run)


def test_a_sweep_is_a_tournament_on_each_board_and_grows(tmp_path):
    options = {"sizes": ["9x9"], "games": 25, "out": tmp_path}
    first = ml.sweep([NOVICE, "safest"], densities=[0.1, 0.101, 0.2], **options)
    alone = ml.benchmark([NOVICE, "safest"], "9x9/16", 25).summary.drop(columns="seconds")
    assert first.summary.loc["9x9/16"][alone.columns].equals(alone) and len(first.summary) == 4
    opened = [ml.play(first.runs["9x9/16"].game(game), NOVICE).board for game in range(25)]
    shares = [sum(len(board.find(digit)) for digit in "012345678") / 65 for board in opened]
    assert alone.loc["novice", "cleared"] == pytest.approx(sum(shares) / 25)

    before = files(tmp_path / "9x9-16")
    ml.sweep([NOVICE, "safest"], densities=[0.2, 0.3], workers=1, **options)
    assert files(tmp_path / "9x9-16") == before
    stored = ml.load_sweep(tmp_path)
    assert list(stored.runs) == ["9x9/8", "9x9/16", "9x9/24"] and stored.complete
    assert [sum(len(line.get_xdata()) == 3 for line in axes.lines) for axes in stored.draw().axes] == [2, 2]
    with pytest.raises(ml.AlreadyExists, match="seed=0"):
        ml.sweep(NOVICE, "9x9/8", seed=1, out=tmp_path)


@pytest.mark.slow
def test_an_endless_sweep_is_a_tournament_at_each_density_and_grows(tmp_path):
    rules = {"games": 4, "lives": 2, "points_per_life": 400, "max_score": 900}
    first = ml.sweep("safest", "endless", densities=[0.1 + 0.2, 0.3, 0.34], out=tmp_path, **rules)
    alone = ml.benchmark("safest", "endless", density=0.34, **rules).summary.drop(columns="seconds")
    assert first.summary.loc["endless/0.34"][alone.columns].equals(alone) and len(first.summary) == 2
    assert (
        "reached 900" in repr(first) and "points a life" in repr(first) and "every 400 points" in first.title
    )

    later = ml.sweep("safest", sizes="endless", densities=[0.34, 0.12], out=tmp_path, **rules)
    assert [run.reused["safest"] for run in later.runs.values()] == [4, 0]
    stored = ml.load_sweep(tmp_path)
    assert stored.summary["density"].tolist() == [0.3, 0.34, 0.12] and stored.complete
    assert repr(stored).count("no life lost") == 1
    points, reached = stored.draw().axes
    assert points.lines[0].get_ydata()[-1] == alone.points_per_life.item() and points.get_xlim()[0] < 0.12
    assert reached.lines[0].get_ydata()[-1] == alone.win_rate.item()
    for change, cause in (({"lives": None}, "lives=2"), ({"points_per_life": 1000}, "points_per_life=400")):
        with pytest.raises(ml.AlreadyExists, match=cause):
            ml.sweep("safest", "endless", densities=[0.2], out=tmp_path, **rules | change)
    with pytest.raises(ml.AlreadyExists, match="kind='endless', not 'walled'"):
        ml.sweep("safest", "beginner", out=tmp_path)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "either boards"),
        ({"sizes": ["9x9"]}, "either boards"),
        ({"sizes": ["9x9"], "densities": [20]}, "such as 0.2"),
        ({"boards": ["huge"]}, "such as 16x16/40"),
        ({"boards": ["endless"]}, "needs its densities"),
        ({"boards": ["endless", "expert"], "densities": [0.3]}, "endless board alone"),
        ({"boards": "endless", "densities": [0.3, 0.5]}, "from 0.12 to 0.38"),
        ({"boards": "endless", "densities": []}, "1 to 200"),
        ({"boards": "endless", "densities": [0.3], "first_click": "any"}, "does not apply to endless"),
        ({"boards": "expert", "lives": 5}, "lives does not apply to walled"),
        ({"boards": []}, "1 to 200"),
    ],
)
def test_a_sweep_names_what_is_wrong(options, cause):
    with pytest.raises(ml.UsageError, match=cause):
        ml.sweep("safest", **options)


def test_commands_take_players(tmp_path, capsys):
    def printed(*words):
        with pytest.raises(SystemExit) as stop:
            main(list(words))
        assert not stop.value.code
        return capsys.readouterr().out

    player = "Player(solver=[reduction], strategy=random, planner=MinimalPathfinder(double_click=False))"
    where = ["--sizes", "9x9", "--densities", "0.1,0.2", "--out", str(tmp_path / "a")]
    shown = printed("sweep", "-s", player, "--games", "9", *where)
    assert shown.count("reduction + random (single clicks)") == 2
    assert printed("bench", "show", str(tmp_path / "a")) == shown
    assert ml.play(ml.Game(30, 16, 99, 2), NOVICE).board.to_text() in printed(
        "play", "--seed", "2", "--player", player
    )


def test_the_interval_of_a_share_stays_within_its_bounds():
    row = ml.benchmark("safest", "7x23/20", 150).summary.iloc[0]
    assert row.cleared_low < row.cleared < row.cleared_high == 1
