"""A short descent evens out the bending from crack to crack, between the pixel centres."""

import numpy as np

from depixel.arrays import batches, cross, dot, unit
from depixel.kinds import Floats, Indices, Points
from depixel.trace.evidence import Evidence
from depixel.trace.faces import Faces
from depixel.trace.fit.chains import Chains
from depixel.trace.fit.runs import Runs
from depixel.trace.fit.targets import Targets
from depixel.trace.splines import Splines

_ROUNDS = 8
_STEP = 0.45  # the share of the way that a round moves a point; from ½ on it oscillates
# The share of the way back to its target that a round takes a point that no claim holds.
_LEAST_HOLD = 0.08
# A bend much tighter than this curvature is a feature: it neither spreads nor is smoothed away.
_FEATURE_CURVATURE = 0.6
# Kept from the pixel centres: the first by default, the second where windows far wider than
# the third agree. A long line has to pass some centres closely.
_MARGIN, _LEAST_MARGIN, _SURE_WIDTH = 0.2, 0.03, 8
# A one-pixel line is only 0.71 wide at 45°. Each side makes up this share of what is missing.
_EVENING = 0.2
# How far a curve may slant across a run at an extreme: as a circle round a 2×2 square does.
_MOST_SLANT = np.arctan(0.5)


def fair(
    splines: Splines,
    faces: Faces,
    runs: Runs,
    chains: Chains,
    targets: Targets,
    evidence: Evidence,
    smoothness: float,
) -> tuple[Points, Points]:
    """For each crack, a point on its curve and the direction there."""
    thick_side = ((runs.partner[1] >= 0) * 1.0 - (runs.partner[0] >= 0)) * ~runs.soft
    is_extreme = (runs.sense > 0) & (runs.length > 1) & (targets.firm > 0.5)
    points, tangents = np.empty((2, len(splines.node)), complex)
    for _, at, _ in batches(splines.starts):
        part, around = faces.of(at), (chains.before[at] - at.start, chains.after[at] - at.start)
        smooth = _descend(part, targets.of(at), *around, smoothness)
        points[at] = _even_out(smooth, part.exit, *around, thick_side[at])
        points[at] += evidence.weight[at] * (
            part.middles + 1j * part.exit * evidence.offset[at] - points[at]
        )
        slant = np.angle(_tangents(points[at], part.exit, *around) * part.exit.conj())
        most = np.where(is_extreme[at], _MOST_SLANT, np.pi)
        held = np.minimum(np.maximum(slant, -most), most) * (1 - targets.flat[at])
        slant = held + evidence.weight[at] * (slant - held)
        tangents[at] = part.exit * np.exp(1j * slant)
    return points, tangents


def _descend(
    faces: Faces, targets: Targets, before: Indices, after: Indices, smoothness: float
) -> Points:
    """Move each point towards the curvature of its neighbours, and back towards its target."""
    middles, steps = faces.middles, faces.exit
    index = np.arange(len(middles))
    inner = (before != index) & (after != index)
    hold = _LEAST_HOLD + (1 - _LEAST_HOLD) * targets.firm**2
    margin = _LEAST_MARGIN + (_MARGIN - _LEAST_MARGIN) / (1 + (targets.support / _SURE_WIDTH) ** 5)
    # Below the middle of the scale the whole range shrinks, down to 0.4 of it.
    freedom = min(0.4 + 1.2 * smoothness, 1)
    left, right = 1 + np.minimum(targets.convex, 0), 1 - np.maximum(targets.convex, 0)
    shift = targets.shift
    points: Points = middles + shift
    for _ in range(_ROUNDS):
        out = points[after] - points
        length = np.abs(out)
        b = out * (1 / (length + 1e-30))
        a, behind = b[before] * (before != index), length[before]
        normal = 1j * unit(a + b + 1e-6 * steps)
        curvature = 2 * np.angle(b * a.conj()) / (length + behind + 1e-9)
        say = inner / (1 + (curvature / _FEATURE_CURVATURE) ** 2)
        said = say * curvature
        around = (said[before] + said[after] + 1e-6 * curvature) / (say[before] + say[after] + 1e-6)
        move = _STEP * say * (curvature - around) * length * behind / 2
        now = dot(normal, shift)
        wanted = now + move + hold * (dot(normal, targets.shift) - now - move)
        limit = freedom * np.maximum(cross(steps, normal) / 2 - margin, 0)
        points += normal * (np.minimum(np.maximum(wanted, -limit * left), limit * right) - now)
        shift = faces.on_canvas(points) - middles
    return points


def _even_out(
    points: Points, steps: Points, before: Indices, after: Indices, side: Floats
) -> Points:
    """Widen thin lines where they slant. `side` is 1 where one lies to a crack's left, -1 right."""
    for _ in range(3):
        side = (side[before] + side + side[after]) / 3
    tangents = _tangents(points, steps, before, after)
    missing = 1 - np.maximum(np.abs(tangents.real), np.abs(tangents.imag))
    widened: Points = points + 1j * tangents * (_EVENING * np.clip(1.5 * side, -1, 1) * missing)
    return widened


def _tangents(points: Points, steps: Points, before: Indices, after: Indices) -> Points:
    """Akima's rule: lean to the straighter side, so that a line stays straight up to a bend."""
    out, into = points[after] - points, points - points[before]
    a, b = unit(into), unit(out)
    bend = np.abs(a - b) * (a != 0) * (b != 0) + 0.02
    leaning = a * bend[after] * (np.abs(out) + 1e-9) + b * bend[before] * (np.abs(into) + 1e-9)
    return unit(np.where(leaning == 0, steps, leaning))
