"""Step 5: the paper's relaxation of the control points."""

import numpy as np

from depixel.arrays import Indices, Mask, Points, owners
from depixel.trace.curves import seat_ends
from depixel.trace.faces import Faces
from depixel.trace.patterns import in_corner_pattern
from depixel.trace.splines import Splines

_ROUNDS = 20
_TRIES = 8
# The offsets' radius shrinks from the first to the last round, in pixels.
_FIRST_RADIUS, _LAST_RADIUS = 0.2, 0.03
# Kept between a control point and the pixel centres, so that thin lines cannot snap.
_MARGIN = 0.1


def optimize(
    splines: Splines, faces: Faces, start: Points, corners: Mask, rounded: Mask, seed: int
) -> Points:
    """Minimize the squared turns near each point plus the fourth power of its displacement.

    Corners stay where they are, and so do corner patterns unless they are to be `rounded`.
    """
    rng = np.random.default_rng(seed)
    before, after = splines.before, splines.after
    inner = in_corner_pattern(splines, start) & ~rounded | corners
    counted = ~inner
    counted[splines.ends] = False
    free = ~faces.on_frame & ~inner
    free[splines.ends] = False
    groups = _independent_sets(splines, free)
    points = start
    for radius in np.geomspace(_FIRST_RADIUS, _LAST_RADIUS, _ROUNDS):
        points = seat_ends(splines, points, corners)
        for group in rng.permutation(len(groups)):
            vertices = groups[group]
            # Every vertex tries the same offsets, so a curve does not depend on the others.
            offsets = radius * rng.random(_TRIES) ** 0.5 * np.exp(2j * np.pi * rng.random(_TRIES))
            tried = faces.of(vertices).confine(
                points[vertices] + np.append(0, offsets)[:, None], _MARGIN
            )
            a, b = before[vertices], after[vertices]
            legs = points[a] - points[before[a]], tried - points[a], points[b] - tried
            energy = np.abs(tried - start[vertices]) ** 4
            for vertex, into, out in zip(
                (a, vertices, b), legs, (*legs[1:], points[after[b]] - points[b]), strict=True
            ):
                energy += counted[vertex] * np.angle(out * into.conj()) ** 2
            points[vertices] = tried[energy.argmin(axis=0), np.arange(len(vertices))]
    return points


def _independent_sets(splines: Splines, free: Mask) -> list[Indices]:
    """Sets of vertices at least three apart, which share no turn and so can move at once."""
    spline = owners(splines.starts)
    place = np.arange(len(spline)) - splines.starts[spline]
    length = np.diff(splines.starts)[spline]
    # What is left over of a loop would be too near its first vertices.
    left_over = splines.closed[spline] & (place >= length - length % 3)
    group = place % 3 + 3 * left_over
    return [np.flatnonzero(free & (group == number)) for number in range(5)]
