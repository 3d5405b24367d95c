"""The closed outlines of shapes: exact, or tucked beneath later paint."""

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
from depixel.draw.mesh import VOID, Mesh
from depixel.draw.segments import flattened
from depixel.draw.underlaps.covers import Covers, needed_rings
from depixel.draw.underlaps.obstacles import Obstacles
from depixel.draw.underlaps.short_cuts import underlaps
from depixel.draw.welding import welded
from depixel.drawing import Outlines
from depixel.scene import Scene


def outlines(scene: Scene, shapes: Indices) -> Outlines:
    """The outlines of shapes made of regions. `shapes` has each region's shape, or -1 for none."""
    return exact(welded(scene, shapes))


def underlapping(scene: Scene, shapes: Indices, beneath: Mask, in_order: bool = False) -> Outlines:
    """Outlines that run on beneath the marked regions, and with `in_order` beneath later shapes."""
    count = shapes.max(initial=VOID) + 1
    covers = Covers(np.full(count, count - 1) if in_order else np.arange(count))
    return tucked(welded(scene, np.where(beneath & (shapes == VOID), covers.lid, shapes)), covers)


def exact(mesh: Mesh) -> Outlines:
    """Each shape just as it is seen."""
    sides, starts = mesh.rings()
    sides, starts = _chosen(sides, starts, mesh.shapes[sides[starts[:-1]]] != VOID)
    shapes = mesh.shapes[sides[starts[:-1]]]
    return tidied(Outlines(mesh.heads(sides), mesh.along(sides)[:, 1:3], starts, shapes))


def tucked(mesh: Mesh, covers: Covers) -> Outlines:
    """Each shape with its underlaps, and without the holes that are covered."""
    if not len(mesh.spans) or not covers.lid:
        return exact(mesh.merged(np.full(covers.lid + 1, VOID)))
    sides, starts = mesh.rings()
    obstacles = Obstacles(mesh, covers, sides[starts[:-1]])
    sides, starts = _chosen(sides, starts, needed_rings(mesh, sides, starts, covers))
    parts = [
        _tucked(mesh, sides[items], own, covers, obstacles) for _, items, own in batches(starts, 2)
    ]
    return Outlines(
        np.concatenate([part.points for part in parts]),
        np.concatenate([part.controls for part in parts]),
        starts_of(np.concatenate([np.diff(part.starts) for part in parts])),
        np.concatenate([part.shapes for part in parts]),
    )


def _chosen(sides: Indices, starts: Indices, rings: Mask) -> tuple[Indices, Indices]:
    lengths = np.diff(starts)
    return sides[rings.repeat(lengths)], starts_of(lengths[rings])


def _tucked(
    mesh: Mesh, sides: Indices, starts: Indices, covers: Covers, obstacles: Obstacles
) -> Outlines:
    shapes, ring = mesh.shapes[sides[starts[:-1]]], owners(starts)
    hidden = covers.allow(shapes[ring], *covers.bounds(mesh.shapes[sides ^ 1]))
    # Each ring is turned to end on a side that shows, so that no hidden stretch is cut in two.
    place = np.arange(len(sides)) - starts[ring]
    shown = np.zeros(len(shapes), int)
    np.maximum.at(shown, ring, (place + 1) * ~hidden)
    turned = rotated(starts, shown)
    sides, hidden = sides[turned], hidden[turned]
    at = np.flatnonzero(~hidden)
    spans = mesh.along(sides[at])[:, 1:]
    if len(under := np.flatnonzero(hidden)):
        begins = np.flatnonzero(~np.roll(hidden, 1)[under] | (place[under] == 0))
        path, stretches = _paths(mesh.along(sides[under]), np.append(begins, len(under)))
        rings = ring[under[begins]]
        beside, ends, bends = underlaps(
            path, stretches, shapes[rings], shown[rings] == 0, obstacles
        )
        # A stretch's arcs take the place of its first side.
        at = np.append(at, under[begins][owners(stretches)[beside]])
        spans = np.vstack([spans, np.column_stack([bends, bends, ends])])
    order = np.argsort(at, kind="stable")
    starts = np.searchsorted(at[order], starts)
    spans = spans.take(order, axis=0)
    return tidied(Outlines(spans[:, 2], spans[:, :2], starts, shapes))


def _paths(spans: Points, starts: Indices) -> tuple[Points, Indices]:
    """Chains of spans as polylines that have both their ends, and the polylines' starts."""
    points, firsts = flattened(spans)
    ends = spans[starts[1:] - 1, 3]
    return np.insert(points, firsts[starts[1:]], ends), firsts[starts] + np.arange(len(starts))


def tidied(rings: Outlines) -> Outlines:
    """Without vertices that repeat or lie along a line, and the rings that this leaves empty."""
    while len(points := rings.points):
        before, after = ring_neighbours(rings.starts)
        straight = (rings.controls[:, 0] == points) & (rings.controls[:, 1] == points)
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
