"""Step 1: the similarity graph."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Array, Pixels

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
    colours: Array
    """RGBA packed as little-endian uint32."""
    right: Array
    down: Array
    falling: Array
    rising: Array

    @property
    def stride(self) -> int:
        return self.width + 2 * MARGIN

    def centres(self, pixels: Array) -> Array:
        points = np.empty(pixels.shape, complex)
        np.divmod(pixels, self.stride, out=(points.imag, points.real))
        points -= (MARGIN - 0.5) * (1 + 1j)
        return points

    def links(self) -> list[tuple[Array, int, int]]:
        """Each kind of edge, with the offsets of its two ends from where it is stored."""
        return list(
            zip(
                (self.right, self.down, self.falling, self.rising), *_ends(self.stride), strict=True
            )
        )


def _ends(stride: int) -> tuple[list[int], list[int]]:
    return [0, 0, 0, 1], [1, stride, stride + 1, stride]


def unpacked(colours: Array) -> Pixels:
    return colours.view(np.uint8).reshape(-1, 4)


def is_clear(colours: Array) -> Array:
    clear: Array = colours < 1 << 24
    return clear


def _yuva(colours: Array) -> Array:
    planes: Array = (_TO_YUVA @ unpacked(colours).T).astype(np.int32)
    return planes


def similarity_graph(pixels: Pixels, factor: float = 1.0, framed: bool = True) -> Graph:
    """Join each pixel to its similar neighbours. The margin is a frame, or else transparency."""
    height, width = pixels.shape[:2]
    padded = np.full((height + 2 * MARGIN, width + 2 * MARGIN), framed * OUTSIDE_COLOUR, "<u4")
    packed = np.ascontiguousarray(pixels).view("<u4")[..., 0]
    padded[MARGIN:-MARGIN, MARGIN:-MARGIN] = np.where(is_clear(packed), 0, packed)
    colours, stride = padded.ravel(), padded.shape[1]
    yuva, clear, inside = _yuva(colours), is_clear(colours), colours != OUTSIDE_COLOUR
    limits = np.array([[round(min(factor * t, 256) * _MILLION)] for t in _THRESHOLDS], np.int32)
    edges = np.zeros((4, len(colours)), bool)
    for edge, first, second in zip(edges, *_ends(stride), strict=True):
        count = len(colours) - second
        a, b = slice(first, first + count), slice(second, second + count)
        close = (np.abs(yuva[:, a] - yuva[:, b]) <= limits).all(axis=0)
        edge[:count] = close & (clear[a] == clear[b]) & inside[a] & inside[b]
    return Graph(width, height, colours, *edges)


def are_shades(a: Array, b: Array) -> Array:
    """Whether packed colours are near enough for the edge between them to be a shading edge."""
    gap = (_yuva(a) - _yuva(b)) / _MILLION
    near: Array = (gap * gap).sum(axis=0) <= _SHADING_DISTANCE**2
    return near
