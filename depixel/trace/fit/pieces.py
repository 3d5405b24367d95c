"""Stretches of cracks laid out flat, so that a window is a range of indices."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Array, ranges, starts_of, walks
from depixel.trace.faces import Faces
from depixel.trace.fit.arcs import Arcs, fit_arcs
from depixel.trace.splines import Splines


@dataclass(frozen=True)
class Pieces:
    """The splines cut at their corners. A crack is named by the stop that it leaves.

    A loop is laid out three times in a row, so that windows can run over its start either way.
    """

    stops: Array
    starts: Array
    lengths: Array
    """Each piece's number of cracks, counted once."""
    closed: Array
    place: Array
    """For each stop that a crack leaves, where it is in `stops`: in the middle copy of a loop."""
    middles: Array
    steps: Array
    before: Array
    after: Array
    """For each stop, the neighbouring cracks in its piece; at a piece's end, its own."""

    def fit(self, first: Array, widths: Array) -> Arcs:
        at = ranges(first, widths)
        return fit_arcs(self.middles[at], self.steps[at], starts_of(widths))


def lay_out(splines: Splines, faces: Faces, corners: Array) -> Pieces:
    is_crack = (faces.exit != 0) & ~faces.on_frame
    goes_on = is_crack & (is_crack & ~corners)[splines.after]
    order, starts = walks(np.where(goes_on, splines.after, -1))
    kept = is_crack[order[starts[:-1]]]
    first, lengths = starts[:-1][kept], np.diff(starts)[kept]
    closed = goes_on[order[first + lengths - 1]]
    copies = 1 + 2 * closed
    stops = order[ranges(first.repeat(copies), lengths.repeat(copies))]
    starts = starts_of(lengths * copies)
    home = ranges(starts[:-1] + lengths * closed, lengths)
    place = np.zeros(len(corners), np.intp)
    place[stops[home]] = home
    steps = faces.exit[stops]
    index = np.arange(len(corners))
    before = np.where(goes_on[splines.before] & is_crack, splines.before, index)
    after = np.where(goes_on, splines.after, index)
    return Pieces(stops, starts, lengths, closed, place, faces.middles[stops], steps, before, after)
