"""The options of `minelab live` and `minelab bot`, without a browser."""

import pytest
from bots import begin_game, simulated
from typer.testing import CliRunner

import minelab as ml
from minelab.bot.durations import as_duration, parse_duration
from minelab.cli import app, live


def run(line):
    return CliRunner().invoke(app, line.split())


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("8h", 28800), ("90m", 5400), ("1h30m", 5400), ("45s", 45), ("1.5H", 5400), ("2 days 1 min", 172860)],
)
def test_a_length_of_time_is_read(text, seconds):
    assert parse_duration(text, "seconds") == seconds


@pytest.mark.parametrize("text", ["", "8", "0s", "-1h", "h", "1h30", "5ms", "30m1h", "1e3s"])
def test_an_unclear_length_of_time_is_refused(text):
    with pytest.raises(ml.UsageError, match="such as 8h"):
        parse_duration(text, "seconds")


def test_a_length_of_time_is_written_in_two_units():
    assert [as_duration(each) for each in (-1, 45.2, 59.7, 725, 27000)] == [
        "0s",
        "45s",
        "1m00s",
        "12m05s",
        "7h30m",
    ]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--window", {"headless": False, "site": "practice"}),
        ("--window 1000mines", {"headless": False, "site": "1000mines"}),
        *(
            (f"--window{size}", {"headless": None, "window": (900, 600)})
            for size in (" 900x600", "=900x600", " 900 600")
        ),
        ("--headless --window-size 900,600", {"headless": True, "window": (900, 600)}),
        (
            "--points-per-life 0 --pace 2.5 --patience 20",
            {"points_per_life": None, "pace": 2.5, "patience": 20},
        ),
        ("", {"seconds": 5400, "max_score": None}),
    ],
)
def test_the_options_reach_the_bot(options, expected, monkeypatch):
    given = {}
    monkeypatch.setattr(live, "run_bot", lambda folder, detach, **arguments: given.update(arguments))
    assert run(f"live --for 1h30m --out night {options}").exit_code == 0
    assert {name: given[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("live --for 8h", "--for needs --out"),
        ("live --out night", "needs --for"),
        ("live --for 8 --out night", "--for must be a length of time"),
        ("live --for 8h --out night --steps 0", "--steps is for a single game"),
        ("live --for 8h --out night --pace 0", "--pace must be"),
        ("live --window 900", "WIDTHxHEIGHT"),
        ("bot night", "holds no bot"),
    ],
)
def test_a_mistake_gets_one_line_and_makes_no_folder(line, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(line)
    assert result.exit_code == 1 and message in result.output and not list(tmp_path.iterdir())


def test_the_games_and_the_status_are_printed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with simulated(tmp_path / "night") as folder:
        score = begin_game(folder, 0).run(steps=3).score
        _, row, status = run("bot night").output.splitlines()
        short = ml.Bot("night").status.within(70)
    assert len(short) <= 70 and short.endswith("points an hour") and "2 lives" in short
    assert row.split()[:2] == ["0", str(score)] and "(playing)" in row
    assert status.startswith("running for") and f"game 0: {score} points, 2 lives" in status
    assert "was killed" in run("bot night --stop").output


def test_a_failure_is_printed_although_the_bot_went_on(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with simulated(tmp_path / "night") as folder:
        begin_game(folder, 0).run(steps=3)
        folder.end_game(folder.game(0), "error", "KeyError in my_strategy, line 2")
        begin_game(folder, 1).run(steps=3)
        output = run("bot night").output
    assert "Game 0 was the last to fail: KeyError in my_strategy" in output and "_bot.log" in output
