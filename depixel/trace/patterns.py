"""The paper's corner patterns (its Figure 7): features that smoothing must leave alone."""

from functools import cache

import numpy as np

from depixel.arrays import Indices, Mask, Points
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


def _digits(quarters: Points) -> Indices:
    return np.rint(16 * (quarters.real + 8) + quarters.imag + 8).astype(np.int64)


@cache
def _codes(length: int) -> Indices:
    """The patterns of that many edges, with all their rotations, reflections and reversals."""
    edges = np.array([pattern for pattern in PATTERNS if len(pattern) == length])
    edges = np.concatenate([edges, edges.conj()])
    edges = np.concatenate([edges, -edges[:, ::-1]])
    edges = np.concatenate([edges * turn for turn in (1, 1j, -1, -1j)])
    return np.sort(_digits(edges) @ _BASE ** np.arange(length))


def in_corner_pattern(splines: Splines, points: Points) -> Mask:
    """Whether each vertex lies between the first and the last node of a pattern."""
    after = splines.after
    digits = _digits(4 * (points[after] - points))
    found = np.zeros(len(points), bool)
    for length in {len(pattern) for pattern in PATTERNS}:
        vertices: list[Indices] = [np.arange(len(points))]
        while len(vertices) < length:
            vertices.append(after[vertices[-1]])
        code = sum(digits[vertex] * _BASE**place for place, vertex in enumerate(vertices))
        codes = _codes(length)
        matches = codes.take(np.searchsorted(codes, code), mode="clip") == code
        found[np.array(vertices[1:])[:, matches]] = True
    return found
