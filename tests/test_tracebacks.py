"""What a notebook prints for an error or a stop, in a real kernel."""

import re

import pytest
from jupyter_client.manager import start_new_kernel

pytestmark = pytest.mark.slow

STRATEGY = """
def mine(board):
    cells = board.find(".")
    return random.choice(cells[:0])
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    manager, client = start_new_kernel(cwd=str(tmp_path_factory.mktemp("kernel")))

    def run(code, stop=False):
        """The lines of the traceback. With `stop`, the stop button is pressed once the cell has printed."""
        lines = []

        def read(message):
            if message["msg_type"] == "error":
                text = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(message["content"]["traceback"]))
                lines.extend(text.splitlines())
            elif "image/png" in message["content"].get("data", ()):
                lines.append("a picture")
            elif stop and "waiting" in message["content"].get("text", ""):
                manager.interrupt_kernel()

        client.execute_interactive(code, timeout=600, stop_on_error=False, output_hook=read)
        return lines

    run.own_error_before_import = run("def own():\n    return 1 / 0\nown()")
    assert not run("import random, time\nimport minelab as ml" + STRATEGY)
    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_an_error_of_minelab_is_short_and_the_full_traceback_is_one_call_away(run):
    lines = run("width = 0\nml.load('1.\\n1.', mines='many')")
    assert lines[0] == "UsageError: mines must be a whole number or 'unknown', not 'many'"
    assert lines[1].startswith("in line 2 of Cell") and "ml.load(" in lines[2] and len(lines) == 4
    assert "loading.py" in "".join(run("%tb"))


@pytest.mark.parametrize(
    "call",
    [
        "ml.play(ml.Game(9, 9, 30, seed=1), mine)",
        "ml.benchmark([mine], 'expert', games=2, workers=1, progress=False)",
    ],
)
def test_an_error_in_a_strategy_shows_the_users_line_first(run, call):
    lines = run(call)
    assert (
        lines[0].startswith("in mine, line 5 of Cell") and lines[1] == "    return random.choice(cells[:0])"
    )
    assert "IndexError" in lines[2] and len(lines) == 6


def test_an_impossible_board_is_drawn_once_above_its_message(run):
    lines = run("ml.deduce(ml.load('1.\\n2.', mines=1))")
    assert lines.count("a picture") == 1 and lines[1].startswith("ImpossibleBoard: no layout fits")


def test_the_stop_button_prints_a_few_lines(run):
    slow = "def slow(board):\n    print('waiting', flush=True)\n    time.sleep(600)\n"
    lines = run(slow + "ml.play(ml.Game(9, 9, 30, seed=1), slow)", stop=True)
    assert "KeyboardInterrupt: stopped" in lines and len(lines) <= 6


def test_errors_and_stops_outside_minelab_are_left_to_ipython(run):
    def without_cell_numbers(lines):
        return [re.sub(r"In\[\d+\]", "", line) for line in lines]

    after = run("def own():\n    return 1 / 0\nown()")
    assert without_cell_numbers(after) == without_cell_numbers(run.own_error_before_import)
    stopped = run("print('waiting', flush=True)\ntime.sleep(600)", stop=True)
    assert "Traceback (most recent call last)" in stopped[1]
