"""`minelab live` lets the solver play in a browser."""

from typing import Annotated, Any

import typer

import minelab as ml
from minelab.cli.games import ENDLESS_GOAL, Overwrite, Record, check_record, print_outcome
from minelab.cli.players import OnePlayer, player_from

Switches = Annotated[
    list[str] | None,
    typer.Option(help="An option of the practice page, such as tiles=dropped. Repeat it for each."),
]


def live(
    site: Annotated[
        str,
        typer.Argument(
            help="The address of any page, or one of practice, 1000mines and minesweeper-for-web."
        ),
    ] = "practice",
    seed: Annotated[
        int | None, typer.Option(help="On the practice page: the same seed gives the same mines.")
    ] = None,
    lives: Annotated[
        int | None,
        typer.Option(help="On the practice page: the lives, or 0 for unlimited. Default: 3.", min=0),
    ] = None,
    switch: Switches = None,
    density: Annotated[
        float | None,
        typer.Option(help="On an endless board: the share of cells that are mines. Default: 0.31."),
    ] = None,
    mode: Annotated[
        str | None, typer.Option(help="On 1000mines: the game's mode. Default: impossible.")
    ] = None,
    url: Annotated[str | None, typer.Option(help="Load the site from this address.")] = None,
    mines: Annotated[
        int | None, typer.Option(help="On any other page: the mine total. Default: read from its counter.")
    ] = None,
    box: Annotated[
        tuple[int, int, int, int] | None,
        typer.Option(
            metavar="LEFT TOP RIGHT BOTTOM", help="On any other page: where the cells lie, in pixels."
        ),
    ] = None,
    size: Annotated[
        tuple[int, int] | None,
        typer.Option(metavar="COLUMNS ROWS", help="On any other page: how many cells --box holds."),
    ] = None,
    headless: Annotated[
        bool | None,
        typer.Option(
            "--headless/--window", help="Hide or show the browser. Default: show it if there is a display."
        ),
    ] = None,
    steps: Annotated[int | None, typer.Option(min=0, help="Stop after this many steps.")] = None,
    max_score: Annotated[
        int | None,
        typer.Option(min=0, help=f"Stop at this score. Default, if endless and no --steps: {ENDLESS_GOAL}."),
    ] = None,
    strategy: OnePlayer = "best",
    record: Record = None,
    captures: Annotated[
        bool, typer.Option(help="Save each step's screenshots beside the recording.")
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Play one game in a browser, and print its last board.

    By default the solver plays minelab's own practice page, which needs no network. Give an address to play the
    Minesweeper on any other page.

    For example: minelab live practice --max-score 500
    """
    player = player_from(strategy)
    check_record(record, overwrite)
    if captures and not record:
        raise ml.UsageError("--captures needs --record")
    if "://" in site:
        if url:
            raise ml.UsageError("give the page's address once: leave out --url")
        site, url = "any", site
    elif url and site == "practice":
        site = "any"
    given: dict[str, Any] = {"seed": seed, "density": density, "mode": mode, "url": url}
    given |= {"mines": mines, "box": box, "size": size}
    options = parse_switches(switch) | {name: value for name, value in given.items() if value is not None}
    options |= {} if lives is None else {"lives": lives or None}
    with ml.Browser(site, headless=headless, **options) as browser:
        session = ml.Session(browser, record, overwrite, captures=captures, strategy=player)
        if session.board.endless and steps is None and max_score is None:
            max_score = ENDLESS_GOAL
        outcome = session.run(steps, max_score)
    print_outcome(outcome)


def parse_switches(texts: list[str] | None) -> dict[str, Any]:
    """Return the practice page's options that the `--switch` options give."""
    from minelab.live.sites.practice import SWITCHES

    switches = {}
    for text in texts or ():
        name, _, value = text.partition("=")
        if name not in SWITCHES:
            raise ml.UsageError(
                f"a switch is NAME=VALUE, with one of the names {', '.join(SWITCHES)}; not {text!r}"
            )
        switches[name] = {"true": True, "false": False}.get(value.lower(), value)
    return switches
