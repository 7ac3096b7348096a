import numpy as np
import pytest

from minelab.cli import main
from minelab.fitting.skins import training
from minelab.vision.network import WEIGHTS


def test_a_tiny_fit_writes_weights_of_the_shipped_shapes(tmp_path, capsys, monkeypatch):
    for name, value in {"SKINS": 10, "_SKINS_A_ROUND": 10, "_STEPS_A_ROUND": 110, "_BATCH": 8}.items():
        monkeypatch.setattr(training, name, value)
    with pytest.raises(SystemExit) as ended:
        main(["fit", "skins", str(tmp_path / "new")])
    assert not ended.value.code and "names" in capsys.readouterr().out
    with np.load(tmp_path / "new" / WEIGHTS.name) as fresh, np.load(WEIGHTS) as shipped:
        assert [fresh[name].shape for name in fresh] == [shipped[name].shape for name in shipped]
        assert all(fresh[name].any() for name in fresh)  # the biases start as zeros
