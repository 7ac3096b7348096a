"""This module defines Bot, by which any process starts, watches and stops a bot."""

import math
import os
from contextlib import suppress
from numbers import Real
from pathlib import Path
from time import monotonic, sleep
from typing import TYPE_CHECKING, Any, Self

import psutil

from minelab.bot.folder import BotFolder
from minelab.bot.status import Status
from minelab.bot.supervisor import supervise
from minelab.core.interrupts import explain, stoppable
from minelab.display import Drawable, printable
from minelab.errors import MinelabError, UsageError
from minelab.jobs import detached
from minelab.jobs.process_tree import ProcessTree, is_alive
from minelab.jobs.progress import print_notice
from minelab.jobs.store import folder_path

if TYPE_CHECKING:
    import pandas as pd

    from minelab.decide.player import Player
    from minelab.live.adapter import Adapter
    from minelab.strategies.base import Strategy

_POLL_SECONDS = 0.05
_SECONDS_TO_STOP, _SECONDS_TO_EXIT = 30, 5
_SECONDS_OF_A_USUAL_START = 15
_BIRTH_TOLERANCE = 1.5  # seconds; Linux reckons a time of birth from the time of booting, which it rounds
_COLUMNS = {
    "score": "int64",
    "lives_lost": "int64",
    "seconds": "float64",
    "ended_by": "object",
    "recording": "object",
    "seed": "Int64",
    "lives": "Int64",
    "steps": "int64",
    "started": "float64",
    "problem": "object",
}


