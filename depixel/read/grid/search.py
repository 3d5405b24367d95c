"""The search for the lines between art pixels, along one side.

The spectrum of the edges proposes pitches. Lines are laid at each: evenly, and following the edges.
They are judged by shrinking the sampled rows and enlarging them again, which on the true lines
loses far less than half an art pixel off them.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from depixel.arrays import Floats, Indices, Mask
from depixel.read.grid import filters
from depixel.read.grid.filters import Filter
from depixel.read.grid.lattice import SLACK, Axis
from depixel.read.grid.side import Side

_LEAST_EXACT, _LEAST_PITCH, LEAST_DRIFTING = 1.45, 1.98, 4
"""The finest grids: 1.5 and 2, less the error of measuring them, and one with room to drift."""

_PERIODS = 5
"""The fewest art pixels, from the first edge to the last, in which a rhythm can show."""

LEAST_COUNT = 10
"""The fewest art pixels along a side of a copy that is not exact."""

_OVERSAMPLING = 16
"""A spectrum's steps are so fine that the nearest drifts by 1/32 period over the whole length."""

_DEPTH = 0.2
"""How far sharp edges must gather on a grid's lines, from 0 to 1. Most native scenes stay under.
Along a long side, where chance does less, less is asked."""

_STIFFNESS = 4
"""Sets the cost of an uneven step: a third more than the pitch costs a third of a strong edge."""

_POOR = 0.35
"""A residual that rules lines out. Native scenes measure about 1."""

_OBLONG = 8
"""The cuts that it takes to prefer pixels twice as wide as high to square ones."""

_PLAINER = 1.15
"""Less plain lines have to be this much better, since they have more freedom to fit noise."""


@dataclass(frozen=True)
class Fit:
    axis: Axis
    how: Filter = filters.NEAREST
    residual: float = 0.0
    """The error on these lines over that half an art pixel off them; 0 if nothing is lost."""

    @property
    def is_whole(self) -> bool:
        """Whether each art pixel was just repeated, the same number of times."""
        return not (self.residual or self.axis.spread or self.axis.pitch % 1)

    @property
    def flaws(self) -> float:
        """What it loses and how uneven it is, in halvings of the pitch that would be as bad."""
        axis = self.axis
        return 8 * self.residual + 3 * axis.spread / axis.pitch + 0.1 * bool(axis.pitch % 1)


def ranked(sides: tuple[Side, Side]) -> list[tuple[Fit, Fit]]:
    """Likely lines across and down: the coarsest that lose little first, and square if in doubt."""
    # Only an exact copy can show that it was enlarged along one side alone.
    proposed = [1.0] * any(side.is_sparse for side in sides)
    for pitch in (pitch for side in sides for pitch in _pitches(side)):
        if pitch > 1 and all(abs(1 / pitch - 1 / p) * sides[0].length > 0.02 for p in proposed):
            proposed.append(pitch)

    def worth(pair: tuple[Fit, Fit]) -> float:
        x, y = (f.axis.pitch for f in pair)
        flaws = pair[0].flaws + pair[1].flaws
        # A few cuts may all lie on every second line by chance.
        doubt = 0.7 if any(f.residual for f in pair) else _OBLONG / len(sides[y > x].cuts)
        return math.log2(x * y) - flaws - doubt * min(1, 6 * abs(math.log2(x / y)))

    across = _candidates(sides[0], proposed)
    pairs = product(across, _candidates(sides[1], proposed) if across else ())
    possible = (
        (x, y)
        for x, y in pairs
        if min(x.axis.pitch, y.axis.pitch) > 1
        or (x.is_whole and y.is_whole and x.axis.pitch != y.axis.pitch)
    )
    return sorted(possible, key=worth, reverse=True)


def _candidates(side: Side, pitches: list[float]) -> list[Fit]:
    """The best lines for each number of art pixels."""
    # At a fine pitch, sharp edges that are off the lines can all pass for rules beside them.
    least = LEAST_DRIFTING - SLACK if side.is_sparse else _LEAST_PITCH
    found = [fit(side, pitch) for pitch in pitches if pitch * _PERIODS < side.length]
    found = [f for f in found if not f.residual or (f.residual < _POOR and f.axis.pitch >= least)]
    # Lines that drift can bend to a caption's letters, so they have to be twice as good.
    found.sort(key=lambda f: f.flaws * (2 if f.axis.spread and f.residual else 1), reverse=True)
    return list({f.axis.count: f for f in found}.values())


