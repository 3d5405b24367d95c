"""What was drawn along the grid on purpose: square corners, flat sides and small features.

Any run could be part of some gentle curve. A run therefore makes a claim: it stays where it is
unless a line or a circle explains a window of at least that many cracks around it.
"""

from dataclasses import dataclass

import numpy as np

from depixel.kinds import Floats, Mask
from depixel.trace.faces import Faces
from depixel.trace.fit.runs import Runs
from depixel.trace.splines import Splines

# The shorter and the longer arm that make an elbow sharp, or a tight bend.
_SHARP_ARMS, _TIGHT_ARMS = (3, 4), (2, 5)
# What an arm loses by going on as a staircase.
_STAIRCASE_DOUBT = 2
# This many cracks of perfect diagonal are a straight edge, not part of a curve.
_DIAGONAL = 10
# A run this long makes a mitred corner with such an edge.
_MITRE_RUN = 5
# A run this long claims its place whatever is at its ends.
_LONG_RUN = 9

# A run's claim grows with its length, as a circle that bends it must take in its neighbours too.
_CLAIM_PER_CRACK, _CLAIM_BASE = 1.5, 5.15
# Added where no step eases one of the run's ends, and taken off for a soft edge.
_ABRUPT_CLAIM, _SOFT_DISCOUNT = 3.5, 3.5
# The least claims of a corner pattern, a side of a box, a one-pixel tip, and the run at a mitre.
_PATTERN_CLAIM, _BOX_CLAIM, _TIP_CLAIM, _MITRE_CLAIM = 10.3, 12.6, 14, 20.5


@dataclass(frozen=True)
class Boxes:
    sharp: Mask
    """Whether each vertex is a corner at the end of a run."""
    flat: Mask
    """Whether each crack's run keeps its heading to its very ends."""
    claim: Floats


def find_boxes(
    splines: Splines, faces: Faces, runs: Runs, pattern: Mask, smoothness: float
) -> Boxes:
    before, length = splines.before, runs.length
    stepless = ~runs.after_step & ~runs.before_step
    boxed = stepless & (length >= 2) & (runs.sense != 0) & ~runs.soft
    diagonal = _diagonals(splines, runs)
    sharp, tight = _elbows(splines, faces, runs, boxed, diagonal)
    mitre: Mask = np.logical_or(*diagonal & (np.array([length, length[before]]) >= _MITRE_RUN))
    held = sharp | tight | mitre
    is_bar = length[runs.last] * length[before[runs.first]] == 1
    flat = (held[runs.first] | held[runs.last] | boxed & (is_bar | (runs.sense < 0))) & (length > 1)
    # Between a tooth and a notch the flank is upright, unless they are a thin line's zigzag.
    is_tooth = (runs.sense > 0) & (length <= 2) & ~runs.soft
    is_solid = (faces.side == 0) & (faces.side[splines.after] == 0)
    flat |= (length == 1) & (runs.sense < 0) & is_tooth[before] & is_tooth[splines.after] & is_solid

    at_end = (runs.sense == 0) & (length >= 2 + _STAIRCASE_DOUBT * ~stepless)
    abrupt = (length >= 3) & (runs.sense != 0) & ~(runs.after_step & runs.before_step)
    claim = _CLAIM_PER_CRACK * length + _CLAIM_BASE
    claim += _ABRUPT_CLAIM * abrupt - _SOFT_DISCOUNT * runs.soft
    claim *= (runs.sense > 0) | flat | at_end | (length >= _LONG_RUN)
    for least, where in (
        (_PATTERN_CLAIM, (pattern | pattern[splines.after]) & ~runs.soft),
        (_BOX_CLAIM, flat | boxed),
        (_TIP_CLAIM, is_tooth & (length == 1) & runs.after_step & runs.before_step),
        (_MITRE_CLAIM, flat & (mitre[runs.first] | mitre[runs.last])),
    ):
        claim = np.maximum(claim, least * where)
    # The ends of the smoothness scale double and halve every claim.
    return Boxes(sharp | mitre, flat, claim * 2 ** (1 - 2 * smoothness))


def _elbows(
    splines: Splines, faces: Faces, runs: Runs, boxed: Mask, diagonal: Mask
) -> tuple[Mask, Mask]:
    """The right angles that are sharp, and those that are only rounded off."""
    before, length, partner = splines.before, runs.length, runs.partner
    # No line or wide arc is ever sampled as two runs of two cracks that meet.
    elbow = (runs.turn != 0) & (np.minimum(length[before], length) >= 2) & ~faces.on_frame
    back = (length - _STAIRCASE_DOUBT * runs.after_step)[before]
    ahead = length - _STAIRCASE_DOUBT * runs.before_step
    # Both edges of a slanted blade end in runs that meet at its point.
    point = diagonal[0, runs.first[before]] & diagonal[1, runs.last]
    point &= np.minimum(length[before], length) >= _SHARP_ARMS[0]
    # Arms count for less between two shades, and on a line that has its corner pixel left out.
    doubt = 1 * runs.soft + (faces.side != 0)
    short, long = np.minimum(back, ahead) - doubt, np.maximum(back, ahead) - doubt
    sharp = elbow & ((short >= _SHARP_ARMS[0]) & (long >= _SHARP_ARMS[1]) | point)
    # The inside of a thin line's corner is as sharp as its outside, though its arms are shorter.
    outside = partner[(runs.turn > 0).astype(np.intp), np.arange(len(length))]
    for corner in (runs.first[outside], runs.last[outside]):
        nested = faces.lattice[corner] == faces.lattice + faces.entry - faces.exit
        sharp |= elbow & (long >= _SHARP_ARMS[0]) & (outside >= 0) & nested & sharp[corner]

    # Beside a straight gap one pixel wide, as between keys, even a 2×2 square is square.
    straight = (elbow | elbow[splines.after])[partner] | (
        length[partner] >= np.maximum(length + 2, _TIGHT_ARMS[1])
    )
    by_gap = ((partner >= 0) & straight).any(axis=0)
    elbow &= short > 0
    tight = elbow & ((short >= _TIGHT_ARMS[0]) & (long >= _TIGHT_ARMS[1]) | by_gap & by_gap[before])
    # The two ends of a box's side match.
    tight |= elbow & (boxed & tight[runs.last] | (boxed & tight[runs.first])[before])
    return sharp, tight


def _diagonals(splines: Splines, runs: Runs) -> Mask:
    """(2, vertices): whether a long, perfect diagonal comes before each vertex, and after it."""
    found = np.zeros((2, len(runs.turn)), bool)
    for row, onward in zip(found, (splines.before, splines.after), strict=True):
        vertices = np.flatnonzero(runs.turn)
        at = onward[vertices]
        for _ in range(_DIAGONAL - 2):
            zigzag = runs.turn[at] * runs.turn[onward[at]] < 0
            vertices, at = vertices[zigzag], onward[at[zigzag]]
        row[vertices] = True
    return found
