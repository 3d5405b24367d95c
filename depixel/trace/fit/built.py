"""Built things: where the edges round about are level and upright, small features are square.

_|‾|_|‾|_    The same bump is a battlement on a wall, and a wave among slopes.
"""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Floats, Indices, Mask, Points, unit
from depixel.trace.faces import Faces
from depixel.trace.fit.letters import bold_letters, strokes_of
from depixel.trace.fit.runs import ARM, LONG, Runs
from depixel.trace.guides import Guides
from depixel.trace.splines import Splines

# The surroundings are two squares that reach this far, so that what is near counts twice.
_REACHES = np.array((5, 12))
# Level and upright cracks count in pairs, or a horizon would be a wall. One that is left over
# counts this much, an elbow this much, and a step of a staircase this much against.
_UNPAIRED, _ELBOW, _STAIR = 0.25, 2, 5
# The counts from which bumps are square, and from which runs are ruled. Perfect diagonals do not
# count against the second: they are ruled too.
_SQUARE, _RULED = 25, 100
# The widest bump whose flanks may be single steps. Beside a wider one a step is a slope.
_BUMP = 4
# The steps of a perfect diagonal that meets a ruled run in a corner.
_MITRE = 8


@dataclass(frozen=True)
class Built:
    """For each vertex, and the crack that leaves it."""

    corner: Mask
    ruled: Mask
    """Whether its run is straight, whatever curve could pass through it."""
    heading: Points
    """The direction in which the curve passes the crack's middle, or 0 where the fit decides."""


def find_built(splines: Splines, faces: Faces, runs: Runs, guides: Guides) -> Built:
    before, after, length = splines.before, splines.after, runs.length
    behind, ahead = before[runs.first], runs.last
    bold = bold_letters(splines, faces, runs)
    stair, sloping = _stairs(splines, runs, bold)
    # Anti-aliased edges were not drawn along the grid.
    stair, sloping = stair | (guides.offset != 0), sloping | (guides.offset != 0)
    slant, points = strokes_of(splines, runs, bold, stair, sloping)
    stair |= slant != 0

    alone, unbent = ~stair[behind] & ~stair[ahead], ~sloping[behind] & ~sloping[ahead]
    straight = runs.divides & ~stair & ((length >= ARM) & alone | (length >= 2 * ARM) & unbent)
    surroundings = _Surroundings(splines, faces, runs, straight, stair, sloping)

    # In a letter, only a nub has steps for flanks: a steep stroke begins with one too.
    nub = (length == 1) | (length == 2) & runs.after_step & runs.before_step
    bump = (runs.sense > 0) & (length <= _BUMP) & np.where(bold, nub, alone)
    slanted = stair | runs.is_step & ~bump[behind] & ~bump[ahead]
    # A short run that goes on from a slope is part of it, as in a box's rounded corner.
    slanted |= (runs.sense < 0) & (length <= ARM) & (slanted[behind] | slanted[ahead])
    turns = (runs.turn != 0) & ~slanted & ~slanted[before] & ~runs.pinched & ~runs.dash
    square = turns & bold
    (at,) = (turns & (runs.divides & runs.divides[before] | runs.elbow & ~runs.soft)).nonzero()
    square[at] |= _agreed(_stretches(splines, stair)[at], surroundings.count(at)[0] - _SQUARE)

    is_side = runs.divides & (length > ARM + 1) & unbent & ~stair
    (at,) = (is_side & (faces.entry != faces.exit)).nonzero()
    ends = np.append(at, ahead[at])
    ruled = np.zeros_like(square)
    ruled[at] = _agreed(np.tile(at, 2), surroundings.count(ends)[1] - _RULED)[: len(at)]
    ruled = ruled[runs.first]
    first, last = ruled & (runs.diagonals >= _MITRE)
    corner = square | points | (first | last[before]) & (runs.turn != 0)

    corner &= guides.corner >= 0
    square &= corner
    # A shorter side with no corner may still be that of a round head.
    ruled = ruled & (length >= LONG) | (corner[runs.first] | corner[runs.last]) & (length > 1)
    heading = faces.exit * (square | square[after])
    (at,) = slant.nonzero()
    heading[at] = unit(faces.exit[at] * (1 + 1j * slant[at]))
    return Built(corner, ruled, heading)


