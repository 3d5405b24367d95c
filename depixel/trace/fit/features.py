"""Shapes that artists draw along the grid, and that a line or a circle would smooth away."""

import numpy as np

from depixel.arrays import Mask
from depixel.trace.fit.runs import ARM, Runs
from depixel.trace.splines import Splines


def box_sides(splines: Splines, runs: Runs, corners: Mask) -> Mask:
    """Runs that end in a square elbow, and the sides of a bar."""
    shorter, longer = runs.arms
    square = (shorter > 1) & (shorter + longer >= 2 * ARM) | (longer > 0) & corners
    between = ~runs.after_step & ~runs.before_step & ~runs.soft
    is_bar = runs.length[runs.last] * runs.length[splines.before[runs.first]] == 1
    sides: Mask = square[runs.first] | square[runs.last]
    sides |= between & is_bar & (runs.sense > 0)
    return sides & (runs.length > 1)


def upright_flanks(splines: Splines, runs: Runs) -> Mask:
    """Steps that are the side of a tooth or of the arm of a plus, not part of a slope.

      _   _        _
    _| |_| |_    _| |_
                |_   _|
                  |_|
    """
    before, after = splines.before, splines.after
    # A thin line's zigzag has teeth too, but it is joined by diagonals.
    step = runs.is_step & ~runs.pinched & ~runs.pinched[after]
    nub = (runs.sense > 0) & (runs.length < ARM) & ~runs.soft
    tooth = nub & (runs.length == 1)
    # The tip of a diagonal, as on a heart, is no arm of a plus.
    arm = tooth & (runs.diagonals.max(axis=0) < ARM)
    plus = arm[before] & step & step[after] & arm[after[after]]
    flanks: Mask = step & nub[before] & nub[after]
    flanks |= plus | plus[before]
    return flanks


def chevrons(splines: Splines, runs: Runs) -> Mask:
    """A small shape's perfect diagonals that meet in a point, as in <. A circle fits there too."""
    point: Mask = runs.letter & (runs.length < ARM) | runs.small & (runs.length == 1)
    point &= (runs.sense > 0) & (runs.diagonals.min(axis=0) > ARM)
    for _ in range(ARM + 1):
        point |= (point[splines.before] | point[splines.after]) & runs.is_step
    return point


def letter_edges(runs: Runs) -> Mask:
    """Extremes on which letters line up: a letter's, or a small ring's, as in O. A dot has none."""
    inside = np.where(runs.turn[runs.first] > 0, runs.partner[0], runs.partner[1])
    stroke = _anywhere_on(runs, inside >= 0) & (runs.length > 1)
    return (runs.sense > 0) & runs.small & (runs.letter | stroke)


def frame_edges(runs: Runs, corners: Mask) -> Mask:
    """Extremes one pixel from a box's side. If they bulged, the box's outline would swell."""
    side = corners[runs.first] & corners[runs.last]
    beside = np.logical_or(*(runs.partner >= 0) & side[runs.partner])
    return (runs.sense > 0) & _anywhere_on(runs, beside)


def _anywhere_on(runs: Runs, cracks: Mask) -> Mask:
    """The whole of each run that has one of the `cracks`."""
    return np.bincount(runs.first, cracks)[runs.first] > 0
