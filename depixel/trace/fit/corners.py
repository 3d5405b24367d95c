"""The one place that decides corners. Each vertex gets a cost, and is sharp if that is negative."""

import numpy as np

from depixel.arrays import Floats, Indices, Mask, starts_of
from depixel.trace.faces import Faces
from depixel.trace.fit.meetings import Meetings, find_meetings
from depixel.trace.fit.runs import ARM, LONG, Runs
from depixel.trace.guides import Guides
from depixel.trace.splines import Splines

# The cost of a corner where two lines meet. What is known of the meeting takes off from it:
_COST = 6.8
# the arms' length, as a logarithm, since short lines meet by chance on any curve;
_PER_ARM = 4.5
# how badly a circle fits round the vertex, as its worst t beyond ½, up to plain failure;
_PER_MISFIT = 12
_WORST_T = 0.85
# the turn, as a logarithm and up to a right angle, since a slight bend is more likely a curve;
_PER_TURN = 5.0
# each arm that leads to a corner, since a polygon's edge has two and a false corner stands alone.
_PER_NEIGHBOUR = 4.0
# This is added for each pixel by which the lines meet off a run: that is a rounded box's corner.
_PER_MISS = 5.0
# Among vertices that compete for one corner, so is this for each pixel to where their lines meet.
_PER_DISTANCE = 5.0
# Lines that turn back by more than this are as good as parallel.
_HAIRPIN = np.radians(150)


def corner_costs(splines: Splines, faces: Faces, runs: Runs, built: Mask, guides: Guides) -> Floats:
    """Infinite where there is nothing to weigh. The last word is a hint's."""
    shorter, longer = runs.arms
    drawn = (shorter >= ARM) | (longer > 1) & runs.letter & ~runs.pinched
    drawn |= _on_diagonals(splines, runs) | built
    # Anti-aliased edges were not drawn along the grid.
    drawn &= (guides.offset == 0) & (guides.offset[splines.before] == 0)
    cost = np.where(drawn, -np.inf, np.inf)

    meetings = find_meetings(splines, faces, runs, drawn, guides)
    own = _own_costs(meetings)
    own[_at_line_end(splines, runs, meetings)] = np.inf
    own[~_best_nearby(splines, meetings, own, drawn)] = np.inf
    cost[meetings.vertices] = own
    cost[meetings.vertices] -= _PER_NEIGHBOUR * _neighbours(splines, meetings, cost < 0)
    weighed = np.flatnonzero(np.isfinite(cost))
    cost[weighed] = _shared_across(splines, runs, cost, weighed)

    cost[_inside_corner(faces, runs, cost < 0)] = -np.inf
    cost[guides.corner < 0] = np.inf
    cost[(guides.corner > 0) | faces.on_frame] = -np.inf
    return cost


def _own_costs(meetings: Meetings) -> Floats:
    return (
        _COST
        - _PER_ARM * np.log(meetings.arms / (2 * ARM))
        - _PER_MISFIT * (np.minimum(meetings.circle_t, _WORST_T) - 0.5)
        - _PER_TURN * np.log(np.clip(meetings.turn, 1e-9, np.pi / 2))
        + _PER_MISS * meetings.miss
    )


def _at_line_end(splines: Splines, runs: Runs, meetings: Meetings) -> Mask:
    """Whether the two lines are the sides of one stroke, whose end would become a spike."""
    sides = np.minimum(runs.length[splines.before], runs.length[splines.after])
    cap = (runs.length == 1) & (runs.sense > 0) & (sides >= ARM)
    return (cap | cap[splines.before])[meetings.vertices] | (meetings.turn > _HAIRPIN)


def _best_nearby(splines: Splines, meetings: Meetings, cost: Floats, drawn: Mask) -> Mask:
    """Lines meet at several vertices round one corner. The cheapest and nearest stands for it,
    or the two, a hair apart, at a symmetric tip."""
    rank = np.where(drawn, -np.inf, np.inf)
    rank[meetings.vertices] = cost + _PER_DISTANCE * meetings.distance
    least = _least_nearby(splines, rank, meetings.vertices)
    return rank[meetings.vertices] < least + 1e-6


def _least_nearby(splines: Splines, values: Floats, vertices: Indices) -> Floats:
    least, back, ahead = values[vertices], vertices, vertices
    for _ in range(ARM):
        back, ahead = splines.before[back], splines.after[ahead]
        least = np.minimum(least, np.minimum(values[back], values[ahead]))
    return least


def _shared_across(splines: Splines, runs: Runs, cost: Floats, vertices: Indices) -> Floats:
    """The vertices' costs, but on a one-pixel line the mean of both its sides' costs. Else the
    line could be sharp on one side and round on the other."""
    back, ahead = [splines.before[vertices]], [vertices]
    while len(ahead) < ARM:
        back.append(splines.before[back[-1]])
        ahead.append(splines.after[ahead[-1]])
    # Axes: side, arm, crack, vertex.
    partners = runs.partner.take([back, ahead], axis=1)
    found = (partners >= 0) & ~runs.soft[partners]
    thin = np.logical_and.reduce(np.logical_or.reduce(found, axis=2), axis=1)
    least = _least_nearby(splines, cost, np.array([partners, splines.after[partners]])).min(axis=0)
    across = np.where(found & thin[:, None, None], least, np.inf)
    # A side with no meeting there counts as one of which nothing is known. A sure corner counts
    # for less: the inside of a rounded frame is often square.
    other = np.clip(across.min(axis=(0, 1, 2)), -_COST / 2, _COST)
    return np.where(thin.any(axis=0), (cost[vertices] + other) / 2, cost[vertices])


def _neighbours(splines: Splines, meetings: Meetings, sharp: Mask) -> Indices:
    """How many of each meeting's two arms lead to a corner."""
    at, (back, ahead), order = meetings.places, meetings.reach, meetings.order
    starting, ending = starts_of(sharp[order]), starts_of(sharp[splines.after[order]])
    return 1 * (starting[at] > starting[at - back]) + (ending[at + ahead] > ending[at])


def _on_diagonals(splines: Splines, runs: Runs) -> Mask:
    r"""Corners that perfect diagonals make.

     /\      ___       __
    /  \    /         |  /     A heart's tip, a mitre, and the point of a slanted blade.
           /           /
    """
    before, length = splines.before, runs.length
    behind, ahead = runs.diagonals
    tip = (runs.sense > 0) & ~runs.soft
    narrow = tip & (length == 1) & (np.minimum(behind, ahead) > ARM)
    wide = (
        tip & (length == 2) & (np.minimum(behind, ahead) >= LONG) & (runs.turn == 0) & tip[before]
    )
    first, last = runs.mitred & (length > ARM + 1)
    mitre = first | last[before]
    blade = ((length >= ARM) & (behind >= LONG))[before] & (length >= ARM) & (ahead >= LONG)
    return narrow | narrow[before] | wide | (mitre | blade) & (runs.turn != 0)


def _inside_corner(faces: Faces, runs: Runs, sharp: Mask) -> Mask:
    """The inside of a thin line's elbow is as sharp as its outside, for all its shorter arms."""
    elbows = np.flatnonzero(runs.arms[1] > 0)
    outside = runs.partner[(runs.turn[elbows] > 0).astype(np.intp), elbows]
    across = (faces.lattice + faces.entry - faces.exit)[elbows]
    inside = np.zeros(len(sharp), bool)
    for end in runs.first[outside], runs.last[outside]:
        inside[elbows] |= (
            (outside >= 0) & (faces.lattice[end] == across) & (sharp & runs.elbow)[end]
        )
    return inside
