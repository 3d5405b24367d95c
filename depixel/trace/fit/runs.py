"""Runs: the longest rows of cracks with one heading. Pixel artists think in them.

   ___
 _|   |_        The top run is an extreme, with a step before it and after it.
|       |___    A run of one crack between two others that go the same way is a step.
|____________|  Two runs of two cracks or more meet in an elbow.
"""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Array, Floats, Indices, Mask, cross
from depixel.trace.cells import Cells
from depixel.trace.faces import Faces
from depixel.trace.materials import GRAIN
from depixel.trace.splines import Splines

# A curve leaves a run about this far before the step at its end.
EASING = 3
# The shortest straight stretch that can be an arm of a corner.
ARM = 3
# A run or a diagonal this long was drawn as a straight edge: it is not part of a gentle curve.
LONG = 9
# An outline no higher or no wider than this is small: there the artist placed every pixel.
SMALL = 8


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
    is_step: Mask
    diagonals: Indices
    """(2, vertices): how many steps in a row, a perfect diagonal, come before the run and after."""
    mitred: Mask
    """(2, vertices): whether that diagonal is too long to be a rounded corner."""
    elbow: Mask
    arms: Floats
    """(2, vertices): at an elbow, how far its shorter and its longer arm are surely straight.
    Elsewhere 0."""
    soft: Mask
    """Whether the crack itself only divides two similar colours."""
    divides: Mask
    """Whether it divides two parts."""
    pinched: Mask
    """Whether a diagonal between two pixels of one colour passes the vertex."""
    small: Mask
    """Whether its spline is a small loop between just two colours."""
    box: Floats
    """(2, splines): each spline's width and height."""
    dash: Mask
    """Whether its spline is a loop round one row or column."""
    letter: Mask
    """Whether it is small, and a letter or an icon: neither a round blob nor a wavy line."""
    partner: Indices
    """(2, vertices): the parallel crack one pixel to its right, and to its left, or -1."""


def find_runs(cells: Cells, splines: Splines, faces: Faces) -> Runs:
    before, after = splines.before, splines.after
    turn = cross(faces.entry, faces.exit).astype(np.intp)
    is_end = (faces.entry != faces.exit) | (faces.exit == 0)
    # A loop starts at its top left corner, so neither a run nor a diagonal goes over its start.
    first, size = groups(is_end)
    last, length = after[first + size - 1], size * 1.0 * (faces.exit != 0)
    sense = turn[first] * turn[last]
    step = (length == 1) & (sense < 0)
    after_step, before_step = step[before[first]], step[last]
    diagonal, steps = groups(~(step & step[before]))
    steps *= step
    diagonals = np.array([steps[before[first]], steps[last]]) * ~step
    # A mitre needs fewer steps beside a long run, and more if they go on as a gentler staircase.
    stair = (sense < 0) & (length > 1)
    curved = np.bincount(diagonal, step & (stair[before] | stair[after]))[diagonal] > 0
    credit = (length - 2 * ARM).clip(0, 2) - 2 * curved[np.array([before[first], last])]

    soft = ~cells.visible[splines.edge]
    # A part's edge takes no notice of the grain: at a junction, across a diagonal or beside it.
    divides = (cells.rank[splines.edge] > GRAIN) & (faces.exit != 0) & ~faces.on_frame
    edges = np.bincount(cells.tail)[splines.node]
    of_parts = np.bincount(cells.tail, cells.rank > GRAIN)
    across = splines.node - np.sign(faces.side.imag).astype(np.intp)
    squeezed = (faces.side != 0) & (~divides | (of_parts[across] > 0))
    pinched = squeezed & (np.where(divides, of_parts[splines.node], edges) <= 2)
    partner = _partners(cells, splines, faces)
    partner[divides & ~divides[partner]] = -1
    # No line or wide arc is ever sampled as an elbow.
    elbow = (turn != 0) & (np.minimum(length[before], length) > 1)
    back, ahead = (length - EASING * after_step)[before], length - EASING * before_step
    # Arms count for less between two shades, and on a line that has its corner pixel left out.
    doubt = 1 * (soft | soft[before]) + squeezed
    arms = np.array([np.minimum(back, ahead) - doubt, np.maximum(back, ahead) - doubt]) * elbow
    angular = elbow & (np.minimum(length[before], length) > ARM) & ~pinched
    extreme = turn[first] * (sense > 0)
    heads, sizes = splines.starts[:-1], np.diff(splines.starts)
    box = np.array([_spread(axis, heads) for axis in (faces.lattice.real, faces.lattice.imag)])
    small = splines.closed & (box.min(axis=0) <= SMALL) & (np.maximum.reduceat(edges, heads) <= 2)
    # A blob's extremes all turn one way, but so do those of a D, which has two long elbows.
    no_blob = (_spread(extreme, heads) == 2) | (np.add.reduceat(angular, heads) > 1)
    no_wave = ARM * np.maximum.reduceat(length, heads) > box.max(axis=0)
    return Runs(
        turn=turn,
        length=length,
        first=first,
        last=last,
        sense=sense,
        after_step=after_step,
        before_step=before_step,
        is_step=step,
        diagonals=diagonals,
        mitred=diagonals + credit >= LONG,
        elbow=elbow,
        arms=arms,
        soft=soft,
        divides=divides,
        pinched=pinched,
        small=small.repeat(sizes),
        box=box,
        dash=(splines.closed & (box.min(axis=0) == 1)).repeat(sizes),
        letter=(small & no_blob & no_wave).repeat(sizes) & ~soft,
        partner=partner,
    )


def _spread(values: Array, heads: Indices) -> Array:
    return np.maximum.reduceat(values, heads) - np.minimum.reduceat(values, heads)


def groups(begins: Mask) -> tuple[Indices, Indices]:
    """For each item, the first item and the size of its group, given where groups begin."""
    starts = np.append(begins, True).nonzero()[0]
    sizes = starts[1:] - starts[:-1]
    return starts[:-1].repeat(sizes), sizes.repeat(sizes)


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