def _stairs(splines: Splines, runs: Runs, bold: Mask) -> tuple[Mask, Mask]:
    """The steps that are part of a staircase, and of one that is no perfect diagonal."""
    before, after, step = splines.before, splines.after, runs.is_step
    tread = (runs.sense < 0) & (runs.length > 1)
    sloping = step & ((tread & runs.after_step)[before] | (tread & runs.before_step)[after])
    thin = runs.pinched | runs.pinched[after]
    stair = sloping | step & (runs.after_step | runs.before_step | thin)
    # Two steps between two square bumps are their flanks, as where a rung leaves the end of a rail.
    (one,) = (step & step[after] & ~thin & ~thin[after]).nonzero()
    bumps = np.array([before[one], after[after[one]]])
    widths, far = runs.length[bumps], np.array([before[runs.first[bumps[0]]], runs.last[bumps[1]]])
    are_square = ((widths > 1) & (widths <= ARM) & ~stair[far]).all(axis=0)
    are_square |= bold[one] & (widths.sum(axis=0) == 3)
    one = one[are_square & (runs.sense[bumps] > 0).all(axis=0)]
    stair[one] = stair[after[one]] = False
    return stair, sloping


class _Surroundings:
    """Counts of the cracks between parts near any vertex, from a summed-area table."""

    def __init__(
        self, splines: Splines, faces: Faces, runs: Runs, straight: Mask, stair: Mask, sloping: Mask
    ) -> None:
        self._faces, self._column = faces, faces.lattice.real.astype(np.intp)
        level, elbow = faces.exit.imag == 0, runs.elbow & ~runs.pinched
        kinds = straight & level, straight & ~level, stair, sloping
        # Axes: row, column, kind. Its sums may wrap round, but their differences are exact.
        rows, columns = (int(axis.max(initial=0)) + 2 for axis in (faces.row, self._column))
        table = np.zeros((rows, columns, len(kinds)), np.int16)
        place = len(kinds) * ((faces.row + 1) * columns + self._column + 1)
        for kind, cracks in enumerate(kinds):
            # A crack counts half at each of its ends.
            (at,) = (cracks & runs.divides).nonzero()
            np.add.at(table.ravel(), place[np.append(at, splines.after[at])] + kind, np.int16(1))
        (at,) = (elbow & runs.divides & runs.divides[splines.before]).nonzero()
        np.add.at(table.ravel(), np.append(place[at], place[at] + 1), np.int16(_ELBOW))
        self._table = table.cumsum(0, np.int16).cumsum(1, np.int16)

    def count(self, vertices: Indices) -> Floats:
        """(2, vertices): the straight cracks, less all steps of stairs, and less sloping ones."""
        (rows, columns, kinds), faces, reach = self._table.shape, self._faces, _REACHES[:, None]
        # The squares end at the edges of the vertex's own bitmap.
        x, row, y = self._column[vertices], faces.row[vertices], faces.lattice.imag[vertices]
        above, below = y.astype(np.intp), (faces.canvas.imag[vertices] - y).astype(np.intp)
        top, bottom = row - np.minimum(reach, above), row + np.minimum(reach, below) + 1
        a, b, c, d = (
            self._table.reshape(-1, kinds).take(i * columns + j, axis=0)
            for i in (top, np.minimum(bottom, rows - 1))
            for j in (np.maximum(x - reach, 0), np.minimum(x + reach + 1, columns - 1))
        )
        level, upright, *steps = (a - b - c + d).sum(axis=0).T / 2
        paired = 2 * np.minimum(level, upright) + _UNPAIRED * np.abs(level - upright)
        return paired - _STAIR * np.array(steps)


def _stretches(splines: Splines, stair: Mask) -> Indices:
    """For each vertex, a number for its stretch of spline from one staircase to the next."""
    first, last = splines.starts[:-1], splines.starts[1:] - 1
    begins = stair.copy()
    begins[first] = True
    stretch = begins.cumsum()
    same = np.arange(len(stair) + 1)
    same[stretch[last[splines.closed]]] = stretch[first[splines.closed]]
    return same[stretch]


def _agreed(groups: Indices, scores: Floats) -> Mask:
    """Whether the scores of each one's group add up to more than 0."""
    return np.bincount(groups, scores)[groups] > 0
