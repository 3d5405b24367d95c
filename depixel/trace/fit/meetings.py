"""Where two digital lines meet, and what is known there. corners.py weighs it."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Floats, Indices, Mask, Points, batches, cross, intersection
from depixel.trace.evidence import Evidence
from depixel.trace.faces import Faces
from depixel.trace.fit.arcs import CIRCLE, LINE
from depixel.trace.fit.chains import Chains, lay_out
from depixel.trace.fit.lines import line_reach
from depixel.trace.fit.runs import ARM, LONG, Runs
from depixel.trace.splines import Splines

# The circle is tried on this share of each arm: on more, a rounded corner would fail it too.
_CIRCLE_SHARE = 0.55


@dataclass(frozen=True)
class Meetings:
    vertices: Indices
    order: Indices
    places: Indices
    """All cracks, spline by spline, and where each of the vertices is among them."""
    reach: Indices
    """(2, meetings): the cracks in the arm before the vertex, and in the one after it."""
    arms: Floats
    """The geometric mean of their lengths."""
    turn: Floats
    distance: Floats
    """How far from the vertex they meet."""
    miss: Floats
    """How far that is off an arm that is a run."""
    circle_t: Floats
    """The largest |t| of the best circle round the vertex."""


def find_meetings(
    splines: Splines, faces: Faces, runs: Runs, corners: Mask, evidence: Evidence
) -> Meetings:
    """The meetings of lines longer than ARM. No line goes through one of the `corners`."""
    chains = lay_out(splines, faces, np.zeros_like(corners), evidence)
    passable = (faces.entry != 0) & (faces.exit != 0) & ~faces.on_frame & ~corners
    reach = np.empty((2, len(passable)), np.intp)
    for _, part, _ in batches(splines.starts):
        # Seen backwards every turn is mirrored, but so is every line.
        for row, way in zip(reach, (splines.before, splines.after), strict=True):
            row[part] = line_reach(runs.turn[part], passable[part], way[part] - part.start)
    vertices = np.flatnonzero(passable & (reach.min(axis=0) > ARM))
    at, (back, ahead) = chains.place[vertices], reach[:, vertices]
    ends = np.array([chains.vertices[at - back], splines.after[chains.vertices[at + ahead - 1]]])
    chords = faces.lattice[ends] - faces.lattice[vertices]
    shorter, longer = np.sort(np.abs(chords), axis=0)
    # Only to save time: arms that are nearly in line would cost too much anyway.
    bent = np.abs(np.angle(-chords[0] * chords[1].conj())) > np.pi / 8
    likely = bent & (shorter > ARM) & (longer > 2 * ARM)
    vertices, at, back, ahead = (each[likely] for each in (vertices, at, back, ahead))

    half = np.maximum(np.rint(_CIRCLE_SHARE * np.minimum(back, ahead)), ARM).astype(np.intp)
    points, headings, circle_t = _fits(
        chains, np.array([at - back, at, at - half]), np.array([back, ahead, 2 * half])
    )
    arriving, leaving = headings[1, 0], headings[0, 1]
    meeting = intersection(points[1, 0], arriving, points[0, 1], leaving)
    # A line may take in a step or two at the ends of a run, but the run will stay where it is.
    middles = chains.vertices[np.array([at - ARM, at + ARM - 1])]
    off_run = np.abs(cross(faces.exit[middles], meeting - faces.lattice[middles]))
    off_run *= (runs.length[middles] + ARM >= [back, ahead]) * (1 - evidence.weight[middles])
    # A long run would have to bow to reach a point beyond its pixels' centres.
    off_run[(off_run > 0.5) & (runs.length[middles] >= LONG)] = np.inf
    return Meetings(
        vertices=vertices,
        order=chains.vertices,
        places=at,
        reach=np.array([back, ahead]),
        arms=np.sqrt(shorter * longer)[likely],
        turn=np.abs(np.angle(leaving * arriving.conj())),
        distance=np.abs(meeting - faces.lattice[vertices]),
        miss=off_run.max(axis=0),
        circle_t=circle_t[2],
    )


def _fits(chains: Chains, first: Indices, widths: Indices) -> tuple[Points, Points, Floats]:
    """Of each window's line: its points and headings at the (first, last) crack.
    Then the circle's worst |t|."""
    example, kind = chains.kinds(first.ravel(), widths.ravel())
    parts = []
    for starts, arcs in chains.fit(first.ravel()[example], widths.ravel()[example]):
        ends = LINE, np.array([starts[:-1], starts[1:] - 1])
        parts.append((arcs.distance[ends], arcs.heading[ends], arcs.worst[CIRCLE]))
    distance, heading, circle_t = (
        np.concatenate(part, axis=-1)[..., kind.reshape(first.shape)]
        for part in zip(*parts, strict=True)
    )
    heading = heading * chains.steps[first]
    points = chains.points[np.array([first, first + widths - 1])]
    return points + 1j * heading * distance, heading, circle_t
