"""The pictures that a live game keeps: its captures, and what was seen when it had to stop."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from tempfile import mkdtemp

from minelab.cells import Cell, Region
from minelab.errors import UsageError
from minelab.host import LiveHost

_SURROUNDINGS = 8


class Album:
    """With no folder, it makes a temporary one when it first needs it."""

    def __init__(self, host: LiveHost, folder: Path | None) -> None:
        self._host, self._folder = host, folder

    def save_step(self, number: int, regions: Sequence[Region]) -> None:
        earlier = None
        for region in regions:
            picture = self._host.picture(region)
            if picture != earlier:  # a host may answer with its whole window
                self._write(f"step-{number:05}_x{region.x}_y{region.y}.png", picture)
            earlier = picture

    def save_trouble(self, cell: Cell | None) -> Path:
        """The cell's surroundings, which may be off the screen; with no cell, the window."""
        region = None if cell is None else Region(*cell, 1, 1).grown(_SURROUNDINGS)
        stem = "stopped" if region is None else f"stopped_x{region.x}_y{region.y}"
        names = (f"{stem}{f'-{copy}' if copy else ''}.png" for copy in count())
        name = next(name for name in names if not (self._folder and (self._folder / name).exists()))
        return self._write(name, self._host.picture(region))

    def forget_steps(self) -> None:
        """Remove the captures of a recording that has been replaced."""
        for path in self._folder.glob("step-*_x*_y*.png") if self._folder else ():
            path.unlink()

    def _write(self, name: str, picture: bytes) -> Path:
        self._folder = self._folder or Path(mkdtemp(prefix="minelab-"))
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            (self._folder / name).write_bytes(picture)
        except OSError as error:
            raise UsageError(f"cannot write to {self._folder}: {error.strerror}") from None
        return self._folder / name
