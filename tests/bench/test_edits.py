"""Many kinds of edit to a player, between two calls that store their games in one folder.

An edit is written as [[before|after]], in a notebook's cell or in the files beside it. The cell defines `play`.
All the players take part in the same few tournaments, since starting a worker takes most of the time.
"""

import importlib
import os
import re
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

import minelab as ml
from minelab.bench import reuse
from minelab.bench.workers.user_modules import ModuleScope

pytestmark = pytest.mark.slow

GAMES = 6
PRELUDE = """
import dataclasses, enum, functools, json, os, pathlib, types
import numpy as np
import minelab as ml
def at(board, i=0, j=0): return board.find(".")[i]
"""
INDEX = "[[0|-1]]"  # the first hidden cell, or the last
CHOOSE = f"def choose(board): return board.find('.')[{INDEX}]"
SETTING = "K = 0\ndef choose(board): return board.find('.')[K]"
LOCK = "import threading\nLOCK = threading.Lock()\n"


def case(cell, **files):
    """In the name of a file, `__` stands for a slash, and the last `_` for a dot."""
    named = {".".join(name.rsplit("_", 1)).replace("__", "/"): text for name, text in files.items()}
    return cell, {name.replace("INIT", "__init__"): text for name, text in named.items()}


def returning(index, before="", **files):
    return case(f"{before}\ndef play(board): return at(board, {index})", **files)


