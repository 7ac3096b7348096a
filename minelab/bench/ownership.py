"""Tells the user's own modules from installed libraries."""

import os
import sys
import sysconfig
from types import ModuleType

_LIBRARIES = tuple(sysconfig.get_path(kind) + os.sep for kind in ("stdlib", "purelib", "platlib"))


def is_users(module_name: str | None) -> bool:
    """True of cells and scripts too."""
    top = (module_name or "__main__").partition(".")[0]
    if top == "__main__" or top not in sys.modules:
        return True
    file = _file(module_name or "") or _file(top)
    if top == "minelab" or (not file and top in sys.stdlib_module_names):
        return False
    return not (file.startswith(_LIBRARIES) or "site-packages" in file or "dist-packages" in file)


def users_modules() -> list[ModuleType]:
    """Those that are imported, but for packages with compiled parts."""
    names = [name for name in list(sys.modules) if _file(name) and is_users(name)]
    compiled = {name.partition(".")[0] for name in names if not _file(name).endswith(".py")}
    plain = (name for name in names if name.partition(".")[0] not in compiled)
    return [sys.modules[name] for name in plain if sys.modules[name].__name__ == name]


def _file(module_name: str) -> str:
    module = sys.modules.get(module_name)
    return (vars(module).get("__file__") or "") if isinstance(module, ModuleType) else ""
