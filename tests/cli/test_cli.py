import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import minelab as ml
from minelab.cli import main

REAL_POSITION = Path(__file__).parents[3] / "shared/site/captures/160714-6-grid.txt"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("board.txt").write_text("# mines: 2\nF..\n121\n000\n")
    Path("damaged.txt").write_text("# mines: 2\n1x\n..\n")

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(list(arguments))
        return ended.value.code, *capsys.readouterr()

    return run


def test_solve_prints_the_plan(run):
    status, out, _ = run("solve", "board.txt")
    assert status == 0
    assert "Plan: 1 flag + 1 safe" in out and "1. flag  (2, 0)" in out


@pytest.mark.skipif(not REAL_POSITION.exists(), reason="the real captures are in ../shared, which is absent")
def test_solve_reads_a_real_position(run):
    status, out, _ = run("solve", str(REAL_POSITION))
    assert status == 0 and f"+ {len(ml.deduce(ml.load(REAL_POSITION)).safe)} safes" in out


@pytest.mark.parametrize("game", [["beginner"], ["endless", "--max-score", "50"]])
def test_play_is_the_same_game_when_recorded(run, game):
    plain, recorded = (
        run("play", *game, "--seed", "3"),
        run("play", *game, "--seed", "3", "--record", "g.jsonl"),
    )
    assert plain[0] == recorded[0] == 0
    assert plain[1].splitlines()[-1].split(";")[:2] == recorded[1].splitlines()[-1].split(";")[:2]
    assert str(ml.load("g.jsonl")) in recorded[1]


def test_a_recording_is_replaced_only_when_asked(run):
    status, _, err = run("play", "beginner", "--record", "board.txt")
    assert status == 1 and "--overwrite" in err and ml.load("board.txt").width == 3
    assert run("play", "beginner", "--record", "board.txt", "--overwrite")[0] == 0
    assert ml.load("board.txt").width == 9


@pytest.mark.parametrize(
    "command",
    [
        "bench beginner --games 2 --out run --plot",
        "bench show run --plot",
        "sweep beginner --games 2 --out run --plot",
        "compare board.txt --plot",
        "review board.txt --plot",
        "review board.txt --csv",
    ],
)
def test_a_file_in_the_way_is_refused_before_any_work(run, command):
    Path("mine.svg").write_text("my own figure")
    status, out, err = run(*command.split(), "mine.svg")
    assert (status, out) == (1, "") and "mine.svg exists" in err and "--overwrite" in err
    assert Path("mine.svg").read_text() == "my own figure" and not Path("run").exists()


@pytest.mark.parametrize(
    ("kind", "name"),
    [("walled", "walled-deep.json"), ("endless", "endless-bold.json"), ("skins", "board_weights.npz")],
)
def test_a_finished_fit_is_not_replaced_unasked(run, kind, name):
    Path(name).write_text("hours of work")
    status, _, err = run("fit", kind, ".", "--scale", "0.001")
    assert status == 1 and "--overwrite" in err and Path(name).read_text() == "hours of work"


def test_a_plot_is_replaced_when_asked_but_a_folder_never(run):
    Path("mine.svg").write_text("my own figure")
    assert run("compare", "board.txt", "--plot", "mine.svg", "--overwrite")[0] == 0
    assert "<svg" in Path("mine.svg").read_text("utf-8")
    Path("folder.svg").mkdir()
    status, out, err = run("compare", "board.txt", "--plot", "folder.svg", "--overwrite")
    assert (status, out) == (1, "") and "is a folder" in err


def test_compare_takes_files_and_bundled_games(run):
    status, out, _ = run("compare", "board.txt", "expert-won", "--method", "sat", "--bypass")
    assert status == 0 and "bypass_at" in out
    assert re.search(rf"^sat +{1 + len(ml.data.recording('expert-won'))} ", out, re.MULTILINE)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("solve absent.txt", "cannot read absent.txt"),
        ("solve damaged.txt", "line 2"),
        ("solve board.txt --mines 9", "total"),
        ("solve board.txt --csp magic", "'sat'"),
        ("play huge", "50x50/500"),
        ("play 2x2/9", "mines"),
        ("play expert --lives 2", "endless"),
        ("compare nothing", "expert-won"),
        ("compare damaged.txt", "in damaged.txt"),
    ],
)
def test_an_error_is_one_line(run, arguments, cause):
    status, out, err = run(*arguments.split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err


def test_what_the_code_page_lacks_is_escaped(tmp_path):
    ml.save(ml.Replay.from_moves([[0, 0, 1]], [("open", (0, 0))], player="扫雷"), tmp_path / "game.evf")
    command = [sys.executable, "-m", "minelab", "review", tmp_path, "--csv", tmp_path / "games.csv"]
    out = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert rb"\u626b\u96f7" in out and "扫雷" in (tmp_path / "games.csv").read_text("utf-8")


def test_an_error_cannot_steer_the_terminal(run, monkeypatch):
    def refuse(*_):
        raise ml.FormatError("one\ntwo \x1b[2J")

    monkeypatch.setattr(ml, "load", refuse)
    assert run("solve", "board.txt") == (1, "", "minelab: one\ntwo \N{REPLACEMENT CHARACTER}[2J\n")


@pytest.mark.parametrize("command", ["speed", "games"])
def test_a_measurement_says_how_to_get_ms_toollib(run, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "ms_toollib", None)
    status, _, error = run("bench", command)
    assert status == 1 and "pip install ms-toollib" in error
