"""What was drawn along the grid on purpose: flat sides, extremes and small features.

Any run could be part of some gentle curve, and fitting alone would bulge boxes and swell eyes. So
a run makes a claim: it stays where it is unless a line or a circle explains more cracks than that.
"""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import dot
from depixel.kinds import Floats, Mask
from depixel.trace.evidence import Evidence
from depixel.trace.faces import Faces
from depixel.trace.fit.runs import ARM, EASING, LONG, Runs
from depixel.trace.splines import Splines

# A claim grows with its run, as a circle that bends the run must take in its neighbours too.
_PER_CRACK = 1.2
# Added for each sign that a run is meant: that it is an extreme or flat, that an end of it
# has no step to ease it, or that it is part of a small feature.
_PER_SIGN = 2.5


@dataclass(frozen=True)
class Claims:
    """For each vertex, about the crack that leaves it."""

    width: Floats
    """A fit must be this wide to move it."""
    flat: Mask
    """Whether its run keeps its heading to its very ends."""
    bounded: Mask
    """Whether no fit, however wide, may take the curve out past it."""


def find_claims(
    splines: Splines, faces: Faces, runs: Runs, corners: Mask, evidence: Evidence, smoothness: float
) -> Claims:
    length, extreme, ends = runs.length, runs.sense > 0, np.array([runs.first, runs.last])
    flank, chevron = _upright_flanks(splines, runs), _chevrons(splines, runs)
    # The run that a letter's serif stands on, and the one in a mitre.
    stem = runs.letter & (flank[splines.before[runs.first]] | flank[runs.last]) & (length >= ARM)
    mitred = np.logical_or(*corners[ends] & (runs.diagonals >= LONG)) & (length > ARM)
    # A corner that a hint asks for is the pixel's own, however short its arms.
    hinted = np.logical_or(*((evidence.corner > 0) & (runs.turn != 0))[ends])
    flat = _box_sides(splines, runs, corners) | flank | stem | mitred | hinted

    abrupt = (1 * ~runs.after_step + ~runs.before_step) * (length > 1)
    # Small features are so short that some circle takes in most of them.
    feature = extreme & (length == 1) | runs.letter & flat
    signs = (extreme | flat) + abrupt + np.maximum(2 * feature, 4 * (flank | chevron | mitred))
    width = _PER_CRACK * length + _PER_SIGN * (signs - runs.soft)
    width *= extreme | flat | chevron | (abrupt > 0) & (runs.sense == 0) | (length >= LONG)
    # The curve must be free to ease into a step, except on a short run's middle cracks.
    easing = np.minimum(EASING, (length - 1.5) / 2)
    eases = np.array([runs.after_step, runs.before_step]) & ~corners[ends] & ~stem
    width *= ~np.logical_or(*eases & (np.abs(faces.middles - faces.lattice[ends]) <= easing))
    # The ends of the smoothness scale double and halve every claim.
    width = np.maximum(width, 0) * (1 - evidence.weight) * 2 ** (1 - 2 * smoothness)
    # Letters share their baseline and height, so a round one must not overshoot them.
    bounded = extreme & runs.small & ~_within_outline(faces, runs) & (evidence.weight == 0)
    return Claims(width, flat, bounded)


def _box_sides(splines: Splines, runs: Runs, corners: Mask) -> Mask:
    """Runs that end in a square elbow, the sides of a bar, and jogs between two elbows."""
    shorter, longer = runs.arms
    square = (shorter > 1) & (shorter + longer > 2 * ARM) | (longer > 0) & corners
    # Beside a straight gap one pixel wide, as between keys, even a 2×2 square is square.
    straight = runs.elbow[runs.first] | runs.elbow[runs.last] | (runs.length >= 2 * ARM)
    by_gap = np.logical_or(*(runs.partner >= 0) & straight[runs.partner])
    square |= (shorter > 1) & by_gap & by_gap[splines.before]
    between = ~runs.after_step & ~runs.before_step & ~runs.soft
    is_bar = runs.length[runs.last] * runs.length[splines.before[runs.first]] == 1
    sides: Mask = square[runs.first] | square[runs.last]
    sides |= between & (is_bar & (runs.sense > 0) | (runs.sense < 0))
    return sides & (runs.length > 1)


def _upright_flanks(splines: Splines, runs: Runs) -> Mask:
    """Steps that are the side of a tooth or a serif, not part of a slope.

      _   _        _           _
    _| |_| |_    _| |_    ____| |
      a key     |_   _|   a serif, in a letter
                  |_|  a plus
    """
    before, after = splines.before, splines.after
    # A thin line's zigzag has teeth too, but it is joined by diagonals.
    step = runs.is_step & ~runs.pinched & ~runs.pinched[after]
    nub = (runs.sense > 0) & (runs.length < ARM) & ~runs.soft
    tooth = nub & (runs.length == 1)
    plus = tooth[before] & step & step[after] & tooth[after[after]]
    stem = runs.letter & (runs.length >= ARM)
    serif = nub[before] & stem[after] | stem[before] & nub[after]
    flanks: Mask = step & (nub[before] & nub[after] | serif) | plus | plus[before]
    return flanks


def _chevrons(splines: Splines, runs: Runs) -> Mask:
    """A letter's perfect diagonals that meet in a blunt point, as in <. A circle fits there too."""
    point = (runs.sense > 0) & (runs.length < ARM) & runs.letter
    point &= runs.diagonals.min(axis=0) > ARM
    for _ in range(ARM + 1):
        point |= (point[splines.before] | point[splines.after]) & runs.is_step
    return point


def _within_outline(faces: Faces, runs: Runs) -> Mask:
    """Whether an extreme is the inside of a thin line's bend, and so must follow the outside."""
    turn = runs.turn[runs.first]
    outside = runs.partner[(turn > 0).astype(np.intp), np.arange(len(turn))]
    same_way = turn[outside] * dot(faces.exit, faces.exit[outside]) == turn
    within: Mask = (outside >= 0) & (runs.sense[outside] > 0) & same_way
    return within
