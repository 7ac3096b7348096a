"""`Explorer`: the widget, and its face in Python."""

import logging
from collections.abc import Iterable
from typing import Any

import anywidget
import traitlets
from matplotlib.figure import Figure

from minelab.advice import Advice
from minelab.cells import Region
from minelab.core import checks
from minelab.core.board import Board
from minelab.decide.player import Player, as_player
from minelab.errors import MinelabError
from minelab.explanations.explanation import Explanation
from minelab.explanations.phrases import sentence
from minelab.explorer import scripts
from minelab.explorer.adviser import advice_on
from minelab.explorer.controller import Controller, Message
from minelab.explorer.messages import for_the_page
from minelab.explorer.static import still
from minelab.storage.step import Step
from minelab.strategies.base import Strategy
from minelab.views.framing import Area, framed
from minelab.views.picture import png

_PATIENCE_OF_A_PICTURE = 3  # seconds
_BLANK = Board.blank(Region(0, 0, 9, 9), first_click="safe")

_log = logging.getLogger("minelab")


class Explorer(anywidget.AnyWidget):
    """A notebook widget to look around a position or a game, and to ask why. `explore` makes one.

    Python and the page see the same thing. `position`, `layers` and `region` can be read and set. `board` is
    the position on show, edits included, `step` the step made on it, `advice` its best move, and `explanation`
    the answer to the latest click. `draw()` gives the view as a figure.

    >>> explorer = ml.Explorer(ml.data.recording("expert-won"))
    >>> explorer.position = 5
    >>> explorer.step.number, explorer.layers
    (5, ('plan', 'regions'))
    """

    _esm = scripts.loader()
    _css = scripts.style_sheet()
    _modules = traitlets.Dict(scripts.modules()).tag(sync=True)
    _settings = traitlets.Dict().tag(sync=True)
    _opening = traitlets.Dict().tag(sync=True)  # a first frame, which shows even while the kernel is busy

    def __init__(
        self,
        source: Any = _BLANK,
        position: int | None = None,
        layers: Iterable[str] | None = None,
        region: Area = None,
        height: int | None = None,
        player: Player | Strategy | None = None,
    ) -> None:
        height = None if height is None else checks.whole(height, "height", 120, 4000)
        controller = Controller(source, self._send_to_page, None if player is None else as_player(player))
        try:
            if position is not None:
                controller.go_to(position)
            if layers is not None:
                controller.choose_layers(layers)
            if region is not None:
                controller.look_at(region)
        except MinelabError:
            controller.close()
            raise
        self._controller = controller
        super().__init__(
            _settings={"height": height, "layers": controller.layers, "follows": controller.follows_action}
        )
        self.on_msg(self._hear)

    @property
    def board(self) -> Board:
        """The position on show, edits included."""
        return self._controller.scene.board

    @property
    def step(self) -> Step | None:
        """The step that was made on that position, if one was."""
        return self._controller.scene.step

    @property
    def explanation(self) -> Explanation | None:
        """The answer to the latest click, for as long as the page shows it."""
        return self._controller.question.explanation(self._controller.scene)

    @property
    def advice(self) -> Advice:
        """The best move in the position on show, with the chances to win once the page has them."""
        return self._controller.queries.adviser.known(self._controller.scene) or advice_on(
            self._controller.scene
        )

    @property
    def position(self) -> int:
        """The slider's place: a step's index, or their number for the board that they leave."""
        return self._controller.position

    @position.setter
    def position(self, position: int) -> None:
        with self._controller.lock:
            self._controller.go_to(position)
            self._controller.order()

    @property
    def layers(self) -> tuple[str, ...]:
        """The names of the layers that are on."""
        return self._controller.layers

    @layers.setter
    def layers(self, layers: Iterable[str]) -> None:
        with self._controller.lock:
            self._controller.choose_layers(layers)
            self._controller.order(layers=self._controller.layers)

    @property
    def region(self) -> Region:
        """The cells in view. Set it to None for the whole board."""
        return self._controller.region()

    @region.setter
    def region(self, region: Area) -> None:
        with self._controller.lock:
            self._controller.look_at(region)
            self._controller.order(home=self._controller.view, follows=False)

    def draw(self, *, region: Area = None) -> Figure:
        """What is in view, as a static picture."""
        with self._controller.lock:
            controller, scene = self._controller, self._controller.scene
            shown = controller.region() if region is None else framed(scene.board, region)
            if not (scene.board.endless or shown.overlap(scene.board.region).area):
                shown = framed(scene.board, None)  # the view has left the walls
            return still(
                scene, controller.queries.overlay(scene, shown, controller.layers, _PATIENCE_OF_A_PICTURE)
            )

    def close(self) -> None:
        """Remove the widget, and stop following its session."""
        if hasattr(self, "_controller"):  # a widget is closed when collected, even if it was never built
            self._controller.close()
            super().close()

    def _repr_mimebundle_(self, **options: Any) -> Any:
        picture = png(self.draw())
        with self._controller.lock:
            controller = self._controller
            self._opening = controller.frame(is_whole=True) | controller.settings()
        bundle: Any = super()._repr_mimebundle_(**options)
        return bundle[0] | {"image/png": picture}, bundle[1]

    def __repr__(self) -> str:
        return f"<Explorer: {self._controller.scene.caption}>"

    def _hear(self, _: Any, request: Message, buffers: list[bytes]) -> None:
        """Every request gets a reply, since the page holds its next one back until then."""
        reply: Message = {"error": "Interrupted."}
        with self._controller.lock:
            try:
                reply = self._controller.answer(request, buffers)
            except MinelabError as error:
                reply = {"error": sentence(for_the_page(error))}
            except Exception as error:  # noqa: BLE001 - logged, and shown on the page
                _log.exception("the explorer failed")
                reply = {"error": f"The explorer failed: {error!r}"}
            finally:
                self._send_to_page(reply | {"kind": request.get("kind"), "asker": request.get("asker")})

    def _send_to_page(self, message: Message) -> None:
        data = message.pop("data", None)
        self.send(message, None if data is None else [data])


def explore(
    source: Any = _BLANK,
    position: int | None = None,
    layers: Iterable[str] | None = None,
    region: Area = None,
    height: int | None = None,
    player: Player | Strategy | None = None,
) -> Explorer:
    """A widget to pan, scrub, hover, click and edit, and to find the best move. It shows as a cell's value.

    source    a Board, Game, recording, replay, Step or sequence of Steps; a Capture; a Session, which it follows;
              a path or text that `load` reads; or none, for a blank board to type on
    position  the slider's place: a step's index, or -1 for the last board
    layers    any of "statuses", "zones", "probabilities", "advice", "stages", "plan" and "regions"
    region    the cells in view, as (x, y, width, height)
    height    of the board, in pixels; by default 460, or less if the window is low
    player    whose stages, guess and plan are shown on a position, or on a board that you edit

    >>> ml.explore(ml.data.recording("endless-31"), position=40, layers=["statuses", "plan"])
    <Explorer: Step 40 ...>
    """
    return Explorer(source, position, layers, region, height, player)
