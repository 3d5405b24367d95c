"""The grid of an enlargement that was smoothed, compressed or drawn over.

The spectrum of the edges proposes pitches. A proposal is tested by shrinking some rows and columns
and enlarging them again: on the true grid they come back far better than half an art pixel off it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from depixel.kinds import Floats, Pixels
from depixel.read.grid import filters
from depixel.read.grid.filters import Filter
from depixel.read.grid.lattice import SLACK, Axis, Grid, peaks, phase, spectra

LEAST_PITCH = 1.98
"""Two, with room for the spectrum's error: anything finer cannot be told from its alias."""
LEAST_COUNT = 8
"""The fewest art pixels along a side in which a rhythm can show."""

SURE, SUSPECT = 0.3, 0.6
"""Misfits. Most generated enlargements measure under 0.2, and native scenes over 0.8."""

BLURRED, ROUGH = 0.8, 1.2
"""Roughness under which a picture is no art at its own size, and over which no smooth filter has
enlarged it."""

_SIGNIFICANT = 3.0
"""The power of a peak over that of a profile with no rhythm, under which it is not tried."""
_DEPTH = 0.2
"""How far sharp edges must gather on a grid's lines, from 0 to 1. Most native scenes stay under."""
_TRIES = 2
"""How many of the strongest peaks are tried, and of the lowest."""
_HARMONIC = 1.25
"""Pitches closer than this ratio are rival readings of one peak, not harmonics."""
_PLAINER = 1.15
"""A less plain grid has to be this much better, since it has more freedom to fit noise."""
_FAINT, _FAINT_SHARE = 4, 0.2
"""Artists seldom change a channel by so few levels; in a JPEG at least this share of changes do."""
_GLARING = 64
"""An error, in levels, that is lost detail and not noise."""


@dataclass(frozen=True, eq=False)
class Lines:
    """Some of a picture's rows, or columns, and where along them the edges are."""

    values: Floats
    """Premultiplied, with axes (place, line, channel)."""
    slopes: Floats
    """The energy of the first difference at each place between pixels, from 1."""
    bends: Floats
    """That of the second difference at each pixel's centre, from 1.5."""
    grainy: bool
    """Whether many of the differences are as faint as noise."""

    @classmethod
    def of(cls, lines: Pixels) -> "Lines":
        values = filters.premultiplied(np.ascontiguousarray(lines.swapaxes(0, 1)))
        slopes = values[1:] - values[:-1]
        changes = np.count_nonzero(slopes != 0)
        faint = changes - np.count_nonzero(np.abs(slopes) > _FAINT)
        bends = slopes[1:] - slopes[:-1]
        return cls(values, _energy(slopes), _energy(bends), bool(faint > _FAINT_SHARE * changes))


@dataclass(frozen=True)
class Fit:
    grid: Grid
    how: Filter
    error: float
    """The energy of what shrinking and enlarging again does not bring back."""


def roughness(rows: Lines, columns: Lines) -> float:
    """The energy of the second difference over that of the first.

    It is 2 for a sharp edge, 1 for an edge blended over two pixels and 2/3 for a smooth doubling.
    """
    bends = rows.bends.sum() + columns.bends.sum()
    return float(bends / (rows.slopes.sum() + columns.slopes.sum() + 1))


def find(rows: Lines, columns: Lines) -> tuple[Fit, float] | None:
    """The likeliest grid and its misfit: its error over the error half an art pixel off it."""
    sides, rough = (rows, columns), roughness(rows, columns) > ROUGH
    found: list[tuple[Fit, float]] = []
    for pitch in sorted(_pitches(sides, rough), reverse=True):
        # Half the true pitch fits as well as the true one, so a coarser good grid ends the search.
        if any(misfit <= SURE and fit.grid.pitch > _HARMONIC * pitch for fit, misfit in found):
            break
        fit = _best(sides, _grids(sides, pitch, free=True), rough)
        found.append((fit, _misfit(sides, fit)))
    return min(found, key=lambda pair: pair[1], default=None)


def place(rows: Lines, columns: Lines, pitch: float) -> Fit:
    """The best grid of a pitch that is known."""
    return _best((rows, columns), _grids((rows, columns), pitch, free=False), rough=False)


def spoiled(rows: Lines, columns: Lines, fit: Fit) -> float:
    """The share of the art pixels on these lines that hide a finer detail."""
    found = total = 0
    for side, axis in ((rows, fit.grid.x), (columns, fit.grid.y)):
        # Beside a line, an error is a blurred or a rounded edge.
        within = (np.arange(axis.length) + 0.5 - axis.start) % axis.pitch
        inner = np.abs(within - axis.pitch / 2) <= max(axis.pitch / 2 - 1, 0.5)
        errors = np.abs(_errors(side, axis, fit.how)[inner]).max(axis=2)
        found += int(np.count_nonzero(errors > _GLARING))
        total += errors.size
    return found / max(total, 1)


def _energy(values: Floats) -> Floats:
    energy: Floats = np.einsum("ijk,ijk->i", values, values).astype(float)
    return energy


