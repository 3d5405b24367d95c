"""Where three or four colours meet in short edges, the paper's steps would leave pixels square."""

from dataclasses import replace

import numpy as np

from depixel.arrays import Colours, Indices, Mask
from depixel.trace.crossings import four_cracks
from depixel.trace.similarity import OUTSIDE_COLOUR, Graph, contrast, is_clear

# An edge runs through a crossing if it has this many times the contrast of the one across it.
_DOMINANT = 2.5


def are_crowded(graph: Graph, blocks: Indices) -> Mask:
    """Whether no edge that leaves the middle of a block goes straight on for three pixels."""
    # Axes: row or column, arm, crack, block.
    a, b = (side.reshape(2, 2, 3, -1) for side in _cracks_through(graph, blocks, 3))
    long = ((a == a[:, :, :1]) & (b == b[:, :, :1]) & (a != b)).all(axis=2)
    return ~long.any(axis=(0, 1))


def on_ground(graph: Graph, blocks: Indices) -> Mask:
    """Whether one half of a block is the edge of a colour that goes on behind it."""
    # Axes: row or column, depth, block.
    along = np.array([1, graph.stride])[:, None, None]
    pixels = blocks + along[::-1] * np.arange(-1, 3)[:, None]
    a, b = graph.colours[pixels], graph.colours[pixels + along]
    half, behind = np.s_[:, 1:3], np.s_[:, ::3]
    ground = (a[half] == b[half]) & ((a[behind] == a[half]) | (b[behind] == a[half]))
    return ground.any(axis=(0, 1))


def on_line(graph: Graph, blocks: Indices) -> Mask:
    """Whether one colour has a straight edge of four pixels through the middle of a block."""
    a, b = _cracks_through(graph, blocks, 2)
    is_even = (a == a[:, :1]).all(axis=1) | (b == b[:, :1]).all(axis=1)
    return (is_even & (a != b).all(axis=1)).any(axis=0)


def join_nearer(graph: Graph) -> Graph:
    """The graph with a diagonal between the nearer pair of colours where four short cracks cross.

    A crossing stays where a straight edge runs through it, which a diagonal would fray.
    """
    blocks = np.flatnonzero(four_cracks(graph) & ~graph.falling & ~graph.rising)
    blocks = blocks[are_crowded(graph, blocks)]
    a, b = _cracks_through(graph, blocks, 2)
    edges = np.where(a == OUTSIDE_COLOUR, np.nan, contrast(a, b))
    strength = np.nanmean(edges, axis=1)
    straight = (strength > _DOMINANT * strength[::-1]).any(axis=0)
    upper = graph.colours[blocks + np.array([[0], [1]])]
    lower = graph.colours[blocks + graph.stride + np.array([[1], [0]])]
    distance = contrast(upper, lower)
    joined = (distance < distance[::-1]) & ~straight & (is_clear(upper) == is_clear(lower))
    falling, rising = graph.falling.copy(), graph.rising.copy()
    falling[blocks], rising[blocks] = joined
    return replace(graph, falling=falling, rising=rising)


def _cracks_through(graph: Graph, blocks: Indices, reach: int) -> tuple[Colours, Colours]:
    """The colours on either side of the cracks in line with the middle of each block.

    Axes: row or column, crack, block.
    """
    along = np.array([1, graph.stride])[:, None, None]
    pixels = blocks + along * np.arange(1 - reach, 1 + reach)[:, None]
    return graph.colours[pixels], graph.colours[pixels + along[::-1]]