def _pitches(side: Side) -> list[float]:
    """The pitches at which edges, or the bends of a smooth filter, recur."""
    smooth = side.is_smooth
    # A smooth filter leaves no ripple at a pitch of two, where the two halves of a pixel are alike.
    found = [2.0] * smooth
    if side.is_sparse:
        found.append(float(np.gcd.reduce(np.diff(side.cuts))))
    for profile in [side.edges, side.bends] if smooth else [side.edges]:
        profile = np.trim_zeros(profile)
        size = _OVERSAMPLING << len(profile).bit_length()
        depth = np.abs(np.fft.fft(profile - profile.sum() / max(len(profile), 1), size))
        depth /= profile.sum() + 1e-9
        at = np.arange(size)
        fewest = max(
            _PERIODS / max(len(profile), 1), (not side.is_sparse) * LEAST_COUNT / side.length
        )
        possible = (at >= fewest * size) & (at * _LEAST_PITCH <= size)
        # Drift smears a peak, so the power is also gathered from 8% on either side.
        total = np.cumsum(depth**2)
        low, high = (at / 1.08).astype(int), (at * 1.08).astype(int).clip(0, size - 1)
        smeared = np.sqrt((total[high] - total[low]) / (high - low + 1))
        sharp = _peaks(depth, possible & (depth > min(_DEPTH, 4 / side.span**0.5)))
        broad = _peaks(smeared, possible & (at * LEAST_DRIFTING <= size)) if len(sharp) else sharp
        # Sharp edges make all harmonics about equally strong, so try the lowest too.
        found += [
            size / k for k in (*sharp[:3], *np.sort(sharp)[:2], *broad[:1], *np.sort(broad)[:1])
        ]
    # Whole pixels give a pitch under two the spectrum of one over it: 1.5 that of 3.
    aliases = [p / (p - 1) for p in found if side.is_sparse and p > 2]
    return found + [p for p in aliases if p >= _LEAST_EXACT]


def fit(side: Side, pitch: float, stated: bool = False) -> Fit:
    """The best lines of about this pitch or, if it is `stated`, of this very one."""
    if pitch == 1:
        return Fit(Axis.regular(side.length, 1))
    laid = list(_laid(side, pitch, stated))
    for axis in laid if side.is_sparse else ():
        if exact := _holding(side.cuts, axis):
            return Fit(exact)
    sharp = _judged(side, laid, [filters.NEAREST])
    # No resizer drifts, and lines that were asked for may do so only for a good reason.
    even = [axis for axis in laid if not axis.spread]
    if stated and sharp.residual > _POOR:
        sharp = _judged(side, even, [filters.NEAREST])
    fits = [sharp, _judged(side, even, filters.SMOOTH)] if side.is_smooth else [sharp]
    return min(fits, key=lambda f: f.residual)


def _judged(side: Side, laid: list[Axis], hows: Sequence[Filter]) -> Fit:
    """The best of these lines, going by the first filter, and the best filter on them."""
    axis = min(laid, key=lambda a: _errors(side, a, hows[0]).mean() * _PLAINER ** laid.index(a))
    errors, how = min(((_errors(side, axis, h), h) for h in hows), key=lambda pair: pair[0].sum())
    centres = axis.at(0.5)
    off = replace(axis, lines=np.r_[centres[0] - axis.pitch, centres, centres[-1] + axis.pitch])
    # Beside a sharp line, an error is only a soft edge or a rule.
    on, beside = (
        np.average(squares, weights=np.sin(np.pi * a.places) ** 4 + 1e-9 + how.smooth)
        for a, squares in ((axis, errors), (off, _errors(side, off, how)))
    )
    return Fit(axis, how, float(on / beside))


def _peaks(strength: Floats, possible: Mask) -> Indices:
    """The local maxima that are at least half the highest, highest first."""
    inner = strength[1:-1]
    peaks = (inner > strength[:-2]) & (inner >= strength[2:]) & possible[1:-1]
    found = 1 + np.flatnonzero(peaks & (inner > inner[peaks].max(initial=0) / 2))
    return found.take(np.argsort(-strength[found], kind="stable"))


