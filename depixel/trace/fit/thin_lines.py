"""The two sides of a one-pixel line are fitted apart, so it would swell and thin. This evens it."""

import numpy as np

from depixel.arrays import Array, Points, dot, unit
from depixel.trace.faces import Faces
from depixel.trace.fit.chains import Chains
from depixel.trace.fit.runs import Runs
from depixel.trace.fit.voting import Targets

# A one-pixel line is only 0.71 wide at 45°, and looks thinner than it does upright. This share of
# what is missing is made up; with more, the line would have more ink than its pixels.
_WIDENING = 0.33
# Two sides count as a line by this power of the cosine between them: a wedge keeps its taper.
_PARALLEL = 4
# Of a line at any slope, at least this share of the cracks has a partner.
_PARTNERED = 2 / 3


def evening(
    faces: Faces, runs: Runs, chains: Chains, targets: Targets, points: Points, normals: Points
) -> Points:
    """How each crack's point must move for its line to have the width that its slant calls for."""
    total = np.zeros(len(points))
    for side, partner in zip((1, -1), runs.partner, strict=True):
        own = np.flatnonzero(partner >= 0)
        other = partner[own]
        facing = normals[other] * dot(faces.exit[own], faces.exit[other])
        across = unit(normals[own] + facing)
        missing = 1 - np.maximum(np.abs(across.real), np.abs(across.imag))
        error = dot(across, points[other] - points[own]) - side * (1 - (1 - _WIDENING) * missing)
        # The side with the narrower fits gives way.
        share = 1 / (1 + (targets.support[own] / targets.support[other]) ** 2)
        weight, move = np.zeros((2, len(points)))
        weight[own] = np.maximum(dot(normals[own], facing), 0) ** _PARALLEL  # 1 if parallel
        move[own] = weight[own] * share * error
        # A step has no partner, so it moves with its neighbours.
        for _ in range(2):
            move, weight = _blurred(chains, move), _blurred(chains, weight)
        move /= np.maximum(weight, 0.5)
        # A thin spot is not a line: that goes on for some cracks.
        for _ in range(2):
            weight = _blurred(chains, weight)
        total += move * np.minimum(weight / _PARTNERED, 1) ** 2
    return normals * total * (1 - targets.known)


def _blurred(chains: Chains, values: Array) -> Array:
    return (values[chains.before] + 2 * values + values[chains.after]) / 4
