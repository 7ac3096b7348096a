"""How a bot stands at one moment, as numbers and as a line of text."""

import time
from dataclasses import dataclass

from minelab.bot.durations import as_duration
from minelab.bot.folder import BotFolder, GameRow, Launch, as_killed, ended
from minelab.display import counted, printable

_ENDINGS = {"time": "finished", "stop": "stopped", "killed": "was killed", "error": "failed"}


@dataclass(frozen=True)
class Status:
    """Everything in a bot's folder, read once. Whatever a killed bot left open is closed here."""

    launches: list[Launch]
    games: list[GameRow]
    running: bool
    now: float

    @classmethod
    def of(cls, folder: BotFolder) -> "Status":
        # The lock is asked before and after, so that a bot which ends or starts meanwhile is not called killed.
        was_running = folder.store.is_claimed
        games, launches = folder.games(), folder.launches()
        if was_running or folder.store.is_claimed:
            return cls(launches, games, True, time.time())
        if not launches[-1].ended_by:
            launches[-1] = as_killed(launches[-1], games)
        return cls(launches, [ended(game, game.ended_by or "killed") for game in games], False, time.time())

    @property
    def seconds(self) -> float:
        """How long the bot has run, over all its launches. Pauses between games count."""
        return sum(map(self.seconds_of, self.launches))

    def seconds_of(self, launch: Launch) -> float:
        return max(0, (launch.ended or self.now) - launch.started)

    @property
    def points(self) -> int:
        return sum(game.totals.score for game in self.games)

    @property
    def points_an_hour(self) -> float:
        return 3600 * self.points / self.seconds if self.seconds else 0.0

    @property
    def activity(self) -> str:
        """What the bot is doing, or how it ended."""
        launch = self.launches[-1]
        if not self.running or launch.ended_by:
            return f"{_ENDINGS.get(launch.ended_by or '', 'ended')} after {as_duration(self.seconds)}"
        return ", ".join(filter(None, (f"running for {as_duration(self.seconds)}", self._time_left)))

    @property
    def _time_left(self) -> str:
        until = self.launches[-1].until
        return f"{as_duration(until - self.now)} left" if until else ""

    @property
    def latest_game(self) -> str:
        if not self.games:
            return "no game yet" if self.running else "no game"
        game = self.games[-1]
        parts = [counted(game.totals.score, "point")]
        parts += [] if game.totals.lives is None else [counted(game.totals.lives, "life", "lives")]
        return f"game {game.number}: {', '.join(parts)}" + (f" ({game.ended_by})" if game.ended_by else "")

    @property
    def overall(self) -> str:
        best = max((game.totals.score for game in self.games), default=0)
        return f"best {best:,}; {self._rate}"

    @property
    def _rate(self) -> str:
        return f"{self.points_an_hour:,.0f} points an hour"

    @property
    def trouble(self) -> str:
        """The failure that the bot has not yet got over, or ""."""
        launch = self.launches[-1]
        wait = (launch.retry_at or 0) - self.now
        retry = f"next try in {as_duration(wait)}, after: " if wait >= 1 else "last failure: "
        return printable(retry + launch.problem.replace("\n", " ")) if launch.problem else ""

    def within(self, width: int) -> str:
        """Return a running bot's status line in at most this many characters. A failure is the last to be left out."""
        parts = [self.trouble] if self.trouble else [self.latest_game, self._rate]
        short = "; ".join([self._time_left or self.activity, *parts])
        return str(self) if len(str(self)) <= width else short[:width]

    def __str__(self) -> str:
        return "; ".join(filter(None, (self.activity, self.latest_game, self.overall, self.trouble)))