EDITS = {
    "constant": returning(INDEX),
    "operator": returning("0 [[*|-]] 1"),
    "renamed keyword": returning("[[j|i]]=-1"),
    "swapped keywords": returning("[[i=0, j=-1|j=0, i=-1]]"),
    "swapped arguments": returning("f(0, -1)", "def f([[a, b|b, a]]): return a"),
    "other function": returning("[[max|min]](0, -1)"),
    "other library function": returning("int(f(-0.5))", "f = np.[[ceil|floor]]"),
    "default": case(f"def play(board, i={INDEX}): return at(board, i)"),
    "keyword-only default": case(f"def play(board, *, i={INDEX}): return at(board, i)"),
    "global": returning("K", f"K = {INDEX}"),
    "global dict": returning("K['i']", f"K = dict(i={INDEX})"),
    "order of a dict": returning("next(iter(K))", "K = {[[0: 1, -1: 1|-1: 1, 0: 1]]}"),
    "global set": returning("min(K)", f"K = {{3, {INDEX}}}"),
    "array changed in place": returning("K[0]", f"K = np.zeros(2, int); K[0] = {INDEX}"),
    "masked array": returning("K.min()", "K = np.ma.array([0, -1], mask=[0, [[1|0]]])"),
    "data frame": returning("K.i[0]", f"import pandas; K = pandas.DataFrame(dict(i=[{INDEX}]))"),
    "namespace": returning("K.i", f"K = types.SimpleNamespace(i={INDEX})"),
    "seed of a generator": returning("R.integers(2) - 1", "R = np.random.default_rng([[1|2]])"),
    "helper of a helper": returning("f()", f"def g(): return {INDEX}\ndef f(): return g()"),
    "cached helper": returning("f()", f"@functools.cache\ndef f(): return {INDEX}"),
    "table of functions": returning("F['a']()", f"F = dict(a=lambda: {INDEX})"),
    "function attribute": returning("at.k", f"at.k = {INDEX}"),
    "comprehension": returning(f"[{INDEX} for _ in 'a'][0]"),
    "caught error": returning(
        "f()",
        "def f():\n try: return {}[0]\n except [[KeyError|IndexError]]: return 0\n except Exception: return -1",
    ),
    "indentation": returning("f()", "def f(i=0):\n if i:\n  i = 1\n [[ |]]i = -1\n return i"),
    "closure": case(f"def make(i): return lambda board: at(board, i)\nplay = make({INDEX})"),
    "partial": case(f"play = functools.partial(at, i={INDEX})"),
    "named partial": case(f"play = functools.update_wrapper(functools.partial(at, i={INDEX}), at)"),
    "decorator": case(
        "def using(i):\n return lambda f: functools.wraps(f)(lambda board: f(board, i))\n"
        f"@using({INDEX})\ndef play(board, i): return at(board, i)"
    ),
    "class attribute": case(f"class B:\n i = {INDEX}\n def __call__(s, b): return at(b, s.i)\nplay = B()"),
    "instance attribute": case(
        f"class B:\n def go(s, b): return at(b, s.i)\no = B(); o.i = {INDEX}; play = o.go"
    ),
    "slot": returning("o.i", f"class B: __slots__ = ['i']\no = B(); o.i = {INDEX}"),
    "base class": returning("B().f()", f"class A:\n def f(s): return {INDEX}\nclass B(A): pass"),
    "property": returning("B().i", f"class B:\n @property\n def i(s): return {INDEX}"),
    "class method": returning("B.f()", f"class B:\n @classmethod\n def f(c): return {INDEX}"),
    "__new__": returning("B()", f"class B:\n def __new__(c): return {INDEX}"),
    "dataclass default": returning("B().i", f"@dataclasses.dataclass\nclass B:\n i: int = {INDEX}"),
    "enum": returning("E.A.value", f"class E(enum.Enum):\n A = {INDEX}"),
    "stage": case(f"play = ml.Player([lambda b: ([at(b, {INDEX})], [])], 'random')"),
    "built-in stages": case("play = ml.Player([[[|'sat']]], at)"),
    "policy": case(
        "play = ml.Batched(lambda p: [[-|+]]np.arange(p[0].size).reshape(p[0].shape) + np.zeros(p.shape))"
    ),
    "policy's file": case(
        "play = ml.Batched(lambda p: np.load('HERE/w.npy') * np.ones(p.shape).cumsum(axis=1))",
        w_npy="[[-1|1]]",
    ),
    "imported function": case("from HERE.aid import choose as play", aid_py=CHOOSE),
    "imported module": returning("aid.K", "from HERE import aid", aid_py=f"K = {INDEX}"),
    "module setting": case(f"from HERE import aid; aid.K = {INDEX}; play = aid.choose", aid_py=SETTING),
    "setting of a module that is passed": returning(
        "f(aid)", f"from HERE import aid; aid.K = {INDEX}\ndef f(m): return m.K", aid_py=SETTING
    ),
    "setting found by getattr": returning(
        "getattr(aid, 'K')", f"from HERE import aid; aid.K = {INDEX}", aid_py=SETTING
    ),
    "setting beside a lock": case(
        f"from HERE import aid; aid.K = {INDEX}; play = aid.choose",
        aid_py=f"{LOCK}K = 0\ndef choose(board):\n with LOCK: return board.find('.')[K]",
    ),
    "setting of a class beside a lock": case(
        f"from HERE import aid; aid.B.k = {INDEX}; play = aid.B()",
        aid_py=f"{LOCK}class B:\n k = 0\n def __call__(s, board):\n  with LOCK: return board.find('.')[s.k]",
    ),
    "setting of an object with a lock": case(
        f"from HERE import aid; aid.S.k = {INDEX}; play = aid.choose",
        aid_py=f"{LOCK}import types\nS = types.SimpleNamespace(k=0, lock=LOCK)\n"
        "def choose(board): return board.find('.')[S.k]",
    ),
    "function replaced beside a lock": case(
        f"from HERE import aid; aid.k = lambda: {INDEX}; play = aid.choose",
        aid_py=f"{LOCK}def k(): return 1\ndef choose(board):\n with LOCK: return board.find('.')[k()]",
    ),
    "inner import": case("def play(b):\n import HERE.aid\n return HERE.aid.choose(b)", aid_py=CHOOSE),
    "inner from-import": case("def play(b):\n from HERE import aid\n return aid.choose(b)", aid_py=CHOOSE),
    "inner relative import": case(
        "from HERE.bot import play",
        INIT_py="",
        bot_py="def play(b):\n from .aid import choose\n return choose(b)",
        aid_py=CHOOSE,
    ),
    "inner import's import": case(
        "def play(b):\n from HERE.aid import choose\n return choose(b)",
        aid_py="from .deep import choose",
        deep_py=CHOOSE,
    ),
    "setting of an inner import": case(
        f"import HERE.aid; HERE.aid.K = {INDEX}\ndef play(b):\n from HERE.aid import choose\n return choose(b)",
        aid_py=SETTING,
    ),
    "computed import": returning(
        "importlib.import_module('.'.join(['HERE', 'aid'])).K", "import importlib", aid_py=f"K = {INDEX}"
    ),
    "file that is run": returning(
        "runpy.run_path('HERE/aid.py')['K']", "import runpy", aid_py=f"K = {INDEX}"
    ),
    "file read by the cell": returning("K", "K = np.load('HERE/w.npy')", w_npy=INDEX),
    "file read on each move": returning(
        "int(pathlib.Path('HERE', 'k').with_suffix('.txt').read_text())", k_txt=INDEX
    ),
    "file read on first use": returning(
        "f()", "@functools.cache\ndef f(): return np.load(os.path.join('HERE', 'w.npy'))", w_npy=INDEX
    ),
    "file read by an inner import": case(
        "def play(b):\n from HERE.aid import K\n return at(b, K)",
        aid_py="import json, pathlib\nK = json.loads(pathlib.Path(__file__).with_name('k.json').read_text())",
        k_json=INDEX,
    ),
    "file read by a thread": returning(
        "Pool(1).submit(np.load, 'HERE/w' + os.extsep + 'npy').result()",
        "from concurrent.futures import ThreadPoolExecutor as Pool",
        w_npy=INDEX,
    ),
    "file read by compiled code": returning(
        "pq.ParquetFile('HERE/k.parquet').read()['k'][0].as_py()",
        "import pyarrow.parquet as pq",
        k_parquet=INDEX,
    ),
    "file that appears": returning("-os.path.exists('HERE/last.txt')", last_txt="[[MISSING|]]"),
    "new checkpoint": returning(
        "np.load(max(pathlib.Path('HERE').glob('*.npy')))", a_npy="0", b_npy="[[MISSING|-1]]"
    ),
    "database": returning(
        "sqlite3.connect(os.path.join('HERE', 'k.db')).execute('select k from t').fetchone()[0]",
        "import sqlite3",
        k_db=INDEX,
    ),
    "another program": returning(
        "int(subprocess.check_output([sys.executable, '-IS', 'HERE/k.py']))",
        "import subprocess, sys",
        k_py=f"print({INDEX})",
    ),
    "environment variable": returning("int(os.environ['HERE'])", f"os.environ['HERE'] = '{INDEX}'"),
    "environment variable that appears": returning(
        "int(os.getenv('HERE', 0))", "[[|os.environ['HERE'] = '-1']]"
    ),
}
# Nothing that these players read gives the edit away, so only the sample of games can.
UNSEEN_EDITS = {
    "size of a file": returning("-os.path.getsize(os.path.join('HERE', 'k.txt'))", k_txt="[[|a]]"),
}
HARMLESS = {
    "nothing": returning("0"),
    "built-in": case("play = ml.Best([[|endgame=ml.Best().endgame]])"),
    "comment": case("[[|# a note\n]]def play(board):\n[[| # another\n]] return at(board)"),
    "comment before an inner class": case("[[|# a note\n]]def play(b):\n class A: i = 0\n return at(b, A.i)"),
    "docstring": case("def play(board):\n [[|'Opens the first cell.']]\n return at(board)"),
    "docstring of a class": returning("B.i", "class B:\n [[|'Holds an index.']]\n i = 0"),
    "comment before a dataclass": returning(
        "B().i", "[[|# a note\n]]@dataclasses.dataclass\nclass B:\n i: int = 0"
    ),
    "line breaks": case("def play(board):\n try:[[ |\n  ]]return at([[|\n]]board)\n except KeyError: pass"),
    "annotations": case("def play(board[[|: ml.Board]])[[| -> tuple]]: return at(board)"),
    "unused global": returning("0", f"UNUSED = {INDEX}"),
    "unused function": returning("0", f"def unused(): return {INDEX}"),
    "comment in a module": case("from HERE.aid import choose as play", aid_py=f"[[|# a note\n]]{SETTING}"),
    "comment in an inner import": case(
        "def play(b):\n from HERE import aid\n return aid.choose(b)", aid_py=f"[[|# a note\n]]{SETTING}"
    ),
    "inner import that the cell has made": case(
        "[[|import HERE.aid]]\ndef play(b):\n from HERE import aid\n return aid.choose(b)", aid_py=SETTING
    ),
    "module with a lock": case(
        "from HERE.aid import choose as play",
        aid_py=f"[[|# a note\n]]{LOCK}def choose(board):\n with LOCK: return board.find('.')[0]",
    ),
    "library imported in the function": case("def play(b):\n import scipy.special\n return at(b)"),
    "file saved again": returning("np.load('HERE/w.npy')", w_npy="0"),
    "other file": returning("np.load('HERE/w.npy')", w_npy="0", other_npy=INDEX),
    "other environment variable": returning(
        "int(environ.get('HERE_INDEX', 0))", f"from os import environ; environ['HERE'] = '{INDEX}'"
    ),
    "its own log": case(
        "def play(b):\n with open('HERE/log.txt', 'a') as f: print(1, file=f)\n return at(b)"
    ),
    "its own scratch file": returning(
        "f()",
        "import tempfile\ndef f():\n with tempfile.TemporaryDirectory() as d:\n"
        "  pathlib.Path(d, 'k').write_text('0')\n  return int(pathlib.Path(d, 'k').read_text())",
    ),
    "seeded random numbers": returning("random.randrange(2) - np.random.randint(2)", "import random"),
    "edit under one version": case(f"play = ml.Player(strategy=lambda b: at(b, {INDEX}), version='1')"),
}
EDITS["new version"] = case(f"play = ml.Player(strategy=lambda b: at(b, {INDEX}), version='[[1|2]]')")
EDITS["built-in part under one version"] = case("play = ml.Player([[[|'sat']]], at, version='1')")
CASES = EDITS | UNSEEN_EDITS | HARMLESS


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.unlink(missing_ok=True)
    if text == "MISSING":
        return
    if path.suffix == ".npy":
        np.save(path, int(text))
    elif path.suffix == ".parquet":
        pd.DataFrame({"k": [int(text)]}).to_parquet(path)
    elif path.suffix == ".db":
        with closing(sqlite3.connect(path)) as database:
            database.executescript(f"create table t as select {text} as k")
    else:
        path.write_text(text)


