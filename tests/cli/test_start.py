"""A command starts quickly because it loads only the libraries that it needs."""

import subprocess
import sys

import pytest

import minelab as ml
from minelab.cli import main

# The command ends with SystemExit, so the modules are listed at exit.
LISTING = """
import atexit, sys
from minelab.cli import main
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
main()
"""
# The first is a part of Numba's compiler, which a cached kernel does not need.
SLOW = {
    "numba.np.arraymath",
    "scipy.stats",
    "scipy.ndimage",
    "matplotlib",
    "distributed",
    "playwright",
    "PIL",
}


def modules_loaded(*arguments):
    child = subprocess.run([sys.executable, "-c", LISTING, *arguments], capture_output=True, text=True)
    assert not child.returncode, child.stderr
    return set(child.stderr.split())


def test_help_loads_no_numerical_library():
    loaded = modules_loaded("--help")
    assert "minelab.cli.solve" in loaded and not loaded & {"numpy", "numba", "scipy", "pandas", *SLOW}


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("solve guess.txt", {"scipy.special", "scipy.linalg", "pandas", "dask"}),
        ("analyse guess.txt --games 0 --effort 0", {"scipy.special", "scipy.linalg", "pandas", "dask"}),
        pytest.param("analyse guess.txt --games 2", set(), marks=pytest.mark.slow),
        pytest.param("compare guess.txt", {"scipy.linalg"}, marks=pytest.mark.slow),
        pytest.param("play beginner --seed 1", {"scipy.linalg", "pandas"}, marks=pytest.mark.slow),
    ],
)
def test_a_command_loads_only_what_it_needs(tmp_path, monkeypatch, command, unwanted):
    monkeypatch.chdir(tmp_path)
    ml.save(ml.data.positions("expert")[0], "guess.txt")
    with pytest.raises(SystemExit):
        main(command.split())  # This fills the cache of kernels.
    loaded = modules_loaded(*command.split())
    assert "numba" in loaded and not loaded & (SLOW | unwanted)


def test_a_file_that_a_strategy_leaves_open_is_flushed_at_exit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "board.txt").write_text("mines: 1\n1.\n..\n")
    (tmp_path / "own.py").write_text(
        "log = open('log.txt', 'w')\ndef pick(board):\n    log.write('asked')\n    return 1, 1\n"
    )
    modules_loaded("solve", "board.txt", "--strategy", "own:pick")
    assert (tmp_path / "log.txt").read_text() == "asked"
