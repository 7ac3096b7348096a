import json
import re
from pathlib import Path

import nbformat
import pytest
from jupyter_client import KernelManager
from nbclient import NotebookClient
from notebook_runs import FOLDER, code_cells, findings, read, with_input

import minelab as ml

SHARED = Path(__file__).resolve().parents[2] / "shared"
NUMBERS = sorted(path.name[:2] for path in FOLDER.glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("number", NUMBERS)

# The committed outputs come from the notebooks' own inputs, which take minutes.
SMALL = {
    "01": "games = 5",
    "02": "recording = 'beginner-won'",
    "03": "recordings = ['expert-lost']; thresholds = [2]",
    "04": "recording = 'endless-22'; densities = [0.3, 0.36]; games = 2; max_score = 500",
    "05": "seed = 2; steps = 3",
    "06": "level = 'beginner'; games = 40",
    "07": "games = 4",
    "08": "games = 2; max_score = 1500; densities = [0.2, 0.33]",
    "10": "boards = boards[:3]",
    "11": "recording = 'expert-lost'; max_score = 200",
    "12": "sums = 200; hardest = 2; questions = 6",
    "13": "level = 'beginner'; games = 6",
    "14": "level = 'beginner'; games = 3; thresholds = [2]",
    "15": "sizes = ['8x8']; densities = [0.1, 0.4]; games = 4",
    "17": "positions = 400; updates = 5; games = 6",
    "18": "size = (9, 9, 10); densities = [0.1, 0.5]; boards = 5",
}

FEW_GAMES = "size = (9, 9, 10); games = 2"
OTHER_INPUTS = [
    ("01", f"position = '# mines: 1\\n1.\\n..'; {FEW_GAMES}", "prove 0 safe and 0 mined. A guess is needed"),
    ("01", f"position = '# mines: 1\\n1.\\n11'; {FEW_GAMES}", "prove 0 safe and 1 mined. No guess is needed"),
    (
        "01",
        "position = '# density: 0.3\\n121'; size = (3, 3, 0); games = 2",
        "prove 8 safe .* wins 2 of 2 games",
    ),
    ("02", "recording = 'expert-lost'; number = 0", "was lost. It took a risk on 5 of"),
    ("03", "recordings = ['beginner-won']; thresholds = [3]", "on 0 of 3 boards.*`bypass_at=3`"),
    ("03", "recordings = ['endless-22']; thresholds = [1]", "SAT misses 0 .* `one_pass` 0"),
    (
        "04",
        "clues = '3'; recording = 'beginner-won'; densities = [0.12]; games = 1",
        "are 3.00 at density 0.12",
    ),
    ("06", "level = '3x3/0'; games = 1", r"wins 100.0% .* \*\*not told apart from\*\* `safest`"),
    (
        "06",
        "ours = lambda board: board.find('.')[0]; level = '6x6/8'; games = 100",
        r"\*\*behind\*\* `safest`",
    ),
    (
        "07",
        "size = (3, 3, 0); games = 1",
        "in 0 of its 0 guesses.*Shown to help, in points of win rate: look-ahead",
    ),
    ("08", "density = 0.15; games = 1; max_score = 300; densities = [0.15]", "`safest` lost no life"),
    ("09", "moves = []", "Forced guesses: none.* No mine was hit"),
    ("09", "moves = moves[:6]", "Needless risks: 1. The riskiest was move 5, at 37.0%.* No mine was hit"),
    ("09", "most_pictures = 0", "Needless risks: 2.* Move 17 hit a mine: a needless risk"),
    (
        "09",
        f"file = {str(ml.data.folder('data') / 'recordings/expert-lost.jsonl')!r}",
        "mine: a forced guess",
    ),
    ("10", "position = '# mines: 1\\n.1.'; cell = (0, 0); boards = []", r"\(0, 0\) is uncertain.* 50.0%"),
    ("11", "recording = 'beginner-won'; position = '# mines: 1\\n1.'; max_score = 99", "0 safe and 1 mined"),
    ("12", "largest = 2; sums = 10; hardest = 1; questions = 1", "Of 20 draws.* Of 1 draws"),
    (
        "13",
        "stage = lambda board: ([], []); level = '3x3/0'; games = 1",
        r"100.0% .* 0 wrong .* apart from\*\* `sat`",
    ),
    ("14", "level = '5x5/3'; games = 2; thresholds = [3]", "on 2 games.*bypass at 3"),
    ("15", "sizes = ['6x6', '9x5']; densities = [0.05]; games = 2", r"SAT\*\* does not pass a half"),
]


def outputs(notebook):
    return [output for cell in code_cells(notebook) for output in cell.outputs]


def shown(notebook, kind):
    return [output.data[kind] for output in outputs(notebook) if kind in output.get("data", {})]


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    """One for all the notebooks, since loading the libraries takes longer than most of them."""
    manager = KernelManager(client_class="jupyter_client.asynchronous.AsyncKernelClient")
    manager.start_kernel(cwd=tmp_path_factory.mktemp("notebooks"))
    yield manager
    manager.shutdown_kernel()


@each_notebook
def test_it_runs_in_a_kernel_and_shows_pictures_and_findings(number, kernel):
    notebook = with_input(read(number), SMALL.get(number, ""))
    notebook.cells.insert(0, nbformat.v4.new_code_cell("%reset -f"))
    client = NotebookClient(notebook, kernel, timeout=600)
    try:
        client.execute()
    finally:
        client.kc.stop_channels()
    assert shown(notebook, "image/png") and shown(notebook, "text/markdown")
    assert not [output for output in outputs(notebook) if "Warning" in output.get("text", "")]


@pytest.mark.parametrize(("number", "changes", "finding"), OTHER_INPUTS, ids=[row[0] for row in OTHER_INPUTS])
def test_its_findings_follow_its_input(number, changes, finding):
    assert re.search(finding, findings(number, changes))


@pytest.mark.parametrize("name", ml.data.recordings())
def test_any_bundled_recording_is_taken_step_by_step(name):
    assert f"of {len(ml.data.recording(name))} steps" in findings("02", f"recording = {name!r}")


@pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent: it holds other people's games")
def test_real_games_are_reviewed_won_or_lost():
    for line in (SHARED / "replays/index.jsonl").read_text("utf-8").splitlines():
        path = SHARED / "replays" / json.loads(line)["file"]
        assert findings("09", f"file = {str(path)!r}; most_pictures = 1").endswith("No mine was hit.")
    assert "Move 66 hit a mine" in findings("09", f"file = {str(SHARED / 'rawvf/freesweeper-lost.rawvf')!r}")


@each_notebook
def test_it_begins_with_its_input_and_ends_with_computed_findings(number):
    notebook = read(number)
    given, *_, last = code_cells(notebook)
    assert given.metadata.tags == ["parameters"] and not given.outputs
    assert notebook.cells[notebook.cells.index(last) - 1].source == "## What we found"
    assert "text/markdown" in last.outputs[-1].data


@each_notebook
def test_it_is_committed_executed_and_small(number):
    notebook = read(number)
    counts = [cell.execution_count for cell in code_cells(notebook)]
    assert counts == list(range(1, len(counts) + 1))
    assert shown(notebook, "image/png") and len(nbformat.writes(notebook)) < 600_000


@each_notebook
def test_its_outputs_hold_no_error_no_compile_message_and_no_path(number):
    notebook = read(number)
    assert "error" not in [output.output_type for output in outputs(notebook)]
    texts = [output.get("text", "") for output in outputs(notebook)]
    texts += [text for kind in ("plain", "html", "markdown") for text in shown(notebook, f"text/{kind}")]
    unwanted = re.compile(r"[Cc]ompiling|Warning|Traceback|(?<![\w/:<])/\w+/\w|\b[A-Z]:\\")
    assert not list(filter(unwanted.search, texts))
