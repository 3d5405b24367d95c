"""A short descent evens out the bending from crack to crack, between the pixel centres."""

import numpy as np

from depixel.arrays import Floats, Indices, Points, batches, cross, dot, unit
from depixel.trace.faces import Faces
from depixel.trace.fit.chains import Chains
from depixel.trace.fit.claims import Claims
from depixel.trace.fit.controls import CLEARANCE
from depixel.trace.fit.runs import Runs
from depixel.trace.fit.thin_lines import evening
from depixel.trace.fit.voting import Targets
from depixel.trace.splines import Splines

# Rounds before thin lines are evened, and again after. More would wear away small features.
_ROUNDS = 2
_STEP = 0.45  # the share of the way that a round moves a point; from ½ on it oscillates
# The share of the way back to its target that a round takes a point that nothing holds.
_LEAST_HOLD = 0.15
# A bend much tighter than this curvature is a feature: it neither spreads nor is smoothed away.
_FEATURE_CURVATURE = 0.5
# Kept from the pixel centres, so that every pixel shows.
_MARGIN = 0.33
# That margin fades where fits are wider than this: a long line has to pass some centres closely.
_SURE_WIDTH = 7
# Bends slighter than this are alike to a tangent, which would otherwise lean by noise.
_SLIGHT = 0.1
# How far a curve may slant across an extreme: as a circle round a 2×2 square does.
_MOST_SLANT = np.arctan(0.5)


def fair(
    splines: Splines,
    faces: Faces,
    runs: Runs,
    chains: Chains,
    claims: Claims,
    targets: Targets,
    smoothness: float,
) -> tuple[Points, Points]:
    """For each crack, a point on its curve and the direction there."""
    hold = _LEAST_HOLD + (1 - _LEAST_HOLD) * np.maximum(targets.firm, targets.known) ** 2
    margin = CLEARANCE + _MARGIN * (1 - targets.known) / (1 + (targets.support / _SURE_WIDTH) ** 5)
    # Below the middle of the scale the whole range shrinks, down to 0.4 of it.
    freedom = min(0.4 + 1.2 * smoothness, 1) * _within_extremes(runs, claims, targets)
    points, normals = faces.middles + targets.shift, np.empty(len(hold), complex)
    wanted = points.copy()
    for is_first in True, False:
        for _, at, _ in batches(splines.starts):
            around = chains.before[at] - at.start, chains.after[at] - at.start
            limits = margin[at], freedom[:, at]
            points[at], normals[at] = _descend(
                faces.of(at), points[at], wanted[at], hold[at], *limits, *around
            )
        if is_first:
            moves = evening(faces, runs, chains, targets, points, normals)
            points, wanted = points + moves, wanted + moves
    slant = np.angle(_tangents(points, faces.exit, chains.before, chains.after) * faces.exit.conj())
    held = claims.bounded & (runs.length > 1)
    slant[held] = np.clip(slant[held], -_MOST_SLANT, _MOST_SLANT)
    return points, faces.exit * np.exp(1j * slant * (1 - claims.flat * targets.firm))


def _within_extremes(runs: Runs, claims: Claims, targets: Targets) -> Floats:
    """(2, vertices): the share of its room to the left, and to the right, that a crack may use.

    The cracks that ease out of a firm extreme are free to move in, but must not bulge past it.
    """
    claimed = np.maximum(np.bincount(runs.first, claims.width > 0), 1)
    firm = np.maximum((np.bincount(runs.first, targets.firm) / claimed)[runs.first], claims.bounded)
    turn = runs.turn[runs.first] * (runs.sense > 0)
    share: Floats = 1 - firm * np.array([turn > 0, turn < 0])
    return share


def _descend(
    faces: Faces,
    points: Points,
    wanted: Points,
    hold: Floats,
    margin: Floats,
    freedom: Floats,
    before: Indices,
    after: Indices,
) -> tuple[Points, Points]:
    """Move each point towards the curvature of its neighbours, and back towards where it is
    wanted. Gives the points and their normals."""
    middles, steps, index = faces.middles, faces.exit, np.arange(len(points))
    inner = (before != index) & (after != index)
    for _ in range(_ROUNDS):
        out = points[after] - points
        length = np.abs(out)
        b = out * (1 / (length + 1e-30))
        a, behind = b[before] * (before != index), length[before]
        normal = 1j * unit(a + b + 1e-6 * steps)
        curvature = 2 * dot(normal, b - a) * inner / (length + behind + 1e-9)
        say = inner / (1 + (curvature / _FEATURE_CURVATURE) ** 2)
        said = say * curvature
        around = (said[before] + said[after] + 1e-6 * curvature) / (say[before] + say[after] + 1e-6)
        move = _STEP * say * (curvature - around) * length * behind / 2
        move += hold * (dot(normal, wanted - points) - move)
        left, right = freedom * np.maximum(cross(steps, normal) / 2 - margin, 0)
        now = dot(normal, points - middles)
        move = np.minimum(np.maximum(move, -left - now), right - now)
        points = faces.on_canvas(points + normal * move)
    return points, normal


def _tangents(points: Points, steps: Points, before: Indices, after: Indices) -> Points:
    """Akima's rule: lean to the straighter side, so that a line stays straight up to a bend."""
    out, into = points[after] - points, points - points[before]
    a, b = unit(into), unit(out)
    bend = np.abs(a - b) * (a != 0) * (b != 0) + _SLIGHT
    leaning = a * bend[after] * (np.abs(out) + 1e-9) + b * bend[before] * (np.abs(into) + 1e-9)
    return unit(np.where(leaning == 0, steps, leaning))
