"""Where two digital lines meet, and what is known there. corners.py weighs it."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Floats, Indices, Mask, Points, chunks, cross, dot, intersection
from depixel.trace.faces import Faces
from depixel.trace.fit.arcs import CIRCLE
from depixel.trace.fit.chains import Chains, lay_out
from depixel.trace.fit.lines import line_reach
from depixel.trace.fit.runs import ARM, LONG, Runs
from depixel.trace.guides import Guides
from depixel.trace.splines import Splines

# The circle is tried on this share of each arm: on more, a rounded corner would fail it too.
_CIRCLE_SHARE = 0.55
# Only to save time: arms whose length times their turn is less would cost too much anyway.
_LEAST_BEND = 5
# Windows that are fitted at once. This bounds the memory.
_WINDOWS = 1 << 12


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
    splines: Splines, faces: Faces, runs: Runs, corners: Mask, guides: Guides
) -> Meetings:
    """The meetings of lines longer than ARM. No line goes through one of the `corners`."""
    chains = lay_out(splines, faces, np.zeros_like(corners), guides)
    passable = (faces.entry != 0) & (faces.exit != 0) & ~faces.on_frame & ~corners
    # Seen backwards every turn is mirrored, but so is every line.
    reach = np.array([line_reach(runs.turn, passable, w) for w in (splines.before, splines.after)])
    vertices = np.flatnonzero(passable & (reach.min(axis=0) > ARM))
    at, (back, ahead) = chains.place[vertices], reach.take(vertices, axis=1)
    ends = np.array([chains.vertices[at - back], splines.after[chains.vertices[at + ahead - 1]]])
    chords = faces.lattice[ends] - faces.lattice[vertices]
    lengths = np.abs(chords)
    shorter, longer = lengths.min(axis=0), lengths.max(axis=0)
    arms, bend = np.sqrt(shorter * longer), np.abs(np.angle(-chords[0] * chords[1].conj()))
    (likely,) = ((arms * bend > _LEAST_BEND) & (shorter > ARM) & (longer > 2 * ARM)).nonzero()
    vertices, at, back, ahead = (each[likely] for each in (vertices, at, back, ahead))

    half = np.maximum(np.rint(_CIRCLE_SHARE * np.minimum(back, ahead)), ARM).astype(np.intp)
    # Three windows at each vertex: the arm before it, the arm after it, and one round it.
    (behind, beyond, _), (arriving, leaving, _), (_, _, circle_t) = _fits(
        chains, np.array([at - back, at, at - half]), np.array([back, ahead, 2 * half])
    )
    last = chains.points[at - 1]
    behind += arriving * dot(arriving, last - behind)
    meeting = intersection(behind, arriving, beyond, leaving)
    # A line may take in a step or two at the ends of a run, but the run will stay where it is.
    middles = chains.vertices[np.array([at - ARM, at + ARM - 1])]
    off_run = np.abs(cross(faces.exit[middles], meeting - faces.lattice[middles]))
    off_run *= (runs.length[middles] + ARM >= [back, ahead]) * (1 - guides.weight[middles])
    # A long run would have to bow to reach a point beyond its pixels' centres.
    off_run[(off_run > 0.5) & (runs.length[middles] >= LONG)] = np.inf
    return Meetings(
        vertices=vertices,
        order=chains.vertices,
        places=at,
        reach=np.array([back, ahead]),
        arms=arms[likely],
        turn=np.abs(np.angle(leaving * arriving.conj())),
        distance=np.abs(meeting - faces.lattice[vertices]),
        miss=off_run.max(axis=0),
        circle_t=circle_t,
    )


def _fits(chains: Chains, first: Indices, widths: Indices) -> tuple[Points, Points, Floats]:
    """Of each window: where its line starts, that line's heading, and its circle's worst |t|."""
    example, kind = chains.kinds(first.ravel(), widths.ravel())
    (heading, shift), circle_t = np.empty((2, len(example)), complex), np.empty(len(example))
    for batch in chunks(len(example), _WINDOWS):
        arcs = chains.fit(first.flat[example[batch]], widths.flat[example[batch]])
        (heading[batch], shift[batch]), circle_t[batch] = arcs.lines(), arcs.worst[CIRCLE]
    kind, turn = kind.reshape(first.shape), chains.steps[first]
    return chains.points[first] + turn * shift[kind], turn * heading[kind], circle_t[kind]
