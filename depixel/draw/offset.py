"""A figure with its strokes as one area, and the line at a distance round it: a cut line."""

from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from depixel.arrays import Array, Floats, Points, owners, stretched, unit
from depixel.draw.cubics import TOLERANCE, fused
from depixel.draw.mesh import VOID, Mesh
from depixel.draw.segments import flattened
from depixel.drawing import Outlines
from depixel.scene import UNIT

# As shares of the distance: a notch's radius, and the spacing of the smooth line's control points.
_FILLET, _STEP = 1 / 3, 1 / 7.5
# Their spacing for a figure's own outline, whose corners must stay sharp to the eye.
_FINE_STEP = UNIT / 5
_MOST_STEPS = 100_000
# A step in the units that cubics are fitted in, which sets their tolerance.
_FITTING_STEP = 30


def area_of(figure: Mesh, aspect: float) -> BaseGeometry:
    """Shape 0 in its true proportions, given a pixel's height over its width."""
    sides, starts = figure.rings()
    points, firsts = flattened(stretched(figure.along(sides), aspect), TOLERANCE, np.inf)
    rings = [
        points[firsts[first] : firsts[stop]]
        for first, stop in pairwise(starts)
        if figure.shapes[sides[first]] != VOID
    ]
    # Rings may touch themselves and each other, which a polygon's must not, so they go as lines.
    lines = [shapely.LineString(_pairs(np.append(ring, ring[0]))) for ring in rings]
    return shapely.build_area(shapely.union_all(lines))


def stroke_area(spans: Points, width: float, aspect: float) -> BaseGeometry:
    """What strokes along some spans cover, likewise."""
    spans = stretched(spans, aspect)
    points, starts = flattened(spans, TOLERANCE, np.inf)
    points = np.insert(points, starts[1:], spans[:, 3])
    lines = shapely.linestrings(_pairs(points), indices=owners(starts + np.arange(len(starts))))
    return shapely.union_all(shapely.buffer(lines, width * UNIT / 2))


def outline_of(area: BaseGeometry, aspect: float) -> Outlines:
    """Such an area as one shape, with its holes."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)))
    kept = [ring for ring in rings if shapely.Polygon(ring).area > _FINE_STEP**2]
    return _smoothed(kept, max(_FINE_STEP, area.length / _MOST_STEPS), aspect)


def offset_line(area: BaseGeometry, distance: float, aspect: float, in_one: bool) -> Outlines:
    """The outline that far from such an area, in widths of a pixel.

    Holes are filled and notches rounded. With `in_one`, parts that lie apart are bridged.
    """
    reach = distance * UNIT
    grown = _filled(area.buffer(reach))
    if in_one:
        grown = _bridged(grown, reach)
    rounded = _filled(grown.buffer(_FILLET * reach)).buffer(-_FILLET * reach)
    # Every true part holds a disc of the distance. Anything less is a crumb left by the shrinking.
    parts = shapely.get_parts(shapely.orient_polygons(rounded))
    kept = [part.exterior for part in parts if part.area >= 2 * reach**2]
    return _smoothed(kept, max(_STEP * reach, rounded.length / _MOST_STEPS), aspect)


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


def _smoothed(rings: list[BaseGeometry], step: float, aspect: float) -> Outlines:
    """Rings as one smooth shape of few spans, from control points a `step` apart."""
    if not rings:
        return Outlines.straight(np.zeros(0, complex), np.zeros(1, int), np.zeros(0, int))
    splines = [np.zeros((0, 3), complex)]
    for ring in rings:
        polygon = _points(ring) / step
        along = np.append(0, np.cumsum(np.abs(np.diff(polygon))))
        even = np.linspace(0, along[-1], max(8, round(along[-1])), endpoint=False)
        control = np.interp(even, along, polygon)
        knot = (control + np.roll(control, 1)) / 2
        splines.append(np.column_stack([knot, control, np.roll(knot, -1)]))
    starts = np.cumsum([len(spline) for spline in splines])
    spans, starts = fused(np.vstack(splines) * _FITTING_STEP, starts)
    spans = np.round(stretched(spans / _FITTING_STEP * step, 1 / aspect))
    return Outlines(spans[:, 3], spans[:, 1:3], starts, np.zeros(len(rings), int))
