"""Reviews of folders and lists that mix replays with walled and endless recordings."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import minelab as ml
from minelab.cli import app
from minelab.reviews import endless

FILES = ["first.evf", "game-0.jsonl", "game-1.jsonl", "game-2.jsonl", "walled.jsonl"]


@pytest.fixture(autouse=True)
def few_samples(monkeypatch):
    monkeypatch.setattr(endless, "MANY_SAMPLES", 2)


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """A bot's folder, with a replay and a walled recording added. The bot is still writing a line of game 1."""
    folder = tmp_path_factory.mktemp("night")
    ml.save(ml.Replay.from_moves([[0, 0, 1, 0]], [("open", (0, 0)), ("open", (3, 0))]), folder / FILES[0])
    ml.Session(ml.Game.endless(seed=7000), folder / FILES[1], strategy="random").run()
    ml.Session(ml.Game.endless(seed=7001), folder / FILES[2], strategy="safest").run(max_score=1000)
    (folder / FILES[2]).write_bytes((folder / FILES[2]).read_bytes()[:-40])
    ml.Session(ml.Game.endless(seed=7002), folder / FILES[3])
    ml.Session(ml.Game(9, 9, 10, seed=7001), folder / FILES[4]).run()
    others = "_bot.json _bot.log games.csv .minelab-lock game-0.jsonl.captures/a.png profile/Default/Cookies"
    for name in [*others.split(), "profile/pack.gz"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("{}")
    return folder


@pytest.mark.filterwarnings("error")
def test_a_folder_has_a_row_for_each_game_and_ignores_a_bots_other_files(night):
    games = ml.review(night)
    assert games["file"].tolist() == FILES
    assert games["state"].tolist() == ["won", "lost", "playing", "playing", "won"]
    alone = ml.review(night / FILES[1]).stats
    assert games.loc[1, alone.index].to_dict() == alone.to_dict()
    assert games["chance"].notna().tolist() == games["luck"].isna().tolist() == [1, 0, 0, 0, 1]
    assert (
        "2 walled games: 2 won" in games.summary
        and "3 endless games at density 0.31: 1 lost" in games.summary
    )
    assert "endless games, which are not shown: 3" in games.draw().get_suptitle()
    assert ml.views.trend(games[1:4]).get_suptitle() == "Endless games: 3"


def test_a_list_may_mix_games_and_paths(night):
    given = [
        night / FILES[4],
        ml.load_recording(night / FILES[3]),
        ml.load_replay(night / FILES[0]),
        "gone.jsonl",
    ]
    with pytest.warns(UserWarning, match="not opened: gone.jsonl"):
        assert ml.review(given)["file"].tolist() == [FILES[4], FILES[3], FILES[0]]


def test_a_damaged_recording_spoils_no_other(night, tmp_path):
    shutil.copy(night / FILES[3], tmp_path / "=good.jsonl")
    (tmp_path / "bad.jsonl").write_bytes((night / FILES[1]).read_bytes().replace(b'"step":1,', b'"step":7,'))
    (tmp_path / "torn.jsonl").write_bytes((night / FILES[1]).read_bytes()[:50])
    ml.Session(ml.Game(9, 9, 10), tmp_path / "new.jsonl")
    with pytest.warns(UserWarning, match=r"bad.jsonl: .*line 3(.|\n)*torn.jsonl: .*header"):
        assert ml.review(tmp_path)["file"].tolist() == ["'=good.jsonl", "new.jsonl"]


def test_an_empty_folder_has_no_games(tmp_path):
    games = ml.review(tmp_path)
    assert games.empty and "chance" in games and games.summary == "No games"


@pytest.mark.slow
def test_the_command_takes_a_folder_and_an_endless_game(night, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app(["review", str(night), "--csv", "games.csv"], standalone_mode=False)
    out = capsys.readouterr().out
    assert all(name in out for name in FILES) and "Luck: " in out and "not opened" not in out
    assert "nan" not in out.lower() and pd.read_csv("games.csv")["file"].tolist() == FILES
    app(["review", str(night / FILES[1]), "--plot", "game.png"], standalone_mode=False)
    out = capsys.readouterr().out
    assert "Why it was lost" in out and "The blasts:" in out and "hitting no mine" not in out
    assert Path("game.png").is_file()
