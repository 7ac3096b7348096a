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
from minelab.bot.order import CLOSED, UNDER_WAY, Ending, Order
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

    def play(self, tell: Tell, number: int, seed: int | None) -> None:
        self._games = [self._thread.submit(lambda: tell(self._ending_of(tell, number, seed)))]

    def close(self) -> None:
        self._is_closing.set()
        wait(self._games, _SECONDS_FOR_THE_LAST_STEP)
        if self._browser:
            self._browser.close()

    def _ending_of(self, tell: Tell, number: int, seed: int | None) -> Ending | None:
        try:
            return Ending(self._play(tell, number, seed))
        except BaseException as error:  # noqa: BLE001 - the supervisor is told, and begins another game
            if self._is_closing.is_set():
                return None
            if not isinstance(error, HostError):
                traceback.print_exc()
            return Ending(self._kind_of(error), _portable(error))

    def _play(self, tell: Tell, number: int, seed: int | None) -> str:
        seeded: dict[str, Any] = {} if seed is None else {"seed": seed}
        if self._browser is None:
            self._player, self._site, self._options = pickle.loads(self._order.parts)
            self._browser = Browser(self._site, **self._options | seeded)
        else:
            self._browser.new_game(**seeded)
        if self._is_closing.is_set():
            raise _Closing
        self._folder.begin_game(number, seed, time.time())
        session = Session(self._browser, self._folder.recording(number), player=self._player)
        session.listeners.append(partial(self._after_step, tell))
        outcome = session.run(max_score=self._order.max_score, show=False)
        if outcome.state != "playing":
            return "win" if outcome.won else "death"
        return "max score" if outcome.score >= (self._order.max_score or float("inf")) else "no move"

    def _after_step(self, tell: Tell, step: Step) -> None:
        if step.number == 0:
            tell(UNDER_WAY)
        if self._is_closing.is_set():
            raise _Closing

    def _kind_of(self, error: BaseException) -> str:
        if isinstance(error, MemoryError):
            return "memory"
        if isinstance(error, NoBrowser) or (self._browser and self._browser.gone):
            return "crash"
        return "page error" if isinstance(error, HostError) else "error"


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


def play(tell: Tell, number: int, seed: int | None) -> None:
    """Begin a game. The worker tells UNDER_WAY after the first step, and an Ending at the end."""
    _worker.play(tell, number, seed)


def close(tell: Tell) -> str:
    """End the game after its current step, and close the browser, so that it saves its profile."""
    _worker.close()
    return CLOSED
