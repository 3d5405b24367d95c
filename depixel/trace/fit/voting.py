"""Every line and circle that explains a window of cracks pulls those cracks onto itself."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from depixel.arrays import batches, chunks, ranges, starts_of, sums
from depixel.kinds import Floats, Indices, Points
from depixel.trace.evidence import Evidence
from depixel.trace.faces import Faces
from depixel.trace.fit.arcs import LINE, Arcs
from depixel.trace.fit.chains import Chains

# A window's vote for a crack grows with this power of its width, so that the widest fits decide.
_POWER = 5
# The widths, about a quarter apart. A level only tries windows whose parts nearly fitted before.
_LEVELS = ((4, 5, 6), (8, 10), (13, 16, 20), (25, 32, 40), (52, 70), (100,))
_NARROWEST, _WIDEST = _LEVELS[0][0], _LEVELS[-1][-1]
# Windows that share their fits. More would save little, and hold too many fits at once.
_WINDOWS = 1 << 17
# The largest |t| of a fit that explains its window: ½, and a little for the fit's own error.
_MOST_T = 0.56
# A true edge has an RMS t of 0.29. This limit is what keeps a zigzag from passing for a line.
_MOST_RMS = 0.305
# Over how much of t trust fades from 1 to 0.
_FADE = 0.12
# A line is simpler than a circle, and counts this many times more.
_LINE_BONUS = 10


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
    weight += own + (_NARROWEST / 2) ** (_POWER + 1)
    shift = 1j * faces.exit * evidence.offset + shift / weight * (1 - evidence.weight)
    return Targets(shift, weight ** (1 / (_POWER + 1)), own / weight, evidence.weight)


def _count(chains: Chains, claim: Floats) -> tuple[Points, Floats]:
    """For each vertex, the sum of the weighted shifts of its crack, and the sum of the weights."""
    count, size = len(claim), len(chains.vertices)
    claim = claim[chains.vertices]
    shift, weight = np.zeros(size, complex), np.zeros(size)
    failures, known = starts_of(np.zeros(size, bool)), _NARROWEST - 1
    for widths in _LEVELS:
        first, width, ends = _windows(chains, known, widths)
        hopeful = failures[first + width - known + 1] == failures[first]
        first, width, ends = first[hopeful], width[hopeful], ends[hopeful]
        if not len(first):
            break
        worst = np.concatenate(
            [
                _cast(chains, claim, first[part], width[part], ends[part], shift, weight)
                for part in chunks(len(first), _WINDOWS)
            ]
        )
        known = widths[-1]
        passed = np.zeros(count, bool)
        passed[chains.vertices[first[(worst < _MOST_T + _FADE) & (width == known)]]] = True
        failures = starts_of(~passed[chains.vertices])
    # An empty bincount has whole numbers.
    return sums(chains.vertices, shift, count), np.bincount(chains.vertices, weight, count) + 0.0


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
    trusted = np.flatnonzero((trust[kind] > 0) & ((reach < width - 1) | (width <= _LEVELS[1][-1])))
    for batch, _, starts in batches(starts_of(width[trusted])):
        voting = trusted[batch]
        n = width[voting]
        at = ranges(first[voting], n)
        place = at - first[voting].repeat(n)
        allowed = np.maximum.reduceat(claim[at], starts[:-1]) <= n
        bump = _bumps().take(((4 * n + ends[voting]) * _WIDEST).repeat(n) + place)
        pull = pulls[pull_starts[kind[voting]].repeat(n) + place]
        np.add.at(shift, at, bump * pull * (chains.steps[first[voting]] * allowed).repeat(n))
        np.add.at(weight, at, bump * (trust[kind[voting]] * allowed).repeat(n))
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


def _windows(
    chains: Chains, narrower: int, widths: tuple[int, ...]
) -> tuple[Indices, Indices, Indices]:
    """Where the windows start, how wide they are, and which ends of their chain they touch:
    1 for the first plus 2 for the last.

    A chain too short for one width but longer than the one before is taken whole.
    """
    level, chain = np.nonzero(chains.lengths > np.array([narrower, *widths[:-1]])[:, None])
    length, closed = chains.lengths[chain], chains.closed[chain]
    width = np.minimum(np.array(widths)[level], length)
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
    bumps = np.zeros((_WIDEST + 1, 4, _WIDEST))
    width, place = np.tril_indices(_WIDEST + 1, -1)
    phase = (place + 0.5) / width
    bump = np.sin(np.pi * phase) ** 2
    so_far = width * (phase / 2 - np.sin(2 * np.pi * phase) / (4 * np.pi))
    for ends, say in enumerate([bump, (width + bump) / 2 - so_far, so_far + bump / 2, width / 2]):
        bumps[width, ends, place] = say
    return bumps
