"""Hidden edges move a little aside and keep their course, as in a printer's trapping.

Two antialiased edges on one line let a hairline of what lies beneath show. So a detail is spread
beneath a later neighbour, and a base is choked where the shapes on it reach its rim.
"""

import numpy as np

from depixel.arrays import Floats, Indices, Mask, Points, ring_neighbours, unit
from depixel.draw.cubics import handles
from depixel.draw.underlaps.arcs import rounded
from depixel.scene import UNIT

SPREAD, CHOKE = -1j, 1j
"""The turn from a side's heading to the way that it moves."""

_WIDTH = 0.25 * UNIT
"""Less than the thinnest shape that could cover it."""

_OPENING = 0.4
"""The slope at which a moved edge leaves a junction, where the shape above may be a thin wedge."""

_LONG = 3 * UNIT


def trapped(spans: Points, starts: Indices, ways: Points, pinned: Mask) -> Points:
    """Rings of spans, each moved its way, or for 0 not at all.

    A vertex moves if both its spans do, unless it is the `pinned` end of one.
    """
    (moving,) = ways.nonzero()
    if not len(moving):
        return spans
    before, after = ring_neighbours(starts)
    (lead, trail), lengths = handles(spans), np.abs(spans[:, 3] - spans[:, 0])
    # How far the end of each span is from a vertex that stays; two spans are far enough to look.
    free = np.where((ways != 0) & (ways == ways[after]) & ~pinned, np.inf, 0)
    for _ in range(2):
        free = np.minimum(free, np.minimum(free[before] + lengths, (free + lengths)[after]))
    shifts = ways * unit(unit(lead[after]) - unit(trail)) * _width(free)
    vertices = rounded(spans[:, 3] + shifts, _width(free) == _WIDTH)

    # From here on, arrays have a row for the moving spans' starts and a row for their ends.
    ends, own = np.array([before[moving], moving]), spans.take(moving, axis=0).T
    arms = np.array([lead[moving], trail[moving]])
    is_line = (own[1] == own[3]) & (own[2] == own[3])
    # A line is bent about its middle or, if it is long and would open late, near its ends.
    bends = np.where(lengths[moving] < _LONG, own[::3].mean(axis=0), own[::3] + unit(arms) * UNIT)
    controls = np.where(is_line, bends, own[1:3])
    # A span opens even if its ends do not, by moving its control points further.
    widths = _width((free[ends] + np.abs(controls - own[::3])).min(axis=0))
    lacks = (widths - np.abs(shifts[ends])).clip(0)
    # They move across the chord too, or the top of a narrow arch would stay where it is.
    headings = unit(unit(arms * [[1], [-1]]) + unit(own[3] - own[0]))
    moves = shifts[ends] + ways[moving] * headings * lacks
    is_cubic = controls[0] != controls[1]
    controls = rounded(controls + np.where(is_cubic, moves, moves.mean(axis=0)), widths == _WIDTH)
    # Two control points in one place would be read as a quadratic's.
    controls[1] += is_cubic & (controls[0] == controls[1])
    controls = np.where(is_line & (lacks.max(axis=0) < _WIDTH / 2), vertices[moving], controls)
    spans = spans.copy()
    spans[moving] = np.column_stack([vertices[ends[0]], *controls, vertices[moving]])
    return spans


def _width(distance: Floats) -> Floats:
    return np.minimum(_OPENING * distance, _WIDTH)
