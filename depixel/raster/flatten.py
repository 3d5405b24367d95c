"""Turns SVG path data into polygons that are the same whichever way a curve is followed.

Cairo flattens a curve and its reverse a little differently, and rounds at each relative step.
Either leaves pinholes between two regions that share an edge.
"""

import re
from collections.abc import Sequence

import numpy as np

from depixel.kinds import Indices, Points
from depixel.svg.parse import NUMBER

_COMMAND = re.compile(r"([A-DF-Za-df-z])([^A-DF-Za-df-z]*)")
_NUMBERS = re.compile(NUMBER)
_ARGUMENTS = {"M": 2, "L": 2, "H": 1, "V": 1, "Q": 4, "T": 2, "C": 6, "S": 4, "Z": 0}

_DECIMALS = 8
"""Finer than any file's coordinates, and coarser than the error of summing relative steps."""

_MOST_CHORDS = 1024
"""For one curve: enough for a bend across the largest PNG, and a bound for absurd coordinates."""


def flatten(paths: Sequence[str], tolerance: float) -> tuple[Points, Indices, Indices]:
    """The paths' vertices as x + iy, the indices at which polygons start, and each path's start.

    Chords stay within `tolerance` of the curves. Arcs are not supported. As in a browser, faulty
    data counts up to its fault.
    """
    controls: list[complex] = []
    moves: list[int] = []
    steps = [0]
    for data in paths:
        _add_cubics(data, controls, moves)
        steps.append(len(controls) // 4)
    cubics = np.array(controls, complex).view(float).round(_DECIMALS).view(complex)
    a, b, c, d = cubics.reshape(-1, 4).T
    # Wang's bound on the number of chords. Each sum here and below reads the same backwards.
    bend = np.maximum(abs(a + c - 2 * b), abs(b + d - 2 * c))
    counts = np.ceil(np.sqrt(bend * (0.75 / tolerance))).clip(1, _MOST_CHORDS).astype(int)
    ends = counts.cumsum()
    a, b, c, d = cubics.reshape(-1, 4).repeat(counts, axis=0).T
    chords = counts.repeat(counts)
    left = ends.repeat(counts) - np.arange(1, len(chords) + 1)
    s, t = left / chords, (chords - left) / chords
    points = (s * s * s * a + t * t * t * d) + 3 * (s * t) * (s * b + t * c)
    return points, ends[moves] - 1, np.append(0, ends)[steps]


def _add_cubics(data: str, controls: list[complex], moves: list[int]) -> None:
    """Adds four absolute control points for each step, and notes which steps are moves.

    A move or a line is its end point four times: only the ends of chords are wanted.
    """
    before = len(controls)
    here = start = handle = 0j
    previous = "Z"
    for letter, text in _COMMAND.findall(data):
        command = letter.upper()
        if command not in _ARGUMENTS or (len(controls) == before and command != "M"):
            break
        if command == "Z":
            here, previous = start, command
            continue
        numbers = list(map(float, _NUMBERS.findall(text)))
        count = _ARGUMENTS[command]
        for at in range(count, len(numbers) + 1, count):
            origin = here if letter.islower() else 0j
            if command == "H":
                end = complex(origin.real + numbers[at - 1], here.imag)
            elif command == "V":
                end = complex(here.real, origin.imag + numbers[at - 1])
            else:
                end = origin + complex(numbers[at - 2], numbers[at - 1])
            if command == "M":
                start = end
            if command == "M" or previous == "Z":
                moves.append(len(controls) // 4)
                controls += (start,) * 4
            if command in "QT":
                mirrored = 2 * here - handle if previous in "QT" else here
                handle = origin + complex(*numbers[at - 4 : at - 2]) if count == 4 else mirrored
                controls += here, (here + 2 * handle) / 3, (end + 2 * handle) / 3, end
            elif command in "CS":
                mirrored = 2 * here - handle if previous in "CS" else here
                first = origin + complex(*numbers[at - 6 : at - 4]) if count == 6 else mirrored
                handle = origin + complex(*numbers[at - 4 : at - 2])
                controls += here, first, handle, end
            elif command != "M":
                controls += (end,) * 4
            here, previous = end, command
            if command == "M":
                command = "L"
        if len(numbers) % count:
            break
