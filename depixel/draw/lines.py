"""Every edge once, joined into long paths, for a laser or a pen."""

import numpy as np

from depixel.arrays import Indices, Points, dot, paths_of, starts_of, unit
from depixel.draw.cubics import handles
from depixel.draw.mesh import Mesh
from depixel.draw.outlines import tidied
from depixel.drawing import Outlines


def lines(spans: Points) -> Outlines:
    """A shape for each path. A path ends only where an odd number of spans meet."""
    ways = unit(np.column_stack(handles(spans)).ravel())
    following = straight_on(spans[:, ::3].ravel(), ways)
    sides, starts = paths_of(following)
    return as_outlines(Mesh(spans, np.zeros_like(following), following).along(sides), starts)


def as_outlines(spans: Points, starts: Indices) -> Outlines:
    """A shape for each chain of spans, closed if it ends where it began."""
    origins = spans[starts[:-1], 0]
    is_open = origins != spans[starts[1:] - 1, 3]
    spans = np.insert(spans, starts[1:][is_open], origins[is_open, None], axis=0)
    starts = starts + starts_of(is_open)
    return tidied(Outlines(spans[:, 3], spans[:, 1:3], starts, np.arange(len(is_open)), is_open))


def straight_on(tails: Points | Indices, ways: Points) -> Indices:
    """The side by which each side's path goes on, or -1, given where and whither each sets out.

    The straightest pairs join first.
    """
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
