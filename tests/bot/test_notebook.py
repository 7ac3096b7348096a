"""The bot's notebook, in a real kernel that is restarted between its two halves."""

import re
from contextlib import suppress

import pytest
from bots import assert_agrees, processes_of
from jupyter_client.manager import start_new_kernel
from notebook_runs import code_cells, read, with_input
from processes import is_gone

import minelab as ml


def run(client, sources):
    """Return what the cells showed."""
    shown = []
    for source in sources:
        reply = client.execute_interactive(
            source, timeout=600, output_hook=lambda message: shown.append(message["content"].get("data", {}))
        )["content"]
        assert reply["status"] == "ok", reply
    return shown


@pytest.mark.slow
@pytest.mark.parametrize("is_abrupt", [False, True])
def test_the_bot_outlives_a_restart_and_one_of_its_deaths_is_explained(is_abrupt, tmp_path):
    cells = code_cells(with_input(read("19"), "watch = 0; lives = 1; points_per_life = None"))
    half = next(place for place, cell in enumerate(cells) if "after-restart" in cell.metadata.get("tags", ()))
    sources = [cell.source for cell in cells]
    if is_abrupt:  # The player is then one that only the first kernel knew.
        own = "def player(board):\n    return ml.guess(board, 'safest').cell\n"
        sources[1] = own + sources[1].replace("headless=", "player=player, headless=")
    manager, client = start_new_kernel(cwd=str(tmp_path))
    try:
        assert any("image/png" in data for data in run(client, sources[:half]))
        bot, kernel = ml.Bot(tmp_path / "runs/night"), manager.provisioner.pid
        processes = processes_of(bot)
        manager.interrupt_kernel()
        manager.restart_kernel(now=is_abrupt)
        client.wait_for_ready(180)
        assert manager.provisioner.pid != kernel and not any(map(is_gone, processes[:2]))
        *_, findings = (
            data["text/markdown"] for data in run(client, sources[half:]) if "text/markdown" in data
        )
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
        with suppress(ml.FormatError):
            ml.Bot(tmp_path / "runs/night").stop()
    assert "was still running" in findings and re.search(r"died at [\d,]+ points. It lost 1 life", findings)
    assert all(map(is_gone, processes)) and set(bot.games.ended_by) <= {"death", "stop"}
    assert_agrees(bot)
