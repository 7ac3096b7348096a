"""The advice that goes with an error, as data.

Python, the command line and the explorer offer different ways to mend the same mistake. An error therefore
holds its cause and its remedies apart. Each front end words the remedies that it offers, and leaves out the rest.
"""

import json
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Give:
    """A remedy: give these arguments. A value of None stands for a value that the user must choose.

    `condition` comes before the advice, as in "if it is whole", and `purpose` comes after it. `call` names the
    function that takes the arguments, where that may not be the function that the user called.
    """

    arguments: Mapping[str, Any]
    condition: str = ""
    purpose: str = ""
    call: str = ""


@dataclass(frozen=True)
class LeaveOut:
    """A remedy: do without this argument, or without this value of it."""

    argument: str
    value: Any = None


@dataclass(frozen=True)
class InPython:
    """A remedy that only a program can follow, such as a call of another function."""

    text: str
    on_the_command_line: str = ""  # the same advice for a shell, if some command does that job
    in_the_explorer: str = ""  # the same advice for the explorer, if its page can do that job


Remedy = str | Give | LeaveOut | InPython  # A plain string is advice that works everywhere.


class Wording:
    """Words advice for a Python program. Other front ends override the methods, and return "" for what they lack."""

    def argument(self, name: str) -> str:
        return name

    def give(self, remedy: Give) -> str:
        given = " and ".join(f"{name}={_literal(value)}" for name, value in remedy.arguments.items())
        if not remedy.call:
            return f"pass {given}"
        return (
            f"ml.{remedy.call} reads it with {given}"
            if remedy.condition
            else f"pass {given} to ml.{remedy.call}"
        )

    def leave_out(self, remedy: LeaveOut) -> str:
        return f"leave out {remedy.argument}" + ("" if remedy.value is None else f"={remedy.value!r}")

    def in_python(self, remedy: InPython) -> str:
        return remedy.text


# This words the advice in notices, which are printed at once and so never reach a front end as data.
notice_wording = ContextVar("notice_wording", default=Wording())  # noqa: B039 (A Wording holds no state.)


class HasRemedies(Exception):
    """An error or a warning that each front end can word for itself. `str` gives the wording for Python.

    Attributes:
        cause: What is wrong.
        remedies: The ways to mend it.
        argument: The name of the argument at fault, or "". It is the subject of `cause`.
    """

    def __init__(self, cause: str = "", *, remedies: tuple[Remedy, ...] = (), argument: str = "") -> None:
        self.cause, self.remedies, self.argument = cause, remedies, argument
        super().__init__(self.worded(Wording()))

    def add_remedy(self, remedy: Remedy) -> None:
        self.remedies = (*self.remedies, remedy)
        self.args = (self.worded(Wording()),)

    def worded(self, wording: Wording) -> str:
        """Return the cause, followed by the remedies that a front end offers."""
        text = f"{wording.argument(self.argument)} {self.cause}" if self.argument else self.cause
        separator = ": "
        for remedy in self.remedies:
            if not (advice := _advice(remedy, wording)):
                continue
            if isinstance(remedy, Give) and remedy.condition:
                text += f". {remedy.condition[0].upper()}{remedy.condition[1:]}, {advice}"
            else:
                text += separator + advice
            separator = ", or "
        return text


def _advice(remedy: Remedy, wording: Wording) -> str:
    if isinstance(remedy, Give):
        advice = wording.give(remedy)
        return f"{advice} {remedy.purpose}" if advice and remedy.purpose else advice
    if isinstance(remedy, LeaveOut):
        return wording.leave_out(remedy)
    return wording.in_python(remedy) if isinstance(remedy, InPython) else remedy


def _literal(value: Any) -> str:
    if value is None:
        return ""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else repr(value)
