"""This module patches Numba's linker, so that kernels call one another's machine code.

Without the patch, Numba copies every callee into its caller and optimises it again there, at each level of
calls. That makes compiling much slower. The patch relies on Numba's internals, so MINELAB_LINK_PATCH=off in
the environment turns it off.
"""

import os
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from llvmlite import binding as llvm
from llvmlite import ir

from minelab.core import checks

SETTING = "MINELAB_LINK_PATCH"


class Callee(NamedTuple):
    """A Callee identifies a kernel that another kernel calls."""

    symbol: str  # The caller's machine code refers to the callee by this name.
    module: str
    name: str
    signature: Any


_shared: dict[str, Callee] = {}


@cache
def is_on() -> bool:
    """Return whether the patch is in use. The setting is read once, as a process must not mix the two kinds of code."""
    return checks.one_of(os.environ.get(SETTING) or "on", SETTING, ("on", "off")) == "on"


def share(compiled: Any, signature: Any) -> None:
    """Hide a kernel's code from the linker, so that later callers refer to its symbol and do not copy it."""
    if not is_on():
        return
    function = compiled.fndesc
    _shared[function.mangled_name] = Callee(
        function.mangled_name, function.modname, function.qualname, signature
    )
    compiled.library._get_module_for_linking = lambda: llvm.parse_assembly("")


def outline(compiled: Any) -> bytes:
    """Return bitcode that defines only the names by which a shared kernel is looked up.

    No caller copies the kernel's code, so the cache stores this in place of its real bitcode, which is slow to load.
    """
    module, function = ir.Module(), compiled.fndesc
    for name in (function.mangled_name, function.llvm_cpython_wrapper_name):
        if compiled.library.get_pointer_to_function(name):
            ir.GlobalVariable(module, ir.IntType(8), name).initializer = ir.IntType(8)(0)
    return llvm.parse_assembly(str(module)).as_bitcode()


def callees_of(compiled: Any) -> list[Callee]:
    """Return the shared kernels that a newly compiled kernel calls."""
    if not is_on():
        return []
    functions = compiled.library._final_module.functions
    return [_shared[each.name] for each in functions if each.is_declaration and each.name in _shared]


def load(callees: list[Callee]) -> None:
    """Load the kernels that a cached kernel calls.

    A callee that has been compiled again since then has a new symbol, so the old symbol is made to point to
    it.
    """
    for callee in callees:
        kernel = getattr(import_module(callee.module), callee.name)
        kernel.compile(callee.signature)
        compiled = kernel.overloads[callee.signature]
        llvm.add_symbol(callee.symbol, compiled.library.get_pointer_to_function(compiled.fndesc.mangled_name))
        _shared[callee.symbol] = callee
