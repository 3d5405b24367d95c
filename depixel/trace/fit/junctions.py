"""Control points become curves: knots go into the gates, and ends onto their hosts."""

import numpy as np

from depixel.arrays import Floats, Indices, Mask, Points, cross, sums, unit
from depixel.trace.curves import Curves
from depixel.trace.faces import Faces
from depixel.trace.fit.controls import CLEARANCE, knots_of
from depixel.trace.fit.runs import ARM
from depixel.trace.splines import Splines

# The sine of the smallest angle at which a curve may leave its host. The guarantee rests on it:
# at less, rounding to the Scene's decimals could make the two cross.
_LEAST_ANGLE = 0.15
# At ½ an end would sit on a knot, and leave a span of no length.
_MOST_SLIDE = 0.4


def seat(splines: Splines, faces: Faces, wished: Points, corners: Mask, pinned: Mask) -> Curves:
    """The curves of control points that are in their faces.

    `wished` has each end where its own curve would end if it were alone. Ends do not slide from
    a host that is `pinned`.
    """
    control, sharp = wished.copy(), corners.copy()
    sharp[splines.ends] = True
    node = splines.node[splines.ends]
    control[splines.ends] = sums(node, wished[splines.ends], 0)[node] / np.bincount(node)[node]
    guests = splines.hosts >= 0
    ends, inward, hosts = splines.ends[guests], splines.inward[guests], splines.hosts[guests]
    gates = np.where(splines.before[ends] == ends, ends, inward)
    # The frame is straight except where it has no guests, so there too an end may slide.
    sharp[hosts[(faces.on_frame & ~pinned)[hosts]]] = False
    before = splines.before[hosts]
    knot = knots_of(splines, faces, control, slice(None))
    side = np.sign(cross(knot[hosts] - knot[before], knot[gates] - knot[before]))
    host_spans = knot[before], control[hosts], knot[hosts]
    heading = unit(wished[ends] - wished[inward])
    vertices = np.diff(splines.starts).repeat(np.diff(splines.starts))[inward]
    # A lone crack has no direction of its own. It cuts across a thin band, and does so squarely.
    lone = (vertices == 2) & (faces.exit[gates] != 0)
    through = np.where(lone, faces.middles[gates], wished[ends])
    along = np.where(lone, 1j * unit(knot[hosts] - knot[before]), heading)
    at_turn = (faces.entry != faces.exit)[hosts] & ~lone
    share = np.full(len(control), 0.5)
    share[hosts] = _seats(*host_spans, hosts, through, along, at_turn)

    # Drawing a short spline's ends to their hosts would squeeze the pixel that it bounds, so its
    # middle gives way the other way.
    seats, _ = _on_span(*host_spans, share[hosts])
    seats = np.where(sharp[hosts], control[hosts], seats)
    give = -0.5j * heading * cross(heading, seats - wished[ends])
    short = (vertices <= ARM + 1) & ~sharp[inward]
    moved = inward[short]
    np.add.at(control, moved, give[short])
    control[moved] = faces.of(moved).confine(control[moved], CLEARANCE)
    knot = knots_of(splines, faces, control, slice(None))
    first_knots = knot[gates]
    while True:
        # Each try starts afresh, so that a curve does not depend on how many the others need.
        knot[gates] = first_knots
        # An end moves the knot beside it, which may move another end; that dies out quickly.
        for _ in range(3):
            point, tangent = _on_span(knot[before], control[hosts], knot[hosts], share[hosts])
            control[ends] = np.where(sharp[hosts], control[hosts], point)
            knot[gates] = knots_of(splines, faces, control, gates)
        # A host that its guest would cut across gets a corner: straight lines cannot cross.
        cut = ~sharp[hosts] & (_sine(side, point, tangent, knot[gates]) < _LEAST_ANGLE)
        if not cut.any():
            break
        sharp[hosts[cut]] = True
    middle, tangent, at = control.copy(), np.zeros_like(control), np.flatnonzero(~sharp)
    middle[at], tangent[at] = _on_span(knot[splines.before[at]], control[at], knot[at], share[at])
    middle[hosts] = control[ends]
    return Curves(control, knot, middle, tangent)


def _seats(
    start: Points,
    control: Points,
    end: Points,
    hosts: Indices,
    ends: Points,
    headings: Points,
    at_turn: Mask,
) -> Floats:
    """Where along its host's span, from 0 to 1, each guest's own line meets it.

    This is least squares over each host's guests, with the span taken as straight. Where the
    host turns, the middle counts as much as a guest, or the pixel in the fork would stay square.
    """
    middles, _ = _on_span(start, control, end, np.array(0.5))
    miss, rate = cross(headings, ends - middles), cross(headings, end - start)
    pull, firmness = (np.bincount(hosts, each)[hosts] for each in (rate * miss, rate**2 + at_turn))
    return 0.5 + np.clip(pull / (firmness + 1e-3), -_MOST_SLIDE, _MOST_SLIDE)


def _on_span(start: Points, control: Points, end: Points, share: Floats) -> tuple[Points, Points]:
    """A point between two knots, and the direction there.

    The span is cut in two there, with the new control points drawn back so far that a right
    angle gives a quarter circle rather than the more pointed parabola.
    """
    into, out = control - start, end - control
    cosine = np.abs(unit(into) + unit(out)) / 2
    reach = 2 * cosine / (1 + cosine)
    first, second = start + into * (reach * share), end - out * (reach * (1 - share))
    return first + (second - first) * share, second - first


def _sine(side: Floats, seats: Points, tangents: Points, gates: Points) -> Floats:
    """Of the angle between a host and its guest; negative if the guest comes from behind it."""
    return side * cross(unit(tangents), unit(gates - seats))
