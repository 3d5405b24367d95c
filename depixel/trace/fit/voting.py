"""Every line and circle that explains a window of cracks pulls those cracks onto itself."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from depixel.arrays import (
    Floats,
    Indices,
    Points,
    batches,
    chunks,
    distinct_lists,
    ranges,
    starts_of,
    sums,
)
from depixel.trace.evidence import Evidence
from depixel.trace.faces import Faces
from depixel.trace.fit.arcs import LINE, Arcs
from depixel.trace.fit.chains import Chains
from depixel.trace.fit.runs import LONG

# A window's vote for a crack grows with this power of its width, so that the widest fits decide.
_POWER = 6
# The windows' widths, each about half as wide again. Closer ones cost time, and measure no better.
_WIDTHS = 5, 8, 12, 18, 28, 44, 70, 100
# Windows that share their fits. More would save little, and hold too many fits at once.
_WINDOWS = 1 << 17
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
    """The same for the bitmap's own evidence."""


def vote(chains: Chains, claim: Floats, faces: Faces, evidence: Evidence) -> Targets:
    """The mean of the votes. Windows narrower than a crack's `claim` have none."""
    shift, weight = _count(chains, claim)
    # A claim counts as the windows of its width would. As many as they are wide cover one crack,
    # hence the extra power. Where nothing votes, a crack stays put.
    own = claim ** (_POWER + 1)
    weight += own + (_WIDTHS[0] / 2) ** (_POWER + 1)
    shift = 1j * faces.exit * evidence.offset + shift / weight * (1 - evidence.weight)
    return Targets(shift, weight ** (1 / (_POWER + 1)), own / weight, evidence.weight)


def _count(chains: Chains, claim: Floats) -> tuple[Points, Floats]:
    """For each vertex, the sum of the weighted shifts of its crack, and the sum of the weights."""
    count, size, first = len(claim), len(chains.vertices), chains.starts[:-1]
    claim, sizes = claim[chains.vertices], np.diff(chains.starts)
    # Of chains that are alike but for a turn, one is counted.
    east = chains.steps * chains.steps[first].conj().repeat(sizes)
    marks = (
        east.real
        + np.pi * east.imag
        + np.e * chains.offsets
        + claim
        + chains.closed.repeat(sizes) / 7
    )
    example, kind = distinct_lists(marks, chains.starts)

    shift, weight = np.zeros(size, complex), np.zeros(size)
    hopeful = np.ones(size, bool)
    for narrower, widest in pairwise((_WIDTHS[0] - 1, *_WIDTHS)):
        start, width, ends = _windows(chains, example[chains.lengths[example] > narrower], widest)
        # A window is tried only if the narrower ones at its two ends nearly fitted.
        tried = np.flatnonzero(hopeful[start] & hopeful[start + width - narrower])
        if not len(tried):
            break
        passed = np.zeros(count, bool)
        for part in chunks(len(tried), _WINDOWS):
            at = tried[part]
            worst = _cast(chains, claim, start[at], width[at], ends[at], shift, weight)
            passed[chains.vertices[start[at]]] = worst < _MOST_T + _FADE
        hopeful = passed[chains.vertices]

    source = ranges(first[example[kind]], sizes)
    shift = shift[source] * chains.steps[source].conj() * chains.steps
    # An empty bincount has whole numbers.
    total = np.bincount(chains.vertices, weight[source], count) + 0.0
    return sums(chains.vertices, shift, count), total


def _cast(
    chains: Chains,
    claim: Floats,
    first: Indices,
    width: Indices,
    ends: Indices,
    shift: Points,
    weight: Floats,
) -> Floats:
    """Add some windows' votes to `shift` and `weight`, and give their better fits' worst |t|."""
    example, kind = chains.kinds(first, width)
    trust, worst, pulls = _opinions(chains, first[example], width[example])
    pull_starts = starts_of(width[example])
    # Inside a long run a window would only repeat the run's claim, at great cost.
    reach = np.abs(chains.points[first + width - 1] - chains.points[first])
    trusted = np.flatnonzero((trust[kind] > 0) & ((reach != width - 1) | (width <= LONG)))
    for batch, _, starts in batches(starts_of(width[trusted]), 4):
        voting = trusted[batch]
        allowed = np.maximum.reduceat(claim[ranges(first[voting], width[voting])], starts[:-1])
        voting = voting[allowed <= width[voting]]
        n = width[voting]
        at = ranges(first[voting], n)
        bump = _bumps().take(at + ((4 * n + ends[voting]) * _WIDTHS[-1] - first[voting]).repeat(n))
        pull = pulls[at + (pull_starts[kind[voting]] - first[voting]).repeat(n)]
        np.add.at(shift, at, bump * pull * chains.steps[first[voting]].repeat(n))
        np.add.at(weight, at, bump * trust[kind[voting]].repeat(n))
    each: Floats = worst[kind]
    return each


def _opinions(chains: Chains, first: Indices, width: Indices) -> tuple[Floats, ...]:
    """Each window's weight and its better fit's worst |t|, and each crack's weighted shift."""
    parts = []
    for starts, arcs in chains.fit(first, width):
        widths = starts[1:] - starts[:-1]
        trust = _trust(arcs, widths)
        pulls = 1j * (trust.repeat(widths, axis=1) * arcs.distance * arcs.heading).sum(axis=0)
        parts.append((trust.sum(axis=0), arcs.worst.min(axis=0), pulls))
    return tuple(np.concatenate(part) for part in zip(*parts, strict=True))


def _windows(chains: Chains, chain: Indices, widest: int) -> tuple[Indices, Indices, Indices]:
    """Where some chains' windows start, how wide they are, and which ends of their chain they
    touch: 1 for the first plus 2 for the last. A chain that is too short is taken whole."""
    length, closed = chains.lengths[chain], chains.closed[chain]
    width = np.minimum(widest, length)
    count = np.where(closed, length, length - width + 1)
    starts = starts_of(count)
    ends = np.zeros(starts[-1], np.intp)
    ends[starts[:-1]] += ~closed
    ends[starts[1:] - 1] += 2 * ~closed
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
