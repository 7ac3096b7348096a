"""`minelab solve` and `minelab compare`: the solver on given positions."""

from pathlib import Path
from typing import Annotated, Any

import typer

import minelab as ml

Mines = Annotated[int | None, typer.Option(help="The mine total of a walled board; overrides the header.")]
Density = Annotated[float | None, typer.Option(help="The density of an endless board; overrides the header.")]


def solve(
    file: Annotated[Path, typer.Argument(help="Board text, or a recording, whose last board is solved.")],
    mines: Mines = None,
    density: Density = None,
    csp: Annotated[str, typer.Option(help="sat or count.")] = "sat",
    guess: Annotated[bool, typer.Option(help="Guess when nothing is safe.")] = True,
    cleanup: Annotated[bool, typer.Option(help="Add cleanup clicks.")] = True,
    bypass_at: Annotated[
        int | None, typer.Option(help="Skip the CSP when reduction gives this many actions. Default: never.")
    ] = None,
) -> None:
    """Print what is certain in a position, and the plan."""
    board = ml.load(file, mines, density)
    result = ml.solve(board, allow_guess=guess, enable_cleanup=cleanup, csp=csp, bypass_at=bypass_at)
    print(repr(board), result, sep="\n")
    print(ml.ActionPlannerController().plan(result.actions, result.cleanup_actions))


def compare(
    sources: Annotated[
        list[str] | None,
        typer.Argument(help="Files, or names of bundled positions or games. Default: every bundled game."),
    ] = None,
    method: Annotated[
        list[str] | None, typer.Option(help="reduction, subset, sat or count; repeat it. Default: all.")
    ] = None,
    mines: Mines = None,
    density: Density = None,
    bypass: Annotated[bool, typer.Option(help="Also show what each bypass threshold saves.")] = False,
) -> None:
    """Compare the solver's methods on the same boards."""
    boards = [_opened(source, mines, density) for source in sources or ml.data.recordings()]
    tables = [ml.compare(boards, method) if method else ml.compare(boards)]
    if bypass:
        tables.append(ml.bypass_savings(boards))
    print(*(table.to_string(float_format="{:.4f}".format) for table in tables), sep="\n\n")


def _opened(source: str, mines: int | None, density: float | None) -> Any:
    from minelab.formats import is_recording

    path = Path(source)
    if path.is_file():
        try:
            return ml.load_recording(path) if is_recording(path) else ml.load(path, mines, density)
        except ml.FormatError as error:
            error.add_note(f"in {path}")
            raise
    if source in ml.data.recordings():
        return ml.data.recording(source)
    if source in ml.data.position_sets():
        return ml.data.positions(source)
    names = ", ".join(ml.data.position_sets() + ml.data.recordings())
    raise ml.UsageError(f"{source!r} is neither a file nor one of {names}")
