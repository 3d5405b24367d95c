"""Reads SVG path data as absolute moves, lines and cubic Béziers."""

import cmath
import math
import re
from dataclasses import dataclass, field

from depixel.write.grammar import ARC, ARGUMENTS
from depixel.write.parse import NUMBER

_COMMAND = re.compile(r"([A-DF-Za-df-z])([^A-DF-Za-df-z]*)")
_NUMBERS = re.compile(NUMBER)

_ARC_STEP = math.pi / 4
"""The most that one cubic turns. It then stays within 5 millionths of the radius."""


@dataclass
class Steps:
    """The steps of one path, or of several one after the other."""

    kinds: list[str] = field(default_factory=list)
    """M, L, C or Z for each step."""
    controls: list[complex] = field(default_factory=list)
    """Four points a step. A step that is no curve has its end four times."""

    def read(self, data: str) -> "Steps":
        """Adds a path. As in a browser, faulty data counts up to its fault."""
        kinds, controls, before = self.kinds, self.controls, len(self.kinds)
        here = start = handle = 0j
        previous = "Z"
        for letter, text in _COMMAND.findall(data):
            command = letter.upper()
            if command not in ARGUMENTS or (len(kinds) == before and command != "M"):
                break
            if command == "Z":
                kinds.append("Z")
                controls += (start,) * 4
                here, previous = start, command
                continue
            words = sum(ARC.findall(text), ()) if command == "A" else _NUMBERS.findall(text)
            numbers, count = list(map(float, words)), ARGUMENTS[command]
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
                    kinds.append("M")
                    controls += (start,) * 4
                if command in "QT":
                    mirrored = 2 * here - handle if previous in "QT" else here
                    handle = origin + complex(*numbers[at - 4 : at - 2]) if count == 4 else mirrored
                    kinds.append("C")
                    controls += here, (here + 2 * handle) / 3, (end + 2 * handle) / 3, end
                elif command in "CS":
                    mirrored = 2 * here - handle if previous in "CS" else here
                    first = origin + complex(*numbers[at - 6 : at - 4]) if count == 6 else mirrored
                    handle = origin + complex(*numbers[at - 4 : at - 2])
                    kinds.append("C")
                    controls += here, first, handle, end
                elif command == "A" and numbers[at - 7] and numbers[at - 6]:
                    arc = _arc(here, end, *numbers[at - 7 : at - 2]) if here != end else []
                    kinds += "C" * (len(arc) // 4)
                    controls += arc
                elif command != "M":
                    kinds.append("L")
                    controls += (end,) * 4
                here, previous = end, command
                if command == "M":
                    command = "L"
            if not numbers or len(numbers) % count:
                break
        return self

    def points(self) -> list[tuple[str, list[float]]]:
        """Each step's kind, with the x and y that the command of that name takes."""
        steps = []
        for index, kind in enumerate(self.kinds):
            last = 4 * index + 4
            taken = self.controls[last - ARGUMENTS[kind] // 2 : last]
            steps.append((kind, [value for point in taken for value in (point.real, point.imag)]))
        return steps


def _arc(
    start: complex, end: complex, rx: float, ry: float, tilt: float, large: float, sweep: float
) -> list[complex]:
    """An elliptical arc as cubics, worked out in the plane where its ellipse is a circle."""
    turn, rx, ry = cmath.rect(1, math.radians(tilt)), abs(rx), abs(ry)
    chord = (end - start) / turn
    half = complex(chord.real / rx, chord.imag / ry) / 2
    radius = max(1.0, abs(half))  # radii that are too small grow until they reach
    side = 1j if large != sweep else -1j
    centre = half + side * half / abs(half) * math.sqrt(radius**2 - abs(half) ** 2)
    angle = 2 * math.asin(abs(half) / radius)
    angle = (2 * math.pi - angle if large else angle) * (1 if sweep else -1)
    count = math.ceil(abs(angle) / _ARC_STEP)
    step, reach = cmath.rect(1, angle / count), 4j / 3 * math.tan(angle / count / 4)
    shape = 1, 1 + reach, step * (1 - reach), step
    points = (centre * (1 - step**index * point) for index in range(count) for point in shape)
    return [start + turn * complex(point.real * rx, point.imag * ry) for point in points]
