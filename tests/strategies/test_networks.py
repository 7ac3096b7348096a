import json

import numpy as np
import pytest

import minelab as ml
from minelab.fitting import endless_samples, walled_samples
from minelab.fitting.walled_samples import Round
from minelab.strategies.endless import networks
from minelab.strategies.endless.player import fitted_policy
from minelab.strategies.network import FOLDER, Network, Provenance, feature_names, feature_row
from minelab.strategies.walled.deep_look_ahead import DEEP_FEATURES
from minelab.strategies.walled.features import FEATURES


def test_a_row_names_its_floats_in_order():
    dtype, floats = feature_row("first", ("inner", feature_row("a", "b")), "last"), np.zeros(4)
    floats.view(dtype)[0].inner.b = 1
    assert dict(zip(feature_names(dtype), floats, strict=True)) == dict(first=0, inner_a=0, inner_b=1, last=0)


@pytest.mark.parametrize(
    "features, cause",
    [
        (FEATURES[::-1], "to undecided where the code computes coin_flips"),
        (FEATURES[:-1], "to coin_flips where the code computes nothing"),
        ((*FEATURES, "luck"), "to nothing where the code computes luck"),
    ],
)
def test_a_network_fitted_to_other_features_is_refused(features, cause):
    with pytest.raises(ml.FormatError, match=f"walled.json was fitted {cause}"):
        Network.load(FOLDER / "walled.json", features)


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.json")), ids=lambda path: path.stem)
def test_each_shipped_network_says_how_it_was_made(path):
    made = json.loads(path.read_text("utf-8"))["made"]
    assert set(made) >= set(Provenance._fields)
    assert made["command"] == f"minelab fit {path.stem.partition('-')[0]} FOLDER"


def test_every_feature_is_written():
    samples = endless_samples.sample(fitted_policy(), range(1, 2))[0]
    plain = walled_samples.plain_network()
    walled = walled_samples.deepen(plain, walled_samples.sample(plain, Round(10, 0.9, 5, 30), range(10)))
    for names, rows in (
        (DEEP_FEATURES, np.concatenate([sample.features for sample in walled])),
        (networks.FEATURES["mine"], samples["features"][samples["kind"] == endless_samples.MINE_GUESS]),
        (networks.FEATURES["safe"], samples["features"][samples["kind"] == endless_samples.SAFE_GUESS]),
    ):
        assert [name for name, column in zip(names, rows.T, strict=False) if not column.any()] == []
