"""What was drawn along the grid on purpose: flat sides, extremes and small features.

Any run could be part of some gentle curve, and fitting alone would bulge boxes and swell eyes. So
a run makes a claim: it stays where it is unless a line or a circle explains more cracks than that.
"""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Floats, Mask
from depixel.trace.faces import Faces
from depixel.trace.fit.built import Built
from depixel.trace.fit.features import (
    box_sides,
    chevrons,
    frame_edges,
    letter_edges,
    upright_flanks,
)
from depixel.trace.fit.runs import ARM, EASING, LONG, Runs
from depixel.trace.guides import Guides
from depixel.trace.splines import Splines

# A run claims its own length, and this much more for each sign that it is meant: that it is an
# extreme or flat, that an end of it has no step to ease it, or that it is a tooth or in a mitre.
_PER_SIGN = 2.7
_ALWAYS = 1000  # wider than any fit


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
    splines: Splines,
    faces: Faces,
    runs: Runs,
    corners: Mask,
    built: Built,
    guides: Guides,
    smoothness: float,
) -> Claims:
    length, extreme, ends = runs.length, runs.sense > 0, np.array([runs.first, runs.last])
    flank, chevron = upright_flanks(splines, runs), chevrons(splines, runs)
    mitred = np.logical_or(*corners[ends] & runs.mitred) & (length > ARM)
    # A corner that a hint asks for is the pixel's own, however short its arms.
    hinted = np.logical_or(*((guides.corner > 0) & (runs.turn != 0))[ends])
    flat = box_sides(splines, runs, corners) | flank | hinted | built.ruled

    abrupt = (1 * ~runs.after_step + ~runs.before_step) * (length > 1)
    # A tooth is so short that some circle takes it in, and a mitre so blunt.
    signs = (extreme | flat) + abrupt + 2 * (extreme & (length == 1)) + 4 * mitred
    # A very long run and its two steps are a line or an arc by themselves, which would tilt or bow
    # it. So it yields only to a fit that takes in a good part of the runs beside it.
    long = length > np.where(extreme, LONG + ARM, 2 * LONG - 1)
    width = length + _PER_SIGN * signs + length / 2 * long
    # The side of a rounded box counts twice, or the arcs at its two ends would give it a waist.
    width += length * (extreme & (runs.diagonals.min(axis=0) > 1) & (length > ARM + 1))
    width[built.ruled | (built.heading != 0) | flank | chevron | runs.letter & flat] = _ALWAYS
    # The curve must be free to ease into a step, except on a short run's middle cracks.
    easing = np.minimum(EASING, (length - 1.5) / 2)
    eases = np.array([runs.after_step, runs.before_step]) & ~corners[ends]
    width *= ~np.logical_or(*eases & (np.abs(faces.middles - faces.lattice[ends]) <= easing))
    # The ends of the smoothness scale double and halve every claim.
    width = np.maximum(width, 0) * 2 ** (1 - 2 * smoothness)
    return Claims(width, flat, letter_edges(runs) | frame_edges(runs, corners))
