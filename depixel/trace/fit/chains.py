"""Stretches of cracks laid out flat, so that a window is a range of indices."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from depixel.arrays import batches, cross, ranges, starts_of, walks
from depixel.kinds import Array, Indices, Mask, Points
from depixel.trace.faces import Faces
from depixel.trace.fit.arcs import Arcs, fit_arcs
from depixel.trace.splines import Splines

# An odd multiplier has an inverse modulo 2**64, so any window's hash comes from two prefix sums.
_HASH = 0x9E3779B97F4A7C15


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
    middles: Points
    steps: Points
    before: Indices
    after: Indices
    """For each vertex, the neighbouring cracks in its chain; at a chain's end, its own."""

    @cached_property
    def _hashes(self) -> tuple[Array, Array]:
        """Prefix sums of a polynomial hash of the turns, and the factors that shift it back."""
        turns = (cross(self.steps[:-1], self.steps[1:]) + 2).astype(np.uint64)
        powers, inverses = (
            np.full(len(self.vertices), base, np.uint64).cumprod()
            for base in (_HASH, pow(_HASH, -1, 1 << 64))
        )
        return np.append(np.uint64(0), (turns * powers[:-1]).cumsum()), inverses

    def kinds(self, first: Indices, widths: Indices) -> tuple[Indices, Indices]:
        """One window of each kind, and every window's kind. A fit depends only on a window's
        turns, so each kind need be fitted only once."""
        prefix, inverses = self._hashes
        code = (prefix[first + widths - 1] - prefix[first]) * inverses[first]
        codes, kind = np.unique(code, return_inverse=True)
        example = np.empty(len(codes), np.intp)
        example[kind] = np.arange(len(kind))
        return example, kind

    def fit(self, first: Indices, widths: Indices) -> Iterator[tuple[Array, Arcs]]:
        """Batch by batch, the windows' starts and their fits, as if each window set out east."""
        for windows, _, starts in batches(starts_of(widths)):
            at = ranges(first[windows], widths[windows])
            east = self.steps[first[windows]].conj().repeat(widths[windows])
            yield starts, fit_arcs(self.middles[at] * east, self.steps[at] * east, starts)


def lay_out(splines: Splines, faces: Faces, corners: Mask) -> Chains:
    is_crack = (faces.exit != 0) & ~faces.on_frame
    goes_on = is_crack & (is_crack & ~corners)[splines.after]
    order, starts = walks(np.where(goes_on, splines.after, -1))
    kept = is_crack[order[starts[:-1]]]
    first, lengths = starts[:-1][kept], np.diff(starts)[kept]
    closed = goes_on[order[first + lengths - 1]]
    copies = 1 + 2 * closed
    vertices = order[ranges(first.repeat(copies), lengths.repeat(copies))]
    starts = starts_of(lengths * copies)
    home = ranges(starts[:-1] + lengths * closed, lengths)
    place = np.zeros(len(corners), np.intp)
    place[vertices[home]] = home
    steps = faces.exit[vertices]
    index = np.arange(len(corners))
    before = np.where(goes_on[splines.before] & is_crack, splines.before, index)
    after = np.where(goes_on, splines.after, index)
    return Chains(
        vertices, starts, lengths, closed, place, faces.middles[vertices], steps, before, after
    )
