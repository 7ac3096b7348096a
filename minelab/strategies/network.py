"""A small fitted function of features: a linear part and one hidden layer, with one output or several."""

import json
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from minelab.core.files import write_whole
from minelab.errors import FormatError
from minelab.kernels.records import record

FOLDER = Path(__file__).with_name("fitted")
VERSION = 1


def feature_row(*features: str | tuple[str, np.dtype]) -> np.dtype:
    """A view of a row of floats, through which kernels write features by name. A pair names a row within it."""
    return record(*((feature, "f8") if isinstance(feature, str) else feature for feature in features))


def feature_names(row: np.dtype) -> tuple[str, ...]:
    names: list[str] = []
    for name in row.names or ():
        names += [f"{name}_{inner}" for inner in feature_names(row[name])] or [name]
    return tuple(names)


class Network(NamedTuple):
    low: np.ndarray  # features are clipped to the range that was fitted
    high: np.ndarray
    linear: np.ndarray
    hidden: np.ndarray
    bias: np.ndarray
    output: np.ndarray
    offset: np.ndarray

    def __call__(self, features: np.ndarray) -> np.ndarray:
        inputs = np.minimum(np.maximum(features, self.low), self.high)
        return (
            self.offset + inputs @ self.linear + np.maximum(inputs @ self.hidden + self.bias, 0) @ self.output
        )

    def save(self, path: Path, features: tuple[str, ...]) -> None:
        rounded = np.vectorize(lambda value: float(f"{value:.6g}"))
        stored = {"version": VERSION, "features": features}
        stored |= {name: rounded(array).tolist() for name, array in self._asdict().items()}
        lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in stored.items())
        write_whole(path, ("{\n" + ",\n".join(lines) + "\n}\n").encode())

    @classmethod
    def load(cls, path: Path, features: tuple[str, ...]) -> "Network":
        """Refuses a network that was fitted to other features, or to these in another order."""
        stored = json.loads(path.read_text("utf-8"))
        for theirs, ours in zip_longest(stored["features"], features, fillvalue="nothing"):
            if theirs != ours:
                raise FormatError(
                    f"{path.name} was fitted to {theirs} where the code computes {ours}: fit it again"
                )
        return cls(**{field: np.array(stored[field]) for field in cls._fields})


@cache
def fitted(name: str, features: tuple[str, ...]) -> Network:
    return Network.load(FOLDER / f"{name}.json", features)
