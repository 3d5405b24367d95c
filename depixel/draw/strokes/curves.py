"""The middles as paths of few cubics."""

from dataclasses import dataclass, replace

import numpy as np

from depixel.arrays import (
    HEADINGS,
    Floats,
    Indices,
    Mask,
    Points,
    cross,
    dot,
    owners,
    paths_of,
    rotated,
    sums,
    unit,
    whole,
)
from depixel.bezier import blossom, handle_changes
from depixel.draw.strokes.middles import Middles
from depixel.draw.strokes.steps import Steps
from depixel.scene import UNIT

# In pixels: how far a cubic may be from the middle, and a straight one's controls from its chord.
_TOLERANCE, _STRAIGHT = 0.1, 0.03
_RULED = 0.22
"""A line that keeps this near to straight from corner to corner was drawn with a ruler."""
_HAIRPIN = 0.8
_REFITS = 3
_DAMPING = 0.02


@dataclass(frozen=True)
class Paths:
    """The sides of the Steps that each path takes, one path after another."""

    sides: Indices
    starts: Indices
    knots: Mask
    """Whether each begins a cubic."""
    cubics: Points
    """(4, cubics): start, control points and end."""
    times: Floats
    """Where in its cubic each ends."""
    nodes: Points
    """Where each node of the Steps has come to lie."""
    tails: Indices
    """As in the Steps."""

    def cut(self, kinds: Indices) -> tuple[Indices, Mask, Points]:
        """The cubics, cut too where the sides change their kind. For each piece: its first side,
        whether it begins a path or a kind, and its span as in `cubics`."""
        begins = np.diff(kinds, prepend=kinds[0]) != 0
        begins[self.starts[:-1]] = True
        first = np.flatnonzero(begins | self.knots)
        last = np.append(first[1:], len(begins)) - 1
        s, t = np.where(self.knots[first], 0, self.times[first - 1]), self.times[last]
        cubics = self.cubics[:, np.cumsum(self.knots)[first] - 1]
        lead = blossom(cubics, s, s, t) - blossom(cubics, s, s, s)
        trail = blossom(cubics, s, t, t) - blossom(cubics, t, t, t)
        start, end = self.nodes[self.tails[np.array([self.sides[first], self.sides[last] ^ 1])]]
        spans, chord = np.column_stack([start, start + lead, end + trail, end]), end - start
        aside = np.maximum(np.abs(cross(chord, lead)), np.abs(cross(chord, trail)))
        straight = aside < _STRAIGHT * np.abs(chord)
        spans[straight, 1:3] = end[straight, None]
        return self.sides[first], begins[first], whole(spans * UNIT)


def fit_paths(steps: Steps, middles: Middles) -> Paths:
    """Each cubic that misses is cut in two, until none does."""
    sides, starts = paths_of(middles.following)
    before = middles.following[sides ^ 1]
    knots = ~middles.is_smooth[sides] | (middles.is_level[sides] != middles.is_level[before])
    # A loop begins at a knot, or else at its top.
    rank = np.where(before < 0, -np.inf, middles.points[sides].imag - 1e6 * knots)
    order = rotated(starts, np.lexsort((rank, owners(starts)))[starts[:-1]] - starts[:-1])
    sides, knots = sides[order], knots[order]
    knots[starts[:-1]] = True

    corners = np.union1d(starts, np.flatnonzero(~middles.is_smooth[sides]))
    middles, tails = _ruled(steps, middles, sides, corners), steps.tails

    cubics, times = np.zeros((4, len(sides)), complex), np.zeros(len(sides))
    active = np.arange(len(sides))
    while len(active):
        runs = np.append(np.flatnonzero(knots[active]), len(active))
        cubics[:, active[runs[:-1]]], t, misses = _fit(middles, sides[active], runs)
        times[active], run = t, owners(runs)
        # The cut is at the worst miss, but rather near the middle; and at all ties, for symmetry.
        behind = np.arange(len(run)) + 1 - runs[run]
        worst = (misses > _TOLERANCE) * misses * behind * (np.diff(runs)[run] - behind)
        most = np.maximum.reduceat(worst, runs[:-1])[run]
        knots[active[worst > most * (1 - 1e-6)] + 1] = True
        active = active[most > 0]
    cubics, nodes = cubics[:, knots], np.empty(tails.max() + 1, complex)
    nodes[tails] = middles.points
    inner = np.flatnonzero(~np.roll(knots, -1))
    t, cubic = times[inner], np.cumsum(knots)[inner] - 1
    nodes[tails[sides[inner] ^ 1]] = blossom(cubics[:, cubic], t, t, t)
    return Paths(sides, starts, knots, cubics, times, nodes, tails)


