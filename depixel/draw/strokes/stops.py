"""Where the traced boundaries pass the ink, and the sites that they are drawn in to there.

A boundary goes from one block of four pixel centres to the next. Each crossing beside ink is drawn
in to that pixel's centre, so the two sides of a line meet. Since that goes by place alone, the
regions still fit together.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from depixel.arrays import Floats, Indices, Mask, Points, components, dot, owners, starts_of, unit
from depixel.bezier import blossom
from depixel.draw.strokes.sites import Sites
from depixel.scene import OUTSIDE, Scene

FREE = -1
"""In place of a site, for what stays where it is."""

_SHARP = 0.8
"""The cosine of the least turn that is a corner."""


@dataclass(frozen=True)
class Stops:
    """Each boundary's ends, and its crossings of the lines between pixel centres, in order."""

    boundaries: Indices
    times: Floats
    """The number of the Scene's span, plus the share of it that lies behind."""
    points: Points
    headings: Points
    sites: Indices
    """The side of a pixel that a crossing is at, or the block that an end is in."""
    is_crossing: Mask
    anchors: Indices
    """The site that each is drawn in to, or FREE."""
    hubs: Indices
    """The site by which each goes on to the next, or FREE."""
    is_traced: Mask
    """Whether each has a next, and goes on to it as traced."""
    corners: Indices
    """The sites that the boundaries' corners are drawn in to."""


def find_stops(scene: Scene, grid: Sites, ink: Mask) -> Stops:
    spans, starts = scene.quadratics(), scene.span_starts
    boundary, first, last = owners(starts), starts[:-1], starts[1:] - 1
    cells = _cells(scene)[boundary]
    span, time, sides, entered = _crossings(spans, cells, grid)
    begins, ends = grid.blocks(spans[0], cells), grid.blocks(spans[2, last], cells[last])
    span = np.concatenate([first, span, last])
    time = np.concatenate([np.zeros(len(first)), time, np.ones(len(last))])
    order = np.argsort(2 * span + time, kind="stable")
    span, time = span[order], time[order]
    sites = np.concatenate([begins[first], sides, ends])[order]
    hubs = _hubs(np.concatenate([begins[first], entered, ends])[order], grid, ink)
    is_last = np.diff(boundary[span], append=-1) != 0
    is_crossing = ~is_last & ~np.roll(is_last, 1)
    points, anchors = blossom(spans[:, span], time, time), hubs.copy()
    # A junction of fills alone stays, however near the ink, or one of them would grow a spike.
    right, left = np.isin(scene.regions, grid.regions[ink]).reshape(-1, 2)[boundary[span]].T
    anchors[~np.isin(points, points[(right | left) & ~is_crossing])] = FREE
    anchors[is_crossing] = _anchors(sites[is_crossing], grid, ink)
    # A loop's ends are no junction: they go with its first crossing.
    is_loop = (scene.following == np.arange(len(scene.following))).reshape(-1, 2).all(axis=1)
    heads, tails = (np.flatnonzero(end)[is_loop] for end in (np.roll(is_last, 1), is_last))
    anchors[heads] = anchors[tails] = anchors[heads + 1]
    hubs[is_last | (anchors == FREE) | (np.roll(anchors, -1) == FREE)] = FREE

    before = np.arange(len(boundary)) - 1
    before[first] = last
    lead, trail = np.diff(spans, axis=0)
    sharp = (dot(unit(lead), unit(trail[before])) < _SHARP) & (spans[0] == spans[2, before])
    # Where the line only steps across a block, the artist has cut the corner off.
    corners = _hubs(begins[sharp], grid, ink)
    return Stops(
        boundaries=boundary[span],
        times=span + time,
        points=points,
        headings=unit((1 - time) * lead[span] + time * trail[span]),
        sites=sites,
        is_crossing=is_crossing,
        anchors=anchors,
        hubs=hubs,
        is_traced=(hubs == FREE) & ~is_last,
        corners=np.append(corners[corners != begins[sharp]], _elbows(grid, ink)),
    )


