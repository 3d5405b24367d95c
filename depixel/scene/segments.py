"""Curves as short straight segments, and an index that finds the segments near a place."""

from collections.abc import Iterator

import numpy as np

from depixel.arrays import batches, owners, ranges, starts_of
from depixel.kinds import Indices, Points
from depixel.scene import UNIT
from depixel.scene.cubics import handles, point_at

_SAG = 0.015 * UNIT
"""How far a segment may be from its curve."""


def flattened(spans: Points, longest: float = UNIT) -> tuple[Points, Indices]:
    """The start of each segment along some spans, and each span's first segment."""
    (lead, trail), chord = handles(spans), spans[:, 3] - spans[:, 0]
    middle = chord + trail - lead
    speed = 3 * np.maximum(np.maximum(np.abs(lead), np.abs(trail)), np.abs(middle))
    bend = np.maximum(np.abs(middle - lead), np.abs(middle + trail))
    counts = np.ceil(np.maximum(speed / longest, np.sqrt(0.75 * bend / _SAG)) - 1e-9).clip(1)
    starts = starts_of(counts.astype(int))
    span = owners(starts)
    t = (np.arange(len(span)) - starts[span]) / counts[span]
    # Sixteenths add exactly, so nothing that follows depends on where in the picture a shape is.
    steps = np.round(16 * point_at(lead[span], trail[span], chord[span], t)) / 16
    return spans[span, 0] + steps, starts


class Segments:
    """Spans as segments no longer than a pixel, sorted by the pixel of their middle."""

    def __init__(self, spans: Points) -> None:
        tails, starts = flattened(spans)
        heads = np.roll(tails, -1)
        heads[starts[1:] - 1] = spans[:, 3]
        keys = _keys(*_pixels((tails + heads) / 2))
        order = np.argsort(keys, kind="stable")
        self._keys = keys[order]
        self.tails, self.heads = tails[order], heads[order]
        self.spans = owners(starts)[order]
        self.opens = order == starts[self.spans]
        """Whether each is the first of its span."""

    def search(self, low: Points, high: Points) -> "Found":
        """At least the segments that reach into each of some boxes, given by two corners."""
        reach = (0.5 + 0.5j) * UNIT
        (left, top), (right, bottom) = _pixels(low - reach), _pixels(high + reach)
        starts = starts_of(bottom - top + 1)
        box, rows = owners(starts), ranges(top, bottom - top + 1)
        firsts = np.searchsorted(self._keys, _keys(left[box], rows))
        lengths = np.searchsorted(self._keys, _keys(right[box] + 1, rows)) - firsts
        return Found(box, firsts, lengths)


class Found:
    """The result of a search, as runs of segments: one for each row of pixels in each box."""

    def __init__(self, boxes: Indices, firsts: Indices, lengths: Indices) -> None:
        self._boxes, self._firsts, self._lengths = boxes, firsts, lengths
        self.counts = np.bincount(boxes, lengths)

    def pairs(self, wanted: Indices | None = None) -> Iterator[tuple[Indices, Indices]]:
        """Boxes and their segments, a batch at a time. `wanted` is 0 for a box to leave out."""
        lengths = self._lengths if wanted is None else self._lengths * wanted[self._boxes]
        for runs, _, _ in batches(starts_of(lengths) // 4):
            yield self._boxes[runs].repeat(lengths[runs]), ranges(self._firsts[runs], lengths[runs])


def _pixels(points: Points) -> tuple[Indices, Indices]:
    return np.floor(points.real / UNIT).astype(int), np.floor(points.imag / UNIT).astype(int)


def _keys(columns: Indices, rows: Indices) -> Indices:
    return (rows << 32) + columns