def _pitches(sides: tuple[Lines, Lines], rough: bool) -> list[float]:
    """The pitches at which edges, or the bends of a smooth filter, recur along both sides."""
    shortest = min(len(side.values) for side in sides)
    kinds = [[s.slopes for s in sides]] + ([] if rough else [[s.bends for s in sides]])
    # A smooth filter leaves no ripple at a pitch of two, where the two halves of a pixel are alike.
    pitches = [] if rough else [2.0]
    for profiles in kinds:
        # The root keeps a few strong edges from drowning the rest.
        profiles = [np.sqrt(profile) for profile in profiles]
        ripples = [np.diff(profile) for profile in profiles]
        frequencies, amplitudes = spectra(ripples)
        # Differencing took the trend out, and scaled each frequency by this.
        gain = 2 * np.sin(np.pi * frequencies) + 1e-9
        noise = np.array([[np.sqrt(np.square(ripple).sum())] for ripple in ripples]) + 1e-9
        depth = amplitudes / gain / (np.array([[p.sum()] for p in profiles]) + 1e-9)
        strength = np.sqrt(depth[0] * depth[1])
        clear = (amplitudes / gain / noise).prod(axis=0) * 2 > _SIGNIFICANT
        possible = (frequencies * shortest > LEAST_COUNT - 1) & (frequencies * LEAST_PITCH <= 1)
        found = peaks(strength)
        found = found[(possible & clear & (strength > _DEPTH * rough))[found]]
        found = found[strength[found] > strength[found[:1]].sum() / 2]
        # Sharp edges make all harmonics about equally strong, so try the lowest too.
        for pitch in 1 / frequencies[[*found[:_TRIES], *np.sort(found)[:_TRIES]]]:
            if all(abs(shortest / pitch - shortest / known) > 0.1 for known in pitches):
                pitches.append(float(pitch))
    return pitches


def _grids(sides: tuple[Lines, Lines], pitch: float, free: bool) -> Iterator[Grid]:
    """Grids of this pitch or, if it is `free`, a rounder one nearby; the plainest come first."""
    lengths = [len(side.values) for side in sides]
    x, y = (Axis.filled(length, pitch) for length in lengths)
    # The spectrum's pitch can be out by half an art pixel over the whole length.
    drift = pitch / 2 + SLACK if free else SLACK
    if all(abs(axis.count * pitch - axis.length) <= drift for axis in (x, y)):
        yield Grid(x, y)
    elif not free:
        yield Grid(Axis(x.length, pitch), Axis(y.length, pitch))
    if abs(round(pitch) - pitch) * min(x.count, y.count) <= drift * free:
        for x, y in _placed(sides, round(pitch)):
            yield Grid(*(Axis(a.length, a.pitch, round(a.offset)) for a in (x, y)))
    for x, y in _placed(sides, pitch):
        yield Grid(x, y)


def _placed(sides: tuple[Lines, Lines], pitch: float) -> Iterator[list[Axis]]:
    """The axes with their lines on the edges, and then with their centres on the bends."""
    # An estimate adds its own error to that of rounding.
    slack = min(max(pitch / 4, SLACK), 2 * SLACK)
    for name, first in (("slopes", 1), ("bends", 1.5 + pitch / 2)):
        profiles = [getattr(side, name) for side in sides]
        yield [
            Axis(len(side.values), pitch, phase(first + np.arange(len(p)), p, pitch), slack)
            for side, p in zip(sides, profiles, strict=True)
        ]


def _best(sides: tuple[Lines, Lines], grids: Iterator[Grid], rough: bool) -> Fit:
    usable = [how for how in filters.FILTERS if not (rough and how.smooth)]
    best = None
    for grid in dict.fromkeys(grids):
        fits = (Fit(grid, how, _error(sides, grid, how)) for how in usable)
        fit = min(fits, key=lambda fit: fit.error)
        if best is None or fit.error * _PLAINER < best.error:
            best = fit
    assert best is not None
    return best


def _misfit(sides: tuple[Lines, Lines], fit: Fit) -> float:
    """The misfit along the side where it is worse."""
    shares = []
    for side, axis in zip(sides, (fit.grid.x, fit.grid.y), strict=True):
        off = Axis(axis.length, axis.pitch, axis.offset + axis.pitch / 2)
        on, beside = (_energy(_errors(side, a, fit.how)).sum() for a in (axis, off))
        # A level of rounding counts against both, or a plain gradient would fit anything.
        shares.append(float((on + side.values.size) / (beside + side.values.size)))
    # Whatever is blurred fits a smooth filter fairly well, so that has to be twice as good.
    return max(shares) * (2 if fit.how.smooth else 1)


def _error(sides: tuple[Lines, Lines], grid: Grid, how: Filter) -> float:
    pairs = zip(sides, (grid.x, grid.y), strict=True)
    return float(sum(_energy(_errors(side, axis, how)).sum() for side, axis in pairs))


def _errors(side: Lines, axis: Axis, how: Filter) -> Floats:
    art = filters.shrunk(side.values, axis, how)
    again = filters.enlarged(art, axis, how, np.arange(axis.length))
    errors: Floats = side.values - again
    return errors
