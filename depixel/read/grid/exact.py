"""The grid of a nearest-neighbour enlargement: every change of colour lies on one of its lines."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from depixel.kinds import Floats, Indices
from depixel.read.grid.lattice import SLACK, Axis, Grid, peaks, phase, spectra

LEAST_PITCH = 1.45
"""One and a half, less the rounding of a small file's size. Below it a native sheet's blank
columns can pass for the repeated ones of an enlargement."""

EVIDENCE = 12
"""In bits: one native picture in 4,096 would have its cuts on such a grid by chance."""

_TRIES = 6
"""Peaks of the spectrum to try: the pitch and its alias, each with a neighbour on either side."""


def find(cuts: tuple[Indices, Indices], size: tuple[int, int]) -> Grid | None:
    """The grid that holds all cuts, if chance does not explain it.

    A cut is an x, or a y, at which a whole column, or row, differs from the one before; each side
    has at least two.
    """
    gaps = [np.diff(places) for places in cuts]
    count = sum(map(len, gaps))
    whole = int(np.gcd.reduce(np.concatenate(gaps)))
    if whole > 1:
        x, y = (Axis(n, whole, int(c[0]) % whole) for n, c in zip(size, cuts, strict=True))
        return Grid(x, y) if count * math.log2(whole) >= EVIDENCE else None
    # Four cuts in a row would need a pitch under 4/3; nearly all native art leaves here.
    if any((places[3:] - places[:-3] == 3).any() for places in cuts):
        return None
    least = min(int(part.min()) for part in gaps)
    # A free pitch can be bent to fit: about as many differ as the file has pixels along a side.
    needed = EVIDENCE + math.log2(max(size))
    for pitch in _pitches(cuts, least):
        if count * math.log2(pitch) >= needed and (
            grid := _filled(cuts, size, pitch) or _cropped(cuts, size, pitch)
        ):
            return grid
    return None


def place(cuts: tuple[Indices, Indices], size: tuple[int, int], pitch: float) -> Grid | None:
    """The grid of a known pitch, if the file is a plain resize by it and nothing else."""
    if not all(map(len, cuts)):
        return None
    grid = _filled(cuts, size, pitch)
    if grid and all(abs(axis.count * pitch - axis.length) < 1 for axis in (grid.x, grid.y)):
        return grid
    return None


def _pitches(cuts: tuple[Indices, Indices], least: int) -> list[float]:
    """Likely pitches, coarsest first. The narrowest gap is one art pixel, rounded up or down."""
    frequencies, amplitudes = spectra([np.bincount(places) for places in cuts])
    found = frequencies[peaks(amplitudes.sum(axis=0))]
    possible = (found * (least + 1) > 1) & (found * max(least - 1, LEAST_PITCH) < 1)
    return sorted((1 / found[possible][:_TRIES]).tolist(), reverse=True)


def _filled(cuts: tuple[Indices, Indices], size: tuple[int, int], pitch: float) -> Grid | None:
    """A grid of about this pitch that holds the cuts and has whole art pixels at both ends."""

    def axes(places: Indices, length: int) -> Iterator[Axis]:
        counts = sorted({max(math.floor(length / pitch), 1), math.ceil(length / pitch)})
        # Resizers round an edge to the nearest pixel, or up, which is half a pixel on.
        for count, shift in product(counts, (0, 0.5)):
            lines = np.rint((places - shift) * count / length)
            axis = _holding(places, lines, Axis(length, length / count))
            if axis and abs(axis.offset) <= SLACK and lines[0] > 0 and lines[-1] < count:
                yield axis

    for x, y in product(*map(axes, cuts, size)):
        # Rounding each side to whole pixels is all that may set the two pitches apart.
        if abs(x.pitch - y.pitch) <= 1 / x.count + 1 / y.count:
            return Grid(x, y)
    return None


def _cropped(cuts: tuple[Indices, Indices], size: tuple[int, int], pitch: float) -> Grid | None:
    """A grid of about this pitch that holds the cuts, starting anywhere."""
    lines = [np.rint((places - phase(places, 1, pitch)) / pitch) for places in cuts]
    # Close in on the pitch at which the worst cut is nearest to its line.
    reach = 2 / (1 + max(np.ptp(numbers) for numbers in lines))
    for _ in range(4):
        trials = pitch + np.linspace(-reach, reach, 21)
        spreads = [
            np.ptp(c - trials[:, None] * k, axis=1) for c, k in zip(cuts, lines, strict=True)
        ]
        pitch, reach = float(trials[np.maximum(*spreads).argmin()]), reach / 10
    x, y = map(_holding, cuts, lines, (Axis(length, pitch) for length in size))
    return Grid(x, y) if x and y else None


def _holding(cuts: Indices, lines: Floats, axis: Axis) -> Axis | None:
    """The axis moved so that each cut rounds to its own line, if that can be done."""
    errors = cuts - lines * axis.pitch
    low, high = errors.max() - SLACK, errors.min() + SLACK
    # At a whole pitch all cuts round the same way. Were ties allowed, 2 would hold any cuts.
    tied = abs(axis.pitch - round(axis.pitch)) * len(cuts) < SLACK and high - low < 0.01
    if low > high or tied or (lines[1:] == lines[:-1]).any():
        return None
    corner = round((low + high) / 2 / axis.pitch) * axis.pitch
    return Axis(axis.length, axis.pitch, float(np.clip(corner, low, high) - corner))