def _laid(side: Side, pitch: float, stated: bool) -> Iterator[Axis]:
    """Lines of about this pitch, the plainest first."""
    length = side.length
    # A measured pitch can be out by half an art pixel between the first edge and the last.
    leeway = SLACK if stated else (pitch / 2 + SLACK) * length / side.span

    def placed(step: float) -> Iterator[Axis]:
        offsets = [_phase(side.edges, step)]
        if side.is_smooth:
            offsets.append(_phase(side.bends, step) + 0.5 + step / 2)
        for offset in dict.fromkeys(o if step % 1 else round(2 * o) / 2 for o in offsets):
            yield Axis.regular(length, step, offset, min(max(step / 4, SLACK), 4 * SLACK))

    whole = not stated and abs(round(pitch) - pitch) * length / pitch <= leeway
    if whole and side.is_sparse:
        yield from placed(round(pitch))
    for count in sorted({max(math.floor(length / pitch), 1), math.ceil(length / pitch)}):
        if abs(count * pitch - length) <= leeway:
            yield Axis.regular(length, length / count)
    if whole and not side.is_sparse:
        yield from placed(round(pitch))
    yield from placed(_tightened(side, pitch) if side.is_sparse and not stated else pitch)
    cuts = _followed(side.edges, pitch) if LEAST_DRIFTING <= pitch < length / _PERIODS else ()
    if len(cuts) >= _PERIODS:
        axis = Axis.through(length, np.asarray(cuts), pitch)
        if not stated or abs(axis.pitch / pitch - 1) < 0.1:
            yield axis


def _phase(profile: Floats, pitch: float) -> float:
    """The offset of the lines, `pitch` apart, round which the profile gathers."""
    turn = profile @ np.exp(2j * np.pi / pitch * np.arange(len(profile)))
    return float(np.angle(turn)) / (2 * np.pi) * pitch


def _tightened(side: Side, pitch: float) -> float:
    """The pitch nearby at which the worst cut is nearest to its line."""
    cuts = side.cuts
    numbers = np.rint((cuts - _phase(side.edges, pitch)) / pitch)
    trials = pitch + np.linspace(-1, 1, 401) / (1 + np.ptp(numbers))
    return float(trials[np.ptp(cuts - trials[:, None] * numbers, axis=1).argmin()])


def _followed(edges: Floats, pitch: float) -> Indices:
    """The edges on the path of steps near the pitch that gathers most edge for least unevenness.

    This is dynamic programming as in Ellis, "Beat Tracking by Dynamic Programming" (2007).
    """
    gains = edges / (edges.max() + 1e-9)
    steps = np.arange(math.ceil(0.6 * pitch), math.ceil(1.5 * pitch))
    costs = _STIFFNESS * np.log(steps / pitch) ** 2
    # The path starts anywhere in a blank stretch before the picture, and ends in one after it.
    gains = np.pad(gains, steps[-1])
    totals, before = gains.copy(), np.zeros(len(gains), int)
    for first in range(steps[-1], len(gains), steps[0]):
        here = np.arange(first, min(first + steps[0], len(gains)))
        offers = totals[here[:, None] - steps] - costs
        totals[here] += offers.max(axis=1)
        before[here] = here - steps[offers.argmax(axis=1)]
    path = [len(gains) - 1 - int(totals[: -steps[-1] : -1].argmax())]
    while before[path[-1]]:
        path.append(before[path[-1]])
    lines = np.array(path[::-1])
    lines = lines[gains[lines] > 0] - steps[-1]
    # An edge at the very end of the file is a frame or a sliver.
    return np.compress(np.abs(lines - len(edges) / 2) < (len(edges) - pitch) / 2, lines)


def _holding(cuts: Indices, axis: Axis) -> Axis | None:
    """The axis moved so that each cut rounds to a line of its own, if that can be done."""
    # Resizers round an edge to the nearest pixel, or up, which is half a pixel on.
    for shift in (0, 0.5):
        numbers = np.searchsorted(axis.at(0.5), cuts - shift)
        errors = cuts - axis.lines[numbers]
        low, high = errors.max(initial=-np.inf) - SLACK, errors.min(initial=np.inf) + SLACK
        # At a whole pitch all cuts round the same way. Were ties allowed, 2 would hold any cuts.
        tied = abs(axis.pitch - round(axis.pitch)) * len(cuts) < SLACK and high - low < 0.01
        if low <= high and not tied and np.diff(numbers).all():
            if axis.spread:
                return axis
            return Axis.regular(axis.length, axis.pitch, axis.lines[0] + np.clip(0, low, high))
    return None


def _errors(side: Side, axis: Axis, how: Filter) -> Floats:
    """At each x, the mean square of what shrinking and enlarging again does not bring back."""
    errors = side.values - filters.enlarged(filters.shrunk(side.values, axis, how), axis, how)
    # A level of rounding is always there, or a plain gradient would fit anything.
    return np.einsum("ijk,ijk->i", errors, errors) / errors[0].size + 0.25
