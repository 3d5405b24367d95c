"""The Bitmap: what the tracer is given."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Literal, Self

import numpy as np

from depixel.arrays import Colours, Floats, Indices, Mask, Pixels
from depixel.options import Border

FALLING, RISING, NEITHER = 1, 2, 3
"""The values of `Bitmap.diagonals`."""


@dataclass(frozen=True, eq=False)
class Bitmap:
    """One frame of one cell, and whatever else is known of its edges. None means no evidence.

    Every array has axes (row, column, ...) and an entry for each pixel, except `diagonals` and
    `corners`: they have one for each pixel corner, and so a row and a column more.
    """

    pixels: Pixels
    border: Border = "extend"
    source: Pixels | None = None
    """The file's own pixels, where anti-aliasing or dithering has been undone."""
    similar: Callable[[Colours, Colours], Mask] | None = None
    """Whether colours are shades of one material, in place of the paper's thresholds."""
    offsets: Floats | None = None
    """(..., 2): where the true edge crosses the gate to the next pixel on the right, and below.
    From -½, at this pixel's centre, to ½, at that one's."""
    weights: Floats | None = None
    """(..., 2): how far each offset is to be trusted, from 0 to 1."""
    diagonals: Indices | None = None
    """What is joined across each corner; 0 leaves it to the tracer."""
    corners: Indices | None = None
    """Whether curves are sharp (1) or round (-1) there; 0 leaves it to the tracer."""

    def padded(self, width: int, mode: Literal["constant", "wrap", "symmetric"]) -> Self:
        """With a margin all round. A mirrored margin has no evidence."""
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        for name, array in arrays.items():
            if not isinstance(array, np.ndarray):
                continue
            widths = [(width, width)] * 2 + [(0, 0)] * (array.ndim - 2)
            if mode == "wrap" and name in ("diagonals", "corners"):
                arrays[name] = np.pad(_folded(_folded(array).T).T, (width, width + 1), mode)
            elif mode == "wrap" or name in ("pixels", "source"):
                arrays[name] = np.pad(array, widths, mode)
            else:
                arrays[name] = np.pad(array, widths)
        return replace(self, **arrays)


def _folded(hints: Indices) -> Indices:
    """A tile's hints without their last row, which names the same corners as the first."""
    return np.vstack([np.where(hints[0], hints[0], hints[-1]), hints[1:-1]])
