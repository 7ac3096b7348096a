"""The bot's own process. It has a worker play the games, watches it, and replaces it after any failure.

It runs no code of a player or a page, so nothing that they do can crash or hang it.
"""

import logging
import os
import secrets
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic, sleep
from typing import Any

import psutil

from minelab.bot.durations import as_duration
from minelab.bot.folder import BotFolder, Launch, as_killed
from minelab.bot.order import CLOSED, Ending, Order, Size, UnderWay
from minelab.errors import HostError, MinelabError, TooHard
from minelab.jobs.child import Child, cause_of_death
from minelab.jobs.detached import Starter, send_output_to
from minelab.jobs.process_tree import memory_of
from minelab.remedies import Give

_WORKER = "minelab.bot.worker"
_POLL_SECONDS, _SECONDS_BETWEEN_CHECKS = 0.05, 1
_SECONDS_TO_CLOSE = 10
_SECONDS_TO_CLEAN_UP = 8  # A browser that was not closed has a process that ends it and removes its files.
_SECONDS_TO_INSTALL = 1200  # The first start may have to download a browser, and to compile kernels.
_LONGEST_PAUSE = 300  # seconds
_SECONDS_OF_A_SOUND_GAME = 30  # A failure after this much play is not a repeat of the one before.
_SHARE_FOR_A_NEW_GAME = 0.5  # A worker that holds more of its memory than this is replaced between games.
_SEEDS = 2**53

_log = logging.getLogger("minelab.bot")


def supervise(starter: Starter, order: Order) -> None:
    """Run a bot until its time is up or it is stopped."""
    folder = BotFolder(order.folder)
    try:
        with folder.claim():
            Supervisor(starter, order, folder).run()
            os._exit(0)  # The lock says that the bot is running, so it lasts as long as the process.
    except MinelabError as error:
        starter.tell(error)


def pause_after(failures: int) -> float:
    """Return the seconds to wait after this many failures in a row: 0, 1, 2, 4 and so on."""
    return 0 if failures < 2 else min(2 ** (failures - 2), _LONGEST_PAUSE)


