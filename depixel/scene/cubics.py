"""Runs of quadratic spans become cubic ones, which need half the nodes and fewer bytes.

A span here is a row of four points: start, two control points and end. A quadratic has its one
control point twice, and a straight line has its end three times.
"""

import numpy as np

from depixel.arrays import batches, dot, owners, ranges, starts_of, unit
from depixel.kinds import Floats, Indices, Mask, Points
from depixel.scene import UNIT

TOLERANCE = 0.015 * UNIT
"""How far a cubic may be from the spans that it replaces."""

_SMOOTH = 0.985
"""The cosine of the largest turn between spans that is put down to rounding: 10°."""

_SAMPLES = np.array([1, 3, 5, 7]) / 8
_REFITS = 4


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
    kept = np.ones(len(spans), bool)
    for _, items, own in batches(starts):
        kept[items] = _fuse(spans[items], own[:-1])
    return spans[kept], starts_of(kept)[starts]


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
    while len(joints := np.flatnonzero(loose)):
        nodes = np.flatnonzero(is_node)
        at = np.searchsorted(nodes, joints)
        cubics, error = _fit(source, lead, trail, nodes[at - 1], nodes[at + 1])
        errors = np.full(len(nodes), np.inf)
        errors[at] = np.where(error <= TOLERANCE, error + bias[joints], np.inf)
        best = (errors[at] < errors[at - 1]) & (errors[at] <= errors[at + 1])
        loose[joints[best | (error > TOLERANCE)]] = False
        is_node[joints[best]] = False
        spans[nodes[at[best] - 1]] = cubics[best]
    return is_node[:-1]


def _fit(
    spans: Points, leads: Points, trails: Points, first: Indices, stop: Indices
) -> tuple[Points, Floats]:
    """For each run of spans, the nearest cubic with the same ends and directions, and its error."""
    start, end = spans[first, 0], spans[stop - 1, 3]
    out, back = unit(leads[first]), unit(trails[stop - 1])
    span = ranges(first, stop - first)
    starts = starts_of((stop - first) * len(_SAMPLES))
    run, heads = owners(starts), starts[:-1]
    steps = (spans[span, 3] - spans[span, 0])[:, None]
    points = point_at(leads[span, None], trails[span, None], steps, _SAMPLES).ravel()
    points += spans[span, 0].repeat(len(_SAMPLES)) - start[run]
    # Samples are placed along the cubic by length at first. Whole lengths add exactly.
    lengths = np.round(np.abs(steps)).clip(1)
    before = np.cumsum(lengths) - lengths[:, 0]
    t = (
        before[:, None] - before[heads // len(_SAMPLES)].repeat(stop - first)[:, None]
    ) + lengths * _SAMPLES
    t = t.ravel() / np.add.reduceat(lengths[:, 0], heads // len(_SAMPLES))[run]
    chord = (end - start)[run]
    lead, trail = (way * np.abs(end - start) / 3 for way in (out, back))
    for refit in range(_REFITS + 1):
        a, b = lead[run], trail[run]
        for _ in range(2):
            speed = 3 * ((1 - t) * (1 - 3 * t) * a + t * (2 - 3 * t) * b + 2 * t * (1 - t) * chord)
            miss = points - point_at(a, b, chord, t)
            t = np.clip(t + dot(speed, miss) / (dot(speed, speed) + 1e-9), 0, 1)
        if refit == _REFITS:
            break
        # Least squares for the handles' lengths, on the misses across the curve alone.
        normal = 1j * unit(speed)
        u = 3 * (1 - t) ** 2 * t * dot(normal, out[run])
        v = 3 * (1 - t) * t * t * dot(normal, back[run])
        w = dot(normal, miss)
        uu, uv, vv, uw, vw = np.add.reduceat([u * u, u * v, v * v, u * w, v * w], heads, axis=1)
        uu, vv = uu + 1e-4, vv + 1e-4
        longer = np.array([uw * vv - vw * uv, vw * uu - uw * uv]) / (uu * vv - uv * uv)
        reach = np.abs(end - start)
        sizes = np.clip(np.abs([lead, trail]) + longer, 0.1 * reach, reach)
        lead, trail = sizes * [out, back]
        if refit == _REFITS - 1:
            lead, trail = np.round([lead, trail])
    error = np.maximum.reduceat(np.abs(points - point_at(a, b, chord, t)), heads)
    cubics = np.column_stack([start, start + lead, end + trail, end])
    return cubics, np.where(cubics[:, 1] == cubics[:, 2], np.inf, np.round(error, 6))
