"""Underlaps: where later shapes hide an outline, it takes a short cut beneath them.

A hidden stretch becomes one arc if there is room. If not, it is cut in two at a node that is set a
little way into the shapes above, and each half is tried again. Every arc is checked against the
true curves, so nothing that is meant to be hidden can show.
"""

from collections.abc import Iterator

import numpy as np

from depixel.arrays import Indices, Mask, Points, unit, whole
from depixel.draw.underlaps.arcs import Chords, Pieces, arcs, rounded
from depixel.draw.underlaps.obstacles import Obstacles
from depixel.scene import UNIT

_DEEPEST_NODE = 0.6 * UNIT

# A piece is cut untried, to save time, if it has a longer chord or more segments than this.
_LONGEST_CHORD, _MOST_SEGMENTS = 48 * UNIT, 2048


def underlaps(
    path: Points, starts: Indices, shapes: Indices, closed: Mask, obstacles: Obstacles
) -> tuple[Indices, Points, Points]:
    """Short cuts for stretches of flattened outline: for each arc, the vertex of `path` that it
    ends beside, its end and its control point."""
    first, last = starts[:-1], starts[1:] - 1
    start, end = path[first], path[last]
    if closed.any():  # a ring that is hidden all round has no junction to start from
        corners = path[np.array([last - 1, first, first + 1])[:, closed]]
        start[closed] = end[closed] = _nodes(corners, shapes[closed], obstacles)
    found = _short_cuts(Pieces(path.astype("F"), shapes, first, last, start, end), obstacles)
    places, points, controls = (np.concatenate(each) for each in zip(*found, strict=True))
    order = np.argsort(places, kind="stable")
    return places[order], whole(points[order]), whole(controls[order])


def _short_cuts(pieces: Pieces, obstacles: Obstacles) -> Iterator[tuple[Indices, Points, Points]]:
    path = pieces.path
    while True:
        counts, lengths = pieces.last - pieces.first, np.abs(pieces.end - pieces.start)
        done = (lengths > 0) & (lengths <= _LONGEST_CHORD) & (counts <= _MOST_SEGMENTS)
        if done.any():
            fits, controls = arcs(pieces.of(np.flatnonzero(done)), obstacles)
            done[done] = fits
            yield pieces.last[done], pieces.end[done], controls[fits]
        # One segment with no room above it, as at the tip of a cusp, keeps its true course.
        stuck = pieces.of(np.flatnonzero(~done & (counts == 1)))
        for points in path[stuck.first], path[stuck.last], stuck.end:
            yield stuck.last, points, points
        pieces = pieces.of(np.flatnonzero(~done & (counts > 1)))
        if not len(pieces.first):
            return
        cuts = _cuts(Chords(pieces))
        nodes = _nodes(path[cuts + np.array([[-1], [0], [1]])], pieces.shapes, obstacles)
        first, last = np.append(pieces.first, cuts), np.append(cuts, pieces.last)
        start, end = np.append(pieces.start, nodes), np.append(nodes, pieces.end)
        pieces = Pieces(path, np.tile(pieces.shapes, 2), first, last, start, end)


def _cuts(chords: Chords) -> Indices:
    """The vertex at which to cut each piece: far from its chord, and not close to an end."""
    piece, heads, local = chords.piece, chords.starts[:-1], chords.tails
    place = np.arange(len(piece)) - (heads + 1)[piece]
    count = (np.diff(chords.starts) - 3)[piece]
    inner = np.minimum(place, count - place) / count
    gap = np.abs(local - np.minimum(local.real.clip(0), chords.length[piece]))
    # A bulge needs a node, while a hollow can often be bridged.
    score = (gap * np.where(local.imag > 0, 1, 0.25) + 0.1 * UNIT) * (5 * inner).clip(max=1)
    score = np.round(score + inner, 3)
    best = score == np.maximum.reduceat(score, heads)[piece]
    return chords.pieces.first + np.maximum.reduceat(place * best, heads)


def _nodes(corners: Points, shapes: Indices, obstacles: Obstacles) -> Points:
    """Points half way from vertices to the nearest obstacle. `corners` has three rows: the vertex
    before, the vertex itself and the one after."""
    before, at, after = corners.astype(complex)
    outwards = -1j * unit(unit(at - before) + unit(after - at))
    room = obstacles.room(at, outwards, shapes, 2 * _DEEPEST_NODE)
    return rounded(at + outwards * room / 2, room > 0.5 * UNIT)
