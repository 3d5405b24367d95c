"""One arc in place of a piece of hidden outline.

                 an obstacle sets the ceiling
        ──────────────────────────────
            . - ' ' ' ' ' ' - .          the arc, beneath later shapes
          .'   ╭──╮   ╭───╮    '.
        ●──────╯  ╰───╯   ╰──────●       the true outline sets the floor

The arcs on one chord are parabolas that differ only in height, and each point over the chord is
on just one of them. So a piece's floor and ceiling are two numbers, and any height between will do.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from depixel.arrays import (
    Floats,
    Indices,
    Mask,
    Points,
    cross,
    owners,
    ranges,
    starts_of,
    unit,
    whole,
)
from depixel.draw.underlaps.obstacles import Obstacles
from depixel.scene import UNIT

# The margins that an arc should keep: a width, and the slope at which it opens from the arc's ends.
# The overlap is a screen pixel at a zoom of little over two.
_OVERLAP = 0.45 * UNIT, 1.0
_CLEARANCE = -0.15 * UNIT, 0.4

# The share of those margins that will do, and the share for a piece that is short or is a bay:
# cutting would not help the one, and would spoil the other. One segment cannot be cut at all.
_ENOUGH, _BARELY, _ANYTHING = 0.4, 0.2, 0.02
_SHORT = 2 * UNIT

_TALLEST = 0.75
"""As a share of the chord."""

_MOST_NEAR = 64
"""Edges to look at for each segment of a piece. A piece with more round it is cut, to save time."""


@dataclass(frozen=True)
class Pieces:
    """Pieces of a flattened outline, each from a first to a last vertex, and their arcs' ends."""

    path: Points
    shapes: Indices
    first: Indices
    last: Indices
    start: Points
    end: Points

    def of(self, chosen: Indices) -> "Pieces":
        _, *fields = vars(self).values()
        return Pieces(self.path, *(values[chosen] for values in fields))


class Chords:
    """Pieces as seen from their chords, which run from 0 along x. Heights, y, are off the shape.

    Single precision holds a segment's ends exactly, and is enough for what lies near a chord.
    """

    def __init__(self, pieces: Pieces) -> None:
        self.pieces, self.chord = pieces, pieces.end - pieces.start
        self.length = np.abs(self.chord).astype("f")
        self.heading = np.where(self.chord == 0, 1, unit(self.chord))
        self._frame = np.array([pieces.start, self.heading], "F")
        # A piece's outline runs from the arc's start, along the path, to the arc's end.
        counts = pieces.last - pieces.first + 3
        self.starts = starts_of(counts)
        self.piece, lasts = owners(self.starts), self.starts[1:] - 1
        self.points = pieces.path.take(ranges(pieces.first - 1, counts), mode="clip")
        self.points[self.starts[:-1]], self.points[lasts] = pieces.start, pieces.end
        self.tails = self.local(self.points, self.piece)
        self.heads = np.concatenate([self.tails[1:], self.tails[:1]])
        self.heads[lasts] = self.tails[lasts]

    def local(self, points: Points, piece: Indices) -> Points:
        start, heading = self._frame.take(piece, axis=1)
        return (points - start).conj() * heading

    def total(self, values: Floats) -> Floats:
        """Each piece's sum of a value for each segment."""
        return np.add.reduceat(values, self.starts[:-1])

    def bounds(self, values: Floats) -> tuple[Floats, Floats]:
        """Each piece's least and greatest of a value for each segment."""
        heads = self.starts[:-1]
        return np.minimum.reduceat(values, heads), np.maximum.reduceat(values, heads)


