"""Step 1: the similarity graph."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from depixel.arrays import (
    LUMA,
    Colours,
    Floats,
    Indices,
    Mask,
    Pixels,
    Points,
    chunks,
    packed,
    unpacked,
)
from depixel.trace.stack import MARGIN, Stack

# JPEG's YCbCr, then alpha, in millionths so that a difference at a threshold compares exactly.
_MILLION = 1_000_000
_TO_YUVA = np.array(
    [
        [*1000 * LUMA, 0],
        [-168_736, -331_264, 500_000, 0],
        [500_000, -418_688, -81_312, 0],
        [0, 0, 0, _MILLION],
    ],
    float,
)
# The paper's thresholds for Y, U and V. Alpha is given Y's, as it shows as brightness.
_THRESHOLDS = (48, 7, 6, 48)

OUTSIDE_COLOUR = 1
"""Packed colour of what lies beyond a framed picture. No pixel has it: it is clear but not 0."""


@dataclass(frozen=True)
class Graph:
    """The pixels of a stack of pictures, and the edges between them.

    Each edge is stored at the top left pixel p of its 2×2 block: `right` joins p to p + 1, `down`
    p to p + stride, `falling` p to p + stride + 1 and `rising` p + 1 to p + stride.
    """

    stack: Stack
    colours: Colours
    """RGBA packed as little-endian uint32."""
    right: Mask
    down: Mask
    falling: Mask
    rising: Mask

    @property
    def stride(self) -> int:
        return self.stack.stride

    @property
    def width(self) -> int:
        return self.stride - 2 * MARGIN

    @property
    def height(self) -> int:
        return int(self.stack.tops[-1]) - 2 * MARGIN

    def centres(self, pixels: Indices) -> Points:
        return self.stack.centres(pixels)

    def links(self) -> list[tuple[Mask, int, int]]:
        """Each kind of edge, with the offsets of its two ends from where it is stored."""
        edges = self.right, self.down, self.falling, self.rising
        firsts, seconds = (0, 0, 0, 1), (1, self.stride, self.stride + 1, self.stride)
        return list(zip(edges, firsts, seconds, strict=True))


def is_clear(colours: Colours) -> Mask:
    return colours < 1 << 24


def _gaps(a: Colours, b: Colours) -> Floats:
    """(4, pairs): the differences in Y, U, V and alpha, as whole millionths."""
    return _TO_YUVA @ np.subtract(unpacked(a.ravel()), unpacked(b.ravel()), dtype=float).T


def similarity_graph(
    pictures: Sequence[Pixels],
    factor: float = 1.0,
    framed: bool = True,
    similar: Callable[[Colours, Colours], Mask] | None = None,
) -> Graph:
    """Join each pixel to its similar neighbours. The margin is a frame, or else transparency."""
    stack = Stack.of(pictures)
    images = [packed(pixels) for pixels in pictures]
    beyond = np.array(framed * OUTSIDE_COLOUR, "<u4")
    colours = stack.spread([image * ~is_clear(image) for image in images], beyond)
    clear, inside = is_clear(colours), colours != OUTSIDE_COLOUR
    graph = Graph(stack, colours, *np.zeros((4, len(colours)), bool))
    for edge, first, second in graph.links():
        count = len(colours) - second
        a, b = slice(first, first + count), slice(second, second + count)
        possible = (clear[a] == clear[b]) & inside[a] & inside[b]
        edge[:count] = possible
        unequal = np.flatnonzero(possible & (colours[a] != colours[b]))
        for part in chunks(len(unequal)):
            pair = colours[a][unequal[part]], colours[b][unequal[part]]
            edge[unequal[part]] = similar(*pair) if similar else are_similar(*pair, factor)
    return graph


def are_similar(a: Colours, b: Colours, factor: float = 1.0) -> Mask:
    """Whether packed colours are within the paper's thresholds, times `factor`."""
    limits = np.array([round(min(factor * t, 256) * _MILLION) for t in _THRESHOLDS])
    within = np.abs(_gaps(a, b)) <= limits[:, None]
    return np.logical_and.reduce(within).reshape(a.shape)


def contrast(a: Colours, b: Colours) -> Floats:
    """The distance between packed colours, in Y, U, V and alpha."""
    gaps = _gaps(a, b) / _MILLION
    return np.sqrt((gaps * gaps).sum(axis=0)).reshape(a.shape)
