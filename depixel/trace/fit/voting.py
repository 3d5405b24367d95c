"""Every line and circle that explains a window of cracks pulls those cracks onto itself."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from depixel.arrays import (
    Floats,
    Indices,
    Points,
    chunks,
    ranges,
    repeats,
    starts_of,
    sums,
)
from depixel.trace.faces import Faces
from depixel.trace.fit.arcs import LINE, Arcs
from depixel.trace.fit.chains import Chains
from depixel.trace.fit.runs import LONG
from depixel.trace.guides import Guides

# A window's vote for a crack grows with this power of its width, so that the widest fits decide.
_POWER = 6
# The windows' widths, each about half as wide again. Closer ones cost time, and measure no better.
_WIDTHS = 5, 8, 12, 18, 28, 44, 70, 100
# The cracks of all the windows that vote at once, and share their fits. This bounds the memory.
_CRACKS = 1 << 17
# The largest |t| of a fit that explains its window: ½, and a little for the fit's own error.
_MOST_T = 0.56
# A true edge has an RMS t of 0.29. This limit is what keeps a zigzag from passing for a line.
_MOST_RMS = 0.32
# Over how much of t trust fades from 1 to 0.
_FADE = 0.08
# A line is simpler than a circle, and counts this many times more.
_LINE_BONUS = 9


@dataclass(frozen=True)
class Targets:
    """For each vertex, about the crack that leaves it."""

    shift: Points
    """From its middle to where the edge passes."""
    support: Floats
    """About how wide the windows are that say so."""
    firm: Floats
    """How far its run's claim has prevailed, from 0 to 1."""
    known: Floats
    """The same for the bitmap's own offsets."""


def vote(chains: Chains, claim: Floats, faces: Faces, guides: Guides) -> Targets:
    """The mean of the votes. Windows narrower than a crack's `claim` have none."""
    shift, weight = _count(chains, claim)
    # A claim counts as the windows of its width would. As many as they are wide cover one crack,
    # hence the extra power. Where nothing votes, a crack stays put.
    own = claim ** (_POWER + 1)
    weight += own + (_WIDTHS[0] / 2) ** (_POWER + 1)
    shift = 1j * faces.exit * guides.offset + shift / weight * (1 - guides.weight)
    return Targets(shift, weight ** (1 / (_POWER + 1)), own / weight, guides.weight)


def _count(chains: Chains, claim: Floats) -> tuple[Points, Floats]:
    """For each vertex, the sum of the weighted shifts of its crack, and the sum of the weights."""
    count, first, sizes = len(claim), chains.starts[:-1], np.diff(chains.starts)
    claim = claim[chains.vertices]
    # Of chains that are alike but for a turn, one is counted.
    east = chains.steps * chains.steps[first].conj().repeat(sizes)
    example, kind = repeats(chains.starts, east, chains.offsets, claim, chains.closed.repeat(sizes))

    shift, weight = np.zeros(len(claim), complex), np.zeros(len(claim))
    hopeful = np.ones(count, bool)
    for narrower, widest in pairwise((_WIDTHS[0] - 1, *_WIDTHS)):
        start, width, ends = _windows(chains, example[chains.lengths[example] > narrower], widest)
        # A window is tried only if the narrower ones at its two ends nearly fitted.
        head, tail = chains.vertices[start], chains.vertices[start + width - narrower]
        (tried,) = (hopeful[head] & hopeful[tail]).nonzero()
        if not len(tried):
            break
        hopeful = np.zeros(count, bool)
        for batch in chunks(len(tried), _CRACKS // widest):
            at = tried[batch]
            votes = _votes(chains, claim, start[at], width[at], ends[at])
            np.add.at(shift, votes.cracks, votes.shift)
            np.add.at(weight, votes.cracks, votes.weight)
            hopeful[head[at]] = votes.worst < _MOST_T + _FADE

    source = ranges(first[example[kind]], sizes)
    shift = (shift * chains.steps.conj())[source] * chains.steps
    # An empty bincount has whole numbers.
    total = np.bincount(chains.vertices, weight[source], count) + 0.0
    return sums(chains.vertices, shift, count), total


class _Votes(NamedTuple):
    cracks: Indices
    shift: Points
    weight: Floats
    """For each vote: where in the chains it goes, its weighted shift, and its weight."""
    worst: Floats
    """For each window, the largest |t| of its better fit."""


def _votes(chains: Chains, claim: Floats, first: Indices, width: Indices, ends: Indices) -> _Votes:
    """What some windows say of their cracks. Tables have the axes (crack, window)."""
    example, kind = chains.kinds(first, width)
    arcs = chains.fit(first[example], width[example])
    trust = _trust(arcs, width[example])
    shifts, weights = arcs.shifts(trust), trust.sum(axis=0)

    cracks = chains.windows(first, width)
    is_claimed = claim[cracks].max(axis=0) > width
    # Inside a long run a window would only repeat the run's claim, at great cost.
    in_a_run = np.abs(chains.points[cracks[-1]] - chains.points[first]) == width - 1
    (voting,) = ((weights[kind] > 0) & ~is_claimed & ~(in_a_run & (width > LONG))).nonzero()

    # From here on the axes are (window, crack).
    say = _bumps()[width[voting], ends[voting], : len(cracks)]
    shift = say * shifts.T[kind[voting]] * chains.steps[first[voting], None]
    weight = say * weights[kind[voting], None]
    worst = arcs.worst.min(axis=0)[kind]
    return _Votes(cracks.T[voting].ravel(), shift.ravel(), weight.ravel(), worst)


def _windows(chains: Chains, chain: Indices, widest: int) -> tuple[Indices, Indices, Indices]:
    """Where some chains' windows start, how wide they are, and which ends of their chain they
    touch: 1 for the first plus 2 for the last. A chain that is too short is taken whole."""
    length, is_open = chains.lengths[chain], ~chains.closed[chain]
    width = np.minimum(widest, length)
    count = length - is_open * (width - 1)
    starts = starts_of(count)
    ends = np.zeros(starts[-1], np.intp)
    ends[starts[:-1]] = is_open
    ends[starts[1:] - 1] += 2 * is_open
    return ranges(chains.starts[chain], count), width.repeat(count), ends


def _trust(arcs: Arcs, width: Indices) -> Floats:
    """The weight of each fit. It fades rather than ends, so no rounding error can tip it."""
    trust: Floats = width.astype(float) ** _POWER
    for slack in _MOST_T - arcs.worst, _MOST_RMS - arcs.rms:
        trust = trust * np.minimum(np.maximum(slack / _FADE + 0.5, 0), 1)
    trust[LINE] *= _LINE_BONUS
    return trust


@cache
def _bumps() -> Floats:
    """A window's say over each of its cracks, by width, ends and place: sin², so that windows
    blend. One at an end of its chain also speaks for those that would hang over that end."""
    bumps = np.zeros((_WIDTHS[-1] + 1, 4, _WIDTHS[-1]))
    width, place = np.tril_indices(_WIDTHS[-1] + 1, -1)
    phase = (place + 0.5) / width
    bump = np.sin(np.pi * phase) ** 2
    so_far = width * (phase / 2 - np.sin(2 * np.pi * phase) / (4 * np.pi))
    for ends, say in enumerate([bump, (width + bump) / 2 - so_far, so_far + bump / 2, width / 2]):
        bumps[width, ends, place] = say
    return bumps
