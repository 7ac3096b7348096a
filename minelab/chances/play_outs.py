"""Has `best` finish a position after each of several moves, on the same layouts for all."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from functools import partial
from itertools import islice
from queue import SimpleQueue
from threading import Event, Lock, Thread

import numpy as np

from minelab.bench.run_missing import progress_bar
from minelab.cells import HIDDEN, Cell
from minelab.core.board import Board
from minelab.core.interrupts import held, wait_for
from minelab.game.game import MAX_SEED, Game
from minelab.intervals import Sums
from minelab.playing.fast import play
from minelab.solver.sampler import Sampler
from minelab.solver.state.knowledge import Knowledge

_CELLS_A_BATCH = 100_000
_MOST_THREADS = 3  # a third of a game's time is spent under Python's lock

Progress = bool | Callable[[int, int], object] | None
NewGame = Callable[[], Game]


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
    keys = [(figure, move) for move in moves for figure in ("safe", "won")]
    sums, rng, (left, top) = Sums(keys), np.random.default_rng(seed), board.origin
    deal = _first_clicks(board, first_click, rng) if first_click != "any" else _resumed(board, knowledge, rng)
    dealt, dealing, over = islice(deal, games), Lock(), Event()
    results: SimpleQueue[list[bool] | BaseException] = SimpleQueue()

    def play_one() -> bool:
        with dealing:
            new_game = None if over.is_set() else next(dealt, None)
        if new_game is None:
            return False
        figures = []
        for x, y in moves:
            if over.is_set() or (cancel and cancel.is_set()):
                raise CancelledError
            game = new_game()
            game.reveal((x - left, y - top))
            figures += [is_safe := game.state != "lost", is_safe and play(game).won]
        results.put(figures)
        return True

    def work() -> None:
        try:
            while play_one():
                pass
        except Exception as error:  # noqa: BLE001 - raised again on the caller's thread
            results.put(error)

    play_one()  # on this thread, which can say that kernels are being compiled
    try:
        with held:
            for _ in range(min(_MOST_THREADS, os.cpu_count() or 1)):
                Thread(target=work, name="minelab kernel", daemon=True).start()
        with progress_bar(games, 0, False if callable(progress) else progress) as bar:
            while sums.games < games:
                if isinstance(result := wait_for(results), BaseException):
                    raise result
                sums.add(dict(zip(keys, np.array(result)[:, None], strict=True)))  # whole, so in any order
                bar.update()
                if callable(progress):
                    progress(sums.games, games)
    finally:
        over.set()
    return sums


def _first_clicks(board: Board, rule: str, rng: np.random.Generator) -> Iterator[NewGame]:
    """The layout depends on the click, but one seed gives nearly the same one wherever that is."""
    while True:
        yield partial(Game, board.width, board.height, board.mines or 0, int(rng.integers(MAX_SEED)), rule)


def _resumed(board: Board, knowledge: Knowledge, rng: np.random.Generator) -> Iterator[NewGame]:
    sampler = Sampler(knowledge, board.region, board.region)
    rows, columns = np.nonzero(knowledge.codes_in(board.region) != HIDDEN)
    while True:
        for layout in sampler.draw(1 + _CELLS_A_BATCH // board.region.area, rng):
            yield partial(_game_at, layout, columns, rows)


def _game_at(layout: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> Game:
    game = Game.from_layout(layout)
    game.uncover(xs, ys)
    return game
