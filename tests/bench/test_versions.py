import os
import pickle
import subprocess
import sys

import pytest

from minelab.bench.workers.pickling import pickled_with_modules as pickled
from minelab.bench.workers.versions import version_of
from minelab.core.sources import sources_version

CELL = """
import functools, dataclasses, enum, math, re
from random import random
import numpy as np
WEIGHTS, TAGS, PATTERN, UNUSED = np.array([1.5, 2]), {"a", "b", "c"}, re.compile("x+"), 7

class Side(enum.Enum):
    LEFT = 10

@dataclasses.dataclass
class Scale:
    by: int = 11
    @property
    def twice(self): return self.by * 12
    @staticmethod
    def shift(): return 13

@functools.cache
def cached(): return 14

def helper(depth): return helper(depth - 1) if depth else math.sqrt(15) + cached()

def make(bias, scale):
    def strategy(board, power=16, *, floor=17):
        'Says what it does.'
        extra = [WEIGHTS[0] + helper(1) + random() for tag in TAGS if tag in {"x", "y", "z"}]
        return bias + scale.twice + scale.shift() + Side.LEFT.value, extra, PATTERN
    return strategy

strategy = functools.partial(make(18, Scale(19)), floor=20)
"""


def defined(source, file="<cell 1>"):
    names = {"__name__": "__main__"}
    exec(compile(source, file, "exec"), names)
    return names["strategy"]


def test_layout_comments_and_unused_values_do_not_count():
    moved = "\n\n# a note" + CELL.replace("'Says what it does.'", "").replace("), 7", "), 8")
    assert version_of(defined(moved, "<cell 9>")) == version_of(defined(CELL))


@pytest.mark.parametrize("text", [*map(str, range(10, 21)), "1.5", '"b"', '"y"', "x+", "sqrt"])
def test_everything_that_it_uses_counts(text):
    other = {"sqrt": "log", "x+": "x*"}.get(text, text[0] + "9" + text[1:])
    assert version_of(defined(CELL.replace(text, other))) != version_of(defined(CELL))


def test_calling_or_sending_it_changes_nothing():
    strategy = defined(CELL)
    before = version_of(strategy)
    assert pickle.loads(pickled(strategy))(None) == strategy(None)
    assert version_of(strategy) == before


def test_it_is_the_same_in_another_process():
    script = CELL + "from minelab.bench.workers.versions import version_of; print(version_of(strategy))"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.strip() == version_of(defined(CELL))


@pytest.mark.parametrize(
    "cell", ["import aids\ndef strategy(b): return aids.f()", "def strategy(b):\n import aids"]
)
def test_the_users_own_modules_count(tmp_path, monkeypatch, cell):
    monkeypatch.syspath_prepend(tmp_path)
    versions = set()
    for value in (1, 22):
        (tmp_path / "aids.py").write_text(f"def f(): return {value}")
        versions.add(version_of(defined(cell)))
        sys.modules.pop("aids", None)
    assert len(versions) == 2


def test_built_in_code_and_numbers_count_and_comments_do_not(tmp_path):
    def version(code, numbers):
        (tmp_path / "a.py").write_text(code)
        (tmp_path / "fitted.json").write_text(numbers)
        return sources_version(tmp_path)

    plain = version("x = 1", "[1]")
    assert version('"""Words."""\n\nx = 1  # more', "[1]") == plain
    assert plain not in (version("x = 2", "[1]"), version("x = 1", "[2]"))


def test_a_worker_gets_the_code_that_was_imported_not_the_file(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "aids.py").write_text("def strategy(board): return 1")
    sent = pickled(defined("from aids import strategy"))
    del sys.modules["aids"]
    (tmp_path / "aids.py").write_text("def strategy(board): return 22")
    assert pickle.loads(sent)(None) == 1
