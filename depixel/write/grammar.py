"""The grammar of path data. A renderer draws a path up to its first fault and drops the rest."""

import re
from collections.abc import Iterator
from typing import NamedTuple

ARGUMENTS = {"M": 2, "L": 2, "H": 1, "V": 1, "Q": 4, "T": 2, "C": 6, "S": 4, "A": 7, "Z": 0}
"""How many numbers one step of each command takes."""

NUMBER = r"[+-]?(?:[0-9]*\.[0-9]+|[0-9]+(?!\.))(?![0-9])(?:[eE][+-]?[0-9]+(?![0-9]))?"
"""The lookaheads keep 12 from being read as 1 and 2. SVG 1.1 allowed "1.", but browsers do not."""

_SPACES = " \t\n\r\f"
_SPACE = f"[{_SPACES}]*"
_COMMA = f"{_SPACE}(?:,{_SPACE})?"


def _pattern(command: str) -> str:
    """A letter and as many whole steps as follow it."""
    numbers = [NUMBER] * ARGUMENTS[command]
    if command == "A":
        numbers[3:5] = "[01]", "[01]"  # its flags are single digits, and need no separator
    step = _COMMA.join(numbers)
    return f"[{command}{command.lower()}]" + (step and f"{_SPACE}{step}(?:{_COMMA}{step})*")


_COMMAND = re.compile(f"{_SPACE}({'|'.join(map(_pattern, ARGUMENTS))})")


class Fault(NamedTuple):
    at: int
    """Where in the data it is."""
    cause: str


def commands(data: str) -> Iterator[re.Match[str]]:
    """The commands of a path's `d` up to its first fault. Group 1 is a letter and its numbers."""
    match = _COMMAND.match(data)
    if match and match[1][0] not in "Mm":
        return
    while match:
        yield match
        match = _COMMAND.match(data, match.end())


def path_fault(data: str) -> Fault | None:
    """The first fault in a path's `d`, if it has one."""
    valid = max((command.end() for command in commands(data)), default=0)
    rest = data[valid:].lstrip(_SPACES)
    if not rest or data.strip() == "none":
        return None
    at, letter = len(data) - len(rest), rest[0]
    if not valid and letter not in "Mm":
        return Fault(at, "it must start with M")
    if letter.isascii() and (count := ARGUMENTS.get(letter.upper())):
        return Fault(
            at, f"{letter} needs {count} numbers" if count > 1 else f"{letter} needs a number"
        )
    return Fault(at, "a command or a whole set of numbers must come")


def points_fault(points: str) -> Fault | None:
    """The first fault in a polygon's `points`, which are the numbers of an M command."""
    data = "M" + re.sub("[A-DF-Za-df-z]", "?", points)
    fault = path_fault(data) if points.strip() else None
    return fault and Fault(max(fault.at - 1, 0), "a pair of numbers must come")
