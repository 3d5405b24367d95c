"""The paper's corner patterns (its Figure 7): features that smoothing must leave alone."""

from functools import cache

import numpy as np

from depixel.arrays import Array, batches
from depixel.trace.splines import Splines

PATTERNS = (
    (1 - 3j, 2, 1 + 3j),
    (2 - 2j, 2, 1 + 3j),
    (2 - 2j, 2, 2 + 2j),
    (-4j, 4, 4j),
    (-2 - 2j, -2j, 2, 2 + 2j),
)
"""Edge vectors in quarter pixels."""

_BASE = 256  # an edge's digit: 16 values for each coordinate


def _digits(quarters: Array) -> Array:
    digits: Array = np.rint(16 * (quarters.real + 8) + quarters.imag + 8).astype(np.int64)
    return digits


@cache
def _codes(length: int) -> Array:
    """The patterns of that many edges, with all their rotations, reflections and reversals."""
    edges = np.array([pattern for pattern in PATTERNS if len(pattern) == length])
    edges = np.concatenate([edges, edges.conj()])
    edges = np.concatenate([edges, -edges[:, ::-1]])
    edges = np.concatenate([edges * turn for turn in (1, 1j, -1, -1j)])
    return np.sort(_digits(edges) @ _BASE ** np.arange(length))


def in_corner_pattern(splines: Splines, points: Array) -> Array:
    """Whether each stop lies between the first and the last node of a pattern."""
    return np.concatenate(
        [_matches(points[at], splines.after[at] - at.start) for _, at, _ in batches(splines.starts)]
    )


def _matches(points: Array, after: Array) -> Array:
    digits = _digits(4 * (points[after] - points))
    found = np.zeros(len(points), bool)
    for length in {len(pattern) for pattern in PATTERNS}:
        stops = [np.arange(len(points))]
        while len(stops) < length:
            stops.append(after[stops[-1]])
        code = sum(digits[stop] * _BASE**place for place, stop in enumerate(stops))
        codes = _codes(length)
        matches = codes.take(np.searchsorted(codes, code), mode="clip") == code
        found[np.array(stops[1:])[:, matches]] = True
    return found
