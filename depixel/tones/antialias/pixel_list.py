"""The pixels of all frames and cells in one list, each with its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from depixel.arrays import (
    Array,
    Floats,
    Indices,
    Mask,
    Pixels,
    packed,
    premultiplied,
    starts_of,
    unpacked,
)
from depixel.bitmap import Bitmap

CLEAR = 0
"""The number of the clear colour, which every palette has."""

# Places in a 3×3 window, row by row.
UP, LEFT, CENTRE, RIGHT, DOWN = 1, 3, 4, 5, 7
SIDES, CORNERS = [UP, LEFT, RIGHT, DOWN], [0, 2, 6, 8]


@dataclass(frozen=True, eq=False)
class PixelList:
    """The list ends with one more pixel, which is what lies beyond a clear border."""

    palette: Pixels
    """(colours, 4): each colour once. Its order does not depend on where the colours lie."""
    values: Floats
    """The palette premultiplied, from 0 to 255, since that is how colours mix."""
    colours: Indices
    """Each pixel's place in the palette."""
    around: Indices
    """(pixels, 9): each pixel's 3×3 window."""
    shapes: list[tuple[int, ...]]

    @classmethod
    def of(cls, bitmaps: Sequence[Bitmap]) -> Self:
        listed = np.concatenate([*(packed(b.pixels).ravel() for b in bitmaps), np.zeros(1, "<u4")])
        codes, colours = np.unique(listed, return_inverse=True)
        palette = unpacked(codes)
        shapes = [bitmap.pixels.shape[:2] for bitmap in bitmaps]
        around = np.full((len(listed), 9), len(listed) - 1, np.int32)
        image = cls(
            palette, premultiplied(palette).astype(float), colours.astype(np.int32), around, shapes
        )
        numbers = image.split(np.arange(len(listed), dtype=np.int32))
        for bitmap, own, windows in zip(bitmaps, numbers, image.split(around), strict=True):
            if bitmap.border == "clear":
                padded = np.pad(own, 1, constant_values=len(listed) - 1)
            else:
                padded = np.pad(own, 1, "wrap" if bitmap.border == "wrap" else "edge")
            for place, (y, x) in enumerate(np.ndindex(3, 3)):
                windows[..., place] = padded[y : y + own.shape[0], x : x + own.shape[1]]
        return image

    def with_colours(self, values: Floats) -> tuple[Self, Indices]:
        """With these premultiplied colours in the palette, and their places there."""
        alpha = values[:, 3:].clip(1, 255)
        straight = np.hstack([values[:, :3] * 255 / alpha, alpha]).clip(0, 255)
        known, codes = packed(self.palette), packed(np.rint(straight).astype(np.uint8))
        listed = np.append(known, np.setdiff1d(codes, known))
        order, palette = np.argsort(listed), unpacked(listed)
        places = order[np.searchsorted(listed, codes, sorter=order)]
        return replace(self, palette=palette, values=premultiplied(palette).astype(float)), places

    def split(self, listed: Array) -> list[Array]:
        """Views of a list with an entry for each pixel, shaped as the bitmaps are."""
        parts = np.split(listed, starts_of(np.prod(self.shapes, axis=1))[1:])
        return [
            part.reshape(*shape, *listed.shape[1:])
            for part, shape in zip(parts[:-1], self.shapes, strict=True)
        ]

    def same(self) -> Mask:
        """(pixels, 9): which pixels of each window have its centre's colour."""
        return self.colours[self.around] == self.colours[:, None]

    def blocks(self) -> Indices:
        """(blocks, 4): the 2×2 blocks, but for those that cross a border which does not wrap."""
        blocks = self.around[:, [CENTRE, RIGHT, DOWN, DOWN + 1]]
        own, ahead = blocks[:, :1], blocks[:, 1:3]
        return blocks[((ahead != own) & (ahead != len(blocks) - 1)).all(axis=1)]

    def solid(self) -> Mask:
        """Which pixels are in a 2×2 block of their own colour."""
        blocks, solid = self.blocks(), np.zeros(len(self.colours), bool)
        solid[blocks[np.ptp(self.colours[blocks.T], axis=0) == 0]] = True
        return solid

    def second_ring(self, pixels: Indices) -> Indices:
        """(pixels, 16): the rim of each 5×5 window."""
        first = [0, 0, 1, 2, 2, 0, 2, 3, 5, 6, 8, 6, 6, 7, 8, 8]
        second = [0, 1, 1, 1, 2, 3, 5, 3, 5, 3, 5, 6, 7, 7, 7, 8]
        return self.around[self.around[pixels][:, first], second]

    def grown(self, pixels: Indices) -> Indices:
        """These pixels and their neighbours, each once."""
        marked = np.zeros(len(self.colours), bool)
        marked[self.around[pixels]] = True
        return np.flatnonzero(marked)
