"""Underlaps: where later shapes hide an outline, it takes a short cut beneath them.

                 obstacle: an edge with an earlier shape, or the void, on one side
        ──────────────────────────────
            . - ' ' ' ' ' ' - .          the underlap, one arc
          .'   ╭──╮   ╭───╮    '.        (a later shape lies here)
        ●──────╯  ╰───╯   ╰──────●       the hidden stretch of the true outline

The arcs on one chord differ only in height. The stretch sets the least height, and obstacles the
greatest. If no height is left, the stretch is cut in two at a node set a little way into the
shapes above, and each half is tried again. Every arc is checked against the true curves, so
nothing that is meant to be hidden can show.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from depixel.arrays import cross, dot, owners, ranges, starts_of, unit
from depixel.kinds import Floats, Indices, Mask, Points
from depixel.scene import UNIT
from depixel.scene.covers import Covers
from depixel.scene.mesh import Mesh
from depixel.scene.segments import Segments

# The margins that an arc should keep: a width, and the slope at which it opens from the arc's ends.
# The overlap is a screen pixel at a zoom of three or four.
_OVERLAP = 0.3 * UNIT, 0.6
_CLEARANCE = -0.15 * UNIT, 0.2
# A piece of this length or less makes do with a share of those margins.
_SHORT, _LEAST_SHARE = 2 * UNIT, 0.3
_TALLEST = 0.6  # of the chord
_DEEPEST_NODE = 0.6 * UNIT
# A piece is cut untried if it has more segments than this, or this many obstacles near each.
_MOST_SEGMENTS, _MOST_NEAR = 2048, 64
_TENTH = UNIT // 10


class Obstacles:
    """The edges of a mesh, as its shapes' underlaps meet them."""

    def __init__(self, mesh: Mesh, covers: Covers, ring_sides: Indices) -> None:
        """`ring_sides` has one side of each ring."""
        self.segments, self._covers = Segments(mesh.spans), covers
        least, greatest = covers.bounds(mesh.shapes.astype(np.int32))
        self.least = np.minimum(least[::2], least[1::2])[self.segments.spans]
        self._greatest = np.maximum(greatest[::2], greatest[1::2])[self.segments.spans]
        marked = np.zeros(len(mesh.spans), bool)
        marked[ring_sides >> 1] = True
        self.witnesses = marked[self.segments.spans] & self.segments.opens
        """A segment of every ring: if an arc goes round a whole ring, it goes round that."""

    def block(self, shapes: Indices, segments: Indices) -> Mask:
        return ~self._covers.allow(shapes, self.least[segments], self._greatest[segments])


@dataclass(frozen=True)
class _Pieces:
    """Parts of stretches, each from a first to a last vertex, and where their arcs end."""

    shapes: Indices
    first: Indices
    last: Indices
    start: Points
    end: Points

    def of(self, chosen: Mask) -> "_Pieces":
        return _Pieces(*(values[chosen] for values in vars(self).values()))


def underlaps(
    path: Points, starts: Indices, shapes: Indices, closed: Mask, obstacles: Obstacles
) -> tuple[Indices, Points, Points]:
    """Short cuts for stretches of flattened outline, as in Outlines: vertices and control points.

    They come after the vertex of `path` that each stands for. A stretch's start is left out.
    """
    first, last = starts[:-1], starts[1:] - 1
    start, end = path[first], path[last]
    if closed.any():  # a ring that is hidden all round has no junction to start from
        before, at, after = (path[ends[closed]] for ends in (last - 1, first, first + 1))
        start[closed] = end[closed] = _nodes(before, at, after, shapes[closed], obstacles)
    found = _arcs(path, _Pieces(shapes, first, last, start, end), obstacles)
    places, points, controls = (np.concatenate(part) for part in zip(*found, strict=True))
    order = np.argsort(places, kind="stable")
    return places[order], np.round(points[order]), np.round(controls[order])


def _arcs(
    path: Points, pieces: _Pieces, obstacles: Obstacles
) -> Iterator[tuple[Indices, Points, Points]]:
    while True:
        fits, controls, cuts = _try_arcs(path, pieces, obstacles)
        yield pieces.last[fits], pieces.end[fits], controls[fits]
        # One segment with no room above it, as at the tip of a cusp, keeps its true course.
        single = pieces.last - pieces.first == 1
        stuck = pieces.of(~fits & single)
        for points in path[stuck.first], path[stuck.last], stuck.end:
            yield stuck.last, points, points
        cuts, pieces = cuts[~fits & ~single], pieces.of(~fits & ~single)
        if not len(cuts):
            return
        nodes = _nodes(path[cuts - 1], path[cuts], path[cuts + 1], pieces.shapes, obstacles)
        halves = (
            (pieces.first, cuts),
            (cuts, pieces.last),
            (pieces.start, nodes),
            (nodes, pieces.end),
        )
        pieces = _Pieces(pieces.shapes.repeat(2), *(np.column_stack(h).ravel() for h in halves))


