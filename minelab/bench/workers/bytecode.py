"""Reads a function's bytecode: what it does, apart from how its text is laid out, and what it imports."""

import dis
import inspect
from bisect import bisect_left
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple

_JUMPS = {*dis.hasjrel, *dis.hasjabs}
_PADDING = ("NOP", "NOT_TAKEN", "EXTENDED_ARG")  # whether these appear depends on line breaks and comments
_LAYOUT_OF_A_CLASS = ("__firstlineno__", "__doc__")


class Import(NamedTuple):
    name: str
    fromlist: tuple[str, ...] | None
    level: int  # its leading dots


def code_parts(code: CodeType) -> list[Any]:
    """List the instructions with their operands. File names, line numbers and the docstring are left out."""
    instructions = _own_instructions(code)
    offsets = [instruction.offset for instruction in instructions]
    steps: list[Any] = []
    for instruction in instructions:
        operand = instruction.argval
        if instruction.opcode in _JUMPS:
            operand = bisect_left(offsets, operand)
        elif instruction.opcode in dis.hasconst:  # Python 3.11 does not look up the names of keywords
            operand = code.co_consts[instruction.arg or 0]
        elif instruction.opname == "STORE_NAME" and operand in _LAYOUT_OF_A_CLASS:
            steps.pop()
            continue
        steps.append((instruction.opname, operand))
    handlers = [
        [bisect_left(offsets, offset) for offset in (entry.start, entry.end, entry.target)]
        for entry in dis.Bytecode(code).exception_entries  # type: ignore[attr-defined]
    ]
    return [steps, list(inspect.getargs(code)), code.co_kwonlyargcount, handlers]


def instructions_of(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the instructions of a function, and of the functions within it."""
    for instruction in _own_instructions(code):
        yield instruction
        if isinstance(instruction.argval, CodeType):
            yield from instructions_of(instruction.argval)


def imports_in(instructions: list[dis.Instruction]) -> list[Import]:
    """Find the import statements. Each first loads its level, and then the names that it takes."""
    return [
        Import(last.argval, fromlist.argval, level.argval)
        for level, fromlist, last in zip(instructions, instructions[1:], instructions[2:], strict=False)
        if last.opname == "IMPORT_NAME"
    ]


def _own_instructions(code: CodeType) -> list[dis.Instruction]:
    return [instruction for instruction in dis.get_instructions(code) if instruction.opname not in _PADDING]
