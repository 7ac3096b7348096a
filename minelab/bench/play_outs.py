"""Has `best` finish a position after each of several moves, on the same layouts for all."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import CancelledError
from functools import partial
from threading import Event

import numpy as np

from minelab.bench.filling import progress_bar
from minelab.bench.statistics import Sums
from minelab.cells import HIDDEN, UNREAD, Cell
from minelab.core.board import Board
from minelab.game.game import MAX_SEED, Game
from minelab.game.rules import spread
from minelab.playing.fast import play
from minelab.solver.sampler import Sampler
from minelab.solver.state.knowledge import Knowledge

_CELLS_A_BATCH = 100_000

Progress = bool | Callable[[int, int], object] | None


def play_out(
    board: Board,
    knowledge: Knowledge,
    moves: Sequence[Cell],
    first_click: str,
    games: int,
    seed: int,
    progress: Progress,
    cancel: Event | None,
) -> Sums:
    """Sums of ("safe", move) and ("won", move) over the games. `first_click` protects the move, unless "any"."""
    sums = Sums([(figure, move) for move in moves for figure in ("safe", "won")])
    rng, (left, top) = np.random.default_rng(seed), board.origin
    deal = _first_clicks(board, first_click, rng) if first_click != "any" else _resumed(board, knowledge, rng)
    for _, new_game in zip(_counting(games, progress), deal, strict=False):
        figures: dict[Hashable, np.ndarray] = {}
        for x, y in moves:
            if cancel and cancel.is_set():
                raise CancelledError
            game = new_game()
            game.reveal((x - left, y - top))
            is_safe = game.state != "lost"
            figures["safe", (x, y)] = np.array([is_safe])
            figures["won", (x, y)] = np.array([is_safe and play(game).won])
        sums.add(figures)
    return sums


def _counting(games: int, progress: Progress) -> Iterator[None]:
    with progress_bar(games, 0, False if callable(progress) else progress) as bar:
        for done in range(1, games + 1):
            yield
            bar.update()
            if callable(progress):
                progress(done, games)


def _first_clicks(board: Board, rule: str, rng: np.random.Generator) -> Iterator[Callable[[], Game]]:
    """The layout depends on the click, but one seed gives nearly the same one wherever that is."""
    while True:
        yield partial(Game, board.width, board.height, board.mines or 0, int(rng.integers(MAX_SEED)), rule)


def _resumed(board: Board, knowledge: Knowledge, rng: np.random.Generator) -> Iterator[Callable[[], Game]]:
    sampler = Sampler(knowledge, board.region, board.region)
    rows, columns = np.nonzero(knowledge.codes_in(board.region) != HIDDEN)
    while True:
        for layout in sampler.draw(1 + _CELLS_A_BATCH // board.region.area, rng):
            yield partial(_game_at, layout, columns, rows)


def _game_at(layout: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> Game:
    """A game in which these cells are being opened. The mines among them are shown, and cost no life."""
    game = Game.from_layout(layout)
    world, cells = game.world, game.plane.claim_all(xs, ys)
    world.shown[cells] = UNREAD
    world.opened[0], world.opened[1 : len(cells) + 1] = len(cells), cells
    game.finish_spreading(spread(world))
    return game
