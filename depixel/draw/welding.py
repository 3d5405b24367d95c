"""Cells that touch are joined along their edges.

Each cell was traced alone, so where two touch there are two edges, each with the void beyond it.
They become one, cut wherever either has a vertex:

    A A A B B          A A A B B
    ─────┴───          ───┬─┴───
    ───┬─────    ─▶    C C D D D
    C C D D D

The same sum cancels the outlines that cropping has pressed flat against a tile's edge.
"""

import numpy as np

from depixel.arrays import Floats, Indices, Mask, Points, ranges
from depixel.draw.mesh import VOID, Mesh
from depixel.scene import UNIT, Scene


def welded(scene: Scene, shapes: Indices) -> Mesh:
    """The Mesh of shapes made of regions. `shapes` has each region's shape, or VOID."""
    mesh = Mesh.of(scene).merged(shapes)
    boxes = [(*cell.origin, *cell.regions.shape[::-1]) for cell in scene.labels]
    x, y, width, height = np.array([*boxes, scene.page.view]).T * UNIT
    upright = _along(mesh.spans.real, np.round([x, x + width]))
    level = _along(mesh.spans.imag, np.round([y, y + height])) & ~upright
    if not (upright | level).any():
        return mesh
    # A quarter turn makes level lines upright, and is exact.
    ends, beside = _overlay(mesh.spans[upright][:, ::3], mesh.shapes[upright.repeat(2)])
    turned, between = _overlay(mesh.spans[level][:, ::3] * -1j, mesh.shapes[level.repeat(2)])
    spans = np.concatenate([ends, turned * 1j])[:, [0, 1, 1, 1]]
    return _replaced(mesh, upright | level, spans, np.append(beside, between))


def _along(x: Floats, lines: Floats) -> Mask:
    """Which spans have one of these values all along, given one coordinate of their points."""
    on: Mask = (x[:, 0] == x[:, 3]) & (x[:, 0] == x[:, 1]) & (x[:, 0] == x[:, 2])
    on[on] = np.isin(x[on, 0], lines)
    return on


def _overlay(ends: Points, shapes: Indices) -> tuple[Points, Indices]:
    """Upright edges, (start, end), and their sides' shapes: the same with no two overlapping."""
    points, at = np.unique(ends, return_inverse=True)
    tail, head = at.reshape(-1, 2).ravel(), at.reshape(-1, 2)[:, ::-1].ravel()
    lengths = np.abs(head - tail) * (shapes != VOID)
    # Stretch k runs down from point k to the next. A shape that goes both ways there is not there.
    stretches = ranges(np.minimum(tail, head), lengths)
    pairs, pair = np.unique(stretches + 1j * shapes.repeat(lengths), return_inverse=True)
    net = np.bincount(pair, np.sign(head - tail).repeat(lengths), len(pairs)).astype(int)
    pairs, upwards = pairs.repeat(np.abs(net)), (net < 0).repeat(np.abs(net))
    # Only cells that overlap have several shapes on one side, and need several edges.
    way = 2 * pairs.real + upwards
    order = np.argsort(way, kind="stable")
    nth = np.empty(len(way), int)
    nth[order] = np.arange(len(way)) - np.searchsorted(way[order], way[order])
    edges, edge = np.unique(pairs.real + 1j * nth, return_inverse=True)
    beside = np.full(2 * len(edges), VOID)
    beside[2 * edge + upwards] = pairs.imag
    return points[edges.real.astype(int)[:, None] + [0, 1]], beside


def _replaced(mesh: Mesh, removed: Mask, spans: Points, shapes: Indices) -> Mesh:
    """The mesh with new spans for some of its own. Loose ends join by shape and place."""
    kept = ~removed.repeat(2)
    following = np.where(kept, np.cumsum(kept) - 1, -1)[mesh.following[kept]]
    joined = Mesh(
        np.concatenate([mesh.spans.compress(~removed, axis=0), spans]),
        np.append(mesh.shapes[kept], shapes),
        np.append(following, np.full(len(shapes), -1)),
    )
    unreached = np.ones(len(joined.shapes), bool)
    unreached[following[following >= 0]] = False
    arriving, leaving = np.flatnonzero(joined.following < 0), np.flatnonzero(unreached)
    arriving = arriving[np.lexsort((joined.heads(arriving), joined.shapes[arriving]))]
    leaving = leaving[np.lexsort((joined.heads(leaving ^ 1), joined.shapes[leaving]))]
    joined.following[arriving] = leaving
    return joined
