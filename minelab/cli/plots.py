"""The options `--plot` and `--overwrite`, and the checks of files that a command will write."""

import io
from pathlib import Path
from typing import Annotated, Any

import typer

import minelab as ml
from minelab.core.files import make_folder, write_whole
from minelab.errors import file_exists

Plot = Annotated[Path | None, typer.Option(help="Save the figure here, as .png, .svg or .pdf.")]
OverwritePlot = Annotated[bool, typer.Option(help="Replace the file of --plot if it exists.")]


def check_plot(plot: Path | None, option: str = "--plot") -> None:
    if plot and plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ml.UsageError(f"{option} must end in .png, .svg or .pdf, unlike {plot}")


def check_output(file: Path | None, overwrite: bool) -> None:
    """Refuse a file that cannot be written. A command calls this before its work, so that no work is wasted."""
    if file and file.is_dir():
        raise ml.UsageError(f"cannot write {file}: it is a folder")
    if file and file.exists() and not overwrite:
        raise file_exists(file)


def save_plot(figure: Any, plot: Path, overwrite: bool) -> None:
    picture = io.BytesIO()
    figure.savefig(picture, format=plot.suffix[1:].lower())
    make_folder(plot.parent)
    write_whole(plot, picture.getvalue(), overwrite)
