"""Runs a notebook on an input other than its own: in a kernel, or more cheaply in this process."""

import ast
import copy
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import matplotlib.pyplot as plt
import nbformat
from browsers import open_browser
from IPython.display import Markdown

FOLDER = Path(__file__).parents[1] / "notebooks"


def read(number):
    (path,) = FOLDER.glob(f"{number}-*.ipynb")
    return nbformat.read(path, as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def with_input(notebook, changes):
    """A copy whose input cell ends with these assignments, as if its reader had edited it."""
    notebook = copy.deepcopy(notebook)
    given, *rest = code_cells(notebook)
    assert assigned(changes) <= assigned(given.source), "the input cell has no such name"
    given.source += f"\n{changes}"
    if any("ml.Browser(" in cell.source or "ml.Bot.start(" in cell.source for cell in rest):
        open_browser().close()  # skips where there is none
    return notebook


def assigned(source):
    return {line.targets[0].id for line in ast.parse(source).body if isinstance(line, ast.Assign)}


class Result(NamedTuple):
    names: dict  # the notebook's variables
    shown: list  # the values that it displayed

    @property
    def findings(self):
        """What the notebook concludes, on one line."""
        *_, last = (value for value in self.shown if isinstance(value, Markdown))
        return " ".join(last.data.split())


def run_here(number, changes):
    """Run a notebook in this process and in an empty folder. Its figures are built, but not turned into pixels."""
    result = Result({"__name__": "__main__"}, [])

    def display(*values, **_):
        result.shown.extend(values)
        for value in values:
            if hasattr(value, "_view"):
                value.draw()

    with patch("IPython.display.display", display), plt.ioff(), TemporaryDirectory() as folder, chdir(folder):
        for index, cell in enumerate(code_cells(with_input(read(number), changes))):
            tree, name = ast.parse(cell.source), f"<code cell {index}>"
            shown = (
                tree.body.pop().value
                if isinstance(tree.body[-1], ast.Expr)
                else ast.parse("None").body[0].value
            )
            exec(compile(tree, name, "exec"), result.names)
            display(eval(compile(ast.Expression(shown), name, "eval"), result.names))
            plt.close("all")
    return result


def findings(number, changes):
    return run_here(number, changes).findings
