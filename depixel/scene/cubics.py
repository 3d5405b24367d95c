"""Runs of quadratic spans become cubic ones, which need half the nodes and fewer bytes.

A span here is a row of four points: start, two control points and end. A quadratic has its one
control point twice, and a straight line has its end three times.
"""

import numpy as np

from depixel.arrays import batches, distinct_lists, dot, owners, ranges, starts_of, unit
from depixel.kinds import Floats, Indices, Mask, Points
from depixel.scene import UNIT

TOLERANCE = 0.015 * UNIT
"""How far a cubic may be from the spans that it replaces."""

_SMOOTH = 0.985
"""The cosine of the largest turn between spans that is put down to rounding: 10°."""

_SAMPLES = np.array([[1], [3], [5], [7]]) / 8
_REFITS = 3


def handles(spans: Points) -> tuple[Points, Points]:
    """Spans as true cubics: the steps from their starts to their first control points, and from
    their ends to their second ones."""
    start, first, second, end = spans.T
    scale = np.where(first == second, 2 / 3, 1)
    straight, third = (first == end) & (second == end), (end - start) / 3
    return (
        np.where(straight, third, (first - start) * scale),
        np.where(straight, -third, (second - end) * scale),
    )


def point_at(lead: Points, trail: Points, chord: Points, t: Floats) -> Points:
    """A point of a cubic that starts at 0, given by its handles and its end."""
    s = 1 - t
    point: Points = 3 * s * t * (s * lead + t * trail) + t * t * (3 - 2 * t) * chord
    return point


def fused(quadratics: Points, starts: Indices) -> tuple[Points, Indices]:
    """Chains of a Scene's spans, in whole units, with as few spans as will do; and their starts."""
    start, control, end = quadratics.T
    control = np.where(control == start, end, control)
    spans = np.column_stack([start, control, control, end])
    # Chains that differ only in their place are fused once.
    sizes, origin = np.diff(starts), start[starts[:-1]]
    local = spans - origin.repeat(sizes)[:, None]
    shape = local[:, 1] + np.e * local[:, 3]
    example, kind = distinct_lists(shape.real + np.pi * shape.imag, starts)
    spans, starts = local[ranges(starts[example], sizes[example])], starts_of(sizes[example])
    kept = np.ones(len(spans), bool)
    for _, items, own in batches(starts):
        kept[items] = _fuse(spans[items], own[:-1])
    starts = starts_of(kept)[starts]
    sizes = np.diff(starts)[kind]
    return spans[kept][ranges(starts[kind], sizes)] + origin.repeat(sizes)[:, None], starts_of(
        sizes
    )


def _fuse(spans: Points, firsts: Indices) -> Mask:
    """Join neighbours, the best fits first. Each cubic is stored over the first span that it
    replaces; the result says which rows are still in use."""
    source = spans.copy()
    lead, trail = handles(source)
    curved = source[:, 1] != source[:, 3]
    # The joint before each span: whether it might be dropped, and whether it is still a node.
    loose = curved & np.roll(curved, 1) & (dot(unit(lead), -unit(np.roll(trail, 1))) > _SMOOTH)
    loose[firsts] = False
    # Equal fits side by side would wait for each other, so each has a small bias of its own.
    places = np.arange(len(spans)) - firsts.repeat(np.diff(firsts, append=len(spans)))
    bias = 0.05 * (0.618 * places % 1)
    is_node = np.ones(len(spans) + 1, bool)
    # For each loose joint, the cubic that would replace the two spans beside it, and its error.
    cubics, errors = np.empty_like(spans), np.full(len(is_node), np.inf)
    nodes, stale = np.arange(len(is_node)), np.flatnonzero(loose)
    while True:
        if len(joints := nodes[stale]):
            cubics[joints], error = _fit(source, lead, trail, nodes[stale - 1], nodes[stale + 1])
            loose[joints] = error <= TOLERANCE
            errors[joints] = np.where(loose[joints], error + bias[joints], np.inf)
        error = errors[nodes]
        best = 1 + np.flatnonzero((error[1:-1] < error[:-2]) & (error[1:-1] <= error[2:]))
        if not len(best):
            return is_node[:-1]
        spans[nodes[best - 1]] = cubics[nodes[best]]
        is_node[nodes[best]] = False
        beside = np.zeros(len(is_node), bool)
        beside[nodes[best - 1]] = beside[nodes[best + 1]] = True
        nodes = np.flatnonzero(is_node)
        stale = np.flatnonzero(beside[nodes[:-1]] & loose[nodes[:-1]])


def _fit(
    spans: Points, leads: Points, trails: Points, first: Indices, stop: Indices
) -> tuple[Points, Floats]:
    """For each run of spans, the nearest cubic with the same ends and directions, and its error."""
    start, end, counts = spans[first, 0], spans[stop - 1, 3], stop - first
    span, starts = ranges(first, counts), starts_of(counts)
    run, heads = owners(starts), starts[:-1]
    # Samples have axes (sample, span). They start out placed along the cubic by length.
    steps = spans[span, 3] - spans[span, 0]
    points = point_at(leads[span], trails[span], steps, _SAMPLES) + (spans[span, 0] - start[run])
    lengths = np.round(np.abs(steps)).clip(1)
    along = starts_of(lengths.astype(int))
    t = (along[:-1] - along[heads][run] + lengths * _SAMPLES) / np.diff(along[starts])[run]
    ways, reach = unit(np.array([leads[first], trails[stop - 1]])), np.abs(end - start)
    sizes = np.array([reach, reach]) / 3
    points, chord, t = points.astype("F"), (end - start)[run].astype("F"), t.astype("f")
    out, back = ways[:, run].astype("F")
    for refit in range(_REFITS + 1):
        lead, trail = np.round(sizes * ways)[:, run].astype("F")
        # The cubic by powers of t. Each sample slides to about the nearest point on it.
        linear, square, cube = (
            3 * lead,
            3 * (chord + trail) - 6 * lead,
            3 * (lead - trail) - 2 * chord,
        )
        for _ in range(2):
            speed = linear + t * (2 * square + t * (3 * cube)) + 1e-6
            miss = (points - t * (linear + t * (square + t * cube))) / speed
            t = (t + miss.real).clip(0, 1)
        pace = np.abs(speed)
        if refit == _REFITS:
            break
        # Least squares for the handles' lengths, on the misses across the curve alone.
        weight, turn = 3 * t * (1 - t) / pace, speed.conj()
        u, v, w = (
            weight * (1 - t) * (out * turn).imag,
            weight * t * (back * turn).imag,
            miss.imag * pace,
        )
        products = np.array([u * u, u * v, v * v, u * w, v * w]).sum(axis=1, dtype=float)
        uu, uv, vv, uw, vw = np.add.reduceat(products, heads, axis=1)
        uu, vv = uu + 1e-4, vv + 1e-4
        longer = np.array([uw * vv - vw * uv, vw * uu - uw * uv]) / (uu * vv - uv * uv)
        sizes = np.clip(sizes + longer, 0.1 * reach, reach)
    misses = np.abs(points - t * (linear + t * (square + t * cube))).max(axis=0)
    lead, trail = np.round(sizes * ways)
    cubics = np.column_stack([start, start + lead, end + trail, end])
    return cubics, np.where(
        cubics[:, 1] == cubics[:, 2], np.inf, np.maximum.reduceat(misses, heads)
    )
