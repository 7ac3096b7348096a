"""The option `--plot`."""

import io
from pathlib import Path
from typing import Annotated, Any

import typer

import minelab as ml
from minelab.core.files import make_folder, write_whole

Plot = Annotated[Path | None, typer.Option(help="Save the figure here, as .png, .svg or .pdf.")]


def check_plot(plot: Path | None, option: str = "--plot") -> None:
    if plot and plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ml.UsageError(f"{option} must end in .png, .svg or .pdf, unlike {plot}")


def save_plot(figure: Any, plot: Path, overwrite: bool = True) -> None:
    picture = io.BytesIO()
    figure.savefig(picture, format=plot.suffix[1:].lower())
    make_folder(plot.parent)
    write_whole(plot, picture.getvalue(), overwrite)
