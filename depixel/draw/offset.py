"""The line at a distance round a figure: a sticker's cut line.

The figure is grown by a little more than the distance, its holes are filled, and it is shrunk by
that little again, which rounds the notches. Both steps are contours of distances on a grid.
"""

import math

import numpy as np

from depixel.arrays import (
    Floats,
    Indices,
    Mask,
    Points,
    chunks,
    cross,
    flooded,
    owners,
    rim_of,
    ring_neighbours,
    starts_of,
    walks,
)
from depixel.draw.cubics import TOLERANCE, fused
from depixel.draw.mesh import VOID, Mesh
from depixel.draw.segments import flattened
from depixel.draw.underlaps.covers import ring_areas
from depixel.drawing import Outlines
from depixel.scene import UNIT

# In steps of the grid: the distance, unless that makes the grid too fine, and a notch's radius.
_DISTANCE, _FILLET = 7.5, 2.5
# The most steps along the figure's side, and round its outline.
_LONGEST_SIDE, _LONGEST_OUTLINE = 2000, 100_000
# A step of the grid in the units that cubics are fitted in, which sets their tolerance.
_FITTING_STEP = 30
_MOST_BRIDGEHEADS = 3000


def offset_line(figure: Mesh, distance: float, aspect: float, in_one: bool) -> Outlines:
    """The outline that far from shape 0, in widths of a pixel whose height is `aspect`.

    With `in_one`, parts that lie apart are joined by their shortest ways.
    """
    sides, starts = figure.rings()
    if not len(sides):
        return Outlines.straight(np.zeros(0, complex), starts, starts[:0])
    outer = (figure.shapes[sides[starts[:-1]]] != VOID) & (ring_areas(figure, sides, starts) >= 0)
    lengths = np.diff(starts)
    spans = stretched(figure.along(sides[outer.repeat(lengths)]), aspect)
    if in_one:
        spans = np.vstack([spans, _bridges(spans, starts_of(lengths[outer]))])
    low, high = (complex(bound(spans.real), bound(spans.imag)) for bound in (np.min, np.max))
    step = max(
        distance * UNIT / _DISTANCE,
        abs(high - low) / _LONGEST_SIDE,
        np.abs(np.diff(spans)).sum() / _LONGEST_OUTLINE,
    )
    reach = distance * UNIT / step + _FILLET
    half = np.ceil(np.array([(high - low).imag, (high - low).real]) / 2 / step + reach) + 8
    shape = 2 * int(half[0]) + 1, 2 * int(half[1]) + 1
    origin = (low + high) / 2 - step * complex(*half[::-1])
    points = np.append(flattened(spans, step / 2, TOLERANCE)[0], spans[:, 3])
    field = _distances((points - origin) / step, shape, reach) - reach
    grown = ~flooded(field > 0, rim_of(field))
    points, starts = _contours(field, grown)
    onward = points[ring_neighbours(starts)[1]] - points
    field = _distances((points + onward * np.arange(4)[:, None] / 4).ravel(), shape, _FILLET)
    points, starts = _contours(field - _FILLET, grown & (field > _FILLET))
    # Every true part holds a disc of the distance. Anything less is a crumb left by the shrinking.
    areas = np.add.reduceat(cross(points, points[ring_neighbours(starts)[1]]), starts[:-1]) / 2
    kept = np.flatnonzero(areas >= 2 * (reach - _FILLET) ** 2)
    spans, starts = _smoothed([points[starts[ring] : starts[ring + 1]] for ring in kept])
    spans = np.round(stretched(origin + spans * step, 1 / aspect))
    return Outlines(spans[:, 3], spans[:, 1:3], starts, np.zeros(len(kept), int))


def stretched(points: Points, aspect: float) -> Points:
    """With heights multiplied by `aspect`."""
    result: Points = points.real + 1j * aspect * points.imag
    return result


def _bridges(spans: Points, starts: Indices) -> Points:
    """Straight spans that join rings into one figure, as short as can be: Prim's algorithm."""
    points, firsts = flattened(spans)
    chosen = np.union1d(
        firsts[starts[:-1]], np.arange(0, len(points), math.ceil(len(points) / _MOST_BRIDGEHEADS))
    )
    points, bounds = points[chosen], np.searchsorted(chosen, firsts[starts])
    ring, newest = owners(bounds), 0
    gaps, nearest, joined = np.full(len(points), np.inf), points.copy(), ring == 0
    bridges = np.empty((len(starts) - 2, 4), complex)
    for bridge in bridges:
        own = points[bounds[newest] : bounds[newest + 1]]
        apart = np.abs(points[:, None] - own)
        nearer = apart.min(axis=1) < gaps
        gaps[nearer], nearest[nearer] = apart[nearer].min(axis=1), own[apart[nearer].argmin(axis=1)]
        landing = np.where(joined, np.inf, gaps).argmin()
        bridge[0], bridge[1:], newest = nearest[landing], points[landing], ring[landing]
        joined[bounds[newest] : bounds[newest + 1]] = True
    return bridges


def _distances(points: Points, shape: tuple[int, int], reach: float) -> Floats:
    """How far each node of a grid is from the nearest point: exact to a step beyond `reach`."""
    points = np.unique(np.round(points * 64)) / 64
    radius = math.ceil(reach) + 2
    down, right = np.mgrid[-radius : radius + 1, -radius : radius + 1].reshape(2, -1)
    steps = (right + 1j * down)[np.hypot(right, down) <= radius]
    field = np.full(shape[0] * shape[1], float(radius))
    for part in chunks(len(points), 256):
        nodes = (np.round(points[part, None]) + steps).ravel()
        gaps = np.abs(nodes - points[part].repeat(len(steps)))
        np.minimum.at(field, (nodes.imag * shape[1] + nodes.real).astype(int), gaps)
    return field.reshape(shape)


def _contours(field: Floats, inside: Mask) -> tuple[Points, Indices]:
    """Clockwise rings round some nodes, through the zeros of a field between them and the rest."""
    flat, values, width = inside.ravel(), field.ravel(), inside.shape[1]
    ahead = np.array([1, width, -1, -width])
    left = np.roll(ahead, 1)
    # A crossing is a node inside and a heading, with a node outside on its left.
    crossings = np.flatnonzero(np.column_stack([flat & ~np.roll(flat, -by) for by in left]))
    node, heading = np.divmod(crossings, 4)
    front, beyond = node + ahead[heading], node + left[heading]
    corner = front + left[heading]
    onward = np.select(
        [flat[corner], flat[front]],
        [4 * corner + (heading - 1) % 4, 4 * front + heading],
        4 * node + (heading + 1) % 4,
    )
    order, starts = walks(np.searchsorted(crossings, onward))
    share = values[node] / (values[node] - values[beyond])
    points = node % width + 1j * (node // width) + share * -1j * 1j**heading
    return points[order], starts


def _smoothed(rings: list[Points]) -> tuple[Points, Indices]:
    """Polygons as smooth rings of few spans, and the rings' starts."""
    splines = [np.zeros((0, 3), complex)]
    for ring in rings:
        closed = np.append(ring, ring[0])
        along = np.append(0, np.cumsum(np.abs(np.diff(closed))))
        even = np.linspace(0, along[-1], max(8, round(along[-1])), endpoint=False)
        control = np.interp(even, along, closed)
        knot = (control + np.roll(control, 1)) / 2
        splines.append(np.column_stack([knot, control, np.roll(knot, -1)]))
    starts = np.cumsum([len(spline) for spline in splines])
    spans, starts = fused(np.vstack(splines) * _FITTING_STEP, starts)
    return spans / _FITTING_STEP, starts
