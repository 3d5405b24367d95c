"""Bold letters: their stems end square, and their diagonals are straight from corner to corner."""

import numpy as np

from depixel.arrays import Array, Indices, Mask
from depixel.trace.faces import Faces
from depixel.trace.fit.runs import ARM, SMALL, Runs, groups
from depixel.trace.splines import Splines

# A bold letter has at least this many places where a stroke stays thick for two cracks. It has no
# more thin diagonals than this, of which a small creature's legs and feelers are made.
_THICK, _THIN = 4, 4


def bold_letters(splines: Splines, faces: Faces, runs: Runs) -> Mask:
    """Small loops with thick strokes, a hollow, and a stroke that is cut off square."""
    first, sizes, before = splines.starts[:-1], np.diff(splines.starts), splines.before
    fits = (runs.box.min(axis=0) > ARM) & (runs.box.max(axis=0) <= SMALL + 1) & runs.small[first]
    if not fits.any():
        return np.zeros_like(runs.small)

    def count(values: Array) -> Indices:
        return np.add.reduceat(values, first, dtype=np.intp)

    clockwise = (count(runs.turn) > 0).repeat(sizes)
    convex, extreme = (runs.turn > 0) == clockwise, runs.sense > 0
    thick = np.where(clockwise, runs.partner[0], runs.partner[1]) < 0
    fits &= count(thick & thick[before] & (runs.turn == 0)) >= _THICK
    fits &= count(runs.pinched) <= _THIN
    fits &= count((runs.turn != 0) & ~convex & (extreme | runs.elbow)) > 0
    fits &= count((runs.turn != 0) & convex & extreme & extreme[before]) > 0
    return fits.repeat(sizes) & ~runs.soft


def strokes_of(
    splines: Splines, runs: Runs, bold: Mask, stair: Mask, sloping: Mask
) -> tuple[Indices, Mask]:
    """The way that each crack of a diagonal stroke is turned by 45°, else 0; and the corners.

    ###.###     A notch of one pixel is a V, and so is the nub between two notches.
    ##.#.##     A run of one crack at a diagonal's end is part of it, and makes a point.
    """
    before, after, step = splines.before, splines.after, runs.is_step & bold
    if not bold.any():
        return np.zeros_like(runs.turn), bold
    winding = np.add.reduceat(runs.turn, splines.starts[:-1]).repeat(np.diff(splines.starts))
    tip = (runs.sense > 0) & (runs.length == 1) & bold
    notch = tip & (runs.turn * winding < 0)
    vee = tip & step[before] & step[after] & (notch | notch[before[before]] & notch[after[after]])
    diagonal, steps = groups(~(step & step[before]))

    def anywhere(cracks: Mask) -> Mask:
        return np.bincount(diagonal, cracks)[diagonal] > 0

    # Two steps are otherwise a rounded corner.
    stroke = (steps > 2) | (steps == 2) & anywhere(notch[before] | notch[after])
    stroke = step & (stroke | vee[before] | vee[after]) & ~anywhere(sloping)
    opens, closes = tip & stroke[after] & ~step[before], tip & stroke[before] & ~step[after]
    # Three steps on one side make a bowl, as in 3.
    tip &= stroke[before] & stroke[after] & (notch | (steps[before] != 3) & (steps[after] != 3))
    # So does a run that is rounded at its other end.
    rounded = stair & ~stroke
    ends = np.array([before[runs.first], runs.last])
    stem = (runs.length > 1) & ~rounded[ends].any(axis=0)
    stem &= (runs.length > 2) | ~stroke[ends].all(axis=0)
    corners = opens | tip | (closes | tip)[before] | stroke[before] & stem | stem[before] & stroke
    return np.where(stroke | opens, runs.turn[after], -runs.turn * closes), corners
