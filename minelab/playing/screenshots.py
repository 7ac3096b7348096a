"""The pictures that a live game keeps: its captures, and what was seen when it had to stop."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp

from minelab.cells import Cell, Region
from minelab.core.files import cannot_write, make_folder, unused_name, write_whole
from minelab.core.host import LiveHost

_SURROUNDINGS = 8


class CaptureFolder:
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
        name = unused_name(self._folder, stem, ".png").name if self._folder else f"{stem}.png"
        return self._write(name, self._host.picture(region))

    def _write(self, name: str, picture: bytes) -> Path:
        self._folder = self._folder or Path(mkdtemp(prefix="minelab-"))
        make_folder(self._folder)
        write_whole(self._folder / name, picture)
        return self._folder / name


def clear_steps(folder: Path, delete: bool) -> None:
    """Make way for a new recording. Unless it was told to overwrite, earlier captures are only moved aside."""
    earlier = list(folder.glob("step-*_x*_y*.png"))
    try:
        if delete:
            for path in earlier:
                path.unlink()
        elif earlier:
            folder.rename(unused_name(folder.parent, folder.name))
    except OSError as error:
        raise cannot_write(folder, error) from None
