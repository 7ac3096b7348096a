"""`minelab play`: the solver plays one simulated game."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

import minelab as ml

_LEVELS = {"beginner": "9x9/10", "intermediate": "16x16/40", "expert": "30x16/99"}
_ENDLESS_GOAL = 1000


def play(
    game: Annotated[
        str, typer.Argument(help="beginner, intermediate, expert, endless, or a size such as 50x50/500.")
    ] = "expert",
    seed: Annotated[int, typer.Option(help="Chooses the layout.")] = 0,
    first_click: Annotated[
        str | None, typer.Option(help="Walled: safe (the default), opening or any.")
    ] = None,
    density: Annotated[float | None, typer.Option(help="Endless: 0.12 to 0.38. Default: 0.31.")] = None,
    lives: Annotated[int | None, typer.Option(help="Endless: 0 for unlimited. Default: 3.", min=0)] = None,
    max_score: Annotated[
        int | None, typer.Option(help=f"Stop at this score. Default, if endless: {_ENDLESS_GOAL}.")
    ] = None,
    strategy: Annotated[str, typer.Option(help="How to guess: best or safest.")] = "best",
    record: Annotated[Path | None, typer.Option(help="Record every step in this file.")] = None,
    overwrite: Annotated[bool, typer.Option(help="Replace the recording if it exists.")] = False,
) -> None:
    """Play one simulated game, and print its last board."""
    host = _new_game(game.lower(), seed, first_click, density, lives)
    if host.board.endless and max_score is None:
        max_score = _ENDLESS_GOAL
    if record is None:
        outcome = ml.play(host, strategy, max_score=max_score)
    else:
        if record.exists() and not overwrite:
            raise ml.AlreadyExists(f"{record} exists: choose another name, or add --overwrite")
        outcome = ml.Session(host, record=record, overwrite=overwrite, strategy=strategy).run(
            max_score=max_score
        )
    ending = "stopped" if outcome.state == "playing" else outcome.state
    score = f"; score: {outcome.score}; lives lost: {outcome.lives_lost}" if host.board.endless else ""
    print(str(outcome.board).rstrip(), f"{ending}; guesses: {len(outcome.guesses)}{score}", sep="\n")


def _new_game(name: str, seed: int, first_click: str | None, density: float | None, lives: int | None) -> Any:
    if name == "endless":
        if first_click is not None:
            raise ml.UsageError("--first-click is for walled games")
        lives = 3 if lives is None else lives or None
        return ml.Game.endless(density=0.31 if density is None else density, seed=seed, lives=lives)
    size = re.fullmatch(r"(\d{1,9})x(\d{1,9})[/x](\d{1,9})", _LEVELS.get(name, name))
    if size is None:
        raise ml.UsageError(f"{name!r} is not {', '.join(_LEVELS)}, endless or a size such as 50x50/500")
    if density is not None or lives is not None:
        raise ml.UsageError("--density and --lives are for 'minelab play endless'")
    return ml.Game(*map(int, size.groups()), seed=seed, first_click=first_click or "safe")
