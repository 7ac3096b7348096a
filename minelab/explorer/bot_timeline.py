"""The timeline of a bot's current game, which is read from its recording as that grows."""

from dataclasses import replace
from pathlib import Path
from time import monotonic

from minelab.bot.folder import BotFolder
from minelab.cells import Region
from minelab.core.board import Board
from minelab.errors import FormatError
from minelab.explorer.scene import Scene
from minelab.explorer.timeline import Timeline
from minelab.storage.recording import Recording

_BYTES_AT_A_TIME = 1 << 19  # The page's requests are answered between two such reads.
_SECONDS_TO_OPEN = 3  # The rest of a longer game is read while the widget is already shown.
_NO_GAME = Scene(Board.blank(Region(0, 0, 9, 9), first_click="safe"), "Waiting for the bot's first step")


class BotTimeline(Timeline):
    """The steps of the latest game in a bot's folder.

    Attributes:
        number: That game's number, or -1 while there is none.
        is_behind: Whether a large part of its recording has yet to be read.
    """

    is_live = True

    def __init__(self, folder: Path) -> None:
        super().__init__([], _NO_GAME)
        self._folder = BotFolder(folder)
        self._recording: Recording | None = None
        self.number, self.is_behind, self._note = -1, False, ""
        self._open(max(self._folder.numbers(), default=-1))
        deadline = monotonic() + _SECONDS_TO_OPEN
        while self._read_on() and self.is_behind and monotonic() < deadline:
            pass

    def catch_up(self, may_move_on: bool) -> bool:
        """Read some more of the game. Once that is over, go on to the latest one. Return whether anything changed."""
        is_over = self._folder.recording(self.number + 1).exists()
        if self._read_on():
            return True
        if not (is_over and may_move_on):
            return False
        self._open(max(self._folder.numbers(), default=self.number))
        self._read_on()
        return True

    def _open(self, number: int) -> None:
        if number >= 0:
            self._steps = self._recording = Recording(self._folder.recording(number))
            self.number, self._note = number, ""

    def _read_on(self) -> bool:
        if self._recording is None:
            return False
        was_behind, before = self.is_behind, self._recording.file.end
        try:
            self._recording.refresh(_BYTES_AT_A_TIME)
            size = self._folder.recording(self.number).stat().st_size
        except (FormatError, OSError):
            self._recording, self.is_behind, self._note = None, False, " (the rest cannot be read)"
            return True
        read = self._recording.file.end
        self.is_behind = read > before and size - read > _BYTES_AT_A_TIME
        self._note = f" (reading: {100 * read // size}%)" if self.is_behind else ""
        if (final := self._recording.final) is not None:
            self._only = Scene(final, "No step yet")
        return read > before or was_behind

    def __getitem__(self, position: int) -> Scene:
        scene = super().__getitem__(position)
        return (
            scene
            if self.number < 0
            else replace(scene, title=f"Game {self.number}{self._note}  ·  {scene.title}")
        )