def _nodes(
    before: Points, at: Points, after: Points, shapes: Indices, obstacles: Obstacles
) -> Points:
    """Points off some vertices of outlines, on the left, half way to the nearest obstacle."""
    outwards = -1j * unit(unit(at - before) + unit(after - at))
    room = np.full(len(at), 2.0 * _DEEPEST_NODE)
    segments, reach = obstacles.segments, room * (1 + 1j)
    for node, near in segments.search(at - reach, at + reach).pairs():
        blocks = obstacles.block(shapes[node], near)
        matters = blocks | (obstacles.least[near] == shapes[node])
        node, near, blocks = node[matters], near[matters], blocks[matters]
        tail, step = segments.tails[near] - at[node], segments.heads[near] - segments.tails[near]
        nearest = tail + step * np.clip(-dot(tail, step) / (dot(step, step) + 1e-9), 0, 1)
        gap = np.abs(nearest)
        # The shape's own outline counts too where it lies ahead, across a narrow notch.
        blocks |= dot(outwards[node], nearest) > 0.8 * gap + 1
        np.minimum.at(room, node[blocks], gap[blocks])
    return _rounded(at + outwards * room / 2, room > 0.5 * UNIT)


def _rounded(points: Points, coarse: Mask) -> Points:
    """To whole units, or to tenths of a pixel, which are shorter to write."""
    step = np.where(coarse, _TENTH, 1)
    rounded: Points = np.round(points / step + (1e-6 + 1e-6j)) * step
    return rounded


def _try_arcs(path: Points, pieces: _Pieces, obstacles: Obstacles) -> tuple[Mask, Points, Indices]:
    """Whether one arc will do for each piece, its control point, and where else to cut."""
    chord, count = pieces.end - pieces.start, pieces.last - pieces.first
    length = np.abs(chord).clip(1e-6)
    # In a piece's frame its chord runs from 0 along x, and y is height: to the left, off the shape.
    frame = np.where(chord == 0, 1, unit(chord))
    # Its outline runs from the arc's start, along the path, to the arc's end.
    starts = starts_of(count + 3)
    piece, heads, lasts = owners(starts), starts[:-1], starts[1:] - 1
    vertices = ranges(pieces.first - 1, count + 3).clip(0, len(path) - 1)
    points = path[vertices]
    points[heads], points[lasts] = pieces.start, pieces.end
    local = (points - pieces.start[piece]).conj() * frame[piece]
    onward = np.roll(local, -1)
    onward[lasts] = local[lasts]

    floor, overlapping = (np.full(len(chord), -np.inf) for _ in range(2))
    within, exact, ample = _heights(local, onward, length[piece], _OVERLAP)
    np.maximum.at(floor, piece[within], exact.max(axis=0))
    np.maximum.at(overlapping, piece[within], ample.max(axis=0))
    around = np.add.reduceat(np.abs(onward - local), heads)
    is_bay = (around > 3 * length) & (np.add.reduceat(cross(local, onward), heads) > 0)
    short = (count == 1) | (around <= _SHORT) | is_bay
    least_share = np.where(short, _LEAST_SHARE, 1)
    fits = np.isfinite(floor) & (chord != 0) & (count <= _MOST_SEGMENTS)
    floor, overlapping = (np.where(fits, height, 0) for height in (floor, overlapping))
    fits &= floor + least_share * (overlapping - floor) <= _TALLEST * length

    top = np.clip(overlapping, 0, _TALLEST * length)
    low, high = (
        bound.reduceat(points.real, heads) + 1j * bound.reduceat(points.imag, heads)
        for bound in (np.minimum, np.maximum)
    )
    for share in 0.25, 0.75:  # with its ends, these points hold the tallest arc between them
        corner = pieces.start + share * chord - 1j * frame * top
        low = np.minimum(low.real, corner.real) + 1j * np.minimum(low.imag, corner.imag)
        high = np.maximum(high.real, corner.real) + 1j * np.maximum(high.imag, corner.imag)
    ceiling, clearing = top + UNIT, top.copy()
    tried = np.flatnonzero(fits)
    segments, margin = obstacles.segments, -_CLEARANCE[0] * (1 + 1j)
    found = segments.search(low[tried] - margin, high[tried] + margin)
    fits[tried] = found.counts <= _MOST_NEAR * (count[tried] + 4)
    for box, near in found.pairs(fits[tried]):
        blocks = obstacles.block(pieces.shapes[tried[box]], near)
        own, near = tried[box[blocks]], near[blocks]
        tails, tips = (
            (ends[near] - pieces.start[own]).conj() * frame[own]
            for ends in (segments.tails, segments.heads)
        )
        within, exact, ample = _heights(tails, tips, length[own], _CLEARANCE)
        above = exact.max(axis=0) >= floor[own[within]] - 1e-6
        np.minimum.at(ceiling, own[within[above]], exact.min(axis=0)[above])
        np.minimum.at(clearing, own[within[above]], ample.min(axis=0)[above])
        # What lies lower is behind the outline, or else an island that the arc would pass over.
        suspect = obstacles.witnesses[near]
        suspect[within[above]] = False
        own, spots = own[suspect], (tails[suspect] + tips[suspect]) / 2
        edges, spot = ranges(heads[own], count[own] + 2), owners(starts_of(count[own] + 2))
        crossings = _passes_under(local[edges] - spots[spot], onward[edges] - spots[spot])
        fits[own[np.bincount(spot, crossings, len(own)) != 0]] = False

    wanted = overlapping - floor + ceiling - clearing
    share = np.minimum((ceiling - floor) / wanted.clip(1e-9), 1)
    fits &= share >= least_share - 1e-9
    lowest, highest = floor + share * (overlapping - floor), ceiling - share * (ceiling - clearing)
    height = np.minimum(np.maximum(lowest, 0), highest)
    fits &= np.abs(height) <= _TALLEST * length + 1e-6
    level = (floor + lowest <= 0) & (ceiling + highest >= 0)
    lead = _rounded(chord / 2 - 2j * frame * height, (share == 1) & (length >= _SHORT))
    controls = np.where(level, pieces.end, pieces.start + lead)
    return fits, controls, vertices[_cuts(local, starts, length)]


