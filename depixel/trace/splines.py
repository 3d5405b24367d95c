"""Step 4: cell edges are chained into splines, and junctions say which chain goes on."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Indices, Mask, dot, paths_of, ranges, ring_neighbours, starts_of, unit
from depixel.trace.cells import Cells
from depixel.trace.crowds import are_crowded, on_ground, on_line
from depixel.trace.materials import GRAIN, PART
from depixel.trace.similarity import OUTSIDE_COLOUR, Graph, contrast, is_clear

# The paper's largest distance between the colours at a shading edge.
_SHADING = 100

_FIRST, _SECOND = np.triu_indices(4, 1)


@dataclass(frozen=True)
class Splines:
    """The splines' control points, called vertices, one spline after another.

    A junction is a vertex of every spline that ends there, and of the one that goes on.
    """

    starts: Indices
    closed: Mask
    node: Indices
    edge: Indices
    """The half-edge from each vertex to the next, or -1 at the end of an open spline."""
    before: Indices
    after: Indices
    """The neighbouring vertices. At an open end, the vertex itself."""
    ends: Indices
    """The vertices that are open ends."""
    inward: Indices
    """Each end's only neighbour."""
    hosts: Indices
    """For each end, the vertex of the spline that it ends on, or -1 if none goes on there."""


def extract_splines(graph: Graph, cells: Cells, by_parts: bool = False) -> Splines:
    onward = _partners(graph, cells, by_parts)[np.arange(len(cells.tail)) ^ 1]
    order, path_starts = paths_of(onward)
    lengths, closed = np.diff(path_starts), onward[order[path_starts[1:] - 1]] >= 0
    starts = starts_of(lengths + ~closed)
    edge = np.full(starts[-1], -1)
    edge[ranges(starts[:-1], lengths)] = order

    heads, tails = starts[:-1][~closed], starts[1:][~closed] - 1
    node = cells.tail[edge]
    node[tails] = cells.tail[edge[tails - 1] ^ 1]
    before, after = ring_neighbours(starts)
    before[heads], after[tails] = heads, tails
    ends, inward = np.concatenate([heads, tails]), np.concatenate([heads + 1, tails - 1])
    passing = np.delete(np.arange(len(node)), ends)
    host = np.full(len(cells.lattice), -1)
    host[node[passing]] = passing
    return Splines(starts, closed, node, edge, before, after, ends, inward, host[node[ends]])


def _partners(graph: Graph, cells: Cells, by_parts: bool) -> Indices:
    """For each half-edge, the other one at its tail that is part of the same spline, or -1."""
    edges = np.arange(len(cells.tail))
    count = np.bincount(cells.tail, cells.is_crack)
    # Where just two cracks meet, each is what the other leaves of their sum.
    total = np.bincount(cells.tail, edges * cells.is_crack).astype(np.intp)
    partners = np.where((count == 2)[cells.tail] & cells.is_crack, total[cells.tail] - edges, -1)
    a, b = _join(graph, cells, cells.leaving.compress(count > 2, axis=0).T.copy(), by_parts)
    partners[a], partners[b] = b, a
    return partners


def _join(graph: Graph, cells: Cells, leaving: Indices, by_parts: bool) -> tuple[Indices, Indices]:
    """The pairs of half-edges that go on through junctions, given as (slot, junction).

    In falling rank: the picture's own outline, visible edges, two contours among shading edges,
    and straightness. A tie joins none, since no way of breaking it would mirror with the picture.
    With `by_parts`, the edges of parts come before all that, and the edges' contrast ranks with
    their visibility, so that the pixel that stands out is rounded off, not left square.
    """
    present = leaving >= 0
    right, left = (graph.colours[cells.pixel[h]] for h in (leaving, leaving ^ 1))
    visible = present & cells.visible[leaving]
    outline = present & (is_clear(right) | is_clear(left))
    strength = contrast(right, left)
    contour = outline | visible & (strength > _SHADING)
    # Each rule outweighs all those after it, even added up over a pair.
    rank = 1000 * outline + 100 * visible + 10 * (contour & (contour.sum(axis=0) == 2))
    points = cells.points
    heading = unit(points[cells.tail[leaving ^ 1]] - points[cells.tail[leaving]])
    # Straightness says nothing where four edges of one rank meet.
    heading[:, present.all(axis=0) & (rank == rank[0]).all(axis=0)] = 0
    if by_parts:
        blocks = cells.corner[cells.tail[leaving.max(axis=0)]] - graph.stride - 1
        # Two signs that the straight edge is meant keep it whole: stripes end square on a line, and
        # an eye and its glint are one shape.
        signs = on_ground(graph, blocks), ~are_crowded(graph, blocks), contour.sum(axis=0) == 3
        is_meant = np.sum(signs, axis=0) >= 2
        rank = rank + 100 * ~is_meant * np.log(strength + 1)
        # Nor does a line follow stripes or dithering, of which one colour may be its own shade.
        kind = cells.rank[leaving]
        grain = np.where(present & (kind == GRAIN), strength, 0).max(axis=0, initial=0)
        is_doubted = (present & (kind == PART) & (strength <= grain)).any(axis=0)
        rank += 1e4 * kind * ((kind > PART) | ~(is_doubted & (is_meant | on_line(graph, blocks))))
        # The frame is a host wherever it is, though it has no contrast with a clear pixel.
        rank += 1e6 * ((right == OUTSIDE_COLOUR) | (left == OUTSIDE_COLOUR))
    rank[~present] = -1e7
    score = rank[_FIRST] + rank[_SECOND] - dot(heading[_FIRST], heading[_SECOND])
    best = score > score.max(axis=0, initial=-np.inf) - 1e-6
    pair, junction = np.nonzero(best & (best.sum(axis=0) == 1))
    return leaving[_FIRST[pair], junction], leaving[_SECOND[pair], junction]
