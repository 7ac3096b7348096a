"""`minelab live` lets the solver play in a browser."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

import minelab as ml
from minelab.bot.durations import parse_duration
from minelab.cli.bot import run_bot
from minelab.cli.games import ENDLESS_GOAL, Overwrite, Record, check_record, print_outcome
from minelab.cli.messages import Command
from minelab.cli.players import OnePlayer, player_from

_SIZE = re.compile(r"(\d{1,9})[x×,](\d{1,9})", re.IGNORECASE)
_BEGINS_A_SIZE = re.compile(r"\d+($|[x×,])", re.IGNORECASE)  # The site 1000mines begins with digits too.

Switches = Annotated[
    list[str] | None,
    typer.Option(help="An option of the practice page, such as tiles=dropped. Repeat it for each."),
]


class LiveCommand(Command):
    """Lets `--window` take a size, or stand alone to show the browser. Typer has no option that does both."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words, given = [], list(args)
        while given:
            word = given.pop(0)
            if word.startswith("--window="):
                word = word.replace("--window", "--window-size", 1)
            elif word in ("--window", "--window-size") and given and _BEGINS_A_SIZE.match(given[0]):
                is_a_pair = len(given) > 1 and given[0].isdecimal() and given[1].isdecimal()
                word = "--window-size=" + "x".join(given.pop(0) for _ in range(1 + is_a_pair))
            words.append(word)
        return super().parse_args(ctx, words)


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
    points_per_life: Annotated[
        int | None,
        typer.Option(
            min=0, help="On an endless board: the points that earn a life, or 0 for none. Default: 1000."
        ),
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
    window: Annotated[
        str | None,
        typer.Option(
            "--window-size",
            metavar="WIDTHxHEIGHT",
            help="The window's size in pixels. --window takes it too, as in --window 1600x900. Default: 1280x800.",
        ),
    ] = None,
    patience: Annotated[
        float | None, typer.Option(help="The seconds that a page may take to show its game.")
    ] = None,
    profile: Annotated[
        Path | None, typer.Option(help="Keep the site's cookies and high score in this folder.")
    ] = None,
    pace: Annotated[float | None, typer.Option(help="Make at most this many clicks a second.")] = None,
    steps: Annotated[int | None, typer.Option(min=0, help="Stop after this many steps.")] = None,
    max_score: Annotated[
        int | None,
        typer.Option(
            min=0,
            help=f"End a game at this score. Default, if endless and no --steps or --for: {ENDLESS_GOAL}.",
        ),
    ] = None,
    strategy: OnePlayer = "best",
    record: Record = None,
    captures: Annotated[
        bool, typer.Option(help="Save each step's screenshots beside the recording.")
    ] = False,
    overwrite: Overwrite = False,
    seconds: Annotated[
        str | None,
        typer.Option(
            "--for",
            metavar="TIME",
            help="Start a bot, which plays game after game for this long, such as 8h or 1h30m.",
        ),
    ] = None,
    folder: Annotated[
        Path | None, typer.Option("--out", help="With --for: the folder for the bot's recordings.")
    ] = None,
    detach: Annotated[
        bool, typer.Option("--detach", help="With --for: return once the bot has started.")
    ] = False,
    memory: Annotated[
        float | None,
        typer.Option(help="With --for: the gigabytes that the bot's Python may hold. Default: 2."),
    ] = None,
) -> None:
    """Play one game in a browser, and print its last board. With --for, start a bot that plays on.

    By default the solver plays minelab's own practice page, which needs no network. Give an address to play the
    Minesweeper on any other page.

    For example: minelab live practice --max-score 500

    Or, all night: minelab live --for 8h --out night
    """
    player = player_from(strategy)
    if seconds is None:
        _refuse(
            {"--out": folder, "--detach": detach, "--memory": memory},
            "is for a bot, and needs --for, as in --for 8h",
        )
    else:
        of_one_game = {"--steps": steps, "--record": record, "--captures": captures, "--overwrite": overwrite}
        _refuse(of_one_game, "is for a single game, and cannot go with --for")
        if folder is None:
            raise ml.UsageError("--for needs --out, the folder for the bot's recordings")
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
    given |= {"mines": mines, "box": box, "size": size, "profile": profile, "pace": pace, "memory": memory}
    given |= {"window": None if window is None else parse_window(window)}
    given |= {"patience": int(patience) if patience is not None and patience.is_integer() else patience}
    options = parse_switches(switch) | {name: value for name, value in given.items() if value is not None}
    options |= {} if lives is None else {"lives": lives or None}
    options |= {} if points_per_life is None else {"points_per_life": points_per_life or None}
    if seconds is not None and folder is not None:
        options |= {"site": site, "headless": headless, "max_score": max_score}
        return run_bot(folder, detach, seconds=parse_duration(seconds, "seconds"), player=player, **options)
    with ml.Browser(site, headless=headless, **options) as browser:
        session = ml.Session(browser, record, overwrite, captures=captures, strategy=player)
        if session.board.endless and steps is None and max_score is None:
            max_score = ENDLESS_GOAL
        outcome = session.run(steps, max_score)
    print_outcome(outcome)


def _refuse(options: dict[str, Any], reason: str) -> None:
    for name, value in options.items():
        if value is not None and value is not False:
            raise ml.UsageError(f"{name} {reason}")


def parse_window(text: str) -> tuple[int, int]:
    if not (match := _SIZE.fullmatch(text.strip())):
        raise ml.UsageError(f"a window's size is WIDTHxHEIGHT in pixels, such as 1600x900; not {text!r}")
    return int(match[1]), int(match[2])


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
