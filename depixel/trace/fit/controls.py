"""From points on the curve to the control points between them."""

import numpy as np

from depixel.arrays import Indices, Mask, Points, dot, intersection, unit
from depixel.trace.faces import Faces
from depixel.trace.guides import Guides, swollen
from depixel.trace.splines import Splines

# Every control point stays this far inside its face. The guarantee rests on it: it is more than
# rounding to the Scene's decimals can take away.
CLEARANCE = 0.028
# The largest turn, in radians, that pushes a control point out: enough for a round line end.
_MOST_TURN = 2
# A circle through a pixel's sides has only π/4 of its area, so right angles go out this much more.
_FULLNESS = 0.12


def control_points(
    splines: Splines,
    faces: Faces,
    corners: Mask,
    headings: Points,
    points: Points,
    tangents: Points,
    guides: Guides,
) -> Points:
    """Each vertex's control point, in its face. An end is put where its own curve would end.

    A crack that has one of the `headings` is passed at its middle, in that direction.
    """
    before, after, is_free = splines.before, splines.after, headings == 0
    points, tangents = (
        np.where(is_free, points, faces.middles),
        np.where(is_free, tangents, headings),
    )
    control = _between(points[before], tangents[before], points, tangents)

    # The two corners of a symmetric tip look past the one crack between them.
    at = np.flatnonzero(corners)
    i = np.where((corners & is_free)[before[at]], before[before[at]], before[at])
    j = np.where(corners[after[at]] & is_free[at], after[at], at)
    control[at] = intersection(points[i], tangents[i], points[j], tangents[j])

    ends = splines.ends
    crack = np.where(faces.exit[ends] == 0, before[ends], ends)
    along = points[crack] + tangents[crack] * dot(
        tangents[crack], faces.lattice[ends] - points[crack]
    )
    in_triangle = faces.lattice[ends] + faces.side[ends] / 3
    control[ends] = np.where(faces.exit[crack] == 0, in_triangle, along)
    control = _through_gates(splines, faces, faces.confine(control, CLEARANCE), guides)
    if guides.swell.any():
        control = faces.confine(swollen(splines, control, guides), CLEARANCE)
    return control


def _through_gates(splines: Splines, faces: Faces, control: Points, guides: Guides) -> Points:
    """The control points, moved so that the knots come to where the guides have the edge."""
    if not guides.weight.any():
        return control
    wanted = faces.middles + 1j * faces.exit * guides.offset
    # Each knot moves its two control points. A step under 1 converges, in a few rounds.
    for _ in range(6):
        knots = knots_of(splines, faces, control, slice(None))
        normal = 1j * unit(control[splines.after] - control)
        miss = guides.weight * normal * dot(normal, wanted - knots)
        control = faces.confine(control + 0.7 * (miss + miss[splines.before]), CLEARANCE)
    return control


def knots_of(splines: Splines, faces: Faces, control: Points, vertices: Indices | slice) -> Points:
    """Where the control polygon passes the gate after each vertex."""
    point, heading = control[vertices], faces.exit[vertices]
    leg = control[splines.after[vertices]] - point
    share = (0.5 - dot(heading, point - faces.lattice[vertices])) / (
        dot(heading, leg) + (heading == 0)
    )
    return point + share * leg


def _between(p: Points, at_p: Points, q: Points, at_q: Points) -> Points:
    """The control point of an arc from p to q that has about these directions there."""
    chord = q - p
    first, second = np.angle(chord * at_p.conj()), np.angle(at_q * chord.conj())
    evenness = np.maximum(4 * first * second, 0) / ((first + second) ** 2 + 1e-12)
    turn = np.clip(first + second, -_MOST_TURN, _MOST_TURN)
    # Squaring twice is much quicker than a fourth power.
    push = np.tan(turn / 2) * (1 + _FULLNESS * (np.sin(turn) ** 2) ** 2 * evenness)
    return p + chord * (0.5 - 0.5j * push)
