"""`minelab bot` looks at a bot, or stops it. This module also prints the status line for `minelab live --for`."""

import shlex
import shutil
import signal
import sys
from pathlib import Path
from time import monotonic
from typing import Annotated, Any

import typer

import minelab as ml
from minelab.display import counted, printable

_MOST_ROWS = 20
_SECONDS_BETWEEN_LOOKS = 1
# In a file, the lines come at first every few seconds, and later once a minute.
_FIRST_INTERVAL, _LONGEST_INTERVAL = 2, 60


def bot(
    folder: Annotated[Path, typer.Argument(help="The folder in which the bot was started.")],
    watch: Annotated[
        bool,
        typer.Option("--watch", help="Print the status until the bot ends. Ctrl-C leaves the bot running."),
    ] = False,
    stop: Annotated[bool, typer.Option("--stop", help="Stop the bot, and wait until it has ended.")] = False,
) -> None:
    """Print a bot's games and its status, or stop it.

    minelab live --for starts a bot.

    For example: minelab bot night --stop
    """
    found = ml.Bot(folder)
    if stop:
        found.stop()
    elif watch:
        print_status_until_it_ends(found)
    print_summary(found)


def run_bot(folder: Path, detach: bool, **arguments: Any) -> None:
    """Start a bot, and watch it. Ctrl-C and SIGTERM stop the bot, but it plays on if the terminal closes."""
    started = ml.Bot.start(folder, **arguments)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    name = printable(shlex.quote(str(folder)))
    try:
        print(f"The bot runs as process {started.pid}, and plays on if this terminal closes.")
        print(
            f"To stop it, {'' if detach else 'press Ctrl-C, or '}run: minelab bot {name} --stop", flush=True
        )
        if detach:
            return
        print_status_until_it_ends(started)
    except KeyboardInterrupt:
        started.stop()
    print_summary(started)
    endings = set(started.games["ended_by"]) - {"time", "stop"}
    if started.ended_by in ("killed", "error") or (endings and endings <= {"error", "page error"}):
        raise typer.Exit(1)


def print_status_until_it_ends(bot: "ml.Bot") -> None:
    """A terminal gets one line that is written over. A file gets a whole line now and then."""
    is_terminal, due, interval = sys.stdout.isatty(), 0.0, _FIRST_INTERVAL
    try:
        while bot.running:
            if is_terminal:
                width = shutil.get_terminal_size().columns - 1
                print(f"\r{bot.status.within(width):{width}}", end="", flush=True)
            elif monotonic() >= due:
                print(bot.status, flush=True)
                due, interval = monotonic() + interval, min(2 * interval, _LONGEST_INTERVAL)
            bot.wait(_SECONDS_BETWEEN_LOOKS)
    finally:
        if is_terminal:
            print()


def print_summary(bot: "ml.Bot") -> None:
    games = bot.games.drop(columns=["started", "steps"])
    problems = games.pop("problem").dropna()
    if len(games):
        games["ended_by"] = games["ended_by"].fillna("(playing)")
        games["recording"] = [path.name if path else "(removed)" for path in games["recording"]]
        table = games.dropna(axis="columns", how="all").round({"seconds": 1}).reset_index()
        print(table.to_string(index=False, max_rows=_MOST_ROWS))
    if len(problems):
        print(
            f"Game {problems.index[-1]} was the last to fail: {printable(' '.join(problems.iloc[-1].split()))}"
        )
        print(
            f"{printable(str(bot.folder / '_bot.log'))} has the details of {counted(len(problems), 'failure')}."
        )
    print(bot.status)