def _ruled(steps: Steps, middles: Middles, sides: Indices, starts: Indices) -> Middles:
    """With each run of sides that keeps near a straight line laid on that line."""
    run, sizes = owners(starts), np.diff(starts) + 1
    lasts = sides[starts[1:] - 1] ^ 1
    leaving, runs = np.append(sides, lasts), np.append(run, np.arange(len(lasts)))
    points = middles.points[leaving]
    points -= (sums(runs, points, 0) / sizes)[runs]
    # The principal axis: squaring makes a direction and its opposite the same.
    ways = np.sqrt(unit(sums(runs, points**2, 0)))
    # It is level or upright if that makes little difference.
    square = HEADINGS[np.rint(np.angle(ways) / (np.pi / 2)).astype(int)]
    ways = np.where(np.abs(cross(ways, square)) * sizes / 4 < _RULED, square, ways)
    ways *= np.sign(dot(ways, middles.points[lasts] - middles.points[sides[starts[:-1]]]))
    aside = cross(ways[runs], points)
    is_ruled = (np.bincount(runs, np.abs(aside) > _RULED) == 0) & (ways != 0)
    moves = sums(steps.tails[leaving], -1j * (is_ruled * ways)[runs] * aside, 0) * ~steps.on_frame
    headings, on = middles.headings.copy(), is_ruled[run]
    headings[sides[on]], headings[sides[on] ^ 1] = ways[run[on]], -ways[run[on]]
    return replace(middles, points=middles.points + moves[steps.tails], headings=headings)


def _fit(middles: Middles, sides: Indices, starts: Indices) -> tuple[Points, Floats, Floats]:
    """A cubic for each run of sides; and the time of each side's end in it, and its miss."""
    run, heads = owners(starts), starts[:-1]
    outer = np.array([sides[heads], sides[starts[1:] - 1] ^ 1])
    ends, ways, points = middles.points[outer], middles.headings[outer], middles.points[sides ^ 1]
    steps = np.abs(points - middles.points[sides]) + 1e-6
    length = np.add.reduceat(steps, heads)
    t = (steps.cumsum() - (length.cumsum() - length)[run]) / length[run]
    handles = np.array([length, length]) / 3
    for refit in range(_REFITS + 1):
        cubics = np.array([ends[0], *(ends + handles * ways), ends[1]])
        speed = 3 * blossom(np.diff(cubics, axis=0)[:, run], t, t)
        slow = 1 / (np.abs(speed) + 1e-9)
        # Real parts are along the cubic, and imaginary ones across it.
        turn = speed.conj() * slow
        miss = (points - blossom(cubics[:, run], t, t, t)) * turn
        if refit < _REFITS:
            u, v = 3 * t * (1 - t) * turn * ways[:, run] * np.array([1 - t, t])
            by = handle_changes(u[None], v[None], miss[None], run, _DAMPING)
            by = (handles + by).clip(length / 10, length * 0.7) - handles
            handles += by
            t = (t + (miss - by[0, run] * u - by[1, run] * v).real * slow).clip(0, 1)
    t[starts[1:] - 1] = 1
    # One cubic makes half a circle look square, though it misses by little.
    return cubics, t, np.abs(miss) * np.where(dot(*ways) > _HAIRPIN, 3, 1)[run]
