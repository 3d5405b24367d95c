"""Turns SVG path data into polygons that are the same whichever way a curve is followed.

Cairo flattens a curve and its reverse a little differently, and rounds at each relative step.
Either leaves pinholes between two regions that share an edge.
"""

from collections.abc import Sequence

import numpy as np

from depixel.arrays import Indices, Points
from depixel.write.raster.paths import Steps

_DECIMALS = 8
"""Finer than any file's coordinates, and coarser than the error of summing relative steps."""

_MOST_CHORDS = 1024
"""For one curve: enough for a bend across the largest PNG, and a bound for absurd coordinates."""


def flatten(paths: Sequence[str], tolerance: float) -> tuple[Points, Indices, Indices]:
    """The paths' vertices as x + iy, the indices at which polygons start, and each path's start.

    Chords stay within `tolerance` of the curves.
    """
    steps = Steps()
    starts = [0, *(len(steps.read(data).kinds) for data in paths)]
    moves = np.array(steps.kinds, "U1") == "M"
    cubics = np.array(steps.controls, complex).view(float).round(_DECIMALS).view(complex)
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
    return points, ends[moves] - 1, np.append(0, ends)[starts]
