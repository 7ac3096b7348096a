"""`minelab solve` runs the solver on one position."""

from dataclasses import replace
from typing import Annotated

import typer

import minelab as ml
from minelab.cli.players import OnePlayer, player_from
from minelab.cli.positions import Density, Format, Mines, Symbols, symbols_of, total_of


def solve(
    file: Annotated[
        str, typer.Argument(help="A position's file or link. For a replay, the last position is solved.")
    ],
    mines: Mines = None,
    density: Density = None,
    format: Format = None,
    symbols: Symbols = None,
    csp: Annotated[
        str,
        typer.Option(
            help="The exact method that follows the single-clue rules: sat (a SAT solver) or count."
        ),
    ] = "sat",
    guess: Annotated[bool, typer.Option(help="Guess when nothing is safe.")] = True,
    cleanup: Annotated[
        bool, typer.Option(help="Also plan clicks on the clues that new flags may complete.")
    ] = True,
    bypass_at: Annotated[
        int | None,
        typer.Option(help="Skip the exact method when single clues give this many actions. Default: never."),
    ] = None,
    strategy: OnePlayer = "best",
) -> None:
    """Print what each solver stage proves, and the planned clicks.

    This command shows how the solver works. For advice on your own game, use 'minelab analyse'.

    For example: minelab solve board.txt --mines 10
    """
    board = ml.load(file, total_of(mines), density, format, symbols_of(symbols))
    player = player_from(strategy)
    if not isinstance(player, ml.Player):
        player = ml.Player(["reduction", csp], player, bypass_at=bypass_at, enable_cleanup=cleanup)
    elif (csp, cleanup, bypass_at) != ("sat", True, None):
        raise ml.UsageError("--csp, --no-cleanup and --bypass-at do not go with a Player, which has its own")
    result = ml.solve(
        board, player=replace(player, allow_guess=False) if board.lacks_total or not guess else player
    )
    print(_in_short(result), repr(board), result, sep="\n")
    print(ml.ActionPlannerController(player.planner).plan(result.actions, result.cleanup_actions))


def _in_short(result: "ml.SolverResult") -> str:
    from minelab.advice.result import listed
    from minelab.display import as_percent

    if result.safe:
        return f"Open {listed(result.safe)}"
    if guess := result.guess:
        return f"Guess {guess.cell}, with a risk of {as_percent(1 - guess.confidence)}"
    return "No safe cell was found"
