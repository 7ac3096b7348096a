"""Pickles a player for a worker, with the user's own modules if they can be copied."""

import functools
import io
import marshal
import os
import pickle
import random
from collections.abc import Callable
from types import CodeType
from typing import Any

import cloudpickle
import numpy as np

from minelab.bench.workers.user_modules import is_users, users_modules

# The generators behind the functions of `random` and `numpy.random`.
SEEDED_GENERATORS = tuple(draw.__self__ for draw in (random.random, np.random.random))  # type: ignore[attr-defined]
# A worker has each of these itself, and uses its own.
OF_THE_PROCESS = (*SEEDED_GENERATORS, os.environ)
UNPICKLABLE = (pickle.PicklingError, TypeError, ValueError, AttributeError, RuntimeError)
_CACHED_FUNCTION = type(functools.cache(len))


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        # After `from random import choice`, a copy of the generator would travel, and never be seeded.
        for index, shared in enumerate(OF_THE_PROCESS):
            if value is shared:
                return _of_the_process, (index,)
        # A cached function pickles by name, and a worker cannot import one that was defined in a cell.
        if type(value) is _CACHED_FUNCTION and is_users(value.__module__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        # cloudpickle would drop the name of its file, by which an error finds its line.
        if type(value) is CodeType:
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)


def _of_the_process(index: int) -> Any:
    return OF_THE_PROCESS[index]


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Callable[..., Any]:
    return functools.lru_cache(**parameters)(function)


def pickled_with_modules(value: Any) -> bytes:
    """Pickle a value with the user's modules, since a worker may lack them or find them edited."""
    registered = cloudpickle.list_registry_pickle_by_value()
    modules = [module for module in users_modules() if module.__name__ not in registered]
    try:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        return pickled_without_modules(value)
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def pickled_without_modules(value: Any) -> bytes:
    """Pickle a value. Whatever a module defines is only named, so the worker imports it."""
    file = io.BytesIO()
    _Pickler(file).dump(value)
    return file.getvalue()


def seed_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)
