"""Contour lines on a lattice of samples."""

import numpy as np

from depixel.arrays import Floats, Indices, Points, dot, owners, ring_neighbours, starts_of


def crossings(level: Indices, beside: Indices) -> tuple[Indices, Indices, Indices, Indices]:
    """Marching squares for all levels at once: each place where a contour passes between samples.

    Gives the higher sample, the heading to the lower, the contour's level, and the next crossing
    clockwise.
    """
    starts = starts_of(np.maximum(level[:-1, None] - level[beside], 0).ravel())
    slot = owners(starts)
    sample, heading = slot >> 2, slot & 3
    crossed = level[sample] - (np.arange(len(slot)) - starts[slot])
    right = (heading + 1) & 3
    ahead = beside[sample, right]
    beyond = beside[ahead, heading]
    turns = [level[ahead] < crossed, level[beyond] < crossed]
    then = np.select(turns, [sample, ahead], beyond)
    way = np.select(turns, [right, heading], (heading - 1) & 3)
    return sample, heading, crossed, starts[4 * then + way] + level[then] - crossed


def straightened(points: Points, starts: Indices, room: Floats) -> tuple[Points, Indices]:
    """Drop every other vertex that lies near enough to its neighbours' chord, again and again.

    `room` is how far the outline may stray from each vertex.
    """
    # What is left of the room of the vertices that the line to each vertex has replaced.
    spare = np.full(len(points), np.inf)
    # Fourteen rounds bring a straight run of 128 vertices down to one.
    for turn in range(14 if len(points) else 0):
        before, after = ring_neighbours(starts)
        tried = np.flatnonzero((np.arange(len(points)) - starts[owners(starts)]) % 2 == turn % 2)
        tried = tried[before[tried] < tried]
        chord, arm = points[after[tried]] - points[tried - 1], points[tried] - points[tried - 1]
        nearest = chord * (dot(chord, arm) / (dot(chord, chord) + 1e-12)).clip(0, 1)
        stray = np.abs(arm - nearest)
        # The vertices dropped before lie part of the way along, where the line moves less.
        left = np.minimum(
            room[tried] - stray, np.minimum(spare[tried], spare[after[tried]]) - stray / 2
        )
        spare[after[tried[left > 0]]] = left[left > 0]
        kept = np.ones(len(points), bool)
        kept[tried[left > 0]] = False
        points, room, spare, starts = points[kept], room[kept], spare[kept], starts_of(kept)[starts]
    return points, starts
