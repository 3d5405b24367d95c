"""The line at a distance round a figure: a sticker's cut line."""

from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from depixel.arrays import Array, Floats, Indices, Points, starts_of, stretched, unit
from depixel.draw.cubics import TOLERANCE, fused
from depixel.draw.mesh import VOID, Mesh
from depixel.draw.segments import flattened
from depixel.draw.underlaps.covers import ring_areas
from depixel.drawing import Outlines
from depixel.scene import UNIT

# As shares of the distance: a notch's radius, and the spacing of the smooth line's control points.
_FILLET, _STEP = 1 / 3, 1 / 7.5
_MOST_STEPS = 100_000
# A step in the units that cubics are fitted in, which sets their tolerance.
_FITTING_STEP = 30


def offset_line(figure: Mesh, distance: float, aspect: float, in_one: bool) -> Outlines:
    """The outline that far from shape 0, in widths of a pixel whose height is `aspect`.

    Holes are filled and notches rounded. With `in_one`, parts that lie apart are bridged.
    """
    sides, starts = figure.rings()
    if not len(sides):
        return Outlines.straight(np.zeros(0, complex), starts, starts[:0])
    outer = (figure.shapes[sides[starts[:-1]]] != VOID) & (ring_areas(figure, sides, starts) >= 0)
    lengths, reach = np.diff(starts), distance * UNIT
    spans = stretched(figure.along(sides[outer.repeat(lengths)]), aspect)
    points, firsts = flattened(spans, np.inf, TOLERANCE)
    rings = (points[a:b] for a, b in pairwise(firsts[starts_of(lengths[outer])]))
    # Rings may touch themselves, which a polygon must not, so they are grown as lines.
    lines = [shapely.LineString(_pairs(np.append(ring, ring[0]))) for ring in rings]
    grown = _filled(shapely.union_all(shapely.buffer(lines, reach, quad_segs=16)))
    if in_one:
        grown = _bridged(grown, reach)
    rounded = _filled(grown.buffer(_FILLET * reach)).buffer(-_FILLET * reach)
    # Every true part holds a disc of the distance. Anything less is a crumb left by the shrinking.
    parts = shapely.get_parts(shapely.orient_polygons(rounded))
    kept = [part.exterior for part in parts if part.area >= 2 * reach**2]
    step = max(_STEP * reach, rounded.length / _MOST_STEPS)
    spans, starts = _smoothed([_points(ring) / step for ring in kept])
    spans = np.round(stretched(spans * step, 1 / aspect))
    return Outlines(spans[:, 3], spans[:, 1:3], starts, np.zeros(len(kept), int))


def _points(lines: BaseGeometry | Array) -> Points:
    return shapely.get_coordinates(lines).view(complex).ravel()


def _pairs(points: Points) -> Floats:
    return np.stack([points.real, points.imag], axis=-1)


def _filled(area: BaseGeometry) -> BaseGeometry:
    return shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(area))))


def _bridged(grown: BaseGeometry, reach: float) -> BaseGeometry:
    """Each part is joined to its nearest, as by a line between the figures, until one is left."""
    while len(parts := shapely.get_parts(grown)) > 1:
        nearest = shapely.STRtree(parts).query_nearest(parts, exclusive=True, all_matches=False)
        a, b = np.unique(np.sort(nearest, axis=0), axis=1)
        ends = _points(shapely.shortest_line(parts[a], parts[b])).reshape(-1, 2)
        ends = ends + reach * unit(ends - ends[:, ::-1])
        bridges = shapely.buffer(shapely.linestrings(_pairs(ends)), reach, quad_segs=16)
        grown = _filled(shapely.union_all(np.hstack([parts, np.asarray(bridges)])))
    return grown


def _smoothed(polygons: list[Points]) -> tuple[Points, Indices]:
    """Closed polygons as smooth rings of few spans, and the rings' starts."""
    splines = [np.zeros((0, 3), complex)]
    for polygon in polygons:
        along = np.append(0, np.cumsum(np.abs(np.diff(polygon))))
        even = np.linspace(0, along[-1], max(8, round(along[-1])), endpoint=False)
        control = np.interp(even, along, polygon)
        knot = (control + np.roll(control, 1)) / 2
        splines.append(np.column_stack([knot, control, np.roll(knot, -1)]))
    starts = np.cumsum([len(spline) for spline in splines])
    spans, starts = fused(np.vstack(splines) * _FITTING_STEP, starts)
    return spans / _FITTING_STEP, starts
