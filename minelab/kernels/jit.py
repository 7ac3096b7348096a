"""How kernels are declared, compiled and interrupted. With NUMBA_DISABLE_JIT=1 they run as plain Python.

No file outside this package touches Numba. tests/kernels checks each thing that is assumed of its internals.
"""

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Any, cast, get_args

import numba
import numpy as np
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic

from minelab.core.interrupts import Hold
from minelab.jobs.threads import thread_map
from minelab.kernels import linking
from minelab.kernels.cache import Cache, cache_folder

KERNELS: list[Any] = []  # all those that have been declared, and are cached

_in_numba = Hold()
_njit: Any = numba.njit  # its stubs leave out the options used here

# In a kernel, makes any integer the one kind, so that a callee is compiled once and not for each width or constant.
# Uncompiled, sums and shifts keep the width of an array's elements unless they pass through this.
i64: Callable[[Any], int] = cast(Any, np.int64)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that may allocate arrays."""
    return _compile(function)


def routine(function: Callable[..., Any]) -> Any:
    """Compile a function that allocates nothing, so that no array's references need counting."""
    return _compile(function, _nrt=False)


def subkernel(function: Callable[..., Any]) -> Any:
    """A `kernel` that Python cannot call, which saves compiling the code that unpacks its arguments."""
    return _compile(function, no_cpython_wrapper=True)


def subroutine(function: Callable[..., Any]) -> Any:
    """A `routine` that Python cannot call."""
    return _compile(function, _nrt=False, no_cpython_wrapper=True)


def inline(function: Callable[..., Any]) -> Any:
    """A small `subroutine` that is compiled into its callers. All others are compiled once, and called."""
    return _compile(function, _nrt=False, no_cpython_wrapper=True, forceinline=True)


@intrinsic
def _count_ones(_: Any, word: Any) -> Any:
    return numba.int64(numba.int64), lambda _context, builder, _signature, words: builder.ctpop(words[0])


@intrinsic
def _lowest_bit(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, words: Any) -> Any:
        return builder.cttz(words[0], context.get_constant(numba.boolean, False))

    return numba.int64(numba.int64), generate


# For kernels: the number of set bits in a 64-bit word, and the place of the lowest one.
count_ones: Callable[[int], int] = cast(Any, _count_ones)
lowest_bit: Callable[[int], int] = cast(Any, _lowest_bit)
if cast(Any, numba.config).DISABLE_JIT:
    count_ones, lowest_bit = (
        lambda word: i64((int(word) % 2**64).bit_count()),
        lambda word: i64((int(word) & -int(word)).bit_length() - 1),
    )


def _compile(function: Callable[..., Any], **options: Any) -> Any:
    compiled = _njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    is_inner = "no_cpython_wrapper" in options
    if not isinstance(compiled, CPUDispatcher):
        return function if is_inner else _as_if_compiled(function)
    result = function.__annotations__["return"]
    returns_arrays = np.ndarray in get_args(result) or hasattr(result, "_fields")
    compiled.__class__ = _InnerKernel if is_inner else _ArraysKernel if returns_arrays else _Kernel
    if folder := cache_folder():
        cast(Any, compiled)._cache = Cache(function, folder)
        KERNELS.append(compiled)
    return compiled


def _as_if_compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Machine code overflows in silence, which hashes and counts rely on, and returns Python's own numbers."""

    def plain(value: Any) -> Any:
        if type(value) is tuple:
            return tuple(map(plain, value))
        return value.item() if isinstance(value, np.generic) else value

    @wraps(function)
    def call(*arguments: Any) -> Any:
        with np.errstate(all="ignore"):
            return plain(function(*arguments))

    return call


class _Kernel(CPUDispatcher):
    _cache: Any

    @property
    def is_inlined(self) -> bool:
        return "forceinline" in self.targetoptions

    @property
    def is_cached(self) -> bool:
        return self._cache.has_any()

    def _compile_for_args(self, *arguments: Any) -> Any:
        with _in_numba:  # LLVM calls back into Python, and does not survive an exception there
            return super()._compile_for_args(*arguments)  # type: ignore[misc]

    def compile(self, signature: Any) -> Any:
        with global_compiler_lock:
            if signature in self.overloads:
                return super().compile(signature)
            has_cache = isinstance(self._cache, Cache)
            with self._cache.claimed(signature, _in_numba.safe_point) if has_cache else nullcontext():
                entry = super().compile(signature)
            if not self.is_inlined:
                linking.share(self.overloads[signature], signature)
            return entry


class _ArraysKernel(_Kernel):
    def __call__(self, *arguments: Any) -> Any:
        with _in_numba:  # nor does the Python code that hands a tuple of arrays over
            return super().__call__(*arguments)


class _InnerKernel(_Kernel):
    def __call__(self, *arguments: Any) -> Any:
        raise TypeError(f"only kernels can call {self.py_func.__name__}")  # Numba would crash


class _BetweenPasses(event.Listener):
    def on_start(self, happening: event.Event) -> None:
        pass

    def on_end(self, happening: event.Event) -> None:
        _in_numba.safe_point()


event.register("numba:run_pass", _BetweenPasses())

# A meter is an array of the work done and the most allowed. Kernels give up once it is spent.
SPENT, LIMIT = 0, 1


def interruptibly(function: Callable[..., Any], *arguments: Any, limit: int) -> Any:
    """Call `function(*arguments, meter)` on a thread. Ctrl-C or cancelling stops it, by spending the meter."""
    meter, answers = np.array([0, limit], np.int64), list[Any]()
    try:
        thread_map(lambda meter: function(*arguments, meter), [meter], answers.append, threads=1)
        return answers[0]
    finally:
        meter[LIMIT] = 0
