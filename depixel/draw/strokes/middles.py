"""The smooth middles of the lines: where they lie, and which of them go on at a junction."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Floats, Indices, Mask, Points, cross, dot, sums, unit
from depixel.draw.lines import straight_on
from depixel.draw.strokes.sites import Sites
from depixel.draw.strokes.steps import Steps, arms
from depixel.draw.strokes.stops import Stops

# An arm of a junction is judged by its first steps, and is straight if they go this many pixels.
_STRAIGHT_ARM = 3.6
# In pixels: how far a junction may slide along its line, and any other node.
_JUNCTION_SLIDE, _SLIDE = 0.95, 0.2
# Cosines of turns: the most through a junction, and the least that keeps a traced corner.
_THROUGH, _CORNER = 0.2, 0.8
# The widths of two blurs, in pixels. The wide one holds where it stays this near the narrow one.
_NARROW, _WIDE, _AGREEMENT = 1.25, 3, 0.1
_WINDOW = 7
"""In pixels, each way."""
_TIP_WEIGHT = 3
# Shifts and bends are held back by so much where the edges do not settle them.
_SHIFT_COST, _BEND_COST = 0.15, 0.08
# So many pixels in a row that keep this near to level or upright are drawn just so.
_LEVEL_RUN, _LEVEL = 8, 0.03


@dataclass(frozen=True)
class Middles:
    """For each side of the Steps."""

    points: Points
    """Where it starts."""
    headings: Points
    """Its direction there."""
    following: Indices
    """The side by which its path goes on, or -1."""
    is_smooth: Mask
    """Whether its path comes to its start, and without a corner."""
    is_level: Mask
    """Whether it is part of a long level or upright stretch."""


def find_middles(grid: Sites, stops: Stops, steps: Steps) -> Middles:
    tails, back = steps.tails, np.arange(len(steps.tails)) ^ 1
    places, degrees = steps.places[tails], np.bincount(tails)[tails]
    targets = steps.places + _shifts(grid, stops, steps)
    is_corner = np.isin(tails, steps.nodes(stops.corners))
    far, _ = arms(tails, is_corner)
    ways, targets = unit(targets[far] - targets[tails]), targets[tails]
    following = straight_on(tails, ways)
    turns = np.where(following[back] < 0, -1, -dot(ways, ways[following[back]]))
    is_corner &= turns < _CORNER
    # In an even fork neither branch is the line's own way on.
    spare, rivals = (
        sums(tails, ways * (following[back] < 0), 0),
        np.full(len(steps.places), _THROUGH),
    )
    np.maximum.at(rivals, tails, 1e-3 - dot(ways, spare[tails]))
    is_smooth = ~is_corner & ((degrees == 2) | (turns > rivals[tails]))
    onward = np.where(is_smooth[back], following, -1)

    # A tip of one pixel is a tooth or a notch, which a blur would wear away.
    out = 2 * (steps.places[tails[back]] - places)
    is_tip = is_smooth & (np.abs(out) > 1.4) & (dot(out, out[following[back]]) == 0)
    # A straight line that ends on another keeps its course, whichever pixel it meets.
    is_guest = ~is_smooth & (np.bincount(tails, is_smooth) > 0)[tails]
    is_guest &= np.abs(steps.places[far] - places) > _STRAIGHT_ARM
    weights = np.select([is_tip, is_guest], [_TIP_WEIGHT, 1e-3], 1)
    points, headings, is_level = _smoothed(places, targets, weights * (back & 1), onward)
    points = _seated(points, headings, is_smooth, grid, stops, steps)
    return Middles(points, headings, following, is_smooth, is_level)


def _shifts(grid: Sites, stops: Stops, steps: Steps) -> Points:
    """How far each node must move, by least squares, to follow the traced edges that pass it."""
    nodes, count = steps.nodes(stops.anchors), len(steps.places)
    at = np.flatnonzero(stops.is_crossing & (nodes >= 0) & (stops.anchors != stops.sites))
    nodes, normals = nodes[at], 1j * stops.headings[at]
    misses = dot(normals, stops.points[at] - grid.places(stops.sites[at]))
    # The normal equations, as complex numbers: a × shift + b × its conjugate = c.
    a = np.bincount(nodes, minlength=count) / 2 + _SHIFT_COST
    b, c = sums(nodes, normals**2, count) / 2, sums(nodes, normals * misses, count)
    return (a * c - b * c.conj()) / (a**2 - np.abs(b) ** 2)


def _ahead(onward: Indices, first: Indices, count: int) -> Indices:
    """(count, sides): some sides, and those that come after them."""
    rows = [first]
    for _ in range(count - 1):
        rows.append(onward[rows[-1]])
    return np.array(rows)


def _smoothed(
    places: Points, targets: Points, weights: Floats, onward: Indices
) -> tuple[Points, Points, Mask]:
    """Each side's start and heading on a smooth line by the pixels' targets, and if it is level."""
    sides = np.arange(len(onward))
    partners, past = onward[sides ^ 1], np.append(onward, -1)
    # Odd sides lead to pixels. These are the sides that leave the next few back, or -1.
    ahead = _ahead(past[past], np.where(sides & 1, sides, onward), _WINDOW)
    seen, near = ahead >= 0, ahead ^ 1
    far = np.abs(np.diff(places[near], axis=0, prepend=places[None])).cumsum(axis=0)
    gaps = targets[near] - targets
    (points, headings), (wide_points, wide_headings) = (
        _parabolas(
            far, gaps, seen * weights[near] * np.exp(-0.5 * (far / blur) ** 2), weights, partners
        )
        for blur in (_NARROW, _WIDE)
    )
    strays = np.abs(cross(headings, wide_points - points))
    strays = np.maximum(strays, (strays[near[:2]] * seen[:2]).max(axis=0))
    strays = np.maximum(strays, strays[partners] * (partners >= 0))
    trust = 1 / (1 + (strays / _AGREEMENT) ** 4)
    points = targets + points + trust * (wide_points - points)
    headings = unit(headings + trust * (wide_headings - headings))

    axes, bases = 2 * (places[sides ^ 1] - places), targets[sides & ~1]
    in_line = seen & (np.abs(cross(axes, targets[near] - bases)) < _LEVEL)
    runs = np.logical_and.accumulate(in_line).sum(axis=0)
    is_level = (
        (np.abs(axes) == 1) & (runs + runs[sides ^ 1] >= _LEVEL_RUN) & (runs * runs[sides ^ 1] > 0)
    )
    held = is_level | (partners >= 0) & is_level[partners]
    headings = np.where(held, np.where(is_level, axes, -axes[partners]), headings)
    bases = np.where(is_level, bases, bases[partners])
    return points + held * 1j * headings * cross(headings, bases - points), headings, is_level


def _parabolas(
    far: Floats, gaps: Points, weights: Floats, own_weights: Floats, partners: Indices
) -> tuple[Points, Points]:
    """Where the best parabola passes each side's start, and its heading.

    It is fitted to the `gaps` that lie so `far` ahead, and to those that its partner sees ahead.
    """
    powers = [weights]
    for _ in range(4):
        powers.append(powers[-1] * far)
    moments = np.array([power.sum(axis=0) for power in powers])
    pulls = np.array([(power * gaps).sum(axis=0) for power in powers[:3]])
    mirror = (partners >= 0) * np.array([1, -1, 1, -1, 1])[:, None]
    m0, m1, m2, m3, m4 = moments + mirror * moments[:, partners]
    p0, p1, p2 = pulls + mirror[:3] * pulls[:, partners]
    m0, m4 = m0 + own_weights + 1e-6, m4 + _BEND_COST
    # The bend is eliminated, which leaves two equations.
    a, b, c = m0 - m2 * m2 / m4, m1 - m2 * m3 / m4, m2 - m3 * m3 / m4 + 1e-6
    u, v = p0 - m2 * p2 / m4, p1 - m3 * p2 / m4
    return (c * u - b * v) / (a * c - b * b), unit(a * v - b * u)


def _seated(
    points: Points, headings: Points, is_smooth: Mask, grid: Sites, stops: Stops, steps: Steps
) -> Points:
    """One place for each node: on the line that goes through it, where the others point to."""
    tails, count, sides = steps.tails, len(steps.places), np.arange(len(points))
    degrees = np.bincount(tails)
    is_host = is_smooth | (degrees[tails] == 1)
    hosts = np.full(count, -1)
    hosts[tails[is_host]] = sides[is_host]
    # Traced boundaries end on nodes too. One that leaves solid ink aims by that area's edge.
    nodes = steps.nodes(stops.anchors)
    at = np.flatnonzero((stops.is_traced | np.roll(stops.is_traced, 1)) & (nodes >= 0))
    by = at + stops.is_crossing[at] * np.where(stops.is_traced[at], 1, -1)
    guests = np.append(nodes[at], tails[~is_host])
    aims = np.append(stops.points[by], points[~is_host]) - points[hosts[guests]]
    ways, along = np.append(stops.headings[by], headings[~is_host]), headings[hosts[guests]]
    # A guest that comes at a glancing angle hardly tells where it would land.
    sine, most = cross(along, ways), np.where(degrees[guests] > 2, _JUNCTION_SLIDE, _SLIDE)
    slides = (cross(aims, ways) * sine / (sine**2 + 0.08)).clip(-most, most) * (hosts[guests] >= 0)
    slides = sums(guests, slides * along, count) / np.bincount(guests, minlength=count).clip(1)
    # A node between two pixels keeps between them.
    between = sums(tails, slides[tails[sides ^ 1]] * (sides & 1) * is_smooth[sides ^ 1], count) / 2
    points = points + is_host * headings * dot(headings, (slides + between)[tails])
    say = is_host | (hosts[tails] < 0)
    seats = sums(tails, points * say, count) / np.bincount(tails, say)
    # A line ends on the frame midway between its traced sides, as it does in the next tile.
    at = at[~stops.is_crossing[at]]
    aside = sums(nodes[at], stops.points[at] - steps.places[nodes[at]], count)
    aside /= np.bincount(nodes[at], minlength=count).clip(1)
    frames = 1j * unit(grid.places(grid.centres(steps.pixels)) - steps.places[tails])
    landings = steps.places[tails] + frames * dot(frames, aside[tails])
    return np.where(steps.on_frame[tails], landings, seats[tails])
