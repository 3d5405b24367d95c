"""Quadratic B-splines in the form that every curve method ends in."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Mask, Points
from depixel.trace.splines import Splines


@dataclass(frozen=True)
class Curves:
    """For each vertex, its span of spline: from the knot before, by `middle`, to `knot`."""

    control: Points
    knot: Points
    """Where the spline touches the control polygon on the way to the next vertex."""
    middle: Points
    """A point on the spline. Other splines end here, at a junction."""
    tangent: Points
    """The direction at `middle`, or 0 at a corner or an end, where `middle` is `control`."""


def uniform_curves(splines: Splines, points: Points, corners: Mask) -> Curves:
    """The paper's splines: knots halfway between control points, and ends on their hosts."""
    control = seat_ends(splines, points, corners)
    before, after = control[splines.before], control[splines.after]
    sharp = corners.copy()
    sharp[splines.ends] = True
    middle = np.where(sharp, control, (before + 6 * control + after) / 8)
    # Hosts and their guests must meet exactly, not just to within seat_ends's error.
    hosts = splines.hosts[splines.hosts >= 0]
    middle[hosts] = control[splines.ends[splines.hosts >= 0]]
    return Curves(control, (control + after) / 2, middle, np.where(sharp, 0, after - before))


def seat_ends(splines: Splines, points: Points, corners: Mask) -> Points:
    """The points with each end moved onto the middle of its host's span."""
    guests = splines.hosts >= 0
    ends, hosts = splines.ends[guests], splines.hosts[guests]
    points = points.copy()
    # A host's neighbour may itself be an end; each pass cuts that error to an eighth.
    for _ in range(4):
        middle = points[splines.before[hosts]] + 6 * points[hosts] + points[splines.after[hosts]]
        points[ends] = np.where(corners[hosts], points[hosts], middle / 8)
    return points
