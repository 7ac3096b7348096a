"""These decorators declare kernels, which are functions that Numba compiles to machine code.

With NUMBA_DISABLE_JIT=1, kernels run as plain Python. No file outside this package touches Numba, and
tests/kernels checks every assumption that is made here about its internals.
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

KERNELS: list[Any] = []  # This lists every declared kernel that has a cache.

_in_numba = Hold()
_njit: Any = numba.njit  # Numba's type stubs leave out the options used here.

# In a kernel, i64 gives every integer the same type, so a callee is compiled once and not for each width or constant.
# In plain Python, it stops sums and shifts from keeping the narrow type of an array's elements.
i64: Callable[[Any], int] = cast(Any, np.int64)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that may allocate arrays."""
    return _compile(function, _nrt=True)  # Numba would otherwise take this option from the first caller.


def routine(function: Callable[..., Any]) -> Any:
    """Compile a function that allocates nothing, which spares it the cost of counting references to arrays."""
    return _compile(function, _nrt=False)


def subkernel(function: Callable[..., Any]) -> Any:
    """Compile a `kernel` that Python cannot call, which saves compiling the code that unpacks its arguments."""
    return _compile(function, _nrt=True, no_cpython_wrapper=True)


def subroutine(function: Callable[..., Any]) -> Any:
    """Compile a `routine` that Python cannot call."""
    return _compile(function, _nrt=False, no_cpython_wrapper=True)


def inline(function: Callable[..., Any]) -> Any:
    """Compile a small `subroutine` into each of its callers. Every other kind is compiled once, and called."""
    return _compile(function, _nrt=False, no_cpython_wrapper=True, forceinline=True)


@intrinsic
def _count_ones(_: Any, word: Any) -> Any:
    return numba.int64(numba.int64), lambda _context, builder, _signature, words: builder.ctpop(words[0])


@intrinsic
def _lowest_bit(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, words: Any) -> Any:
        return builder.cttz(words[0], context.get_constant(numba.boolean, False))

    return numba.int64(numba.int64), generate


@intrinsic
def _borrowed(_: Any, arrays: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        assert not context.enable_nrt, "only a routine can be sure that its caller keeps the arrays alive"
        result = values[0]
        for place, member in enumerate(arrays):
            if isinstance(member, numba.types.Array):
                array = context.make_array(member)(context, builder, builder.extract_value(result, place))
                array.meminfo = array.meminfo.type(None)
                result = builder.insert_value(result, array._getvalue(), place)
        return result

    return arrays(arrays), generate


# In a routine, this gives a tuple of the same arrays without their reference counts. Each kernel that takes the tuple
# would otherwise update every count twice, atomically. No kernel may keep these arrays after the routine ends.
borrowed: Callable[[Any], Any] = cast(Any, _borrowed)
# In a kernel, these give the number of set bits in a 64-bit word, and the position of the lowest one.
count_ones: Callable[[int], int] = cast(Any, _count_ones)
lowest_bit: Callable[[int], int] = cast(Any, _lowest_bit)
if cast(Any, numba.config).DISABLE_JIT:
    borrowed, count_ones, lowest_bit = (
        lambda arrays: arrays,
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
        cast(Any, compiled)._cache = Cache(function, folder, "forceinline" in options)
        KERNELS.append(compiled)
    return compiled


def _as_if_compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Make plain Python act like a kernel, which overflows silently and returns Python's own number types."""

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
    """A _Kernel is Numba's dispatcher, with minelab's cache and linking, and with Ctrl-C held while it compiles."""

    _cache: Any

    @property
    def is_inlined(self) -> bool:
        return "forceinline" in self.targetoptions

    @property
    def is_cached(self) -> bool:
        return self._cache.has_any()

    def _compile_for_args(self, *arguments: Any) -> Any:
        with _in_numba:  # LLVM calls back into Python, and crashes if an exception is raised there.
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
    """An _ArraysKernel returns a tuple of arrays, so Ctrl-C must be held during its calls too."""

    def __call__(self, *arguments: Any) -> Any:
        with _in_numba:  # Numba runs Python code to return the tuple, and crashes on an exception there.
            return super().__call__(*arguments)


class _InnerKernel(_Kernel):
    """An _InnerKernel can be called only by other kernels."""

    def __call__(self, *arguments: Any) -> Any:
        raise TypeError(f"only kernels can call {self.py_func.__name__}")  # Numba would crash.


class _BetweenPasses(event.Listener):
    """This listener delivers a waiting Ctrl-C between two passes of the compiler, where that is safe."""

    def on_start(self, happening: event.Event) -> None:
        pass

    def on_end(self, happening: event.Event) -> None:
        _in_numba.safe_point()


event.register("numba:run_pass", _BetweenPasses())

# A meter is an array that holds the work done and the most work allowed. A kernel gives up once it is over the limit.
SPENT, LIMIT = 0, 1


def interruptibly(function: Callable[..., Any], *arguments: Any, limit: int) -> Any:
    """Call `function(*arguments, meter)` on a thread. Ctrl-C or cancelling stops it, by spending the meter."""
    meter, answers = np.array([0, limit], np.int64), list[Any]()
    try:
        thread_map(lambda meter: function(*arguments, meter), [meter], answers.append, threads=1)
        return answers[0]
    finally:
        meter[LIMIT] = 0
