"""How kernels are compiled, cached and interrupted."""

import hashlib
import logging
import re
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cache
from pathlib import Path
from typing import Any, cast, get_args

import numba
import numpy as np
from numba.core import event
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic

_ROOT = Path(__file__).parent.parent
_log = logging.getLogger("minelab")
_njit: Any = numba.njit  # its stubs leave out the options used here

# In a kernel, makes any integer the one kind, so that a callee is compiled once and not for each width or constant.
i64: Callable[[Any], int] = cast(Any, np.int64)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that may allocate arrays."""
    return _compile(function)


def routine(function: Callable[..., Any]) -> Any:
    """Compile a function that allocates nothing, so that no array's references need counting."""
    return _compile(function, _nrt=False)


def inline(function: Callable[..., Any]) -> Any:
    """Compile a small routine into its callers. Python cannot call it."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return _njit(_nrt=False, forceinline=True, **options)(function)


@intrinsic
def _count_ones(_: Any, word: Any) -> Any:
    return numba.int64(numba.int64), lambda _context, builder, _signature, words: builder.ctpop(words[0])


@intrinsic
def _lowest_bit(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, words: Any) -> Any:
        return builder.cttz(words[0], context.get_constant(numba.boolean, False))

    return numba.int64(numba.int64), generate


# For kernels: the number of set bits in a 64-bit word, and the place of the lowest one.
count_ones, lowest_bit = cast(Any, _count_ones), cast(Any, _lowest_bit)


def _compile(function: Callable[..., Any], **options: Any) -> Any:
    # Numba's cache watches only a function's own file, though its callees are compiled into it.
    # Naming the cache after all the sources means that no stale callee survives an upgrade.
    function.__qualname__ += "_" + _fingerprint(function.__module__)
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        compiled = _njit(cache=True, **options)(function)
    except RuntimeError:  # neither the package nor the user's cache folder can be written
        compiled = _njit(**options)(function)
    result = function.__annotations__["return"]
    if isinstance(compiled, CPUDispatcher) and (np.ndarray in get_args(result) or hasattr(result, "_fields")):
        compiled.__class__ = _Sheltered
    return compiled


class _Sheltered(CPUDispatcher):
    """Holds Ctrl-C back until a kernel has returned its tuple of arrays to Python.

    Numba runs Python code to hand such a tuple over, and does not survive an exception there.
    """

    def __call__(self, *arguments: Any) -> Any:
        handler = signal.getsignal(signal.SIGINT)
        if not callable(handler) or threading.current_thread() is not threading.main_thread():
            return super().__call__(*arguments)
        held: list[Any] = []
        try:
            signal.signal(signal.SIGINT, lambda *caught: held.append(caught))
            return super().__call__(*arguments)
        finally:
            signal.signal(signal.SIGINT, handler)
            if held:
                handler(*held[0])


@cache
def _source(module: str) -> str:
    return (_ROOT / (module.replace(".", "/") + ".py")).read_text("utf-8")


@cache
def _fingerprint(module: str) -> str:
    imported = re.findall(r"^from (minelab\.[\w.]+) import", _source(module), re.MULTILINE)
    used = [
        name
        for name in imported
        if name in ("minelab.cells", __name__) or f"from {__name__} import" in _source(name)
    ]
    return hashlib.sha256("".join([_source(module), *map(_fingerprint, used)]).encode()).hexdigest()[:8]


class _CompileNotice(event.Listener):
    said = False

    def on_start(self, happening: event.Event) -> None:
        if not self.said and happening.data["dispatcher"].py_func.__module__.startswith("minelab."):
            self.said = True
            _log.warning(
                "minelab is compiling kernels, which can take up to a minute. Each is compiled only once."
            )

    def on_end(self, happening: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())

# A meter is an array of the work done and the most allowed. Kernels give up once it is spent.
SPENT, LIMIT = 0, 1


def interruptibly(function: Callable[..., Any], *arguments: Any, limit: int) -> Any:
    """Call `function(*arguments, meter)` on a thread, so that Ctrl-C is seen and stops it."""
    meter = np.array([0, limit], np.int64)
    answer: Future[Any] = Future()

    def work() -> None:
        try:
            answer.set_result(function(*arguments, meter))
        except Exception as error:  # noqa: BLE001 - raised again on the caller's thread
            answer.set_exception(error)

    try:
        threading.Thread(target=work, name="minelab kernel", daemon=True).start()
        while not answer.done():
            wait([answer], timeout=0.1)  # on Windows an untimed wait does not see Ctrl-C
        return answer.result()
    finally:
        meter[LIMIT] = 0