def _heights(
    tails: Points, heads: Points, lengths: Floats, margin: tuple[float, float]
) -> tuple[Indices, Floats, Floats]:
    """The heights of the arcs that touch segments, which are given in their chords' frames.

    Gives the segments that lie over their chords, and for each the heights at its ends and at its
    extreme: exact, and with the margin added.
    """
    tip = 1e-3  # at a chord's very ends all arcs meet, and a height means nothing
    left, right = np.minimum(tails.real, heads.real), np.maximum(tails.real, heads.real)
    within = np.flatnonzero((right > tip) & (left < lengths - tip))
    tails, heads, lengths = tails[within], heads[within], lengths[within]
    run = heads.real - tails.real
    upright = np.abs(run) < 1e-6
    slope = (heads.imag - tails.imag) / np.where(upright, np.inf, run)
    # On a line of heights a and b at the chord's ends, a/t + b/(1 - t) is level at this t.
    a = tails.imag - slope * tails.real
    a, b = np.sqrt(np.abs(a)), np.sqrt(np.abs(a + slope * lengths))
    extreme = np.clip(lengths * a / (a + b + 1e-9), left[within], right[within])
    x = np.clip([tails.real, extreme, heads.real], tip, lengths - tip)
    y = tails.imag + slope * (x - tails.real)
    y[2, upright] = heads.imag[upright]
    scale = lengths**2 / (4 * x * (lengths - x))
    width, opening = margin
    extra = np.copysign(np.minimum(abs(width), opening * np.minimum(x, lengths - x)), width)
    return within, y * scale, (y + extra) * scale


def _passes_under(tails: Points, heads: Points) -> Indices:
    """1 for a segment that passes under the origin to the right, -1 to the left, or else 0."""
    way = (heads.real > 0).astype(int) - (tails.real > 0)
    passes: Indices = way * (way * cross(tails, heads) > 0)
    return passes


def _cuts(local: Points, starts: Indices, lengths: Floats) -> Indices:
    """Where to cut each outline: where it stands out most, but not close to an end."""
    piece, heads = owners(starts), starts[:-1]
    place, count = np.arange(len(piece)) - starts[piece] - 1, np.diff(starts)[piece] - 3
    gap = np.abs(local - np.clip(local.real, 0, lengths[piece]))
    inner = np.minimum(place, count - place)
    score = (np.where(local.imag > 0, gap, _CONCAVE * gap) + 0.1 * UNIT) * np.minimum(
        inner / (_END * count), 1
    )
    score = np.where(inner > 0, np.round(score + inner / count, 3), -1)
    best = score == np.maximum.reduceat(score, heads)[piece]
    cuts: Indices = np.maximum.reduceat(np.arange(len(piece)) * best, heads)
    return cuts


_CONCAVE, _END = 0.5, 0.15
