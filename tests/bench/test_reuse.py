"""Stored games are reused only if they are the player's own. test_edits.py tries many kinds of edit."""

import sys
from pathlib import Path

import dask.dataframe as dd
import pandas as pd
import pytest
from distributed import Client

import minelab as ml
from minelab.bench.store import RunStore
from minelab.bench.workers import inputs
from minelab.bench.workers.user_modules import ModuleScope, is_library_file, is_users
from minelab.bench.workers.versions import version_of
from minelab.cli import main
from minelab.strategies import names

NOVICE, EDITED = (ml.Player([stage], "random", name="mine") for stage in ("reduction", "subset"))


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    with ModuleScope((str(tmp_path),)):
        yield


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def reader():
    def by_file(board):
        with open("index") as file:
            return board.find(".")[int(file.read())]

    return by_file


def scores(run, name=None):
    return run.games.score[run.games.strategy == (name or run.strategies[0])].tolist()


def scores_of_cell(index, run):
    games = map(run.game, run.wins.index)
    return [ml.play(game, lambda board: board.find(".")[index]).score for game in games]


def test_a_rerun_says_how_many_games_it_reused_and_why_not(capsys):
    assert ml.benchmark(["safest", NOVICE], "beginner", 10, out="run").reused == {"safest": 0, "mine": 0}
    run = ml.benchmark(["safest", EDITED], "beginner", 15, out="run", progress=False)
    assert run.reused == {"safest": 10, "mine": 0}
    assert capsys.readouterr().err.splitlines() == [
        "safest: reused 10 of 15 games",
        "mine: reused 0 of 15 games, because its code, its settings or minelab changed",
    ]


def test_a_built_in_player_that_now_plays_otherwise_is_played_again(monkeypatch, capsys):
    old = ml.benchmark("random", "beginner", 20, out="run")
    monkeypatch.setattr(
        "minelab.decide.player_state.chooser_for", lambda name, seed: names.chooser_for(name, 1)
    )
    rerun = ml.benchmark("random", "beginner", 20, out="run")
    assert scores(rerun) == scores(ml.benchmark("random", "beginner", 20)) != scores(old)
    assert "went differently when it was played again" in capsys.readouterr().err


@pytest.mark.slow
def test_the_games_of_earlier_weights_come_back_with_those_weights():
    for index, games, reused in ((0, 8, 0), (-1, 12, 0), (0, 12, 8), (-1, 12, 12)):
        write("index", str(index))
        run = ml.benchmark(reader(), "beginner", games, out="run")
        assert run.reused == {"by_file": reused}
        assert scores(run) == scores(ml.load_run("run")) == scores_of_cell(index, run)


@pytest.mark.slow
def test_a_clients_worker_reads_the_new_weights():
    write("aid.py", "INDEX = int(open('index').read())")

    def lazy(board):
        return board.find(".")[__import__("AID".lower()).INDEX]

    options = {
        "processes": False,
        "host": "127.0.0.1",
        "protocol": "tcp://",
        "dashboard_address": "127.0.0.1:0",
    }
    with Client(n_workers=1, threads_per_worker=1, set_as_default=False, **options) as client:
        for index, reused in ((0, 0), (-1, 0), (-1, 8)):
            write("index", str(index))
            run = ml.benchmark(lazy, "beginner", 8, out="run", client=client)
            assert (run.reused["lazy"], scores(run)) == (reused, scores_of_cell(index, run))


@pytest.mark.slow
def test_a_file_that_is_edited_during_a_run_stops_it(monkeypatch):
    write("index", "0")
    add = RunStore.add
    monkeypatch.setattr(RunStore, "add", lambda *given: (add(*given), write("index", "-1")))
    with pytest.raises(ml.MinelabError, match="index changed while by_file was playing"):
        ml.sweep(reader(), ["9x9/10", "9x9/11"], 4, out="sweep")
    assert [len(run.games) for run in ml.load_sweep("sweep").runs.values()] == [4, 0]


@pytest.mark.slow
def test_a_player_that_no_check_can_vouch_for_needs_a_version(capsys):
    def unseeded(board):
        import secrets

        return secrets.choice(board.find("."))

    def remembers(board):
        with open("memory", "a+") as file:
            file.write("x")
        return board.find(".")[0]

    players = [unseeded, remembers, ml.Player(strategy=unseeded, name="vouched", version="1")]
    first, second = (ml.benchmark(players, "beginner", 10, out="run") for _ in range(2))
    assert second.reused == {"unseeded": 0, "remembers": 0, "vouched": 10}
    assert scores(second, "vouched") == scores(first, "vouched")
    assert capsys.readouterr().err.count('skip this check with ml.Player(..., version="1")') == 2


@pytest.mark.parametrize("version", [12, "", " "])
def test_a_version_is_text(version):
    with pytest.raises(ml.UsageError, match="version must be text"):
        ml.Player(version=version)


@pytest.mark.parametrize(
    ("key", "first", "second", "both"),
    [
        ("file:w", "a", "a", "a"),
        ("file:w", "a", "b", inputs.EDITED),
        ("file:w", "a", inputs.UNSTEADY, inputs.UNSTEADY),
        ("folder:w", "a", "b", inputs.UNSTEADY),
        ("likely file:log.txt", "a", inputs.OUTPUT, inputs.OUTPUT),
    ],
)
def test_two_sightings_of_an_input(key, first, second, both):
    assert inputs.joined({key: first}, {key: second}) == {key: both}


