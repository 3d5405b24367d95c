"""The closed outlines of shapes: exact, or running on beneath later paint."""

from dataclasses import replace

import numpy as np

from depixel.arrays import (
    Indices,
    Mask,
    Points,
    batches,
    cross,
    owners,
    ring_neighbours,
    rotated,
    starts_of,
)
from depixel.draw.mesh import VOID, Mesh, Rings
from depixel.draw.segments import flattened
from depixel.draw.underlaps.covers import Covers
from depixel.draw.underlaps.obstacles import Obstacles
from depixel.draw.underlaps.short_cuts import underlaps
from depixel.draw.underlaps.trapping import trapped
from depixel.drawing import Outlines


def exact(mesh: Mesh) -> Outlines:
    """Each shape just as it is seen."""
    rings = Rings.of(mesh)
    sides, starts, shapes = rings.only(rings.shapes != VOID)
    return tidied(Outlines(mesh.heads(sides), mesh.along(sides)[:, 1:3], starts, shapes))


def tucked(mesh: Mesh, rings: Rings, covers: Covers, traps: Points | None = None) -> Outlines:
    """Rings that take short cuts where they are covered.

    `traps` has for each side of the rings the way that it is trapped instead, or 0.
    """
    if not len(rings.sides):
        return Outlines.straight(np.zeros(0, complex), rings.starts, rings.shapes)
    traps = np.zeros(len(rings.sides), complex) if traps is None else traps
    obstacles = Obstacles(mesh, covers)
    parts = [
        _tucked(mesh, Rings(rings.sides[items], own, rings.shapes[lists]), traps[items], obstacles)
        for lists, items, own in batches(rings.starts, 2)
    ]
    return Outlines(
        np.concatenate([part.points for part in parts]),
        np.concatenate([part.controls for part in parts]),
        starts_of(np.concatenate([np.diff(part.starts) for part in parts])),
        np.concatenate([part.shapes for part in parts]),
    )


def _tucked(mesh: Mesh, rings: Rings, traps: Points, obstacles: Obstacles) -> Outlines:
    (sides, starts, shapes), ring, covers = rings, owners(rings.starts), obstacles.covers
    hidden = covers.allow(shapes[ring], *covers.bounds(mesh.shapes[sides ^ 1])) & (traps == 0)
    # Each ring is turned to end on a side that stays, so that no hidden stretch is cut in two.
    turned = _ending_on(~hidden, starts)
    sides, hidden = sides[turned], hidden[turned]
    # Where four edges meet, a shape that would not hide the trap may touch it at just that point.
    spans = trapped(mesh.along(sides), starts, traps[turned], mesh.end_at_crossing(sides))
    at = np.flatnonzero(~hidden)
    drawn = spans.take(at, axis=0)[:, 1:]
    if len(under := np.flatnonzero(hidden)):
        begins = np.flatnonzero(~np.roll(hidden, 1)[under] | (under == starts[ring[under]]))
        path, stretches = _paths(spans.take(under, axis=0), np.append(begins, len(under)))
        own = ring[under[begins]]
        closed = hidden[starts[own + 1] - 1]
        beside, ends, bends = underlaps(path, stretches, shapes[own], closed, obstacles)
        # A stretch's arcs take the place of its first side.
        at = np.append(at, under[begins][owners(stretches)[beside]])
        drawn = np.vstack([drawn, np.column_stack([bends, bends, ends])])
    order = np.argsort(at, kind="stable")
    drawn = drawn.take(order, axis=0)
    found = tidied(Outlines(drawn[:, 2], drawn[:, :2], np.searchsorted(at[order], starts), shapes))
    # A line that closes its ring need not be written.
    turned = _ending_on(_is_straight(found), found.starts)
    return replace(found, points=found.points[turned], controls=found.controls.take(turned, axis=0))


def _ending_on(marked: Mask, starts: Indices) -> Indices:
    """The items of rings, with each ring turned to end on the last that is marked, if any is."""
    places = np.arange(len(marked)) + 1 - starts[:-1].repeat(np.diff(starts))
    return rotated(starts, np.maximum.reduceat(places * marked, starts[:-1]))


def _is_straight(rings: Outlines) -> Mask:
    return (rings.controls[:, 0] == rings.points) & (rings.controls[:, 1] == rings.points)


def _paths(spans: Points, starts: Indices) -> tuple[Points, Indices]:
    """Chains of spans as polylines that have both their ends, and the polylines' starts."""
    points, firsts = flattened(spans)
    ends = spans[starts[1:] - 1, 3]
    return np.insert(points, firsts[starts[1:]], ends), firsts[starts] + np.arange(len(starts))


def tidied(rings: Outlines) -> Outlines:
    """Without vertices that repeat or lie along a line, and the rings that this leaves empty."""
    while len(points := rings.points):
        before, after = ring_neighbours(rings.starts)
        straight = _is_straight(rings)
        if rings.is_open is not None:
            straight[rings.starts[1:][rings.is_open] - 1] = False
        step = points - points[before]
        needless = straight & (step == 0)
        if not needless.any():
            needless = straight & straight[after] & (cross(step, step[after]) == 0)
        if not needless.any():
            break
        lengths = np.diff(starts_of(~needless)[rings.starts])
        left = lengths > 0
        rings = Outlines(
            points[~needless],
            rings.controls.compress(~needless, axis=0),
            starts_of(lengths[left]),
            rings.shapes[left],
            None if rings.is_open is None else rings.is_open[left],
        )
    return rings