class Bot(Drawable):
    """A bot that plays game after game in a browser, in a process of its own. `Bot.start` starts one.

    `Bot(folder)` finds a bot again, from any process, while it runs or afterwards. In a notebook, a Bot draws its
    score, its lives and its points an hour. `explore(bot)` follows its current game.

    Args:
        folder: The folder in which the bot was started.

    Attributes:
        folder: That folder, as an absolute path.

    Raises:
        FormatError: The folder holds no bot, or is damaged.
    """

    _view = "bots:bot"

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder: Path = folder_path(folder)
        self._files = BotFolder(self.folder)
        self._files.launches()

    @classmethod
    def start(
        cls,
        folder: str | os.PathLike[str],
        seconds: float | None = None,
        player: "Player | Strategy" = "best",
        *,
        site: "str | Adapter | None" = None,
        max_score: int | None = None,
        memory: float = 2,
        **options: Any,
    ) -> Self:
        """Start a bot, and return once it has made its first step.

        The bot outlives this process. It begins a new game whenever one ends or fails, until its time is up or it is
        stopped.

        Args:
            folder: Where the bot keeps its recordings. It must be new, empty, or the folder of a bot that has ended.
                The new games then follow the old ones.
            seconds: How long the bot plays. With None, it plays until it is stopped.
            player: A `Player`, or a strategy. It may be a function from a notebook.
            site: The site to play, as for `Browser`. The default is the practice page.
            max_score: A game ends at this score, and the next one begins.
            memory: The gigabytes that the bot's Python may hold. A game ends when it comes near that.
            **options: The other arguments of `Browser`, such as `headless`, `lives`, `url`, `profile` and `pace`. On
                the practice page, `seed` is the first game's seed, and each later game takes the next.

        Raises:
            UsageError: An argument is wrong.
            AlreadyExists: Another bot is running in the folder, or the folder holds other files.
            NoBrowser: No Chromium could be found, installed or started.
            HostError: The page shows no game that can be played.
        """
        # This import loads the player and Playwright, which watching does not need.
        from minelab.bot.arguments import order_for

        order = order_for(folder, seconds, player, site, max_score, memory, options)
        cause = "At a slow pace" if options.get("pace") else "After an installation"
        notices = [f"The bot is still making its first step. {cause}, that can take a few minutes."]

        def while_waiting(waited: float) -> None:
            if waited > _SECONDS_OF_A_USUAL_START and notices:
                print_notice(notices.pop())

        detached.start_detached(supervise, order, while_waiting=while_waiting)
        return cls(order.folder)

    @property
    def running(self) -> bool:
        """Whether the bot's process is alive."""
        return self._files.store.is_claimed

    @property
    def pid(self) -> int:
        """The id of the bot's process. Once the bot has ended, the system may give that id to another process."""
        return self._files.launches()[-1].pid

    @property
    def status(self) -> Status:
        """How the bot stands now. Print it to get one line with the time, the latest game and the points an hour."""
        return Status.of(self._files)

    @property
    def ended_by(self) -> str | None:
        """Why the bot ended: "time", "stop", "killed" or "error". It is None while the bot runs."""
        status = self.status
        return None if status.running else status.launches[-1].ended_by

    @property
    def points_an_hour(self) -> float:
        """The points of all the games, divided by the hours for which the bot has run."""
        return self.status.points_an_hour

    @property
    def games(self) -> "pd.DataFrame":
        """A DataFrame with a row for each game, including the one that is being played.

        Its columns are `score`, `lives_lost`, `seconds`, `ended_by`, `recording` (a path), `seed`, `lives`, `steps`,
        `started` and `problem`. The figures are those of the last step in each recording.
        """
        import pandas as pd

        games = self.status.games
        rows = [game._asdict() | game.totals._asdict() for game in games]
        numbers = pd.Index([game.number for game in games], "int64", name="game")
        table = pd.DataFrame(rows, numbers, list(_COLUMNS), dtype=object).astype(_COLUMNS)
        return table.assign(started=pd.to_datetime(table["started"], unit="s", utc=True).dt.floor("s"))

    @stoppable
    def wait(self, timeout: float | None = None) -> Self:
        """Wait until the bot has ended, or for at most `timeout` seconds. Return this Bot.

        Ctrl-C or the stop button ends only the waiting.
        """
        if timeout is not None and not (isinstance(timeout, Real) and timeout >= 0):
            raise UsageError(f"must be None or a number of seconds, not {timeout!r}", argument="timeout")
        process = self._process()
        deadline = monotonic() + (math.inf if timeout is None else timeout)
        try:
            while self.running:
                if monotonic() >= deadline:
                    return self
                sleep(_POLL_SECONDS)
                stoppable.safe_point()
        except KeyboardInterrupt as stop:
            explain(stop, "The waiting was stopped, and the bot plays on. Call stop() to end it.")
            raise
        deadline = monotonic() + _SECONDS_TO_EXIT
        while process and is_alive(process) and monotonic() < deadline:
            sleep(_POLL_SECONDS / 10)
        return self

    def stop(self) -> Self:
        """End the current game after its step, close the browser, and wait for the bot to end. Return this Bot.

        A bot that has not ended after 30 seconds is killed. Stopping a bot that has ended does nothing.
        """
        if self.running:
            self._files.ask_to_stop()
        if self.wait(_SECONDS_TO_STOP).running and (process := self._process()):
            ProcessTree(process).kill()
        if self.wait(_SECONDS_TO_EXIT).running:
            raise MinelabError(
                f"the bot in {self.folder} does not stop, and its process cannot be found from here"
            )
        return self

    def _process(self) -> psutil.Process | None:
        """Return the bot's process, but never another one that has since been given its id."""
        with suppress(psutil.Error, MinelabError):
            launch = self._files.launches()[-1]
            process = psutil.Process(launch.pid)
            is_as_old = abs(process.create_time() - launch.born) < _BIRTH_TOLERANCE
            if is_as_old and detached.__name__ in process.cmdline():
                return process
        return None

    def __fspath__(self) -> str:
        """A Bot stands for its folder wherever a path is wanted, as in `review(bot)`."""
        return os.fspath(self.folder)

    def __repr__(self) -> str:
        return f"<Bot in {printable(self.folder.name)}: {self.status}>"
