"""A quiz's buttons and text field.

Those of ipywidgets cannot tell a double click from two clicks, or Enter from leaving the field.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import anywidget
import traitlets


class Controls(anywidget.AnyWidget):
    _esm = Path(__file__).with_suffix(".js").read_text("utf-8")
    _css = """
        .minelab-quiz { display: flex; flex-wrap: wrap; gap: 4px; margin: 2px; outline: none; }
        .minelab-quiz button { min-width: 3em; padding: 0 1em; height: 28px; cursor: pointer; }
        .minelab-quiz input {
            width: 16em; padding: 4px 8px; border: 1px solid var(--jp-border-color1, #999);
            color: var(--jp-ui-font-color0, inherit); background: var(--jp-layout-color0, transparent);
        }
    """
    offer: Any = traitlets.Dict({"choices": [], "turn": 0}).tag(sync=True)

    def __init__(self, on_reply: Callable[[str], None]) -> None:
        super().__init__()
        self._on_reply = on_reply
        self.on_msg(lambda _, message, __: self.receive(message))

    def show(self, choices: Sequence[str]) -> None:
        """Show a button for each choice, or a text field if there are no choices."""
        self.offer = {"choices": list(choices), "turn": self.offer["turn"] + 1}

    def receive(self, message: dict[str, Any]) -> None:
        """Pass on a reply. A click counts only on the latest buttons, but typing may run ahead, as in a terminal."""
        if message.get("turn", self.offer["turn"]) == self.offer["turn"]:
            self._on_reply(str(message.get("reply")))
