"""Game sets. A game set gives one game for each number, which is the same for every player."""

import hashlib
import os
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from minelab.core import checks
from minelab.core.board import POINTS_A_LIFE
from minelab.core.levels import LEVELS, size_numbers, walled_shape
from minelab.display import counted
from minelab.errors import UsageError
from minelab.formats.layouts.csv_file import Size, read_layouts, unpacked
from minelab.game.game import MAX_SEED, Game, check_endless, check_points_per_life
from minelab.noguess import generator
from minelab.remedies import InPython

USUAL_LIVES = 3
_SAVE_THEM = InPython(
    'call ml.save(games, "games.csv"), and pass that path as the board',
    "write it with 'minelab layouts REPLAYS --out games.csv' or 'minelab generate BOARD --out games.csv', "
    "and give that file as the board",
)


def game_seed(run_seed: int, number: int) -> int:
    """Derive a game's seed by hashing, as `run_seed + number` would give neighbouring runs the same games."""
    digest = hashlib.sha256(f"{run_seed}/{number}".encode()).digest()
    return int.from_bytes(digest[:8], "big") & MAX_SEED


@dataclass(frozen=True)
class Walled:
    """Random games on a board of one size."""

    width: int
    height: int
    mines: int
    first_click: str
    seed: int

    def game(self, number: int) -> Game:
        return Game(self.width, self.height, self.mines, game_seed(self.seed, number), self.first_click)

    def __str__(self) -> str:
        return f"{self.width}x{self.height}/{self.mines}, first click {self.first_click}, seed {self.seed}"


@dataclass(frozen=True)
class NoGuess(Walled):
    """Games that logic alone can clear."""

    no_guess: bool | str
    mended: bool
    generator: int  # its version

    def game(self, number: int) -> Game:
        if self.generator != generator.VERSION:
            raise UsageError("another version of minelab made these no-guess boards, and this one cannot")
        seed = game_seed(self.seed, number)
        return Game(self.width, self.height, self.mines, seed, self.first_click, no_guess=self.no_guess)

    def __str__(self) -> str:
        grade = "any grade" if self.no_guess is True else self.no_guess
        draw = "mended and so not drawn evenly" if self.mended else "drawn evenly"
        return f"{self.width}x{self.height}/{self.mines}, no guess ({grade}), {draw}, seed {self.seed}"


@dataclass(frozen=True)
class Endless:
    """Games on the endless board, which end at `max_score`."""

    density: float
    lives: int | None
    max_score: int
    seed: int
    points_per_life: int | None = POINTS_A_LIFE

    def game(self, number: int) -> Game:
        return Game.endless(self.density, game_seed(self.seed, number), self.lives, self.points_per_life)

    @property
    def rules(self) -> str:
        """All the settings but the density, in words."""
        lives, points = f"lives: {self.lives or 'unlimited'}", self.points_per_life
        if points != POINTS_A_LIFE:
            lives += f", one more every {counted(points, 'point')}" if points else ", none earned"
        return f"{lives}, to {self.max_score:,} points, seed {self.seed}"

    def __str__(self) -> str:
        return f"endless, density {self.density:g}, {self.rules}"


@dataclass(frozen=True)
class Layouts:
    """The games of a file of layouts. `outside` holds the results of other programs on them."""

    width: int
    height: int
    digest: str
    seed: int  # only a strategy's random numbers depend on it
    layouts: dict[int, bytes] = field(repr=False)
    outside: dict[str, np.ndarray] = field(repr=False)

    def game(self, number: int) -> Game:
        game = unpacked(self.layouts[number], self.width, self.height).game()
        game.seed = game_seed(self.seed, number)
        return game

    def __str__(self) -> str:
        return f"{self.width}x{self.height} layouts from a file"


GameSet = Walled | Endless | Layouts


def max_score_of(game_set: GameSet) -> int | None:
    return game_set.max_score if isinstance(game_set, Endless) else None


def outside_players(game_set: GameSet) -> dict[str, np.ndarray]:
    return game_set.outside if isinstance(game_set, Layouts) else {}


def part(game_set: GameSet, numbers: range) -> GameSet:
    """Keep only as much of a game set as a worker needs for these games."""
    if isinstance(game_set, Layouts):
        return replace(game_set, layouts={number: game_set.layouts[number] for number in numbers}, outside={})
    return game_set


def endless_options(lives: int | None, points_per_life: int | None, max_score: int | None) -> dict[str, Any]:
    """Return those of a call's arguments for endless games that are not at their defaults."""
    options = {"lives": lives, "points_per_life": points_per_life, "max_score": max_score}
    defaults = {"lives": USUAL_LIVES, "points_per_life": POINTS_A_LIFE, "max_score": None}
    return {name: value for name, value in options.items() if value != defaults[name]}


def game_set_for(board: Any, seed: int, **options: Any) -> GameSet:
    """Make the game set for `benchmark`'s arguments. `options` holds only those that the caller gave."""
    seed = checks.whole(seed, "seed", most=MAX_SEED)
    name = board.strip().lower() if isinstance(board, str) else ""
    if name == "endless":
        _allow(options, "endless games", "density", "lives", "max_score", "points_per_life")
        density, lives = check_endless(options.get("density", 0.31), options.get("lives", USUAL_LIVES))
        max_score = checks.whole(options.get("max_score", 100_000), "max_score", least=1, most=2**53)
        points_per_life = check_points_per_life(options.get("points_per_life", POINTS_A_LIFE))
        return Endless(density, lives, max_score, seed, points_per_life)
    if shape := walled_shape(board):
        _allow(options, "walled games", "first_click", "no_guess")
        width, height, mines = shape
        game_set = Walled(width, height, mines, options.get("first_click", "safe"), seed)
        game_set.game(0)  # refuses an impossible board
        return _graded(game_set, options["no_guess"]) if "no_guess" in options else game_set
    if isinstance(board, str | os.PathLike) and os.path.isfile(path := os.path.expanduser(board)):
        _allow(options, "a file of layouts", "size")
        return _from_file(Path(path), size_of(options["size"]) if options else None, seed)
    is_folder = isinstance(board, str | os.PathLike) and os.path.isdir(os.path.expanduser(board))
    is_games = isinstance(board, list | tuple) and any(isinstance(item, Game) for item in board)
    if is_folder or is_games or isinstance(board, Game):
        raise UsageError("games of your own must first be saved in one CSV file", remedies=(_SAVE_THEM,))
    raise UsageError(
        f"{board!r:.200} is not {', '.join(LEVELS)}, endless, a size such as 50x50/500 or a file of layouts"
    )


def _graded(walled: Walled, no_guess: Any) -> NoGuess:
    game_set = NoGuess(**asdict(walled), no_guess=no_guess, mended=False, generator=generator.VERSION)
    return replace(game_set, mended=game_set.game(0).mended)  # as all then are


def _allow(options: dict[str, Any], kind: str, *allowed: str) -> None:
    if others := sorted(options.keys() - allowed):
        raise UsageError(f"does not apply to {kind}", argument=others[0])


def size_of(value: Any) -> Size:
    size = size_numbers(value, 2)
    if size is None or 0 in size:
        raise UsageError(f"size must be a width and a height, such as 20x10, not {value!r}")
    return size[0], size[1]


def _from_file(path: Path, size: Size | None, seed: int) -> Layouts:
    (width, height), layouts, outside = read_layouts(path, size)
    digest = hashlib.sha256(b"".join(layouts))
    for name in sorted(outside):
        digest.update(name.encode() + outside[name].tobytes())
    return Layouts(width, height, digest.hexdigest()[:16], seed, dict(enumerate(layouts)), outside)
