"""Shows a quiz in a notebook. Unlike `input()`, the widget never blocks the kernel."""

from html import escape
from typing import Any, Protocol

import ipywidgets as widgets

from minelab.display import Drawable
from minelab.drills.controls import Controls
from minelab.drills.mine_questions import MineQuestion
from minelab.drills.question import Question
from minelab.errors import MinelabError


class QuizLike(Protocol):
    """The part of a Quiz that the widget uses."""

    @property
    def question(self) -> Question: ...
    @property
    def score(self) -> str: ...
    def answer(self, reply: object) -> Any: ...


class QuizWidget(widgets.VBox):
    """A quiz's picture, question, buttons and feedback."""

    def __init__(self, quiz: QuizLike) -> None:
        self.quiz = quiz
        self.picture = widgets.Image(format="png", layout={"align_self": "flex-start", "max_width": "100%"})
        self.prompt, self.message = widgets.HTML(), widgets.HTML()
        self.controls = Controls(self._act)
        super().__init__([self.picture, self.prompt, self.controls, self.message])
        self._ask()

    def _ask(self) -> None:
        self._asked = question = self.quiz.question
        self._answered = False
        self._show(question if isinstance(question, MineQuestion) else None)
        self.prompt.value = f"<b>{escape(question.prompt)}</b>"
        self.controls.show(question.choices)

    def _reply(self, reply: str) -> None:
        if self._asked is not self.quiz.question:
            self._show_message("That question has been answered elsewhere.")
            self._ask()
            return
        feedback = self.quiz.answer(reply)
        self._show_message(f"{feedback}\n\n{self.quiz.score}")
        if isinstance(feedback.question, MineQuestion):
            self._answered = True
            self._show(feedback.question.why)
            self.controls.show(["next"])
        else:
            self._ask()

    def _act(self, action: str) -> None:
        """Handle a button or a typed reply. Errors are shown here, or they would reach only the log."""
        try:
            if not self._answered:
                self._reply(action)
            else:
                self._show_message(self.quiz.score)
                self._ask()
        except MinelabError as error:
            self._show_message(f"Sorry: {error}.")

    def _show_message(self, text: str) -> None:
        self.message.value = f'<div style="white-space: pre-wrap; line-height: 1.5">{escape(text)}</div>'

    def _show(self, subject: Drawable | None) -> None:
        self.picture.layout.display = None if subject else "none"
        self.picture.value = subject._repr_png_() if subject else b""

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """Add the question as text and as a picture, for viewers in which widgets do not run."""
        bundle = super()._repr_mimebundle_(**options) | {"text/plain": str(self._asked)}
        return bundle | ({"image/png": bytes(self.picture.value)} if len(self.picture.value) else {})
