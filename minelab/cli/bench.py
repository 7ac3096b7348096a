"""`minelab bench`: measurements."""

from typing import Annotated

import typer

app = typer.Typer(help="Measure minelab.", no_args_is_help=True)


@app.command()
def speed(repeats: Annotated[int, typer.Option(min=1, help="Times to repeat each measurement.")] = 5) -> None:
    """Time the solver beside ms_toollib, on the reference positions."""
    from minelab.bench.speed import measure_speed

    print(measure_speed(repeats=repeats).to_string(index=False, float_format="{:.4g}".format))
