"""Stretches of cracks laid out flat, so that a window is a range of indices."""

from collections.abc import Callable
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
    cross,
    distinct,
    mixed,
    ranges,
    rotated,
    starts_of,
)
from depixel.trace.faces import Faces
from depixel.trace.fit.arcs import Arcs, fit_arcs
from depixel.trace.guides import Guides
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
    """For each of `vertices`: its crack's middle, moved by its offset; its heading; that move."""
    before: Indices
    after: Indices
    """For each vertex, the neighbouring cracks in its chain; at a chain's end, its own."""

    def windows(self, first: Indices, widths: Indices) -> Indices:
        """(crack, window): where the cracks of some windows are. A narrow one repeats its last."""
        return first + np.minimum(np.arange(widths.max(initial=1))[:, None], widths - 1)

    def fit(self, first: Indices, widths: Indices) -> Arcs:
        """The fits to some windows, as if each set out east."""
        at, east = self.windows(first, widths), self.steps[first].conj()
        return fit_arcs(self.points[at] * east, self.steps[at] * east, widths)

    def kinds(self, first: Indices, widths: Indices) -> tuple[Indices, Indices]:
        """One window of each kind, and every window's kind. A fit depends only on a window's
        turns and offsets, so each kind need be fitted only once."""
        return distinct(self._hashes(first, widths))

    @cached_property
    def _hashes(self) -> Callable[[Indices, Indices], Array]:
        """A rolling hash: a window's is the difference of two sums, divided by its first power."""
        offsets = mixed(self.offsets + 0.0)
        marks = (cross(self.steps[:-1], self.steps[1:]) + 2).astype(np.uint64) + offsets[1:]
        powers, inverses = (
            np.full(len(offsets), base, np.uint64).cumprod() for base in (ODD, pow(ODD, -1, 2**64))
        )
        sums = np.append(np.uint64(0), (marks * powers[:-1]).cumsum())
        return lambda at, widths: (sums[at + widths - 1] - sums[at]) * inverses[at] + offsets[at]


def lay_out(splines: Splines, faces: Faces, corners: Mask, guides: Guides) -> Chains:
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
    steps, offsets = faces.exit[vertices], guides.offset[vertices]
    points = faces.middles[vertices] + 1j * steps * offsets
    before = np.where(is_crack & ~begins, splines.before, index)
    after = np.where(goes_on, splines.after, index)
    return Chains(vertices, starts, lengths, closed, place, points, steps, offsets, before, after)