@pytest.mark.slow
def test_a_setting_that_cannot_travel_with_what_it_stands_for_is_refused():
    write(
        "lazy_bot.py",
        "import threading\nLOADED, MODEL = False, None\n"
        "def choose(board):\n global LOADED, MODEL\n if not LOADED: LOADED, MODEL = True, threading.Lock()\n"
        " with MODEL: return board.find('.')[0]",
    )
    import lazy_bot

    ml.play(ml.Game(9, 9, 10), lazy_bot.choose)
    with pytest.raises(
        ml.StrategyFailed, match=r"lazy_bot.LOADED has changed .* lazy_bot.MODEL, which cannot"
    ):
        ml.benchmark(lazy_bot.choose, "beginner", 2)


def command(*words):
    with pytest.raises(SystemExit) as ending:
        main(list(words))
    return ending.value.code


@pytest.mark.slow
def test_bots_in_two_folders_each_get_their_own_helpers():
    bot = "import helpers\ndef outer(b): return helpers.choose(b)\n"
    bot += "def inner(b):\n from helpers import choose\n return choose(b)\n"
    bot += "def locked(b):\n with helpers.LOCK: return helpers.choose(b)\n"
    for folder, index in (("old", 0), ("new", -1)):
        write(f"{folder}/bot.py", bot)
        lock = "import threading\nLOCK = threading.Lock()\n"
        write(f"{folder}/helpers.py", f"{lock}def choose(board): return board.find('.')[{index}]")
    kinds = ("outer", "inner", "locked")
    flags = [f"--player={folder}/bot.py:{kind}" for folder in ("old", "new") for kind in kinds]
    assert not command("bench", "beginner", "--games", "8", "--out", "run", *flags)
    run = ml.load_run("run")
    assert [scores(run, name) for name in run.strategies] == [
        scores_of_cell(i, run) for i in [0] * 3 + [-1] * 3
    ]


def test_the_parts_of_one_player_cannot_have_modules_of_one_name(capsys):
    for folder in ("old", "new"):
        write(f"{folder}/bot.py", "from helpers import part")
        write(f"{folder}/helpers.py", "def part(board): pass")
    assert command("bench", "-s", "Player(solver=['old/bot.py:part'], strategy='new/bot.py:part')") == 1
    assert "helpers.py, which is already imported" in capsys.readouterr().err


def test_a_library_outside_site_packages_is_not_the_users_code(monkeypatch):
    for package in ("installed_lib", "editable_lib"):
        write(f"libs/{package}/__init__.py", "CALLS = []\ndef first(board): CALLS.append(1)")
    write("libs/installed_lib-1.0.dist-info/RECORD", "installed_lib/__init__.py,,\n")
    write("libs/editable_lib-1.0.dist-info/RECORD", "editable_lib.pth,,\n")
    monkeypatch.syspath_prepend(Path("libs").resolve())
    import editable_lib
    import installed_lib

    assert is_users(editable_lib.__name__) and not is_users(installed_lib.__name__)
    before = version_of(installed_lib.first)
    installed_lib.first(None)
    assert version_of(installed_lib.first) == before
    assert not is_library_file(str(Path("notes-on-site-packages", "bot.py").resolve()))


def test_a_loaded_sweep_keeps_two_versions_of_a_player_apart():
    ml.sweep([NOVICE, "safest"], ["9x9/8", "9x9/12", "9x9/16"], 10, out="sweep")
    edited = ml.sweep([EDITED, "safest"], ["9x9/12"], 10, out="sweep")
    loaded = ml.load_sweep("sweep")
    assert [run.strategies for run in loaded.runs.values()] == [
        ["mine (earlier)", "safest"],
        ["mine", "safest"],
        ["mine (earlier)", "safest"],
    ]
    assert loaded.summary.loc["9x9/12"].equals(edited.summary.loc["9x9/12"])
    earlier = loaded.runs["9x9/8"]
    assert scores(earlier, "mine (earlier)") == scores(ml.benchmark(NOVICE, "9x9/8", 10))
    assert earlier.replay("mine (earlier)", 1).final.score == scores(earlier)[1]


@pytest.mark.slow
def test_a_sweep_notices_new_weights_on_a_new_board():
    for index, board in ((0, "9x9/8"), (-1, "9x9/12"), (-1, "9x9/16")):
        write("index", str(index))
        ml.sweep(reader(), [board], 4, out="sweep")
    names = ml.load_sweep("sweep").summary.index.get_level_values("strategy")
    assert list(names) == ["by_file (earlier)", "by_file", "by_file"]


def test_dask_and_pandas_read_only_the_games_on_show():
    write("layouts.csv", "layout,other_won\n010,1\n008,0\n")
    for player in (NOVICE, EDITED):
        run = ml.benchmark(player, "layouts.csv", size="3x3", out="run")
    assert len(list(Path("run/_earlier").iterdir())) == 1
    for table in (dd.read_parquet("run").compute(scheduler="sync"), pd.read_parquet("run")):
        assert table.seconds.tolist() == run.games.seconds.tolist()
