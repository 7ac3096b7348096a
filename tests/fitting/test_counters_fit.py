import numpy as np
import pytest

from minelab.cli import main
from minelab.fitting.counters import training
from minelab.fitting.counters.samples import sample
from minelab.vision import weights
from minelab.vision.counter.network import STARTS_A_WORD, STEP, WEIGHTS, logits


@pytest.mark.slow
def test_a_tiny_fit_writes_weights_of_the_shipped_shapes(tmp_path, capsys, monkeypatch):
    for name, value in {"LINES": 20, "_LINES_A_ROUND": 20, "_BATCHES_A_ROUND": 3, "_PIECES": 2}.items():
        monkeypatch.setattr(training, name, value)
    with pytest.raises(SystemExit) as ended:
        main(["fit", "counters", str(tmp_path / "new")])
    assert not ended.value.code and "names" in capsys.readouterr().out
    with np.load(tmp_path / "new" / WEIGHTS.name) as fresh, np.load(WEIGHTS) as shipped:
        assert [fresh[name].shape for name in fresh] == [shipped[name].shape for name in shipped]
        assert all(fresh[name].any() for name in fresh)  # The biases start as zeros.


@pytest.mark.slow
def test_the_shipped_network_agrees_with_the_labels_of_new_lines():
    strips, symbols, is_middle, _ = map(np.hstack, zip(*map(sample, range(200)), strict=True))
    assert strips.shape[1] == STEP * len(symbols)
    named = logits(weights.load(WEIGHTS), strips.astype(np.float32))[:, :STARTS_A_WORD].argmax(axis=1)
    assert (named == symbols)[is_middle].mean() > 0.9 and named[symbols == 0].astype(bool).mean() < 0.03
