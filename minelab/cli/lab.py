"""`minelab lab`: JupyterLab on the notebooks."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

import minelab as ml

_OWN_COPY = Path("minelab-notebooks")


def lab(
    folder: Annotated[
        Path | None, typer.Argument(exists=True, file_okay=False, help="Default: minelab's notebooks.")
    ] = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="If it is taken, another is used.")] = 8888,
    browser: Annotated[bool, typer.Option(help="Open a browser tab.")] = True,
) -> None:
    """Start JupyterLab on the notebooks, on loopback."""
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        argv=[
            "--ip=127.0.0.1",
            "--allow-root",
            f"--port={port}",
            f"--ServerApp.root_dir={(folder or _notebooks()).resolve()}",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            *([] if browser else ["--no-browser"]),
        ]
    )


def _notebooks() -> Path:
    """A checkout's are edited in place. An installed package's are copied, to outlive an upgrade."""
    notebooks = ml.data.folder("notebooks")
    if notebooks.parent.name != "bundled":
        return notebooks
    if not _OWN_COPY.exists():
        _OWN_COPY.mkdir()
        for notebook in notebooks.glob("*.ipynb"):
            shutil.copyfile(notebook, _OWN_COPY / notebook.name)
    return _OWN_COPY
