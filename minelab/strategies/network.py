"""This module defines the small networks that score guesses, and reads and writes their files."""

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
    """Return a dtype through which kernels can write a row of floats by name.

    A feature that is given as a pair of a name and a dtype is a nested row.
    """
    return record(*((feature, "f8") if isinstance(feature, str) else feature for feature in features))


def feature_names(row: np.dtype) -> tuple[str, ...]:
    """Return the names of a row's floats in order, with each nested name prefixed by that of its row."""
    names: list[str] = []
    for name in row.names or ():
        names += [f"{name}_{inner}" for inner in feature_names(row[name])] or [name]
    return tuple(names)


class Provenance(NamedTuple):
    """A Provenance records how a network was made. It is stored in the network's file, under "made"."""

    command: str
    recipe: str  # This names the function that ran the fit, and its method.
    rounds: int
    games: int
    first_seed: int  # The games use consecutive seeds from this one.


class Network(NamedTuple):
    """A Network adds a linear function of its features to one hidden layer of rectified linear units."""

    low: np.ndarray  # Features are clipped to the range that was seen in fitting.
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

    def save(self, path: Path, features: tuple[str, ...], made: Provenance) -> None:
        """Write the network as JSON, with its weights rounded to six significant digits."""
        rounded = np.vectorize(lambda value: float(f"{value:.6g}"))
        stored = {"version": VERSION, "made": made._asdict(), "features": features}
        stored |= {name: rounded(array).tolist() for name, array in self._asdict().items()}
        lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in stored.items())
        write_whole(path, ("{\n" + ",\n".join(lines) + "\n}\n").encode())

    @classmethod
    def load(cls, path: Path, features: tuple[str, ...]) -> "Network":
        """Read a network. Raise FormatError if it was fitted to other features, or to these in another order."""
        stored = json.loads(path.read_text("utf-8"))
        for theirs, ours in zip_longest(stored["features"], features, fillvalue="nothing"):
            if theirs != ours:
                raise FormatError(
                    f"{path.name} was fitted to {theirs} where the code computes {ours}: run `minelab fit` again"
                )
        return cls(**{field: np.array(stored[field]) for field in cls._fields})


@cache
def fitted(name: str, features: tuple[str, ...]) -> Network:
    """Return the network of this name that comes with minelab."""
    return Network.load(FOLDER / f"{name}.json", features)