def _elbows(grid: Sites, ink: Mask) -> Indices:
    """The sites where a long straight line turns a right angle, and not just for a stair's step."""
    pixels, down = np.flatnonzero(ink & (grid.regions != OUTSIDE)), grid.stack.stride
    found = np.zeros(len(pixels), bool)
    for a, b in product((1, -1), (down, -down)):
        for long, short in (a, b), (b, a):
            inked = ink[np.add.outer([short, long, 2 * long, 3 * long, 4 * long], pixels)]
            stray = ink[np.add.outer([-short, -long, long + short, short - long], pixels)]
            goes_on = ink[pixels + 2 * short] | ink[pixels + 2 * short + long]
            found |= inked.all(axis=0) & ~stray.any(axis=0) & goes_on
    return grid.centres(pixels[found])


def _cells(scene: Scene) -> Indices:
    """The cell of each boundary. A cell's regions touch each other, and no other cell's."""
    pairs = scene.regions.reshape(-1, 2)
    piece = components(len(scene.colours), *pairs[(pairs != OUTSIDE).all(axis=1)].T)
    cells = np.zeros(len(piece), int)
    for number, cell in enumerate(scene.labels):
        cells[piece[cell.regions[:1, :1]]] = number
    return cells[piece[pairs.max(axis=1)]]


def _crossings(
    spans: Points, cells: Indices, grid: Sites
) -> tuple[Indices, Floats, Indices, Indices]:
    """Each crossing's span, its time in that, its site, and the block that it leads into."""
    # Samples are at most half a pixel apart, so no two of them have two lines of a kind between.
    counts = np.ceil(4 * np.abs(np.diff(spans, axis=0)).max(axis=0)).astype(int) + 2
    starts = starts_of(counts)
    span = owners(starts)
    times = (np.arange(len(span)) - starts[span]) / (counts[span] - 1)
    # Rounding keeps a span that runs just along such a line from crossing it again and again.
    points = blossom(spans[:, span], times, times).round(6)
    found = []
    for values, axis, step in (points.real, 1, 1), (points.imag, 1j, grid.stride):
        lines = np.floor(values - 0.5)
        at = np.flatnonzero((lines[:-1] != lines[1:]) & (times[:-1] < 1))
        line = np.maximum(lines[at], lines[at + 1]) + 0.5
        share = (line - values[at]) / (values[at + 1] - values[at])
        point = points[at] + share * (points[at + 1] - points[at])
        side = grid.blocks(point + axis / 2, cells[span[at]]) - step
        time = times[at] + share * (times[at + 1] - times[at])
        found.append((span[at], time, side, side + step * (lines[at + 1] - lines[at]).astype(int)))
    span, times, sides, entered = map(np.concatenate, zip(*found, strict=True))
    return span, times, sides, entered


def _hubs(blocks: Indices, grid: Sites, ink: Mask) -> Indices:
    """The middle of the ink in each block, where that is neither none of it nor all."""
    corners = np.add.outer([-grid.stride, grid.stride], [-1, 1]).reshape(4, 1)
    inked = ink[grid.pixels(blocks + corners)]
    count, total = inked.sum(axis=0), (corners * inked).sum(axis=0)
    # Of three pixels, the outer two cancel and leave the elbow.
    return np.where(count % 4, blocks + np.where(count == 2, total // 2, total), FREE)


def _anchors(sides: Indices, grid: Sites, ink: Mask) -> Indices:
    """The ink at each side of a pixel. Between two inks it is the side, unless that lies deep."""
    across = np.where(sides & 1, 1, grid.stride)
    before, after = ink[grid.pixels(np.array([sides - across, sides + across]))]
    anchors = np.where(before | after, sides + across * after - across * before, FREE)
    both = np.flatnonzero(before & after)
    along = grid.stride + 1 - across[both]
    one, other = (_hubs(sides[both] + way, grid, ink) for way in (along, -along))
    anchors[both[(one == FREE) & (other == FREE)]] = FREE
    return anchors
