"""This module notices that a page shows another board than the one that is being played, as after a change of level."""

from PIL import Image

from minelab.cells import HIDDEN, Codes
from minelab.errors import HostError
from minelab.live.sites.any_page.finding import boards_in
from minelab.live.sites.any_page.window import Window
from minelab.remedies import InPython
from minelab.vision import counter
from minelab.vision.lattice import Lattice
from minelab.vision.threads import one_thread

PLAY_THE_NEW_BOARD = (
    "choose the first level again",
    InPython("call new_game(mines=) with the new board's total, and play that game with a new Session"),
)


def size_of(codes: Codes) -> str:
    return f"{codes.shape[1]}x{codes.shape[0]}"


def changed(old: str, new: str) -> HostError:
    return HostError(f"the page's board has changed from {old} to {new}", remedies=PLAY_THE_NEW_BOARD)


def check_elements(window: Window, codes: Codes) -> None:
    """Raise HostError if the elements of the page's cells form a board of another size than `codes`."""
    if (size := window.size()) and size[::-1] != codes.shape:
        raise changed(size_of(codes), "{}x{}".format(*size))


@one_thread()
def check_size(window: Window, image: Image.Image, codes: Codes) -> Lattice | None:
    """Raise HostError if the picture shows a blank board of another size than `codes`.

    Return the lattice of a blank board of the same size, if there is one.
    """
    boards = boards_in(image)
    if same := [board for board in boards if board.codes.shape == codes.shape]:
        return same[0].lattice if len(same) == 1 and (same[0].codes == HIDDEN).all() else None
    if len(boards) == 1 and ((board := boards[0]).codes == HIDDEN).all():
        shows_its_edges = not (board.cut or board.unknown or window.beyond(board.lattice))
        if shows_its_edges or window.confirms_edges(board.lattice):
            raise changed(size_of(codes), size_of(board.codes))
        # A part of the same board would have no more rows or columns.
        if board.lattice.rows > codes.shape[0] + 1 or board.lattice.columns > codes.shape[1] + 1:
            raise changed(size_of(codes), "a larger one")
    return None


def check_total(image: Image.Image, lattice: Lattice, codes: Codes, first: int | None) -> None:
    """Raise HostError if the counter of a board with nothing open differs from its `first` reading."""
    if first is not None and (total := counter.total(image, lattice, codes).mines) not in (None, first):
        raise changed(f"{first} mines", f"{total} mines")