class Supervisor:
    """Plays an order's games in a folder that it has claimed."""

    def __init__(self, starter: Starter, order: Order, folder: BotFolder) -> None:
        self._starter, self._order, self._folder = starter, order, folder
        self._lock = folder.store.lock_identity()
        self._worker: Child | None = None
        self._size: Size = None
        self._has_started = self._was_signalled = False
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: setattr(self, "_was_signalled", True))

        self._launches, games = folder.launches() if folder.store.exists else [], folder.games()
        if self._launches and not self._launches[-1].ended_by:
            self._launches[-1] = as_killed(self._launches[-1], games)
        for game in games:
            if not game.ended_by:
                folder.end_game(game, "killed")
        self._number = games[-1].number + 1 if games else 0
        self._seeds = unplayed_seeds(order.seed, [game.seed for game in games if game.seed is not None])
        self._seed = next(self._seeds) if order.has_seeds else None
        born = psutil.Process().create_time()
        self._launch = Launch(os.getpid(), born, order.player_name, self._number, time.time())
        folder.write_launches([*self._launches, self._launch])
        send_output_to(folder.log)
        logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
        _log.setLevel(logging.INFO)

    def run(self) -> None:
        _log.info("the bot starts as process %d, with the player %s", os.getpid(), self._order.player_name)
        reason = "error"
        try:
            reason = self._play_games()
        except Exception as error:
            self._update(problem=str(error))
            raise
        finally:
            self._retire_worker()
            self._update(ended=time.time(), ended_by=reason, retry_at=None)
            _log.info("the bot has ended (%s)", reason)
        if not self._has_started:
            raise MinelabError("the bot was stopped before its first step")

    def _play_games(self) -> str:
        failures = 0
        while not (reason := self._reason_to_end()):
            ending = self._play_game()
            if ending.error or self._reason_to_end() or self._excess_of_memory(_SHARE_FOR_A_NEW_GAME):
                self._retire_worker()
            steps, seconds = self._close_game(ending)
            if not self._has_started and not self._reason_to_end():
                raise ending.error or HostError(
                    f"the page's game had ended ({ending.ended_by}) before any step"
                )
            if steps and not ending.error:
                failures = 0
            elif not self._reason_to_end():
                failures = 1 if seconds >= _SECONDS_OF_A_SOUND_GAME else failures + 1
                self._back_off(pause_after(failures), str(ending.error or "the game ended before any step"))
        return reason

    def _reason_to_end(self) -> str | None:
        is_abandoned = not self._has_started and self._starter.has_left
        if self._was_signalled or is_abandoned or self._folder.is_asked_to_stop or not self._has_folder:
            return "stop"
        return "time" if self._launch.until and time.time() >= self._launch.until else None

    @property
    def _has_folder(self) -> bool:
        """A bot whose folder was removed or moved ends, because nobody could stop it any more."""
        return self._folder.store.lock_identity() == self._lock

    def _play_game(self) -> Ending:
        """Have the worker play the next game, and watch it until the game ends or must be ended."""
        try:
            worker = self._worker or self._start_worker()
        except OSError as error:
            return Ending("error", MinelabError(f"the bot's worker cannot be started: {error}"))
        worker.call(f"{_WORKER}:play", self._number, self._seed, self._size)
        size, changed, checked = None, monotonic(), monotonic()
        while not (reason := self._reason_to_end()):
            sleep(_POLL_SECONDS)
            while worker.has_answered:
                try:
                    answer = worker.answer()
                except EOFError:
                    cause = cause_of_death(self._retire_worker())
                    return Ending("crash", MinelabError(f"the bot's worker has died ({cause})"))
                if isinstance(answer, Ending):
                    return answer
                if isinstance(answer, UnderWay):
                    self._size = answer.size
                    worker.tree.refresh()
                    self._note_first_step()
            if monotonic() - checked < _SECONDS_BETWEEN_CHECKS:
                continue
            checked = monotonic()
            worker.tree.refresh()
            if excess := self._excess_of_memory(1):
                return Ending("memory", excess)
            with suppress(OSError):
                if size != (size := self._folder.recording(self._number).stat().st_size):
                    changed = checked
            limit = self._order.seconds_to_begin if size is None else self._order.seconds_a_step
            limit += 0 if self._has_started else _SECONDS_TO_INSTALL
            if checked - changed > limit:
                return Ending("hang", HostError(f"the game has made no step for {as_duration(limit)}"))
        return Ending(reason)

    def _note_first_step(self) -> None:
        if self._has_started:
            return self._update(problem=None, retry_at=None)
        self._has_started, seconds = True, self._order.seconds
        game = self._folder.game(self._number)
        self._update(started=game and game.started or time.time(), until=seconds and time.time() + seconds)
        self._starter.tell()

    def _excess_of_memory(self, share: float) -> TooHard | None:
        """Return an error if Python or the browser holds more than this share of what it may."""
        if self._worker is None:
            return None
        tree = self._worker.tree
        if (held := memory_of(psutil.Process(), tree.root)) > share * self._order.python_bytes:
            more = Give({"memory": None}, purpose="with more gigabytes")
            return TooHard(
                f"the bot's Python holds {held / 1e9:.2f} GB, which is near its limit", remedies=(more,)
            )
        if (held := memory_of(*tree.descendants)) > share * self._order.browser_bytes:
            return TooHard(f"the browser holds {held / 1e9:.2f} GB, which is over its limit")
        return None

    def _close_game(self, ending: Ending) -> tuple[int, float]:
        """Note how the game ended, and return its steps and seconds. One that never began keeps its number and seed."""
        problem, game = str(ending.error) if ending.error else None, None
        with self._despite_the_disk():
            if self._has_folder and (game := self._folder.game(self._number)):
                self._folder.end_game(game, ending.ended_by, problem)
        if game is None:
            _log.info("game %d did not begin: %s", self._number, problem or ending.ended_by)
            return 0, 0
        why = ending.ended_by + (f": {problem}" if problem else "")
        _log.info("game %d ended at %d points (%s)", self._number, game.totals.score, why)
        self._number += 1
        self._seed = next(self._seeds) if self._order.has_seeds else None
        return game.totals.steps, game.totals.seconds

    def _back_off(self, seconds: float, problem: str) -> None:
        self._update(problem=problem, retry_at=time.time() + seconds)
        self._wait(seconds, lambda: bool(self._reason_to_end()))

    def _start_worker(self) -> Child:
        self._worker = Child(_WORKER)
        self._worker.call(f"{_WORKER}:prepare", self._order)
        return self._worker

    def _retire_worker(self) -> int:
        """Ask the worker to close its browser, and then kill whatever is left of them. Return its exit status."""
        worker, self._worker = self._worker, None
        if worker is None:
            return 0
        worker.tree.refresh()
        worker.call(f"{_WORKER}:close")
        with suppress(EOFError):
            self._wait(_SECONDS_TO_CLOSE, lambda: worker.has_answered and worker.answer() == CLOSED)
        return worker.end(_SECONDS_TO_CLEAN_UP)

    def _wait(self, seconds: float, is_over: Callable[[], bool]) -> None:
        deadline = monotonic() + seconds
        while not is_over() and monotonic() < deadline:
            sleep(_POLL_SECONDS)

    def _update(self, **changes: Any) -> None:
        vars(self._launch).update(changes)
        if self._has_folder:
            with self._despite_the_disk():
                self._folder.write_launches([*self._launches, self._launch])

    @contextmanager
    def _despite_the_disk(self) -> Iterator[None]:
        """A full disk must not end the bot, since there may be room again later in the night."""
        try:
            yield
        except (MinelabError, OSError) as error:
            _log.error("%s", error)


def unplayed_seeds(first: int | None, played: list[int]) -> Iterator[int]:
    """Count up from `first`, or else from the folder's last seed, and leave out the seeds that were played."""
    seed = first if first is not None else played[-1] if played else secrets.randbits(32)
    taken = set(played)
    while True:
        if seed not in taken:
            yield seed
        seed = (seed + 1) % _SEEDS
