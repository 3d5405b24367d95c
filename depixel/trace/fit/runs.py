"""Runs: the longest rows of cracks with one heading. Pixel artists think in them."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import cross
from depixel.kinds import Floats, Indices, Mask
from depixel.trace.cells import Cells
from depixel.trace.faces import Faces
from depixel.trace.splines import Splines


@dataclass(frozen=True)
class Runs:
    """For each vertex, the run that the crack leaving it is part of."""

    turn: Indices
    """At the vertex itself: 1 for right, -1 for left, else 0."""
    length: Floats
    """0 where no crack leaves."""
    first: Indices
    last: Indices
    """The vertices at the run's two ends."""
    sense: Indices
    """1 if the spline turns the same way at both, so that the run is an extreme of its outline;
    -1 if it turns back; 0 if the spline ends."""
    after_step: Mask
    before_step: Mask
    """Whether a step of a staircase, one crack long, comes before the run, or after it."""
    soft: Mask
    """Whether the crack itself only divides two similar colours."""
    partner: Indices
    """(2, vertices): the parallel crack one pixel to its right, and to its left, or -1."""


def find_runs(splines: Splines, faces: Faces, soft: Mask, cells: Cells) -> Runs:
    turn = cross(faces.entry, faces.exit).astype(np.intp)
    is_end = (faces.entry != faces.exit) | (faces.exit == 0)
    index = np.arange(len(turn))
    first = _follow(np.where(is_end, index, splines.before))
    last = _follow(np.where(is_end, index, splines.after))[splines.after]
    length = np.abs(faces.lattice[last] - faces.lattice[first]) * (faces.exit != 0)
    sense = turn[first] * turn[last]
    step = (length == 1) & (sense < 0)
    after_step, before_step = step[splines.before[first]], step[last]
    return Runs(
        turn,
        length,
        first,
        last,
        sense,
        after_step,
        before_step,
        soft,
        _partners(cells, splines, faces),
    )


def _follow(link: Indices) -> Indices:
    while not np.array_equal(further := link[link], link):
        link = further
    return link


def _partners(cells: Cells, splines: Splines, faces: Faces) -> Indices:
    cracks = np.flatnonzero((faces.exit != 0) & ~faces.on_frame)
    edges = splines.edge[cracks] ^ np.array([[0], [1]])
    # A half-edge and its partner go round the same pixel, with opposite headings.
    sides = 4 * cells.pixel[edges] + cells.slot[edges]
    crack_at = np.full(4 * cells.pixel.max(initial=0) + 4, -1, np.int32)
    crack_at[sides] = cracks
    partner = np.full((2, len(faces.exit)), -1)
    partner[:, cracks] = crack_at[sides ^ 2]
    return partner