def rounded(points: Points, coarse: Mask) -> Points:
    """To whole units, or to tenths of a pixel, which are shorter to write."""
    step = np.where(coarse, UNIT // 10, 1)
    return whole(points * (1 / step) + (1e-4 + 1e-4j)) * step


def arcs(pieces: Pieces, obstacles: Obstacles) -> tuple[Mask, Points]:
    """Whether one arc will do for each piece, and its control point: for a line, its end."""
    chords = Chords(pieces)
    length, tallest = chords.length, _TALLEST * chords.length
    way = chords.total(np.abs(chords.heads - chords.tails))
    # A bay runs deep into its shape, from a narrow mouth.
    bay = (way > 3 * length) & (chords.total(cross(chords.tails, chords.heads)) > 0)
    least = np.where((way <= _SHORT) | bay, _BARELY, _ENOUGH)
    least[pieces.last == pieces.first + 1] = _ANYTHING

    floor, overlapping = np.full((2, len(length)), -1e9, "f")
    over, exact, ample = _heights(chords.tails, chords.heads, length[chords.piece], _OVERLAP)
    piece = chords.piece[over]
    np.maximum.at(floor, piece, exact.max(axis=0))
    np.maximum.at(overlapping, piece, ample.max(axis=0))
    fits = floor + least * (overlapping - floor) <= tallest
    top = overlapping.clip(0, tallest)
    fits, ceiling, clearing = _ceilings(chords, fits, floor, top, obstacles)

    # Where the two margins do not both fit, each gets the same share of what it wants.
    share = ((ceiling - floor) / (overlapping - floor + ceiling - clearing).clip(1e-9)).clip(max=1)
    lowest, highest = floor + share * (overlapping - floor), ceiling - share * (ceiling - clearing)
    height = np.minimum(lowest.clip(0, tallest), highest)
    fits &= (share >= least) & (np.abs(height) <= tallest)
    is_line = (floor + 0.7 * (lowest - floor) <= 0) & (ceiling + highest >= 0)
    lead = chords.chord / 2 - 2j * chords.heading * height
    control = pieces.start + rounded(lead, (share >= _ENOUGH) & (length >= _SHORT))
    return fits, np.where(is_line, pieces.end, control)


def _ceilings(
    chords: Chords, hopeful: Mask, floor: Floats, top: Floats, obstacles: Obstacles
) -> tuple[Mask, Floats, Floats]:
    """Which pieces are still hopeful, and how high up to `top` their arcs may be: to touch an
    obstacle, and to keep clear of it."""
    ceiling, clearing = top + UNIT, top.copy()
    for piece, (tails, tips), suspect in _nearby(chords, hopeful, top, obstacles):
        over, exact, ample = _heights(tails, tips, chords.length.take(piece), _CLEARANCE)
        (above,) = (exact.max(axis=0) >= floor[piece[over]]).nonzero()
        np.minimum.at(ceiling, piece[over[above]], exact.min(axis=0)[above])
        np.minimum.at(clearing, piece[over[above]], ample.min(axis=0)[above])
        # What lies under the floor is behind the outline, or else an island in front of it.
        suspect[over[above]] = False
        piece, spots = piece[suspect], (tails + tips)[suspect] * 0.5
        hopeful[piece[_in_front(chords, piece, spots)]] = False
    return hopeful, ceiling, clearing


def _nearby(
    chords: Chords, hopeful: Mask, top: Floats, obstacles: Obstacles
) -> Iterator[tuple[Indices, Points, Mask]]:
    """The obstacles between hopeful pieces and `top`: each one's piece, its ends as seen from the
    chord, and whether it is a witness. A piece with too many round it stops being hopeful."""
    pieces, margin = chords.pieces, -_CLEARANCE[0]
    # With its ends, these two points hold the tallest arc between them.
    shoulders = pieces.start + np.outer([0.25, 0.75], chords.chord) - 1j * chords.heading * top
    x = np.array([*chords.bounds(chords.points.real), *shoulders.real])
    y = np.array([*chords.bounds(chords.points.imag), *shoulders.imag])
    low = x.min(axis=0) - margin + 1j * (y.min(axis=0) - margin)
    high = x.max(axis=0) + margin + 1j * (y.max(axis=0) + margin)
    (tried,) = hopeful.nonzero()
    found = obstacles.segments.search(low[tried], high[tried])
    hopeful[tried] = found.counts <= _MOST_NEAR * np.diff(chords.starts)[tried]
    bottom = np.minimum.reduceat(chords.tails.imag, chords.starts[:-1])
    limits = np.array([*chords.bounds(chords.tails.real), bottom, top + margin])
    for box, near in obstacles.among(found.only(hopeful[tried]), pieces.shapes[tried]):
        piece = tried.take(box)
        ends = chords.local(obstacles.segments.ends.take(near, axis=1), piece)
        x, y = np.array([ends.real, ends.imag])
        left, right, lowest, highest = limits.take(piece, axis=1)
        within = (np.maximum(*x) >= left) & (np.minimum(*x) <= right)
        (kept,) = (within & (np.maximum(*y) >= lowest) & (np.minimum(*y) <= highest)).nonzero()
        yield piece[kept], ends.take(kept, axis=1), obstacles.witnesses[near[kept]]


def _heights(
    tails: Points, heads: Points, lengths: Floats, margin: tuple[float, float]
) -> tuple[Indices, Floats, Floats]:
    """The heights of the arcs that touch segments, which are given as seen from their chords.

    Gives the segments that lie over their chords, and for each the heights at its ends and at its
    extreme: exact, and with the margin added.
    """
    tip = 0.05  # at a chord's very ends all arcs meet, and a height means nothing
    x0, x1 = tails.real.copy(), heads.real.copy()
    left, right = np.maximum(np.minimum(x0, x1), tip), np.minimum(np.maximum(x0, x1), lengths - tip)
    (over,) = (left <= right).nonzero()
    x0, x1, y0, y1, lengths, left, right = (
        each[over] for each in (x0, x1, tails.imag, heads.imag, lengths, left, right)
    )
    upright = x0 == x1
    slope = (y1 - y0) / (x1 - x0 + upright)
    # On a line of heights a and b at the chord's ends, a/t + b/(1 - t) is level at this t.
    base = y0 - slope * x0
    a, b = np.sqrt(np.abs(base)), np.sqrt(np.abs(base + slope * lengths))
    x = np.array([left, np.minimum(np.maximum(lengths * a / (a + b + 1e-9), left), right), right])
    y = y0 + slope * (x - x0)
    y[2] += slope * upright
    rest, (width, opening) = lengths - x, margin
    scale = lengths**2 / 4 / (x * rest)
    extra = np.minimum(np.minimum(x, rest), abs(width) / opening) * math.copysign(opening, width)
    return over, y * scale, (y + extra) * scale


def _in_front(chords: Chords, piece: Indices, spots: Points) -> Mask:
    """Whether spots below their pieces' arcs lie between those and the outlines: a ray downwards
    then crosses the outline more often one way than the other."""
    counts = np.diff(chords.starts)[piece]
    edges, spot = ranges(chords.starts[piece], counts), np.arange(len(piece)).repeat(counts)
    tails, heads = chords.tails[edges] - spots[spot], chords.heads[edges] - spots[spot]
    (cut,) = ((heads.real > 0) != (tails.real > 0)).nonzero()
    way = np.where(heads.real[cut] > 0, 1, -1)
    below = way * cross(tails[cut], heads[cut]) > 0
    return np.bincount(spot[cut], way * below, len(piece)) != 0
