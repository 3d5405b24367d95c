"""Each boundary is redrawn with few smoothly joined spans, within a small tolerance."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from depixel.arrays import (
    Array,
    Floats,
    Indices,
    Mask,
    Points,
    batches,
    owners,
    ranges,
    repeats,
    starts_of,
    unit,
)
from depixel.scene import DECIMALS
from depixel.trace.boundaries import Boundaries
from depixel.trace.curves import Curves
from depixel.trace.faces import Faces
from depixel.trace.splines import Splines

TOLERANCE = 1 / 30
# The share of its distance from a pixel centre or a face's wall that a curve may give up.
_SHARE_OF_ROOM = 0.6
# A small arc is held to this share of its chord, or a dot would come out as a rounded square.
_SHARE_OF_CHORD = 0.025
# The sine of the largest kink that drawing a span as a line may leave: about 2°.
_KINK = 0.035
# Samples whose directions differ by less than this many radians lie on one straight stretch.
_STRAIGHT = 0.004
# Above floating-point error, which must decide nothing: it varies with a shape's position.
_NOISE = 1e-7


@dataclass(frozen=True)
class _Samples:
    """The middles and knots along the boundaries. Between two of them lies one quadratic."""

    point: Points
    arriving: Points
    leaving: Points
    tolerance: Floats

    def of(self, chosen: Indices) -> "_Samples":
        return _Samples(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @cached_property
    def rounded(self) -> Points:
        return _rounded(self.point)


def simplify(
    splines: Splines, faces: Faces, curves: Curves, boundaries: Boundaries
) -> tuple[Points, Indices]:
    """The spans of all boundaries, as (start, control, end), and each boundary's first span."""
    parts = []
    # In batches, to bound the memory.
    for _, edges, edge_starts in batches(boundaries.starts):
        samples, starts = _sample(splines, faces, curves, boundaries.vertices[edges], edge_starts)
        parts.append(_redraw_each_shape_once(samples, starts))
    spans, counts = (np.concatenate(part) for part in zip(*parts, strict=True))
    return spans, starts_of(counts)


def _redraw_each_shape_once(samples: _Samples, starts: Indices) -> tuple[Points, Indices]:
    """The same as `_redraw`, but of boundaries that differ only in their place, one is redrawn
    and the others are copies of it. A screen of tiles has few shapes."""
    sizes = np.diff(starts)
    # A boundary's place is the pixel that it starts in.
    place = np.floor(_rounded(samples.point[starts[:-1]]).view(float)).view(complex)
    shape = samples.point - place.repeat(sizes)
    example, kind = repeats(starts, shape, samples.arriving, samples.leaving, samples.tolerance)

    examples = samples.of(ranges(starts[example], sizes[example]))
    spans, counts = _redraw(examples, starts_of(sizes[example]))

    copies = spans.take(ranges(starts_of(counts)[kind], counts[kind]), axis=0)
    copies += (place - place[example[kind]]).repeat(counts[kind])[:, None]
    return np.round(copies.view(float), DECIMALS).view(complex), counts[kind]


def _redraw(samples: _Samples, starts: Indices) -> tuple[Points, Indices]:
    """Cut at corners, then cut whatever one span cannot draw: the spans, and how many of each."""
    is_node = np.abs(samples.arriving - samples.leaving) > _STRAIGHT
    is_node[starts[:-1]] = is_node[starts[1:] - 1] = True
    is_last = np.zeros(len(is_node), bool)
    is_last[starts[1:] - 1] = True
    control, nodes = samples.rounded.copy(), np.flatnonzero(is_node)
    first, last = nodes[:-1][~is_last[nodes[:-1]]], nodes[1:][~is_last[nodes[:-1]]]
    preferred = _ends_of_straights(samples, starts)
    while len(first):
        control[first], failed, cuts = _try_spans(samples, preferred, first, last)
        is_node[cuts] = True
        bounds = np.array([first[failed], *cuts, last[failed]])
        first, last = (each[bounds[:-1] < bounds[1:]] for each in (bounds[:-1], bounds[1:]))
    nodes = np.flatnonzero(is_node)
    drawn = ~is_last[nodes[:-1]]
    first, last = nodes[:-1][drawn], nodes[1:][drawn]
    spans = np.column_stack([samples.rounded[first], control[first], samples.rounded[last]])
    return spans, np.diff(np.searchsorted(first, starts))


