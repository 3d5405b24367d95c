"""The lattice on which smooth colour is worked out, and the flat picture sampled on it."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Floats, Indices, Points, owners, ranges, starts_of
from depixel.scene import Labels, Scene

ZOOM = 3
"""Samples along a pixel's side. With an odd number, one is at its centre and none on its edge."""

# How far a chord may be from its curve, in pixels.
_TOLERANCE = 0.02


@dataclass(frozen=True)
class Field:
    """Smooth colour, as samples of the shaded regions."""

    places: Indices
    """(samples, 2): column and row. Sample k is at (k + ½) / ZOOM."""
    regions: Indices
    colours: Floats
    """(samples, 4) RGBA, not premultiplied."""


NO_FIELD = Field(np.empty((0, 2), np.int32), np.empty(0, np.int32), np.empty((0, 4), np.float32))


@dataclass(frozen=True)
class Crossings:
    """Where boundaries cross the rows of a lattice."""

    rows: Indices
    columns: Floats
    regions: Indices
    """(2, crossings): the region before and the one after."""
    squareness: Floats
    """1 where the boundary is at right angles to the row, and 0 where it runs along it."""


def crossings(scene: Scene, labels: Labels, boundaries: Indices) -> tuple[Crossings, Crossings]:
    """Where some boundaries cross a cell's lattice, and where they cross its transpose."""
    counts = scene.span_starts[boundaries + 1] - scene.span_starts[boundaries]
    spans = scene.spans[ranges(scene.span_starts[boundaries], counts)]
    ends, span = _chords(spans)
    ends = np.round((ends - complex(*labels.origin)) * ZOOM - (0.5 + 0.5j), 6)
    sides = scene.regions.reshape(-1, 2)[boundaries.repeat(counts)[span]].T
    height, width = labels.regions.shape
    return (
        _scan(ends, sides, height * ZOOM),
        _scan(1j * ends.conj(), sides[::-1], width * ZOOM),
    )


def _chords(spans: Points) -> tuple[Points, Indices]:
    """(2, chords): the ends of chords that follow the spans; and the span of each."""
    start, control, end = spans.T
    bend = np.abs(start - 2 * control + end) * (control != start)
    counts = np.ceil(np.sqrt(bend / (4 * _TOLERANCE))).astype(int).clip(1)
    starts = starts_of(counts)
    span = owners(starts)
    t = (np.arange(len(span)) - starts[span] + [[0], [1]]) / counts[span]
    return (1 - t) ** 2 * start[span] + 2 * t * (1 - t) * control[span] + t**2 * end[span], span


def _scan(ends: Points, sides: Indices, height: int) -> Crossings:
    first, last = np.ceil(np.sort(ends.imag, axis=0)).astype(int).clip(0, height)
    rows, chord = ranges(first, last - first), owners(starts_of(last - first))
    start, step = ends[0, chord], (ends[1] - ends[0])[chord]
    columns = start.real + (rows - start.imag) * step.real / step.imag
    regions = np.where(step.imag > 0, sides[:, chord], sides[::-1, chord])
    return Crossings(rows, columns, regions, (step.imag / np.abs(step)) ** 2)


def region_image(across: Crossings, numbers: Indices, shape: Indices) -> Indices:
    """The number of each sample's region. The regions round those crossed must have number 0."""
    changes = np.zeros((shape[0], shape[1] + 1), np.int32)
    columns = np.ceil(across.columns).astype(int).clip(0, shape[1])
    before, after = numbers[across.regions]
    np.add.at(changes, (across.rows, columns), after - before)
    return changes.cumsum(axis=1, dtype=np.int32)[:, :-1]
