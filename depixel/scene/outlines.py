"""The closed outlines of a Scene's regions: exact, or tucked beneath later paint."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import cross, owners, ranges, ring_neighbours, starts_of, walks
from depixel.kinds import Indices, Mask, Points
from depixel.scene import DECIMALS, Scene


@dataclass(frozen=True)
class Outlines:
    """Rings of vertices, sorted by the shape that they belong to.

    Coordinates are whole numbers, in units of the Scene's last decimal. Holes wind the other way.
    """

    points: Points
    controls: Points
    """The control point on the way to each vertex, or the vertex itself if the way is straight."""
    starts: Indices
    shapes: Indices
    """The shape of each ring."""

    @classmethod
    def straight(cls, points: Points, starts: Indices, shapes: Indices) -> "Outlines":
        return cls(points, points, starts, shapes)


def underlapping(scene: Scene, shapes: Indices, beneath: Mask, in_order: bool = False) -> Outlines:
    """Outlines that run on beneath the marked regions, and with `in_order` beneath later shapes."""
    return outlines(scene, shapes, np.where(beneath, len(shapes), shapes * in_order))


def outlines(scene: Scene, shapes: Indices, covers: Indices | None = None) -> Outlines:
    """The outlines of shapes made of regions. `shapes` has each region's shape, or -1 for none.

    `covers` gives each region a rank. Where a shape meets a region that outranks it, which must be
    opaque and painted later, its outline runs beneath that region, so that no seam can show.
    """
    # The extra entry is for OUTSIDE.
    shape = np.append(shapes, -1)[scene.regions]
    sides, side_starts, onward = _rings(scene, shape)
    count = np.diff(scene.span_starts)[sides >> 1]
    backwards = sides & 1
    # Every vertex comes from one table: span ends, span starts, flanks, then detours.
    spans = len(scene.spans)
    first = np.where(
        backwards, 2 * spans - scene.span_starts[(sides >> 1) + 1], scene.span_starts[sides >> 1]
    )
    hidden = np.zeros(len(sides), bool)
    tail = first + count - 1
    if covers is not None:
        rank = np.append(covers, -1)
        own = rank[scene.regions[sides]]
        hidden = rank[scene.regions[sides ^ 1]] > own
        goes_round = hidden & (rank[scene.regions[onward ^ 1]] > own)
        detour = scene.detour_regions[sides]
        goes_round &= (rank[detour] > own) | (detour == scene.regions[sides])
        tail = np.where(goes_round, 2 * spans + len(scene.flanks) + sides, tail)
        first = np.where(hidden, 2 * spans + scene.flank_starts[sides], first)
        count = np.where(hidden, np.diff(scene.flank_starts)[sides] + 1, count)
    vertex, ends = ranges(first, count), starts_of(count)
    vertex[ends[1:] - 1] = tail

    start, control, end = scene.spans.T
    straight = control == start
    beneath = [scene.flanks, scene.detours] if covers is not None else []
    points = np.concatenate([end, start[::-1], *beneath])[vertex]
    controls = np.concatenate([np.where(straight, end, control), control[::-1], *beneath])[vertex]
    junctions = ends[1:][hidden] - 1
    controls[junctions] = points[junctions]
    for coordinates in points.view(float), controls.view(float):
        coordinates *= 10**DECIMALS
        np.rint(coordinates, out=coordinates)
    return _tidy(Outlines(points, controls, ends[side_starts], shape[sides[side_starts[:-1]]]))


def _rings(scene: Scene, shape: Indices) -> tuple[Indices, Indices, Indices]:
    """The sides round each shape, the rings' starts, and the side after each side."""
    inner = shape == shape[np.arange(len(shape)) ^ 1]
    outer = np.flatnonzero(~inner & (shape >= 0))
    onward = scene.following[outer]
    while (skip := inner[onward]).any():
        onward[skip] = scene.following[onward[skip] ^ 1]
    number = np.empty(len(shape), np.intp)
    number[outer] = np.arange(len(outer))
    order, starts = walks(number[onward])
    by_shape = np.argsort(shape[outer[order[starts[:-1]]]], kind="stable")
    lengths = np.diff(starts)[by_shape]
    order = order[ranges(starts[by_shape], lengths)]
    return outer[order], starts_of(lengths), onward[order]


def _tidy(rings: Outlines) -> Outlines:
    """Drop vertices that repeat or lie along a line, and the rings that leaves empty."""
    points, controls, starts, shapes = rings.points, rings.controls, rings.starts, rings.shapes
    while True:
        before, after = ring_neighbours(starts)
        straight = controls == points
        step = points - points[before]
        needless = straight & (step == 0)
        if not needless.any():
            needless = straight & straight[after] & (cross(step, step[after]) == 0)
        if not needless.any():
            return Outlines(points, controls, starts, shapes)
        kept = np.flatnonzero(~needless)
        lengths = np.bincount(owners(starts)[kept], minlength=len(shapes))
        points, controls = points[kept], controls[kept]
        starts, shapes = starts_of(lengths[lengths > 0]), shapes[lengths > 0]