def _sample(
    splines: Splines, faces: Faces, curves: Curves, vertices: Indices, edge_starts: Indices
) -> tuple[_Samples, Indices]:
    """The samples of some boundaries, given by the vertices of their edges, and their starts."""
    starts = starts_of(2 * np.diff(edge_starts) + 1)
    knots = 2 * np.arange(len(vertices)) + owners(edge_starts) + 1
    middles = np.append(knots - 1, starts[1:] - 1)
    nodes = np.append(vertices, splines.after[vertices[edge_starts[1:] - 1]])

    def interleaved(at_middles: Array, at_knots: Array) -> Array:
        values = np.empty(starts[-1], at_knots.dtype)
        values[middles], values[knots] = at_middles, at_knots
        return values

    control, tangent = curves.control[nodes], curves.tangent[nodes]
    into, out = (
        control - curves.control[splines.before[nodes]],
        curves.control[splines.after[nodes]] - control,
    )
    along = unit(out[: len(vertices)])
    arriving, leaving = (
        interleaved(unit(np.where(tangent == 0, leg, tangent)), along) for leg in (into, out)
    )
    middle, knot = curves.middle[nodes], curves.knot[vertices]
    point = interleaved(middle, knot)
    around = faces.of(nodes)
    room = interleaved(
        around.room_inside(middle), around.of(slice(len(vertices))).room_in_gate(knot)
    )
    tolerance = np.clip(_SHARE_OF_ROOM * room, 10.0**-DECIMALS, TOLERANCE)
    return _Samples(point, arriving, leaving, tolerance), starts


def _ends_of_straights(samples: _Samples, starts: Indices) -> Mask:
    """Whether a straight stretch begins or ends at each sample."""
    straight = np.append(np.abs(samples.arriving[1:] - samples.leaving[:-1]) < _STRAIGHT, False)
    straight[starts[1:] - 1] = False
    # Four samples in line are no accident of an inflection.
    padded = np.concatenate([[False] * 3, straight, [False] * 2])
    long = padded[:-2] & padded[1:-1] & padded[2:]
    return long[3:] & ~padded[2:-3] | long[:-3] & ~straight


def _try_spans(
    samples: _Samples, preferred: Mask, first: Indices, last: Indices
) -> tuple[Points, Indices, Indices]:
    """One span for each range of samples: its control point, those that will not do, and two
    samples at which to cut each of them."""
    start, end, leaving = samples.rounded[first], samples.rounded[last], samples.leaving[first]
    length = np.abs(end - start)
    # From here on each chord runs from the origin along x.
    frame = unit(end - start).conj()
    out, back = leaving * frame, samples.arriving[last] * frame
    bend, sides = out.conj() * back, out.imag * back.imag
    reach = length * back.imag / np.where(bend.imag == 0, np.inf, bend.imag)
    is_arc = (sides < -_NOISE) & (out.real > 0) & (back.real > 0)
    control = _rounded(start + reach * is_arc * leaving)
    is_line = (np.maximum(np.abs(out.imag), np.abs(back.imag)) < _KINK) & (bend.real > 0)

    count = last - first - 1
    inner, span = ranges(first + 1, count), np.arange(len(first)).repeat(count)
    offset = samples.point.take(inner) - start.take(span)
    local = offset * frame.take(span)
    tolerance = np.minimum(samples.tolerance[inner], (0.005 + _SHARE_OF_CHORD * length)[span])
    height = np.abs(local.imag)
    is_line[span.compress(height > tolerance)] = False
    (at,) = (is_arc & ~is_line).take(span).nonzero()
    apex, arc = (control - start) * frame, span[at]
    error = _distance_to_arc(local[at], apex.real[arc], apex.imag[arc], length[arc])
    is_arc[arc.compress(error > tolerance[at])] = False
    failed = ~is_line & ~is_arc & (count > 0)

    # Cut at the end of a straight stretch, else at the inflection of an S, else at the apex.
    score = height
    (at,) = ((sides > _NOISE) & failed).take(span).nonzero()
    score[at] = (samples.leaving[inner[at]] * (frame * -np.sign(out.imag))[span[at]]).imag
    (at,) = (length == 0).take(span).nonzero()
    score[at] = np.abs(offset[at])
    (at,) = failed.take(span).nonzero()
    inner = inner[at]
    best = _best(score[at] + 1e3 * preferred[inner], count[failed])
    # A tiny span's control point can be rounded onto its end.
    return np.where(is_line | (control == end), start, control), failed.nonzero()[0], inner[best]


def _best(scores: Floats, counts: Indices) -> Indices:
    """The first and the last of each list's best scores: both, so that symmetry is kept."""
    starts = starts_of(counts)
    (best,) = (
        scores > (np.maximum.reduceat(scores, starts[:-1]) - _NOISE).repeat(counts)
    ).nonzero()
    places = best.searchsorted(starts)
    return best[np.array([places[:-1], places[1:] - 1])]


def _rounded(points: Points) -> Points:
    """To the Scene's decimals. A tie goes away from the pixel's edge, wherever the pixel is."""
    axes = points.view(float)
    return np.round(axes + 100 * _NOISE * (axes - np.rint(axes)), DECIMALS).view(complex)


def _distance_to_arc(point: Points, a: Floats, b: Floats, length: Floats) -> Floats:
    """About how far points are from the quadratics (0, a + ib, length) that run along x."""
    x = np.minimum(np.maximum(point.real, 0), length)
    # This form of the root of x(t) = x stays exact as the square term vanishes.
    speed = np.sqrt(np.maximum(a * a + (length - 2 * a) * x, 0)) + 1e-12
    t = x / (np.abs(a) + speed)
    rise = b * (1 - 2 * t)
    gap = np.abs(point.imag - 2 * b * t * (1 - t))
    return gap * speed / np.sqrt(speed * speed + rise * rise) + np.abs(point.real - x)
