"""Digital lines: rows of cracks that could have been sampled from one straight edge."""

from functools import cache

import numpy as np

from depixel.arrays import Indices, Mask

_TURNS = 16  # looked at from each vertex, two bits each; a power of two
_BLOCKED = 3


def line_reach(turn: Indices, passable: Mask, onward: Indices) -> Indices:
    """How many cracks from each vertex on, going by `onward`, form a digital line: 17 at most."""
    code = np.where(passable, turn + 1, _BLOCKED)[onward]
    bits = 2
    while bits < 2 * _TURNS:
        code, onward, bits = code << bits | code[onward], onward[onward], 2 * bits
    # In a sorted list the words with the longest common start are neighbours.
    words = _line_words()
    at = np.searchsorted(words, code)
    differing = np.minimum(*(code ^ words.take(at - side, mode="clip") for side in (0, 1)))
    return 1 + _TURNS - (np.frexp(differing)[1] + 1) // 2


@cache
def _line_words() -> Indices:
    """The turns of every digital line: `rises` of each `period` cracks go up, from any phase."""
    size = _TURNS + 2
    period, rises, phase = np.indices((size,) * 3).reshape(3, -1)
    valid = (rises <= period) & (phase < period)
    period, rises, phase = (each[valid, None] for each in (period, rises, phase))
    turns = np.diff((rises * np.arange(size) + phase) // period, n=2)
    return np.sort((turns + 1) @ 4 ** np.arange(_TURNS)[::-1])
