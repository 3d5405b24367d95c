"""How long each frame of an animation is shown, in a format that has a shortest time."""

from collections.abc import Sequence
from itertools import accumulate

SHORTEST = {"gif": 20, "png": 11, "webp": 11}
"""In milliseconds. Browsers show a frame of 10 ms or less for 100 ms."""

GIF_TICK = 10
"""GIF counts time in hundredths of a second."""


def schedule(durations: Sequence[float], kind: str) -> list[int]:
    """Each frame's milliseconds, or 0 for one that is dropped so that the others keep the pace.

    The first and the last are never dropped: an animation starts on one, and may rest on the other.
    """
    shortest, tick = SHORTEST[kind], GIF_TICK if kind == "gif" else 1
    total, last = round(sum(durations) / tick) * tick, len(durations) - 1
    times: list[int] = []
    clock = 0
    for index, end in enumerate(accumulate(durations)):
        deadline = total if index == last else total - shortest
        is_due = end - clock >= shortest / 2 and deadline - clock >= shortest
        # It is a frame's end that is rounded, so that errors do not add up.
        time = max(min(round(end / tick) * tick, deadline) - clock, shortest)
        times.append(time if is_due or index in (0, last) else 0)
        clock += times[-1]
    return times
