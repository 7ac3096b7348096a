"""The cells that a step captured, against those that its host was really asked for."""

import pytest
from notebook_runs import findings

import minelab as ml
from minelab.playing.captured import cells_captured


def spied_on(game, path, monkeypatch):
    """For each recorded step, the cells that the game showed after its clicks."""
    shown, look, act = [], ml.Game.look, ml.Game.act

    def looking(self, regions):
        if shown:
            shown[-1].update(cell for region in regions for cell in region.cells())
        return look(self, regions)

    session, steps = ml.Session(game, path, strategy="safest"), []
    with monkeypatch.context() as patch:
        patch.setattr(ml.Game, "look", looking)
        patch.setattr(ml.Game, "act", lambda *given: (act(*given), shown.append(set())))
        session.listeners.append(lambda _: steps.append(shown.pop()))
        session.run(steps=25)
    return steps


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["walled", "endless"])
def test_the_cells_captured_are_those_that_the_host_showed(kind, seed, tmp_path, monkeypatch):
    game = ml.Game(16, 16, 30, seed, "opening") if kind == "walled" else ml.Game.endless(0.22, seed=seed)
    shown = spied_on(game, tmp_path / "game.jsonl", monkeypatch)
    steps = ml.load_recording(tmp_path / "game.jsonl")
    assert list(map(cells_captured, steps)) == shown
    assert any(len(cells) > step.row["captured_area"] for cells, step in zip(shown, steps, strict=True))


@pytest.mark.slow
def test_the_notebooks_count_the_cells_beyond_the_first_regions(tmp_path, monkeypatch):
    counts = list(map(len, spied_on(ml.Game(16, 16, 30, 0, "opening"), tmp_path / "game.jsonl", monkeypatch)))
    given = f"recording = {str(tmp_path / 'game.jsonl')!r}"
    assert f"read {sum(counts) / len(counts):.0f} cells" in findings("02", given)
    assert f"and {max(counts)} at most" in findings("04", f"{given}; densities = [0.2]; games = 1")
