"""Every line and circle that explains a window of cracks pulls those cracks onto itself."""

import numpy as np

from depixel.arrays import Array, owners, ranges, starts_of, sums
from depixel.trace.fit.arcs import LINE, MOST_T, Arcs
from depixel.trace.fit.pieces import Pieces

POWER = 4
"""A window's vote for a crack grows with this power of its width."""

# The widths. A batch only tries windows whose parts nearly fitted in the batch before.
_BATCHES = ((4, 5, 6), (8, 10), (13, 16, 20), (25, 32, 40), (50, 64), (80, 100, 128))
_NEARLY = MOST_T + 0.1
# A true edge has an RMS t of 0.29. This limit is what keeps a zigzag from passing for a line.
_MOST_RMS = 0.33
# Over how much of t, and of its RMS, trust fades from 1 to 0.
_T_FADE, _RMS_FADE = 0.06, 0.04
# Short windows fit by chance: their limits are lower by this over the width, for (line, circle).
_T_CAUTION, _RMS_CAUTION = np.array([[0.3], [0.5]]), np.array([[0.1], [0.4]])
# A line is simpler than a circle and counts this many times more, from this width on.
_LINE_BONUS, _LINE_WIDTH = 6, 14

# An odd multiplier has an inverse modulo 2**64, so any window's hash comes from two prefix sums.
_HASH = 0x9E3779B97F4A7C15


def vote(pieces: Pieces, claim: Array) -> tuple[Array, Array]:
    """For each stop, the sum of the weighted shifts of its crack, and the sum of the weights."""
    count, size = len(claim), len(pieces.stops)
    claim = claim[pieces.stops]
    turns = (pieces.steps[1:] * pieces.steps[:-1].conj()).imag + 2
    powers, inverses = (
        np.cumprod(np.full(size, base, np.uint64)) for base in (_HASH, pow(_HASH, -1, 1 << 64))
    )
    prefix = np.append(np.uint64(0), np.cumsum(turns.astype(np.uint64) * powers[:-1]))
    shift, weight = np.zeros(count, complex), np.zeros(count)
    failures, known = np.zeros(size + 1, np.intp), _BATCHES[0][0] - 1
    for widths in _BATCHES:
        first, width, ends = _windows(pieces, known, widths)
        hopeful = failures[first + width - known + 1] == failures[first]
        first, width, ends = first[hopeful], width[hopeful], ends[hopeful]
        if not len(first):
            break
        # A fit depends only on the window's turns, so each distinct window is fitted once.
        code = (prefix[first + width - 1] - prefix[first]) * inverses[first]
        codes, kind = np.unique(code, return_inverse=True)
        example = np.empty(len(codes), np.intp)
        example[kind] = np.arange(len(kind))
        arcs = pieces.fit(first[example], width[example])
        starts = starts_of(width[example])
        window = owners(starts)
        trust = _trust(arcs, width[example])
        # Turned back to a common heading, so that every window of the kind can use them.
        pulls = (trust[:, window] * arcs.shift).sum(axis=0)
        pulls *= pieces.steps[first[example]].conj()[window]
        trust = trust.sum(axis=0)

        voting = np.flatnonzero(trust[kind] > 0)
        n = width[voting]
        at, source = ranges(first[voting], n), ranges(starts[kind[voting]], n)
        allowed = np.maximum.reduceat(claim[at], starts_of(n)[:-1]) <= n
        bump = _bumps(starts, window)[ends[voting].repeat(n), source]
        heading = (pieces.steps[first[voting]] * allowed).repeat(n)
        shift += sums(pieces.stops[at], bump * pulls[source] * heading, count)
        weight += np.bincount(
            pieces.stops[at], bump * (trust[kind[voting]] * allowed).repeat(n), count
        )

        known = widths[-1]
        passed = np.zeros(count, bool)
        nearly = (arcs.worst.min(axis=0) < _NEARLY)[kind] & (width == known)
        passed[pieces.stops[first[nearly]]] = True
        failures = starts_of(~passed[pieces.stops])
    return shift, weight


def _windows(pieces: Pieces, narrower: int, widths: tuple[int, ...]) -> tuple[Array, Array, Array]:
    """Where the windows start, how wide they are, and which ends of their piece they touch.

    A piece too short for one width but longer than the one before is taken whole.
    """
    level, piece = np.nonzero(pieces.lengths > np.array([narrower, *widths[:-1]])[:, None])
    length, closed = pieces.lengths[piece], pieces.closed[piece]
    width = np.minimum(np.array(widths)[level], length)
    count = np.where(closed, length, length - width + 1)
    starts = starts_of(count)
    ends = np.zeros(starts[-1], np.intp)
    ends[starts[:-1]] += ~closed
    ends[starts[1:] - 1] += 2 * ~closed
    return ranges(pieces.starts[piece], count), width.repeat(count), ends


def _trust(arcs: Arcs, width: Array) -> Array:
    """The weight of each fit. It fades rather than stops, so no rounding error can tip it."""
    trust: Array = width.astype(float) ** POWER
    for slack, fade in (
        (MOST_T - _T_CAUTION / width - arcs.worst, _T_FADE),
        (_MOST_RMS - _RMS_CAUTION / width - arcs.rms, _RMS_FADE),
    ):
        trust = trust * np.minimum(np.maximum(slack / fade + 0.5, 0), 1)
    trust[LINE] *= _LINE_BONUS * np.minimum(width / _LINE_WIDTH, 1) ** 2
    return trust


def _bumps(starts: Array, window: Array) -> Array:
    """A window's say over each of its cracks: sin², so that windows blend.

    The rows are for a window that touches no end of its piece, the first, the last and both.
    One at an end also speaks for those that would hang over it.
    """
    width = np.diff(starts)[window]
    phase = (np.arange(starts[-1]) - starts[window] + 0.5) / width
    bump = np.sin(np.pi * phase) ** 2
    so_far = width * (phase / 2 - np.sin(2 * np.pi * phase) / (4 * np.pi))
    return np.stack([bump, width / 2 - so_far + bump / 2, so_far + bump / 2, width / 2])
