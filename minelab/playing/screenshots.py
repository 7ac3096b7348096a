"""This module saves the pictures of a live game: each step's regions, and the screen when play had to stop."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp

from minelab.cells import Cell, Region
from minelab.core.files import cannot_write, make_folder, unused_name, write_whole
from minelab.core.host import LiveHost

_SURROUNDINGS = 8


class CaptureFolder:
    """A CaptureFolder saves a host's pictures.

    If it has no folder, it makes a temporary one when it needs one.
    """

    def __init__(self, host: LiveHost, folder: Path | None) -> None:
        self._host, self._folder = host, folder

    def save_step(self, number: int, regions: Sequence[Region]) -> None:
        earlier = None
        for region in regions:
            picture = self._host.picture(region)
            # A host may answer every region with the same picture of its whole window.
            if picture != earlier:
                self._write(f"step-{number:05}_x{region.x}_y{region.y}.png", picture)
            earlier = picture

    def save_trouble(self, cell: Cell | None) -> Path:
        """Save a picture of a cell's surroundings, even if they are off the screen.

        With no cell, save the window.
        """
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
    """Make room for a new recording's pictures.

    Earlier ones are moved aside, or removed if `delete` is true.
    """
    earlier = list(folder.glob("step-*_x*_y*.png"))
    try:
        if delete:
            for path in earlier:
                path.unlink()
        elif earlier:
            folder.rename(unused_name(folder.parent, folder.name))
    except OSError as error:
        raise cannot_write(folder, error) from None
