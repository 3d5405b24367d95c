"""The Scene in which the regions beside each line meet along its middle."""

from dataclasses import replace

import numpy as np

from depixel.arrays import LUMA, Indices, Mask, Points, cross, owners, ranges, starts_of, whole
from depixel.bezier import blossom
from depixel.draw.cubics import handles
from depixel.draw.strokes.curves import Paths
from depixel.draw.strokes.sites import Sites
from depixel.draw.strokes.steps import Steps
from depixel.draw.strokes.stops import FREE, Stops
from depixel.scene import OUTSIDE, UNIT, Labels, Scene
from depixel.trace.stack import MARGIN

_SWERVE = 0.3
"""In pixels. An edge whose end moves further aside than this keeps its course until near it."""


def filled(scene: Scene, grid: Sites, ink: Mask, stops: Stops, steps: Steps, paths: Paths) -> Scene:
    nodes = steps.nodes(stops.anchors)
    seats = np.where(stops.anchors == FREE, stops.points, paths.nodes[nodes])
    # Where ink has no step, as a lone pixel has none, its site will do.
    lone = (stops.anchors != FREE) & (nodes < 0)
    seats[lone] = grid.places(stops.anchors[lone])
    traced, counts, sources = _as_traced(scene, stops, seats)
    beneath, more, beside = _beneath(steps, paths)
    spans = whole(np.vstack([traced * UNIT, beneath])) / UNIT
    starts = starts_of(np.append(counts, more))
    regions = np.append(scene.regions.reshape(-1, 2)[sources], beside)
    tails = np.column_stack([spans[starts[:-1], 0], spans[starts[1:] - 1, 2]]).ravel()
    # Each side goes on by one that has its region and starts where it ends.
    following, heads = np.empty_like(regions), tails[np.arange(len(tails)) ^ 1]
    following[np.lexsort((heads, regions))] = np.lexsort((tails, regions))
    gates = np.append(scene.gates.reshape(-1, 4)[sources], tails[2 * len(sources) :].repeat(2))
    return replace(
        scene,
        labels=_relabelled(scene, grid, ink),
        spans=spans,
        span_starts=starts,
        soft=np.append(scene.soft[sources], np.zeros(len(more), bool)),
        regions=regions,
        following=following,
        gates=gates.reshape(-1, 2),
    )


def _as_traced(scene: Scene, stops: Stops, seats: Points) -> tuple[Points, Indices, Indices]:
    """What is left of the boundaries, drawn out to the middles that they end on: the spans, how
    many each piece has, and the boundary that it was part of."""
    leaves, arrives = stops.is_traced, np.roll(stops.is_traced, 1)
    swerves = np.abs(cross(stops.headings, seats - stops.points)) > _SWERVE
    swerves |= stops.is_crossing & (stops.anchors != FREE) & (stops.anchors != stops.sites)
    passes = (
        leaves & arrives & (stops.anchors == FREE) & ~np.roll(swerves, 1) & ~np.roll(swerves, -1)
    )
    first, last = np.flatnonzero(leaves & ~passes), np.flatnonzero(arrives & ~passes)
    since, until, sources = stops.times[first], stops.times[last], stops.boundaries[first]
    firsts = np.minimum(since.astype(int), scene.span_starts[sources + 1] - 1)
    direct = swerves[first] | swerves[last]
    counts = np.where(direct, 1, np.ceil(until).astype(int) - firsts).clip(1)
    span, starts = ranges(firsts, counts), starts_of(counts)
    s, t = ((time.repeat(counts) - span).clip(0, 1) for time in (since, until))
    curves = scene.quadratics()[:, span]
    spans = np.column_stack([blossom(curves, s, s), blossom(curves, s, t), blossom(curves, t, t)])
    spans[starts[:-1], 0], spans[starts[1:] - 1, 2] = seats[first], seats[last]
    straight = (scene.spans[:, 0] == scene.spans[:, 1])[span]
    spans[straight, 1] = spans[straight, 0]
    # A piece that swerves at one end keeps its heading at the other. At both, it is straight.
    half = np.abs(seats[last] - seats[first]) / 2
    bends = np.where(
        swerves[last],
        seats[first] + half * stops.headings[first] * ~swerves[first],
        seats[last] - half * stops.headings[last],
    )
    spans[starts[:-1][direct], 1] = bends[direct]
    return spans, counts, sources


def _beneath(steps: Steps, paths: Paths) -> tuple[Points, Indices, Indices]:
    """The middles that part two regions: the spans, how many each has, and the regions."""
    right, left = steps.regions[paths.sides], steps.regions[paths.sides ^ 1]
    sides, begins, cubics = paths.cut((right << 32) + left)
    parts = steps.regions[sides] != steps.regions[sides ^ 1]
    sides, begins, (spans, starts) = sides[parts], begins[parts], _as_quadratics(cubics[parts])
    beside = steps.regions[np.column_stack([sides, sides ^ 1])[begins]]
    return spans, np.diff(starts[np.append(begins, True)]), beside


def _as_quadratics(cubics: Points) -> tuple[Points, Indices]:
    """Each cubic as a Scene's spans, so near to it that a Mesh finds it again; and their starts."""
    (lead, trail), start, end = handles(cubics), cubics[:, 0], cubics[:, 3]
    straight = (cubics[:, 1] == end) & (cubics[:, 2] == end)
    # A quadratic would have had these two control points in one place.
    apart = np.abs(end + 1.5 * trail - start - 1.5 * lead)
    counts = np.where(straight, 1, np.ceil(np.cbrt(apart / 2)).clip(2)).astype(int)
    starts = starts_of(counts)
    cubic = owners(starts)
    nth, count = np.arange(len(cubic)) - starts[cubic], counts[cubic]
    s, t, curves = nth / count, (nth + 1) / count, cubics[cubic].T
    near = 1.5 * blossom(curves, s, s, t) - 0.5 * blossom(curves, s, s, s)
    far = 1.5 * blossom(curves, s, t, t) - 0.5 * blossom(curves, t, t, t)
    controls = near + (far - near) * nth / (count - 1).clip(1)
    tails = np.where(nth == 0, start[cubic], (controls + np.roll(controls, 1)) / 2)
    heads = np.where(nth == count - 1, end[cubic], np.roll(tails, -1))
    return np.column_stack([tails, np.where(straight[cubic], tails, controls), heads]), starts


def _relabelled(scene: Scene, grid: Sites, ink: Mask) -> tuple[Labels, ...]:
    """Each pixel of a thin line goes to the darkest region beside it, opaque ones first."""
    pixels = np.flatnonzero(ink & ~grid.in_squares(ink, 2))
    around, regions = grid.around(pixels), grid.regions.copy()
    light = scene.colours @ np.append(LUMA, -1000 * 256)
    costs = np.where(ink[around] | (regions[around] == OUTSIDE), np.inf, light[regions[around]])
    darkest = np.take_along_axis(around, costs.argmin(axis=0)[None], 0)[0]
    regions[pixels] = regions[np.where(costs.min(axis=0) < np.inf, darkest, pixels)]
    images = grid.stack.cut(regions.reshape(-1, grid.stack.stride)[MARGIN:, MARGIN:])
    return tuple(replace(c, regions=image) for c, image in zip(scene.labels, images, strict=True))
