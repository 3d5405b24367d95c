"""Curves as short straight segments, and an index that finds the segments near a place."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from depixel import bezier
from depixel.arrays import (
    Indices,
    Mask,
    Points,
    batches,
    chunks,
    owners,
    ranges,
    sorting,
    starts_of,
    whole,
)
from depixel.draw.cubics import handles
from depixel.scene import UNIT

_SAG = 0.03 * UNIT
"""How far a segment may be from its curve, at the very most. An underlap's margins are wider."""

_HALF = (0.5 + 0.5j) * UNIT


def flattened(spans: Points, sag: float = _SAG, longest: float = UNIT) -> tuple[Points, Indices]:
    """The start of each segment along some spans, and each span's first segment."""
    (lead, trail), chord = handles(spans), spans[:, 3] - spans[:, 0]
    cubics = np.column_stack([0 * chord, lead, chord + trail, chord])
    steps, starts = bezier.flattened(cubics, sag, longest)
    # Sixteenths are exact, so nothing that follows depends on where in the picture a shape is.
    return spans[owners(starts), 0] + whole(16 * steps) * (1 / 16), starts


class Segments:
    """Spans as segments no longer than a pixel, sorted by the pixel that holds their middle."""

    def __init__(self, spans: Points) -> None:
        parts = [_segments(spans[part]) for part in chunks(len(spans))]
        ends, counts = (np.hstack(part) for part in zip(*parts, strict=True))
        columns, rows = _pixels((ends[0] + ends[1]) * 0.5)
        self._first = columns.min(), rows.min()
        self._extent = columns.max() + 1 - self._first[0], rows.max() + 1 - self._first[1]
        pixels = (rows - self._first[1]) * self._extent[0] + columns - self._first[0]
        self._starts = starts_of(np.bincount(pixels, minlength=math.prod(self._extent)))
        order, starts = sorting(pixels), starts_of(counts)
        self.ends, self.spans = ends.take(order, axis=1), owners(starts).astype(np.int32)[order]
        """Tails and heads, as two rows; and each segment's span."""
        self.opens = order == starts[self.spans]
        """Whether each is the first of its span."""

    def search(self, low: Points, high: Points) -> "Found":
        """At least the segments that reach into each of some boxes, given by two corners."""
        corners = _pixels(np.array([low - _HALF, high + _HALF + UNIT * (1 + 1j)]))
        (left, right), (top, bottom) = (
            np.minimum(np.maximum(axis - first, 0), extent)
            for axis, first, extent in zip(corners, self._first, self._extent, strict=True)
        )
        heights = bottom - top
        rows = ranges(top, heights) * self._extent[0]
        firsts, stops = (self._starts[rows + side.repeat(heights)] for side in (left, right))
        return Found(starts_of(heights), firsts, stops - firsts)


@dataclass(frozen=True)
class Found:
    """The result of a search, as runs of segments: one for each row of pixels in each box."""

    starts: Indices
    """Each box's first run."""
    firsts: Indices
    lengths: Indices

    @property
    def counts(self) -> Indices:
        return np.diff(starts_of(self.lengths)[self.starts])

    def only(self, boxes: Mask) -> "Found":
        return replace(self, lengths=self.lengths * boxes[owners(self.starts)])

    def runs(self) -> Iterator[tuple[Indices, Indices, Indices]]:
        """The runs' boxes and lengths, and their segments, a batch at a time."""
        boxes = owners(self.starts)
        # Most segments are dropped at once, so a batch can take four times the usual number.
        for runs, _, _ in batches(starts_of(self.lengths), 4):
            yield boxes[runs], self.lengths[runs], ranges(self.firsts[runs], self.lengths[runs])


def _segments(spans: Points) -> tuple[Points, Indices]:
    tails, starts = flattened(spans)
    ends = np.array([tails, np.roll(tails, -1)], "F")
    ends[1, starts[1:] - 1] = spans[:, 3]
    return ends, np.diff(starts)


def _pixels(points: Points) -> tuple[Indices, Indices]:
    return np.floor(points.real / UNIT).astype(int), np.floor(points.imag / UNIT).astype(int)
