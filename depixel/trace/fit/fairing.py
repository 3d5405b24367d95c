"""A short descent evens out the bending from crack to crack, between the pixel centres."""

import numpy as np

from depixel.arrays import Floats, Indices, Points, unit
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
    wanted = faces.middles + targets.shift
    points, normals = _descend(faces, chains, wanted, wanted, hold, margin, freedom)
    moves = evening(faces, runs, chains, targets, points, normals)
    points, _ = _descend(faces, chains, points + moves, wanted + moves, hold, margin, freedom)

    tangents = _tangents(points, faces.exit, chains.before, chains.after)
    bounded = claims.bounded & (runs.length > 1)
    (held,) = (bounded | claims.flat).nonzero()
    slant = np.angle(tangents[held] * faces.exit[held].conj())
    slant = np.where(bounded[held], slant.clip(-_MOST_SLANT, _MOST_SLANT), slant)
    slant *= 1 - (claims.flat * targets.firm)[held]
    tangents[held] = faces.exit[held] * np.exp(1j * slant)
    return points, tangents


def _within_extremes(runs: Runs, claims: Claims, targets: Targets) -> Floats:
    """(2, vertices): the share of its room to the left, and to the right, that a crack may use.

    The cracks that ease out of a firm extreme are free to move in, but must not bulge past it.
    """
    claimed = np.maximum(np.bincount(runs.first, claims.width > 0), 1)
    firm = np.maximum((np.bincount(runs.first, targets.firm) / claimed)[runs.first], claims.bounded)
    turn = runs.turn[runs.first] * (runs.sense > 0)
    return 1 - firm * np.array([turn > 0, turn < 0])


def _descend(
    faces: Faces,
    chains: Chains,
    points: Points,
    wanted: Points,
    hold: Floats,
    margin: Floats,
    freedom: Floats,
) -> tuple[Points, Points]:
    """Move each point towards the curvature of its neighbours, and back towards where it is
    wanted. Gives the points and their normals."""
    before, after, index = chains.before, chains.after, np.arange(len(points))
    (heads,), inner = (before == index).nonzero(), 1.0 * ((before != index) & (after != index))
    # A crack that is a chain by itself keeps its own direction.
    own_way, back = 1e-6 * faces.exit, faces.exit.conj()
    for _ in range(_ROUNDS):
        out = points[after] - points
        length = np.abs(out)
        b = out * (1 / (length + 1e-30))
        a, behind = b[before], length[before]
        a[heads] = 0
        normal = 1j * unit(a + b + own_way)
        # Times this, a vector's real part is its length along the normal.
        along = normal.conj()
        curvature = 2 * inner * (along * (b - a)).real / (length + behind + 1e-9)
        say = inner / (1 + (curvature * (1 / _FEATURE_CURVATURE)) ** 2)
        said = say * curvature
        around = (said[before] + said[after] + 1e-6 * curvature) / (say[before] + say[after] + 1e-6)
        move = _STEP / 2 * say * (curvature - around) * length * behind
        move += hold * ((along * (wanted - points)).real - move)
        left, right = freedom * np.maximum((back * normal).imag * 0.5 - margin, 0)
        now = (along * (points - faces.middles)).real
        move = np.minimum(np.maximum(move + now, -left), right) - now
        points = faces.on_canvas(points + normal * move)
    return points, normal


def _tangents(points: Points, steps: Points, before: Indices, after: Indices) -> Points:
    """Akima's rule: lean to the straighter side, so that a line stays straight up to a bend."""
    out = points[after] - points
    ahead, behind = np.abs(out), np.abs(points - points[before])
    b = out * (1 / (ahead + 1e-30))
    a = b[before] * (behind > 0)
    bend = np.abs(a - b) * (ahead * behind > 0) + _SLIGHT
    leaning = a * (bend[after] * (ahead + 1e-9)) + b * (bend[before] * (behind + 1e-9))
    return unit(np.where(leaning == 0, steps, leaning))
