import ast
import inspect
import subprocess
import sys
from functools import cache
from importlib import import_module

from minelab import compiling
from minelab.core.sources import KERNEL_PACKAGES, PACKAGE


@cache
def statements(module):
    """Without annotations, which are not compiled."""
    tree = ast.parse(inspect.getsource(import_module(module)))
    for node in ast.walk(tree):
        node.annotation = node.returns = None
    return tree.body


def names_in(node, use):
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, use)}


@cache
def made_from(module, name):
    """The globals, as (module, name), that one is imported from or that its definition mentions."""
    if not module.startswith("minelab.") or module == "minelab.kernels.jit":
        return []
    for node in statements(module):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in (alias for alias in node.names if (alias.asname or alias.name) == name):
                value = getattr(import_module(module), name)
                return [(value.__name__, "") if inspect.ismodule(value) else (node.module, alias.name)]
        elif name in ({node.name} if hasattr(node, "name") else names_in(node, ast.Store)):
            return [(module, used) for used in names_in(node, ast.Load)]
    return []


def modules_used(function):
    found = [(function.__module__, function.__name__)]
    for each in found:
        found += [source for source in made_from(*each) if source not in found]
    return {module for module, _ in found}


def test_kernels_use_only_globals_on_which_their_cache_is_keyed():
    assert "minelab.errors" in modules_used(compiling.compile_all)  # an outsider would be seen
    everything = set()
    for function in (kernel.py_func for kernel in compiling.all_kernels()):
        keyed = KERNEL_PACKAGES[: KERNEL_PACKAGES.index(function.__module__.split(".")[1]) + 1]
        ours = {module.split(".")[1] for module in modules_used(function) if module.startswith("minelab.")}
        assert ours <= {"cells", *keyed}, function.__name__
        everything |= ours
    assert everything == {"cells", *KERNEL_PACKAGES}


def test_only_the_kernels_package_touches_numba():
    for path in PACKAGE.rglob("*.py"):
        text = path.read_text("utf-8")
        if any(
            f"{word} {library}" in text for word in ("import", "from") for library in ("numba", "llvmlite")
        ):
            assert path.parent == PACKAGE / "kernels"


def test_the_command_uses_every_kernel_that_python_can_call_and_each_has_one_signature():
    code = """
from minelab import compiling
for use in compiling._USES:
    use()
for kernel in compiling.all_kernels():
    if len(kernel.signatures) != 1 and (kernel.signatures or "no_cpython_wrapper" not in kernel.targetoptions):
        assert kernel.is_inlined, (kernel, kernel.signatures)
"""
    child = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert not child.returncode, child.stderr


def test_the_command_starts_no_process_when_all_is_cached(monkeypatch):
    compiling.compile_all(lambda ready, total: None)
    assert all(kernel.is_cached or kernel.is_inlined for kernel in compiling.all_kernels())
    monkeypatch.setattr(compiling, "run_jobs", None)
    compiling.compile_all(None)
