"""Stretches of cracks laid out flat, so that a window is a range of indices."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from depixel.arrays import (
    ODD,
    Array,
    Floats,
    Indices,
    Mask,
    Points,
    batches,
    cross,
    distinct,
    mixed,
    ranges,
    rotated,
    starts_of,
)
from depixel.trace.evidence import Evidence
from depixel.trace.faces import Faces
from depixel.trace.fit.arcs import Arcs, fit_arcs
from depixel.trace.splines import Splines


@dataclass(frozen=True)
class Chains:
    """The splines cut at their corners. A crack is named by the vertex that it leaves.

    A loop is laid out three times in a row, so that windows can run over its start either way.
    """

    vertices: Indices
    starts: Indices
    lengths: Indices
    """Each chain's number of cracks, counted once."""
    closed: Mask
    place: Indices
    """Where each crack is in `vertices`: in the middle copy of a loop."""
    points: Points
    steps: Points
    offsets: Floats
    """For each of `vertices`: its crack's middle, moved by the evidence; its heading; that move."""
    before: Indices
    after: Indices
    """For each vertex, the neighbouring cracks in its chain; at a chain's end, its own."""

    @cached_property
    def _hashes(self) -> tuple[Array, Array, Array]:
        """Prefix sums of a polynomial hash of the turns and offsets, the factors that shift it
        back, and the hash of each offset alone."""
        own = mixed(self.offsets + 0.0)
        turns = (cross(self.steps[:-1], self.steps[1:]) + 2).astype(np.uint64) + own[1:]
        powers, inverses = (
            np.full(len(self.vertices), base, np.uint64).cumprod()
            for base in (ODD, pow(ODD, -1, 1 << 64))
        )
        return np.append(np.uint64(0), (turns * powers[:-1]).cumsum()), inverses, own

    def kinds(self, first: Indices, widths: Indices) -> tuple[Indices, Indices]:
        """One window of each kind, and every window's kind. A fit depends only on a window's
        turns and offsets, so each kind need be fitted only once."""
        prefix, inverses, own = self._hashes
        code = (prefix[first + widths - 1] - prefix[first]) * inverses[first] + own[first]
        return distinct(code)

    def fit(self, first: Indices, widths: Indices) -> Iterator[tuple[Array, Arcs]]:
        """Batch by batch, the windows' starts and their fits, as if each window set out east."""
        for windows, _, starts in batches(starts_of(widths)):
            at = ranges(first[windows], widths[windows])
            east = self.steps[first[windows]].conj().repeat(widths[windows])
            yield starts, fit_arcs(self.points[at] * east, self.steps[at] * east, starts)


def lay_out(splines: Splines, faces: Faces, corners: Mask, evidence: Evidence) -> Chains:
    index, first = np.arange(len(corners)), splines.starts[:-1]
    is_crack = (faces.exit != 0) & ~faces.on_frame
    goes_on = is_crack & (is_crack & ~corners)[splines.after]
    begins = is_crack & ~(goes_on[splines.before] & (splines.before != index))
    # A loop is turned so that it starts at a corner, if it has one.
    place = index - first.repeat(np.diff(splines.starts))
    order = rotated(splines.starts, np.maximum.reduceat(place * begins, first) * splines.closed)
    (cracks,) = is_crack[order].nonzero()
    heads, order = np.flatnonzero((begins[order] | (place == 0))[cracks]), order[cracks]
    lengths, closed = np.diff(heads, append=len(order)), ~begins[order[heads]]

    copies = 1 + 2 * closed
    vertices = order[ranges(heads.repeat(copies), lengths.repeat(copies))]
    starts = starts_of(lengths * copies)
    place[order] = ranges(starts[:-1] + lengths * closed, lengths)
    steps, offsets = faces.exit[vertices], evidence.offset[vertices]
    points = faces.middles[vertices] + 1j * steps * offsets
    before = np.where(is_crack & ~begins, splines.before, index)
    after = np.where(goes_on, splines.after, index)
    return Chains(vertices, starts, lengths, closed, place, points, steps, offsets, before, after)
