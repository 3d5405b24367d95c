"""Runs of quadratic spans become cubic ones, which need half the nodes and fewer bytes.

A span here is a row of four points: start, two control points and end. A quadratic has its one
control point twice, and a straight line has its end three times.
"""

import numpy as np

from depixel.arrays import (
    Floats,
    Indices,
    Mask,
    Points,
    batches,
    dot,
    owners,
    ranges,
    repeats,
    starts_of,
    unit,
    whole,
)
from depixel.bezier import handle_changes
from depixel.scene import UNIT

TOLERANCE = 0.015 * UNIT
"""How far a cubic may be from the spans that it replaces."""

_SMOOTH = 0.985
"""The cosine of the largest turn between spans that is put down to rounding: 10°."""

_SAMPLES = np.array([[1], [3], [5], [7]], np.float32) / 8
_REFITS = 2
_DAMPING = 5e-4


def handles(spans: Points) -> tuple[Points, Points]:
    """Spans as true cubics: the steps from their starts to their first control points, and from
    their ends to their second ones."""
    start, first, second, end = spans.T
    lead, trail, same = first - start, second - end, first == second
    straight, scale = same & (trail == 0), np.where(same, 2 / 3 + 0j, 1)
    third = lead * (1 / 3)
    return np.where(straight, third, lead * scale), np.where(straight, -third, trail * scale)


def point_at(lead: Points, trail: Points, chord: Points, t: Floats) -> Points:
    """A point of a cubic that starts at 0, given by its handles and its end."""
    s = 1 - t
    return 3 * s * t * (s * lead + t * trail) + t * t * (3 - 2 * t) * chord


def fused(quadratics: Points, starts: Indices) -> tuple[Points, Indices]:
    """Chains of a Scene's spans, in whole units, with as few spans as will do; and their starts."""
    start, control, end = quadratics.T
    control = np.where(control == start, end, control)
    spans = np.column_stack([start, control, control, end])
    # Chains that differ only in their place are fused once.
    sizes, origin = np.diff(starts), start[starts[:-1]]
    local = spans - origin.repeat(sizes)[:, None]
    example, kind = repeats(starts, local[:, 1], local[:, 3])
    spans = local.take(ranges(starts[example], sizes[example]), axis=0)
    starts = starts_of(sizes[example])
    kept = np.ones(len(spans), bool)
    for _, items, own in batches(starts):
        kept[items] = _fuse(spans[items], own[:-1])
    starts = starts_of(kept)[starts]
    sizes = np.diff(starts)[kind]
    spans = spans.take(np.flatnonzero(kept)[ranges(starts[kind], sizes)], axis=0)
    return spans + origin.repeat(sizes)[:, None], starts_of(sizes)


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
        spans[nodes[best - 1]] = cubics.take(nodes[best], axis=0)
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
    tails = spans[span, 0]
    steps = spans[span, 3] - tails
    points = point_at(
        leads[span].astype("F"), trails[span].astype("F"), steps.astype("F"), _SAMPLES
    )
    points += (tails - start[run]).astype("F")
    lengths = np.round(np.abs(steps)).clip(1)
    along = starts_of(lengths.astype(int))
    total = np.diff(along[starts])
    t = ((along[:-1] - along[heads][run] + lengths * _SAMPLES) / total[run]).astype("f")
    # The handles start out as those of the outer spans, drawn out to the whole length.
    ways, reach = np.array([leads[first], trails[stop - 1]]), np.abs(end - start)
    sizes, ways = np.abs(ways) * total / lengths[np.array([heads, starts[1:] - 1])], unit(ways)
    chord, (out, back) = (end - start).astype("F")[run], ways.astype("F").take(run, axis=1)
    for refit in range(_REFITS + 1):
        lead, trail = whole(sizes * ways).astype("F").take(run, axis=1)
        # The cubic by powers of t. Real parts of `miss` are along it, imaginary ones across.
        linear, square = 3 * lead, 3 * (chord + trail) - 6 * lead
        cube, at = chord - linear - square, t.astype("F")
        speed = linear + at * (2 * square + at * (3 * cube))
        slow = 1 / (np.abs(speed) + 1e-6)
        turn = speed.conj() * slow
        miss = (points - at * (linear + at * (square + at * cube))) * turn
        slide = miss.real
        if refit < _REFITS:
            weight = 3 * t * (1 - t)
            u, v = out * turn * (weight * (1 - t)), back * turn * (weight * t)
            longer = np.clip(sizes + handle_changes(u, v, miss, run, _DAMPING), 0.1 * reach, reach)
            by_lead, by_trail = (longer - sizes).astype("f").take(run, axis=1)
            sizes, slide = longer, slide - by_lead * u.real - by_trail * v.real
        # Each sample slides to about the nearest point on the cubic as it now is.
        t = (t + slide * slow).clip(0, 1)
    errors, at = np.zeros(len(first), "f"), t.astype("F")
    misses = np.abs(points - at * (linear + at * (square + at * cube)))
    np.maximum.at(errors, run, misses.max(axis=0))
    lead, trail = whole(sizes * ways)
    cubics = np.column_stack([start, start + lead, end + trail, end])
    return cubics, np.where(start + lead == end + trail, np.inf, errors)
