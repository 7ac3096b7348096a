from pathlib import Path

import nbformat
import pytest
from browsers import open_browser
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def pictures(notebook):
    return sum(
        "image/png" in out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])
    )


@each_notebook
def test_it_runs_top_to_bottom_and_draws_its_pictures(path, tmp_path):
    if "ml.Browser(" in path.read_text(encoding="utf-8"):
        open_browser().close()  # skips where there is none
    notebook = nbformat.read(path, as_version=4)
    committed = pictures(notebook)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    assert pictures(notebook) == committed > 0


@each_notebook
def test_it_is_committed_executed_small_and_with_its_findings(path):
    cells = nbformat.read(path, as_version=4).cells
    counts = [cell.execution_count for cell in cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert path.stat().st_size < 600_000
    assert cells[-1].source.startswith("## What we found")
