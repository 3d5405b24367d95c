"""Where two thick strokes touch at a corner, the paper's vote seals the notch between them.

...##.
..##..      The lone pixel in this 4 is the end of the gap above it, not a hole.
.##.##
.#####
"""

from dataclasses import replace

import numpy as np

from depixel.trace.crossings import four_cracks
from depixel.trace.similarity import Graph


def open_notches(graph: Graph) -> Graph:
    """The graph with each such lone pixel joined to its own colour instead."""
    colours, stride = graph.colours, graph.stride
    blocks = np.flatnonzero(four_cracks(graph) & (graph.falling | graph.rising))
    # Axes: diagonal, end, block. The diagonal that won comes first.
    ends = blocks + np.array([[0, stride + 1], [1, stride]])[..., None]
    ends = np.where(graph.falling[blocks], ends, ends[::-1])
    ends = ends[..., (colours[ends[:, 0]] == colours[ends[:, 1]]).all(axis=0)]
    around = np.delete(np.add.outer([-stride, 0, stride], [-1, 0, 1]), 4)
    strokes, gap = (colours[ends[..., None] + around] == colours[ends, None]).sum(-1).min(axis=1)
    sealed = ends.min(axis=(0, 1))[(strokes > len(around) / 2) & (gap == 1)]
    falling, rising = graph.falling.copy(), graph.rising.copy()
    falling[sealed], rising[sealed] = graph.rising[sealed], graph.falling[sealed]
    return replace(graph, falling=falling, rising=rising)
