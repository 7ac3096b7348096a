"""`minelab bench`: measurements."""

from typing import Annotated

import typer

from minelab.cli import bench_run
from minelab.cli.live import Switches, parse_switches
from minelab.cli.messages import Command

app = typer.Typer(
    help="Run a tournament, or measure minelab.\n\nFor example: minelab bench expert -s best -s safest --out runs/a",
    no_args_is_help=True,
    cls=bench_run.RunsByDefault,
)
app.command(cls=Command)(bench_run.run)
app.command(cls=Command)(bench_run.show)


@app.command(cls=Command)
def speed(repeats: Annotated[int, typer.Option(min=1, help="Times to repeat each measurement.")] = 5) -> None:
    """Time the solver beside ms_toollib, on the reference positions."""
    from minelab.timings.speed import measure_speed

    print(measure_speed(repeats=repeats).to_string(index=False, float_format="{:.4g}".format))


@app.command(cls=Command)
def dataset(positions: Annotated[int, typer.Option(min=1, help="Expert positions.")] = 1_000_000) -> None:
    """Time a data set on all cores, in memory and stored."""
    from minelab.timings.speed import measure_dataset

    print(measure_dataset(positions).to_string(index=False, float_format="{:.1f}".format))


@app.command(cls=Command)
def samples(count: Annotated[int, typer.Option(min=1, help="Layouts in a batch.")] = 10_000) -> None:
    """Time sampled layouts beside ms_toollib, and compare them with the exact probabilities."""
    from minelab.timings.sample_speed import measure_samples

    print(measure_samples(count).to_string(index=False, float_format="{:.4g}".format))


@app.command(cls=Command)
def games(count: Annotated[int, typer.Option(min=1, help="Expert games for each strategy.")] = 2000) -> None:
    """Time whole games beside ms_toollib."""
    from minelab.timings.game_speed import measure_games

    print(measure_games(count).to_string(index=False, float_format="{:.4g}".format))


@app.command(cls=Command)
def effort(
    effort: Annotated[float, typer.Option(min=0, help="That of best.")] = 4,
    positions: Annotated[int, typer.Option(min=1, help="Expert guesses.")] = 500,
    games: Annotated[int, typer.Option(min=1, help="Games that judge each changed guess.")] = 1000,
    seed: Annotated[int, typer.Option(min=0, help="Chooses the positions.")] = 0,
) -> None:
    """Measure what best gains a guess by an effort."""
    from minelab.timings.effort import measure_effort

    print(measure_effort(effort, positions, games, seed).to_string(float_format="{:.3g}".format))


@app.command(cls=Command)
def generate(count: Annotated[int, typer.Option(min=1, help="Boards of each kind.")] = 300) -> None:
    """Time no-guess boards beside ms_toollib's, and compare their 3BV with that of ordinary boards."""
    from minelab.timings.no_guess_speed import measure_no_guess

    print(measure_no_guess(count).to_string(index=False, float_format="{:.4g}".format, na_rep=""))


@app.command(cls=Command)
def growth(
    score: Annotated[int, typer.Option(min=100, help="The longest game's score.")] = 2_500_000,
) -> None:
    """Time an endless game as it grows tenfold."""
    from minelab.timings.game_speed import measure_growth

    print(measure_growth(score).to_string(index=False, float_format="{:.1f}".format))


@app.command(cls=Command)
def environment(
    games: Annotated[int, typer.Option(min=1, help="Games in the vector environment.")] = 1024,
    seconds: Annotated[float, typer.Option(min=0.01, help="CPU seconds for each measurement.")] = 3.0,
) -> None:
    """Time the Gymnasium environments beside Jumanji's."""
    from minelab.timings.environment_speed import measure_environment

    print(measure_environment(games, seconds).to_string(index=False, float_format="{:.3g}".format))


@app.command(cls=Command)
def width(seed: Annotated[int, typer.Option(help="Chooses the inputs.")] = 0) -> None:
    """Time the public calls and commands, on small and large inputs, beside the kernels that they need."""
    from minelab.timings.api_latency import measure_api_latency

    print(
        measure_api_latency(seed).to_string(float_format=lambda value: f"{value:,.{3 if value < 1 else 1}f}")
    )


@app.command(cls=Command)
def live(
    score: Annotated[int, typer.Option(min=1, help="Play to this score.")] = 20_000,
    seed: Annotated[int, typer.Option(help="Chooses the layout.")] = 1,
    strategy: Annotated[str | None, typer.Option(help="How to guess. Default: the Session's.")] = None,
    switch: Switches = None,
) -> None:
    """Time a long game on the practice page, and check it against the simulator."""
    from minelab.timings.live import measure_live

    print(measure_live(score, seed, strategy, **parse_switches(switch)))
