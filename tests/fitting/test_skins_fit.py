import numpy as np
import pytest

from minelab.cli import main
from minelab.fitting.skins import board_samples, board_training, cell_training
from minelab.fitting.skins.checkpoint import Checkpoint
from minelab.vision import board_network, network
from minelab.vision.window import Window


@pytest.mark.slow
def test_a_tiny_fit_writes_weights_of_the_shipped_shapes(tmp_path, capsys, monkeypatch):
    for name, value in {"SKINS": 10, "_SKINS_A_ROUND": 10, "_STEPS_A_ROUND": 3, "_BATCH": 8}.items():
        monkeypatch.setattr(cell_training, name, value)
    for name, value in {"ROUNDS": 1, "_BATCHES": [((10, 10), 2)]}.items():
        monkeypatch.setattr(board_training, name, value)
    with pytest.raises(SystemExit) as ended:
        main(["fit", "skins", str(tmp_path / "new")])
    assert not ended.value.code and "names" in capsys.readouterr().out
    for path in network.WEIGHTS, board_network.WEIGHTS:
        with np.load(tmp_path / "new" / path.name) as fresh, np.load(path) as shipped:
            assert [fresh[name].shape for name in fresh] == [shipped[name].shape for name in shipped]
            assert all(fresh[name].any() for name in fresh)  # The biases start as zeros.


def test_a_checkpoint_resumes_at_the_round_in_which_it_was_written(tmp_path, monkeypatch):
    monkeypatch.setattr("minelab.fitting.skins.checkpoint._PAUSE", -1)
    first, later = ([(np.full((2, 3), level), np.full(3, level))] for level in (0.0, 1.0))
    Checkpoint(tmp_path / "net.npz", first).keep(later, 0.35)
    resumed = Checkpoint(tmp_path / "net.npz", first)
    assert resumed.rounds_left(10) == range(3, 10) and all((array == 1).all() for array in resumed.layers[0])


def test_the_shipped_networks_agree_with_the_labels_of_new_scenes():
    right = []
    for seed in range(20):
        *arrays, labels = board_samples.sample(seed, (15, 15), None)
        judged = board_network.verdicts(Window(*arrays))
        right += [*(judged.kinds.argmax(axis=-1) == labels[..., 0])[labels[..., 0] >= 0]]
        right += [*((judged.is_shown > 0.5) == labels[..., 1])[labels[..., 1] >= 0]]
    assert np.mean(right) > 0.95
