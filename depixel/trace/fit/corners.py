"""Corners between slanted edges: where two long digital lines meet and no circle goes round."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import batches, cross, starts_of
from depixel.kinds import Floats, Indices, Mask, Points
from depixel.trace.faces import Faces
from depixel.trace.fit.arcs import CIRCLE, LINE, MOST_T
from depixel.trace.fit.boxes import Boxes
from depixel.trace.fit.chains import Chains, lay_out
from depixel.trace.fit.lines import line_reach
from depixel.trace.fit.runs import Runs
from depixel.trace.splines import Splines

# The shortest arm of any corner, and of one that stands on its own evidence.
_LEAST_ARM, _SURE_ARM = 3.9, 6
# The turn at a corner. Past the middle figure it could be an ellipse's tip, and needs long arms.
_LEAST_TURN, _ACUTE_TURN, _MOST_TURN = np.radians([28, 125, 150])
_ACUTE_ARM = 8.1
# How far outside the vertex's face the lines may meet, and how far off a run that holds its place.
_MOST_MISS, _MOST_OFF_RUN = 0.55, 0.4
# The circle is tried on this share of each arm.
_CIRCLE_SHARE = 0.61
# Of candidates this few vertices apart, only the best is a corner.
_SPACING = 3


@dataclass(frozen=True)
class _Candidates:
    vertices: Indices
    back: Indices
    ahead: Indices
    """The cracks in each arm."""
    short: Floats
    """The length of the shorter arm."""
    cost: Floats
    """Low where the lines fit well and meet near the vertex; infinite where they make no corner."""
    circle_t: Floats
    """The largest |t| of the best circle round the vertex."""


def slanted_corners(splines: Splines, faces: Faces, runs: Runs, boxes: Boxes) -> Mask:
    """Whether each vertex is such a corner. A symmetric tip is two of them, a hair apart."""
    none = np.zeros(len(runs.turn), bool)
    chains = lay_out(splines, faces, none)
    found = _candidates(splines, faces, runs, boxes, chains)
    cost = np.full(len(none), np.inf)
    cost[found.vertices] = found.cost

    def best_near(chosen: Mask, taken: Mask) -> Mask:
        near = none.copy()
        near[found.vertices[chosen & np.isfinite(found.cost)]] = True
        own = np.where(near | near[splines.before] | near[splines.after], cost, np.inf)
        least = np.where(taken, -1, own)
        for _ in range(_SPACING):
            least = np.minimum(least, np.minimum(least[splines.before], least[splines.after]))
        best: Mask = own < least + 1e-6
        return best

    corners = best_near((found.circle_t > MOST_T) & (found.short > _SURE_ARM), boxes.sharp)
    # A false corner on a round shape stands alone; a polygon's edges have one at both ends.
    count = starts_of((corners | boxes.sharp)[chains.vertices])
    at = chains.place[found.vertices]
    behind = count[at] > count[at - found.back]
    beyond = count.take(at + found.ahead + 1, mode="clip") > count[at + 1]
    corners |= best_near(behind & beyond, boxes.sharp | corners)
    return corners


def _candidates(
    splines: Splines, faces: Faces, runs: Runs, boxes: Boxes, chains: Chains
) -> _Candidates:
    passable = (faces.entry != 0) & (faces.exit != 0) & ~faces.on_frame & ~boxes.sharp
    back, ahead = np.empty((2, len(passable)), np.intp)
    for _, part, _ in batches(splines.starts):
        # Seen backwards every turn is mirrored, but so is every line.
        for reach, way in (back, splines.before), (ahead, splines.after):
            reach[part] = line_reach(runs.turn[part], passable[part], way[part] - part.start)
    vertices = np.flatnonzero(passable & (np.minimum(back, ahead) > _LEAST_ARM))
    at, back, ahead = chains.place[vertices], back[vertices], ahead[vertices]
    arriving = faces.lattice[vertices] - faces.lattice[chains.vertices[at - back]]
    leaving = (
        faces.lattice[splines.after[chains.vertices[at + ahead - 1]]] - faces.lattice[vertices]
    )
    short, long = np.sort(np.abs([arriving, leaving]), axis=0)
    # The chords give the turn only roughly.
    likely = np.abs(np.angle(leaving * arriving.conj())) > 0.8 * _LEAST_TURN
    likely &= (short > _LEAST_ARM) & (long > _SURE_ARM)
    vertices, at, back, ahead, short = (each[likely] for each in (vertices, at, back, ahead, short))

    half = np.maximum(np.rint(_CIRCLE_SHARE * np.minimum(back, ahead)).astype(np.intp), 3)
    first, widths = (
        np.concatenate([at - back, at, at - half]),
        np.concatenate([back, ahead, 2 * half]),
    )
    ends, headings, rms, circle_t = (
        each.reshape(*each.shape[:-1], 3, len(vertices))
        for each in _summaries(chains, first, widths)
    )
    a, b = headings[1, 0], headings[0, 1]
    meeting = intersection(ends[1, 0], a, ends[0, 1], b)
    turn = np.abs(np.angle(b * a.conj()))
    miss = np.abs(meeting - faces.of(vertices).confine(meeting, 0))
    good = (turn > _LEAST_TURN) & (miss < _MOST_MISS)
    good &= turn < np.where(short > _ACUTE_ARM, _MOST_TURN, _ACUTE_TURN)
    for crack, width in (chains.vertices[at - 3], back), (chains.vertices[at + 2], ahead):
        off_run = np.abs(cross(faces.exit[crack], meeting - faces.lattice[crack]))
        good &= (boxes.claim[crack] <= width + 1) | (off_run < _MOST_OFF_RUN)
    cost = np.abs(meeting - faces.lattice[vertices]) + 2 * miss + 4 * (rms[0] + rms[1])
    return _Candidates(vertices, back, ahead, short, np.where(good, cost, np.inf), circle_t[2])


def _summaries(
    chains: Chains, first: Indices, widths: Indices
) -> tuple[Points, Points, Floats, Floats]:
    """Of each window's line: its points and headings at the (first, last) crack, and its RMS t.
    Then the circle's worst |t|."""
    example, kind = chains.kinds(first, widths)
    parts = []
    for starts, arcs in chains.fit(first[example], widths[example]):
        ends = np.array([starts[:-1], starts[1:] - 1])
        parts.append(
            (
                arcs.distance[LINE, ends],
                arcs.heading[LINE, ends],
                arcs.rms[LINE],
                arcs.worst[CIRCLE],
            )
        )
    distance, heading, rms, circle_t = (
        np.concatenate(part, axis=-1)[..., kind] for part in zip(*parts, strict=True)
    )
    heading = heading * chains.steps[first]
    middles = chains.middles[np.array([first, first + widths - 1])]
    return middles + 1j * heading * distance, heading, rms, circle_t


def intersection(p: Points, a: Points, q: Points, b: Points) -> Points:
    """Where the lines through p and q with headings a and b meet; between them if parallel."""
    sine = cross(a, b)
    parallel = np.abs(sine) < 1e-3
    along = cross(q - p, b) / np.where(parallel, 1, sine)
    meeting: Points = np.where(parallel, (p + q) / 2, p + a * along)
    return meeting
