"""Tells the user's own modules from installed libraries, and keeps those of two players apart."""

import csv
import os
import sys
import sysconfig
from functools import cache
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Self

from minelab.core.sources import PACKAGE

_LIBRARY_FOLDERS = tuple(
    os.path.join(folder, "")
    for folder in (
        *map(sysconfig.get_path, ("stdlib", "platstdlib", "purelib", "platlib")),
        os.path.join(sys.base_prefix, "DLLs"),  # the compiled part of the standard library on Windows
        str(PACKAGE),
    )
)


def is_users(module_name: str | None) -> bool:
    """Tell whether a module is the user's own. Notebook cells and scripts are."""
    top = (module_name or "__main__").partition(".")[0]
    if top == "__main__" or top not in sys.modules:
        return True
    if file := file_of(module_name or "") or file_of(top):
        return not is_library_file(file)
    return top not in sys.stdlib_module_names and not any(map(is_library_file, _namespace_folders(top)))


@cache
def is_library_file(file: str) -> bool:
    """Tell whether a file belongs to Python, to minelab or to an installed package."""
    if file.startswith("<"):  # "<frozen os>" is Python's own, and "<string>" or a cell is the user's
        return file.startswith("<frozen ")
    path = Path(os.path.abspath(file))
    if str(path).startswith(_LIBRARY_FOLDERS) or {"site-packages", "dist-packages"} & set(path.parts):
        return True
    return any(path.relative_to(folder).as_posix() in _installed_in(folder) for folder in path.parents)


@cache
def _installed_in(folder: Path) -> frozenset[str]:
    """List the files that an installer has put in a folder, as `pip install --target` does.

    An editable install lists none of its sources, so those stay the user's.
    """
    records = (found.read_text("RECORD") or "" for found in metadata.distributions(path=[str(folder)]))
    return frozenset(row[0] for record in records for row in csv.reader(record.splitlines()) if row)


def users_modules() -> list[ModuleType]:
    """List the user's modules that are imported, except packages with compiled parts."""
    names = [name for name in list(sys.modules) if file_of(name) and is_users(name)]
    compiled = {name.partition(".")[0] for name in names if not file_of(name).endswith(".py")}
    plain = (name for name in names if name.partition(".")[0] not in compiled)
    return [sys.modules[name] for name in plain if sys.modules[name].__name__ == name]


def file_of(module_name: str) -> str:
    module = sys.modules.get(module_name)
    return (vars(module).get("__file__") or "") if isinstance(module, ModuleType) else ""


def _namespace_folders(module_name: str) -> list[str]:
    """List the folders of a package that has no __init__.py."""
    module = sys.modules.get(module_name)
    if not isinstance(module, ModuleType) or file_of(module_name):
        return []
    return list(vars(module).get("__path__", ()))


class ModuleScope:
    """A block whose imports of the user's modules, and additions to `sys.path`, are hidden once it ends.

    They come back when the scope is entered again. So two players can each have a `helpers` module of their own.
    """

    def __init__(self, folders: tuple[str, ...] = ()) -> None:
        self.folders = folders  # searched before the rest of sys.path
        self._modules: dict[str, ModuleType] = {}
        self._shared: set[str] = set()  # the modules that are imported outside the scope too
        self._outer_path: list[str] = []

    def __enter__(self) -> Self:
        self._outer_path = list(sys.path)
        sys.path[:0] = self.folders
        if len(sys.modules) != len(self._shared):  # a scope is entered for every game, so this must be quick
            self._shared = set(sys.modules)
        self._modules = {name: module for name, module in self._modules.items() if name not in sys.modules}
        sys.modules.update(self._modules)
        for name, module in self._modules.items():
            parent, _, child = name.rpartition(".")
            if parent in self._shared and parent in sys.modules:
                vars(sys.modules[parent]).setdefault(child, module)
        return self

    def __exit__(self, *error: object) -> None:
        if len(sys.modules) != len(self._shared) + len(self._modules):
            own = {module.__name__ for module in users_modules()}
            for name in sys.modules.keys() - self._shared:
                if name in own or (_namespace_folders(name) and is_users(name)):
                    self._modules[name] = sys.modules[name]
            self._shared = sys.modules.keys() - self._modules.keys()
        for name, module in self._modules.items():
            sys.modules.pop(name, None)
            parent, _, child = name.rpartition(".")
            if (
                parent in self._shared
                and getattr(sys.modules.get(parent), "__dict__", {}).get(child) is module
            ):
                delattr(sys.modules[parent], child)
        if len(sys.path) != len(self._outer_path) + len(self.folders):
            self._note_new_folders()
        sys.path[:] = self._outer_path

    def _note_new_folders(self) -> None:
        """A folder that a library has added stays on the path, since the library stays imported."""
        added = list(sys.path)
        for folder in self._outer_path:
            if folder in added:
                del added[len(added) - 1 - added[::-1].index(folder)]
        self.folders = tuple(folder for folder in added if not is_library_file(str(folder)))
        self._outer_path += [folder for folder in added if folder not in self.folders]
