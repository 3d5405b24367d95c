"""Splines are cut at their junctions into boundaries, each between the same two regions."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Indices, owners, rotated
from depixel.trace.cells import Cells
from depixel.trace.curves import Curves
from depixel.trace.splines import Splines


@dataclass(frozen=True)
class Boundaries:
    """The vertices that each boundary's edges leave, one boundary after another."""

    vertices: Indices
    starts: Indices


def cut_boundaries(cells: Cells, splines: Splines, curves: Curves) -> Boundaries:
    junction = np.bincount(cells.tail)[splines.node] > 2
    spline, first = owners(splines.starts), splines.starts[:-1]
    place = np.arange(len(spline)) - first[spline]
    # A loop starts at a junction, else at a corner, else at its top: no height outweighs those.
    cost = np.round(curves.middle.imag, 6) - 1e6 * (curves.tangent == 0) - 1e7 * junction
    best = cost == np.minimum.reduceat(cost, first)[spline]
    shift = np.maximum.reduceat(place * best, first) * splines.closed
    vertices = rotated(splines.starts, shift)
    has_edge = splines.edge[vertices] >= 0
    begins = (junction[vertices] | (place == 0))[has_edge]
    return Boundaries(vertices[has_edge], np.append(np.flatnonzero(begins), len(begins)))
