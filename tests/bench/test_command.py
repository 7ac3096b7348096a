import sys

import pytest

import minelab as ml
from minelab.cli import main


def bench(capsys, *arguments):
    with pytest.raises(SystemExit) as ending:
        main(["bench", *map(str, arguments)])
    return ending.value.code, "".join(capsys.readouterr())


def test_a_tournament_is_run_stored_and_shown(capsys, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "mine.py").write_text("def last(board):\n    return board.find('.')[-1]\n")
    strategies = ["-s", "safest", "-s", f"{tmp_path / 'mine.py'}:last"]
    status, printed = bench(capsys, "beginner", *strategies, "--games", 20, "--out", tmp_path / "run")
    assert status == 0 and "safest - last" in printed
    assert len(ml.load_run(tmp_path / "run").games) == 40
    assert bench(capsys, "show", tmp_path / "run", "--plot", tmp_path / "a.svg") == (0, printed)
    assert "<svg" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["exprt"], "is not beginner"),
        (["-s", "missing.py:f"], "cannot load missing.py"),
        (["-s", "best(0)"], "needs its name"),
        (["expert", "--lives", 0], "does not apply"),
        (["expert", "--plot", "a.txt"], "must end in"),
        (["show", "nowhere"], "holds no run"),
    ],
)
def test_mistakes_get_one_line(capsys, monkeypatch, arguments, cause):
    monkeypatch.setattr(sys, "path", list(sys.path))
    status, printed = bench(capsys, *arguments)
    assert status == 1 and cause in printed and printed.count("\n") == 1