def players(edited):
    """As after a restart of Python, before the edits or after them."""
    found = {}
    for number, (name, (cell, files)) in enumerate(CASES.items()):

        def text(template, here=f"case{number}"):
            chosen = re.sub(r"(?s)\[\[(?!\[)(.*?)\|(.*?)\]\]", lambda match: match[1 + edited], template)
            return chosen.replace("HERE", here)

        Path(text("HERE")).mkdir(exist_ok=True)
        for file, template in files.items():
            write(Path(text("HERE"), file), text(template))
        importlib.invalidate_caches()
        names = {"__name__": "__main__"}
        exec(compile(text(PRELUDE + cell), f"<cell {edited}>", "exec"), names)
        found[name] = names["play"]
    return found


class Runs(NamedTuple):
    old: ml.Run
    rerun: ml.Run
    unsampled: ml.Run  # a rerun in which the games of the sample all happen to agree
    fresh: ml.Run
    here: dict  # the scores of `ml.play`, with the edits


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    def played(entrants, out):
        return ml.benchmark(entrants, "beginner", GAMES, out=out)

    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("edits"))
        patch.syspath_prepend(folder)
        patch.setattr(sys, "dont_write_bytecode", True)
        patch.setenv("PYTHONDONTWRITEBYTECODE", "1")
        patch.setattr("minelab.bench.run_missing.CLUSTER_PAYS_AFTER", 600)
        patch.setattr("minelab.bench.run_missing._MOST_GAMES_TRIED_IN_ONE_CHILD", 10**6)
        variables = set(os.environ)
        with ModuleScope():
            old = played(players(False), "run")
        shutil.copytree("run", "copy")
        with ModuleScope():
            edited = players(True)
            rerun, fresh = played(edited, "run"), played(edited, None)
            patch.setattr(reuse, "_COMPARED", [])
            unsampled = played(edited, "copy")
            here = {
                name: [ml.play(fresh.game(n), edited[name]).score for n in range(GAMES)] for name in EDITS
            }
        for name in os.environ.keys() - variables:
            del os.environ[name]
    return Runs(old, rerun, unsampled, fresh, here)


def games(run, name):
    return run.games[run.games.strategy == name][["guesses", "score"]].to_numpy().tolist()


@pytest.mark.parametrize("name", EDITS | UNSEEN_EDITS)
def test_an_edit_gives_the_fresh_games(runs, name):
    assert games(runs.rerun, name) == games(runs.fresh, name) != games(runs.old, name)
    assert runs.rerun.reused[name] == 0


@pytest.mark.parametrize("name", EDITS | UNSEEN_EDITS)
def test_an_edit_is_noticed_even_if_the_sample_misses_it(runs, name):
    assert runs.unsampled.reused[name] == (GAMES if name in UNSEEN_EDITS else 0)


@pytest.mark.parametrize("name", [name for name in EDITS if name != "seed of a generator"])
def test_a_tournament_plays_the_player_that_play_does(runs, name):
    assert [score for _, score in games(runs.fresh, name)] == runs.here[name]


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_edit_reuses_the_games(runs, name):
    assert runs.rerun.reused[name] == GAMES
    assert games(runs.rerun, name) == games(runs.old, name)
