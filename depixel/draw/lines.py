"""Every edge once, joined into long paths, for a laser or a pen."""

import numpy as np

from depixel.arrays import Indices, dot, starts_of, unit, walks
from depixel.draw.cubics import handles
from depixel.draw.mesh import Mesh
from depixel.draw.outlines import tidied
from depixel.drawing import Outlines


def lines(mesh: Mesh) -> Outlines:
    """A shape for each path. A path ends only where an odd number of edges meet."""
    sides, starts = walks(_straight_on(mesh))
    # Each path has been found in both directions.
    once = np.minimum.reduceat(sides, starts[:-1]) % 2 == 0
    sides, starts = sides[once.repeat(np.diff(starts))], starts_of(np.diff(starts)[once])
    spans, origins = mesh.along(sides), mesh.heads(sides[starts[:-1]] ^ 1)
    is_open = origins != spans[starts[1:] - 1, 3]
    spans = np.insert(spans, starts[1:][is_open], origins[is_open, None], axis=0)
    starts += starts_of(is_open)
    return tidied(Outlines(spans[:, 3], spans[:, 1:3], starts, np.arange(len(is_open)), is_open))


def _straight_on(mesh: Mesh) -> Indices:
    """The side by which each side's path goes on, or -1. The straightest pairs join first."""
    tails, ways = mesh.spans[:, ::3].ravel(), unit(np.column_stack(handles(mesh.spans)).ravel())
    following = np.full(len(tails), -1)
    loose = np.argsort(tails, kind="stable")
    while True:
        # Sides that leave one point are neighbours in `loose`, and seldom more than four.
        a = np.concatenate([loose[:-gap] for gap in (1, 2, 3)])
        b = np.concatenate([loose[gap:] for gap in (1, 2, 3)])
        a, b = a[tails[a] == tails[b]], b[tails[a] == tails[b]]
        if not len(a):
            return following
        order = np.argsort(dot(ways[a], ways[b]), kind="stable")
        best = order[np.unique(tails[a[order]], return_index=True)[1]]
        following[a[best] ^ 1], following[b[best] ^ 1] = b[best], a[best]
        loose = loose[following[loose ^ 1] < 0]
