"""Digests a value and all that it refers to: its functions, their globals, and the user's modules."""

import copyreg
import dis
import logging
import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import PurePath
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np

from minelab.bench.workers.bytecode import Import, code_parts, imports_in, instructions_of
from minelab.bench.workers.inputs import file_digest
from minelab.bench.workers.pickling import OF_THE_PROCESS
from minelab.bench.workers.user_modules import file_of, is_users
from minelab.core.sources import digest
from minelab.game_sets.version import engine_version

_PLAIN = (type(None), type(...), bool, int, float, complex, str, bytes)
_MOST_TEXTS = 10_000  # a table of a million positions is not searched for the names of files
_LONGEST_PATH = 1024


class Fingerprint:
    """The `digest` of a value, with the names, texts and modules that were found while computing it.

    Computing it imports whatever the value's functions import in their bodies, so do that within a ModuleScope.
    """

    def __init__(self, value: Any, names: Iterable[str] = ()) -> None:
        self.names = set(names)  # the globals and attributes that the code mentions
        self.texts: set[str] = set()  # strings and paths, of which some may name files or attributes
        self.used: defaultdict[str, set[str]] = defaultdict(set)  # of each of the user's modules, by name
        self.inner_imports: list[ModuleType] = []  # the user's modules that functions import in their bodies
        self._modules: list[ModuleType] = []
        self._seen: dict[int, tuple[Any, str]] = {}  # holding the value keeps its id its own
        self.digest = digest(self._digest(value), *sorted(self._attributes()))

    def _attributes(self) -> Iterator[str]:
        """Digest whatever the code can reach through the user's modules, such as `helpers.WEIGHT`."""
        done: set[tuple[int, str]] = set()
        while waiting := [
            (module, name)
            for module in self._modules
            for name in sorted(vars(module).keys() & (self.names | self.texts))
            if (id(module), name) not in done and not name.startswith("__")
        ]:
            for module, name in waiting:
                done.add((id(module), name))
                self.used[module.__name__].add(name)
                yield digest(module.__name__, name, self._digest(vars(module)[name]))

    def _digest(self, value: Any) -> str:
        if isinstance(value, str | PurePath) and len(self.texts) < _MOST_TEXTS:
            if len(text := str(value)) <= _LONGEST_PATH:
                self.texts.add(text)
        if type(value) in _PLAIN:
            return hex(value) if type(value) is int else digest(repr(value))
        if id(value) not in self._seen:
            self._seen[id(value)] = (value, "cycle")
            self._seen[id(value)] = (value, digest(*map(self._digest, self._parts(value))))
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> list[Any]:
        kind = type(value)
        if kind in (tuple, list):
            return [kind.__name__, *value]
        if kind in (dict, MappingProxyType):
            return ["dict", *value.items()]
        if isinstance(value, set | frozenset):  # their order differs between processes
            return ["set", *sorted(map(self._digest, value))]
        if isinstance(value, np.ndarray):
            data = value.tolist() if value.dtype.hasobject else digest(value.tobytes())
            mask = getattr(value, "mask", None)
            return ["array", str(value.dtype), value.shape, data, mask]
        if isinstance(value, CodeType):
            return code_parts(value)
        if isinstance(value, FunctionType):
            return self._function_parts(value)
        if isinstance(value, ModuleType):
            return self._module_parts(value)
        if isinstance(value, type):
            return self._class_parts(value)
        return _instance_parts(value)

    def _function_parts(self, function: FunctionType) -> list[Any]:
        code, closure, home = function.__code__, [], function.__globals__
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # a variable that has no value yet
                closure.append(cell.cell_contents)
        if library := _library(home.get("__name__")):
            return [library, code.co_qualname, closure]  # a library's decorator may enclose the user's code
        instructions = list(instructions_of(code))
        self.names |= {i.argval for i in instructions if i.opcode in dis.hasname}
        loaded = {i.argval for i in instructions if i.opname in ("LOAD_GLOBAL", "LOAD_NAME")} & home.keys()
        self.used[home.get("__name__", "")] |= loaded | {code.co_qualname.partition(".")[0]}
        used = [home[name] for name in sorted(loaded)] + self._imported(instructions, home)
        return [code, function.__defaults__, function.__kwdefaults__, vars(function), closure, used]

    def _imported(self, instructions: list[dis.Instruction], home: dict[str, Any]) -> list[ModuleType]:
        imports = imports_in(instructions)
        if any(i.argval in ("import_module", "__import__") for i in instructions if i.opcode in dis.hasname):
            texts = (i.argval for i in instructions if i.opname == "LOAD_CONST" and type(i.argval) is str)
            imports += [Import(text, ("__name__",), 0) for text in texts]
        modules = []
        for name, fromlist, level in imports:
            with suppress(Exception, SystemExit):  # the player will fail there itself, if it ever gets there
                modules.append(__import__(name, home, None, fromlist or (), level))
        self.inner_imports += [module for module in modules if is_users(module.__name__)]
        return modules

    def _module_parts(self, module: ModuleType) -> list[Any]:
        if library := _library(module.__name__):
            return [library, module.__name__]
        self._modules.append(module)
        file = vars(module).get("__file__")
        return [module.__name__, file_digest(file) if file else None]

    def _class_parts(self, kind: type) -> list[Any]:
        if library := _library(kind.__module__):
            return [library, kind.__qualname__]
        self.used[kind.__module__].add(kind.__qualname__.partition(".")[0])
        members = [
            (name, member)
            for name, member in sorted(vars(kind).items())
            if name != "_abc_impl"
            and not name.startswith("__annotate")  # Python 3.14 keeps annotations as a function
            and (not name.startswith("__") or isinstance(member, FunctionType | staticmethod | classmethod))
        ]
        return [kind.__name__, kind.__bases__, members]


def _library(module_name: str | None) -> str | None:
    """Return the name and version of the library that holds a module, or None for the user's own code."""
    if is_users(module_name):
        return None
    top = str(module_name).partition(".")[0]
    if top == "minelab" or top in sys.stdlib_module_names:
        return f"{top} {engine_version() if top == 'minelab' else ''}"
    # The user's own package may be installed again with other code and the same version.
    file = file_of(str(module_name))
    code = file_digest(file) if os.path.splitext(file)[1] == ".py" else ""
    return f"{top} {getattr(sys.modules[top], '__version__', '')} {code}"


def _instance_parts(value: Any) -> list[Any]:
    """List what pickling would keep of an object."""
    kind = type(value)
    if isinstance(value, logging.Logger) or any(value is shared for shared in OF_THE_PROCESS):
        return [kind]
    if isinstance(value, property):
        return [kind, value.fget, value.fset]
    if isinstance(value, cached_property):
        return [kind, value.func]
    if isinstance(value, partial):  # `update_wrapper` gives one a __wrapped__, which hides its arguments
        return [kind, value.func, value.args, value.keywords]
    if not _library(kind.__module__) or not hasattr(value, "__wrapped__"):
        with suppress(TypeError, NotImplementedError):
            reducer = copyreg.dispatch_table.get(kind)
            reduced = reducer(value) if reducer else value.__reduce_ex__(4)
            if isinstance(reduced, str):
                return [kind, reduced]
            return [list(part) if isinstance(part, Iterator) else part for part in reduced]
    return [kind, getattr(value, "__wrapped__", None)]  # a static method, a cached or a compiled function
