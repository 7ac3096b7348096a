"""The bot's worker: the process that holds the browser and plays. The supervisor calls `prepare`, `play` and `close`.

A game is played on a thread, so that the worker can take the call to close in the middle of a step.
"""

import pickle
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import Any

from minelab.bot.folder import BotFolder
from minelab.bot.order import CLOSED, Ending, Order, Size, UnderWay
from minelab.core.board import Board
from minelab.errors import HostError, MinelabError, NoBrowser
from minelab.jobs.threads import DaemonThreads
from minelab.live.browser import Browser
from minelab.playing.session import Session
from minelab.storage.step import Step

Tell = Callable[[Any], None]

_SECONDS_FOR_THE_LAST_STEP = 2


class _Closing(Exception):
    """Ends a game between two steps."""


class _Worker:
    def __init__(self, order: Order) -> None:
        self._order, self._folder = order, BotFolder(order.folder)
        self._browser: Browser | None = None
        self._thread, self._is_closing = DaemonThreads(1), threading.Event()
        self._games: list[Future[None]] = []

    def play(self, tell: Tell, number: int, seed: int | None, size: Size) -> None:
        self._games = [self._thread.submit(lambda: tell(self._ending_of(tell, number, seed, size)))]

    def close(self) -> None:
        self._is_closing.set()
        wait(self._games, _SECONDS_FOR_THE_LAST_STEP)
        if self._browser:
            self._browser.close()

    def _ending_of(self, tell: Tell, number: int, seed: int | None, size: Size) -> Ending | None:
        try:
            return Ending(self._play(tell, number, seed, size))
        except BaseException as error:  # noqa: BLE001 - the supervisor is told, and begins another game
            if self._is_closing.is_set():
                return None
            if not isinstance(error, HostError):
                traceback.print_exc()
            return Ending(self._kind_of(error), _portable(error))

    def _play(self, tell: Tell, number: int, seed: int | None, size: Size) -> str:
        seeded: dict[str, Any] = {} if seed is None else {"seed": seed}
        if self._browser is None:
            self._player, self._site, self._options = pickle.loads(self._order.parts)
            self._browser = Browser(self._site, **self._options | seeded)
        else:
            self._browser.new_game(**seeded)
        if self._is_closing.is_set():
            raise _Closing
        # With a wrong total, the solver would take cells for safe that are not.
        if size and self._options.get("mines") and size != _size_of(self._browser.blank_board()):
            raise HostError(
                f"the page's board is no longer {size[0]}x{size[1]}, so the given mine total may be wrong"
            )
        self._folder.begin_game(number, seed, time.time())
        session = Session(self._browser, self._folder.recording(number), player=self._player)
        session.listeners.append(partial(self._after_step, tell))
        outcome = session.run(max_score=self._order.max_score, show=False)
        if outcome.state != "playing":
            return "win" if outcome.won else "death"
        return "max score" if outcome.score >= (self._order.max_score or float("inf")) else "no move"

    def _after_step(self, tell: Tell, step: Step) -> None:
        if step.number == 0:
            tell(UnderWay(_size_of(step.after)))
        if self._is_closing.is_set():
            raise _Closing

    def _kind_of(self, error: BaseException) -> str:
        if isinstance(error, MemoryError):
            return "memory"
        if isinstance(error, NoBrowser) or (self._browser and self._browser.gone):
            return "crash"
        return "page error" if isinstance(error, HostError) else "error"


def _size_of(board: Board) -> Size:
    return None if board.endless else (board.region.width, board.region.height)


def _portable(error: BaseException) -> MinelabError:
    """Return an error that another process can load. The class of a user's own error may exist only here."""
    if isinstance(error, MinelabError) and type(error).__module__ == MinelabError.__module__:
        return error
    place = traceback.extract_tb(error.__traceback__)[-1]
    return MinelabError(f"{type(error).__name__} in {place.name}, line {place.lineno}: {error}")


_worker: _Worker


def prepare(tell: Tell, order: Order) -> None:
    global _worker
    _worker = _Worker(order)


def play(tell: Tell, number: int, seed: int | None, size: Size) -> None:
    """Begin a game. The worker tells UnderWay after the first step, and an Ending at the end.

    `size` is that of the last game, which another worker may have played.
    """
    _worker.play(tell, number, seed, size)


def close(tell: Tell) -> str:
    """End the game after its current step, and close the browser, so that it saves its profile."""
    _worker.close()
    return CLOSED
