"""Bitmaps are traced many at a time, one below the other in shared arrays.

A lone sprite's time is mostly the fixed cost of numpy's calls. Points keep the coordinates of
their own bitmap, so each comes out as it would alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from depixel.arrays import Array, Indices, Points, starts_of
from depixel.bitmap import Bitmap

MARGIN = 4
"""Pixels round and between the bitmaps, so that step 2's 8×8 window sees only one of them."""

WRAP_MARGIN = 32
"""How much of its neighbours a tile is traced with. Few curves feel anything further off."""

# Pixels that are traced at once, unless one bitmap has more. This bounds the memory.
_BATCH = 1 << 18


@dataclass(frozen=True)
class Stack:
    """Where each bitmap is. A pixel is named by its index, row by row, margins included."""

    widths: Indices
    heights: Indices

    @classmethod
    def of(cls, pictures: Sequence[Array]) -> "Stack":
        heights, widths = np.array([picture.shape[:2] for picture in pictures]).T
        return cls(widths, heights)

    @cached_property
    def stride(self) -> int:
        return int(self.widths.max()) + 2 * MARGIN

    @cached_property
    def tops(self) -> Indices:
        """Each bitmap's first row, and then the number of rows."""
        return starts_of(self.heights + MARGIN) + MARGIN

    def spread(self, images: Sequence[Array | None], blank: Array) -> Array:
        """An entry for each pixel: from its bitmap's image if there is one, or else `blank`."""
        plane = np.full((self.tops[-1], self.stride, *blank.shape), blank)
        for top, image in zip(self.tops.tolist(), images, strict=False):
            if image is not None:
                plane[top : top + len(image), MARGIN : MARGIN + image.shape[1]] = image
        return plane.reshape(-1, *blank.shape)

    def cut(self, image: Array) -> list[Array]:
        """Each bitmap's part of an image of the whole stack that lacks the outer margin."""
        boxes = zip(self.tops - MARGIN, self.heights, self.widths, strict=False)
        return [image[top : top + height, :width] for top, height, width in boxes]

    def owners(self, pixels: Indices) -> Indices:
        """The bitmap that each pixel is in, or beside."""
        return np.searchsorted((self.tops[1:-1] - MARGIN // 2) * self.stride, pixels, "right")

    def centres(self, pixels: Indices) -> Points:
        """The pixels' centres, each in its own bitmap."""
        rows = pixels // self.stride
        tops = self.tops[self.owners(self.stride * np.arange(self.tops[-1]))]
        points = np.empty(pixels.shape, complex)
        points.real = pixels - rows * self.stride - (MARGIN - 0.5)
        points.imag = rows - tops[rows] + 0.5
        return points


def stacks(bitmaps: Sequence[Bitmap]) -> Iterator[list[list[int]]]:
    """Batch by batch, in order, the numbers of the bitmaps that can share a stack."""
    groups: dict[object, list[int]] = {}
    load = 0
    for number, bitmap in enumerate(bitmaps):
        margin = MARGIN + WRAP_MARGIN * (bitmap.border == "wrap")
        height, width = (side + 2 * margin for side in bitmap.pixels.shape[:2])
        if groups and load + height * width > _BATCH:
            yield list(groups.values())
            groups, load = {}, 0
        load += height * width
        # A stack is as wide as its widest bitmap, so only like widths go together.
        groups.setdefault((bitmap.border, bitmap.similar, width.bit_length()), []).append(number)
    if groups:
        yield list(groups.values())
