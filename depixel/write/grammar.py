"""The grammar of path data. A renderer draws a path up to its first fault and drops the rest."""

import re
from typing import NamedTuple

ARGUMENTS = {"M": 2, "L": 2, "H": 1, "V": 1, "Q": 4, "T": 2, "C": 6, "S": 4, "A": 7, "Z": 0}
"""How many numbers one step of each command takes."""

_SPACE = r"[ \t\n\r\f]*"
_COMMA = f"{_SPACE}(?:,{_SPACE})?"
# The lookaheads keep 12 from being read as 1 and 2. SVG 1.1 allowed "1.", but browsers do not.
_NUMBER = r"[+-]?(?:[0-9]*\.[0-9]+|[0-9]+(?!\.))(?![0-9])(?:[eE][+-]?[0-9]+(?![0-9]))?"

ARC = re.compile(_COMMA.join([*[f"({_NUMBER})"] * 3, "([01])", "([01])", *[f"({_NUMBER})"] * 2]))
"""The numbers of an arc. Its two flags are single digits, and need no separator."""

_STEPS = {
    command: ARC.pattern if command == "A" else _COMMA.join([_NUMBER] * count)
    for command, count in ARGUMENTS.items()
}
_FIRST_STEP = {command: re.compile(_SPACE + step) for command, step in _STEPS.items()}
_NEXT_STEP = {command: re.compile(_COMMA + step) for command, step in _STEPS.items()}
_NEXT_MARK = re.compile(r"[^ \t\n\r\f]")


class Fault(NamedTuple):
    at: int
    """Where in the data it is."""
    cause: str


def path_fault(data: str) -> Fault | None:
    """The first fault in a path's `d`, if it has one."""
    if data.strip() == "none":
        return None
    at = 0
    while mark := _NEXT_MARK.search(data, at):
        letter = mark[0]
        command = letter.upper() if letter.isascii() else ""
        if not at and command != "M":
            return Fault(mark.start(), "it must start with M")
        if command not in ARGUMENTS:
            return Fault(mark.start(), "a command or a whole set of numbers must come")
        at = mark.end()
        if count := ARGUMENTS[command]:
            step = _FIRST_STEP[command].match(data, at)
            if not step:
                wanted = f"{count} numbers" if count > 1 else "a number"
                return Fault(mark.start(), f"{letter} needs {wanted}")
            while step:
                at = step.end()
                step = _NEXT_STEP[command].match(data, at)
    return None


def points_fault(points: str) -> Fault | None:
    """The first fault in a polygon's `points`, which are the numbers of an M command."""
    data = "M" + re.sub("[A-DF-Za-df-z]", "?", points)
    fault = path_fault(data) if points.strip() else None
    return fault and Fault(max(fault.at - 1, 0), "a pair of numbers must come")
