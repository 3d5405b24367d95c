"""Step 1: the similarity graph."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from depixel.arrays import packed, unpacked
from depixel.kinds import Colours, Indices, Mask, Pixels, Points

MARGIN = 4
"""Pixels added on each side, so that step 2's 8×8 window never leaves the arrays."""

# JPEG's YCbCr, then alpha, in millionths so that a difference at a threshold compares exactly.
_MILLION = 1_000_000
_TO_YUVA = np.array(
    [
        [299_000, 587_000, 114_000, 0],
        [-168_736, -331_264, 500_000, 0],
        [500_000, -418_688, -81_312, 0],
        [0, 0, 0, _MILLION],
    ],
    float,
)
# The paper's thresholds for Y, U and V. Alpha is given Y's, as it shows as brightness.
_THRESHOLDS = (48, 7, 6, 48)
# The paper's largest distance between the colours at a shading edge.
_SHADING_DISTANCE = 100

OUTSIDE_COLOUR = 1
"""Packed colour of what lies beyond a framed picture. No pixel has it: it is clear but not 0."""


@dataclass(frozen=True)
class Graph:
    """A picture with its margin, flattened row by row, and the edges between its pixels.

    Each edge is stored at the top left pixel p of its 2×2 block: `right` joins p to p + 1, `down`
    p to p + stride, `falling` p to p + stride + 1 and `rising` p + 1 to p + stride.
    """

    width: int
    height: int
    colours: Colours
    """RGBA packed as little-endian uint32."""
    right: Mask
    down: Mask
    falling: Mask
    rising: Mask

    @property
    def stride(self) -> int:
        return self.width + 2 * MARGIN

    def centres(self, pixels: Indices) -> Points:
        points = np.empty(pixels.shape, complex)
        np.divmod(pixels, self.stride, out=(points.imag, points.real))
        points -= (MARGIN - 0.5) * (1 + 1j)
        return points

    def links(self) -> list[tuple[Mask, int, int]]:
        """Each kind of edge, with the offsets of its two ends from where it is stored."""
        edges = self.right, self.down, self.falling, self.rising
        firsts, seconds = (0, 0, 0, 1), (1, self.stride, self.stride + 1, self.stride)
        return list(zip(edges, firsts, seconds, strict=True))


def is_clear(colours: Colours) -> Mask:
    clear: Mask = colours < 1 << 24
    return clear


def _yuva(colours: Colours) -> Indices:
    planes: Indices = (_TO_YUVA @ unpacked(colours).T).astype(np.int32)
    return planes


def similarity_graph(
    pixels: Pixels,
    factor: float = 1.0,
    framed: bool = True,
    similar: Callable[[Colours, Colours], Mask] | None = None,
) -> Graph:
    """Join each pixel to its similar neighbours. The margin is a frame, or else transparency."""
    height, width = pixels.shape[:2]
    padded = np.full((height + 2 * MARGIN, width + 2 * MARGIN), framed * OUTSIDE_COLOUR, "<u4")
    padded[MARGIN:-MARGIN, MARGIN:-MARGIN] = packed(pixels) * (pixels[..., 3] > 0)
    colours = padded.ravel()
    yuva, clear, inside = _yuva(colours), is_clear(colours), colours != OUTSIDE_COLOUR
    limits = np.array([[round(min(factor * t, 256) * _MILLION)] for t in _THRESHOLDS], np.int32)
    graph = Graph(width, height, colours, *np.zeros((4, len(colours)), bool))
    for edge, first, second in graph.links():
        count = len(colours) - second
        a, b = slice(first, first + count), slice(second, second + count)
        close = (
            similar(colours[a], colours[b])
            if similar
            else (np.abs(yuva[:, a] - yuva[:, b]) <= limits).all(axis=0)
        )
        edge[:count] = close & (clear[a] == clear[b]) & inside[a] & inside[b]
    return graph


def are_shades(a: Colours, b: Colours) -> Mask:
    """Whether packed colours are near enough for the edge between them to be a shading edge."""
    gap = (_yuva(a) - _yuva(b)) / _MILLION
    near: Mask = (gap * gap).sum(axis=0) <= _SHADING_DISTANCE**2
    return near
