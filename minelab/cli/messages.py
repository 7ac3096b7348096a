"""Errors and warnings in the command line's words: they name the options of the command that is running."""

import shlex
import sys
import warnings
from typing import Any

from typer.core import TyperCommand

from minelab.display import printable
from minelab.errors import MinelabError
from minelab.remedies import Give, HasRemedies, InPython, LeaveOut, Wording, notice_wording


class CommandWording(Wording):
    """Words advice for one command, and leaves out any remedy for which that command has no option."""

    def __init__(self, command: Any) -> None:
        self._options = {each.name: each for each in command.params if each.param_type_name == "option"}

    def argument(self, name: str) -> str:
        return self._options[name].opts[0] if name in self._options else name

    def give(self, remedy: Give) -> str:
        if not remedy.arguments.keys() <= self._options.keys():
            return ""
        given = " and ".join(self._typed(name, value) for name, value in remedy.arguments.items())
        return f"add {given}" if list(remedy.arguments.values()) == [True] else f"give {given}"

    def leave_out(self, remedy: LeaveOut) -> str:
        if remedy.argument not in self._options:
            return ""
        return f"leave out {self._typed(remedy.argument, remedy.value)}"

    def in_python(self, remedy: InPython) -> str:
        return remedy.on_the_command_line

    def _typed(self, name: str, value: Any) -> str:
        """Return an option and its value, as the user would type them in a shell."""
        option = self._options[name]
        flag = option.secondary_opts[0] if value is False else option.opts[0]
        if value is None or isinstance(value, bool):
            return flag
        if isinstance(value, dict):
            return " ".join(f"{flag} {shlex.quote(f'{key}={each}')}" for key, each in value.items())
        if isinstance(value, tuple):
            return f"{flag} {(' ' if option.nargs > 1 else ',').join(map(str, value))}"
        return f"{flag} {shlex.quote(str(value))}"


class Command(TyperCommand):
    """A command that reports an error or a warning in one message, without a traceback."""

    def invoke(self, ctx: Any) -> Any:
        with warnings.catch_warnings():
            warnings.showwarning = lambda warning, *_, **__: self._report(warning, "warning: ")
            token = notice_wording.set(CommandWording(self))
            try:
                return super().invoke(ctx)
            except (MinelabError, OSError) as error:
                self._report(error)
                sys.exit(1)
            finally:
                notice_wording.reset(token)

    def _report(self, problem: Any, prefix: str = "") -> None:
        text = problem.worded(CommandWording(self)) if isinstance(problem, HasRemedies) else str(problem)
        notes = (f"({note})" for note in getattr(problem, "__notes__", ()))
        message = " ".join([f"minelab: {prefix}{text}", *notes])
        # The message may quote a file, which must not control the terminal.
        print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr)
