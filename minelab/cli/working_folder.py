"""The folder in which a user edits the notebooks."""

from pathlib import Path

import minelab as ml
from minelab.core.files import write_whole

_NAME = "minelab-notebooks"
# The copies are laid out as in a checkout, so that the links between them work.
_COPIED = ("notebooks/*.ipynb", "docs/**/*.*", "data/README.md")


def working_folder() -> Path:
    """Return the folder that holds the notebooks, their docs and their data.

    In a checkout, the user edits the notebooks in place. An installed package's notebooks are copied to the current
    folder, so that an upgrade does not destroy the user's edits.
    """
    source = ml.data.folder("notebooks").parent
    if source.name != "bundled":
        return source
    here = Path.cwd()
    folder = next((path for path in (here, *here.parents) if path.name == _NAME), here / _NAME)
    for pattern in _COPIED:
        for original in source.glob(pattern):
            _add(original, folder / original.relative_to(source))
    return folder


def _add(original: Path, copy: Path) -> None:
    if original.is_file() and not (copy.exists() or copy.is_symlink()):
        copy.parent.mkdir(parents=True, exist_ok=True)
        write_whole(copy, original.read_bytes())
