"""Reads path data that has no arcs as absolute moves, lines and cubic Béziers."""

import re
from dataclasses import dataclass, field

from depixel.write.grammar import ARGUMENTS, NUMBER, commands

_NUMBERS = re.compile(NUMBER)


@dataclass
class Steps:
    """The steps of one path, or of several one after the other."""

    kinds: list[str] = field(default_factory=list)
    """M, L, C or Z for each step."""
    controls: list[complex] = field(default_factory=list)
    """Four points a step. A step that is no curve has its end four times."""

    def read(self, data: str) -> "Steps":
        """Adds a path. As in a browser, faulty data counts up to its fault."""
        kinds, controls = self.kinds, self.controls
        here = start = handle = 0j
        previous = "Z"
        for match in commands(data):
            letter = match[1][0]
            command = letter.upper()
            if command == "Z":
                kinds.append("Z")
                controls += (start,) * 4
                here, previous = start, command
                continue
            numbers, count = list(map(float, _NUMBERS.findall(match[1]))), ARGUMENTS[command]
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
                elif command != "M":
                    kinds.append("L")
                    controls += (end,) * 4
                here, previous = end, command
                if command == "M":
                    command = "L"
        return self
