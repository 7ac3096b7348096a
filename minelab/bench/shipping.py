"""Sends a strategy to another process, with random numbers that depend only on the game."""

import functools
import io
import pickle
import random
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import cloudpickle
import numpy as np

from minelab.bench.ownership import is_users, users_modules

# The generators behind the functions of `random` and `numpy.random`.
SEEDED_GENERATORS = tuple(draw.__self__ for draw in (random.random, np.random.random))  # type: ignore[attr-defined]
UNPICKLABLE = (pickle.PicklingError, TypeError, ValueError, AttributeError, RuntimeError)
_CACHED_FUNCTION = type(functools.cache(len))


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        # After `from random import choice`, a copy of the generator would travel, and never be seeded.
        for index, generator in enumerate(SEEDED_GENERATORS):
            if value is generator:
                return _seeded_generator, (index,)
        # A cached function pickles by name, and a worker cannot import one that was defined in a cell.
        if type(value) is _CACHED_FUNCTION and is_users(value.__module__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _seeded_generator(index: int) -> Any:
    return SEEDED_GENERATORS[index]


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Callable[..., Any]:
    return functools.lru_cache(**parameters)(function)


def pickled(value: Any) -> bytes:
    """The user's modules travel too: a worker may lack them, or find files that were edited since."""
    registered = cloudpickle.list_registry_pickle_by_value()
    modules = [module for module in users_modules() if module.__name__ not in registered]
    try:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        with suppress(*UNPICKLABLE):  # then the worker must import them
            return _dumps(value)
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    return _dumps(value)


def _dumps(value: Any) -> bytes:
    file = io.BytesIO()
    _Pickler(file).dump(value)
    return file.getvalue()


def seed_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)
