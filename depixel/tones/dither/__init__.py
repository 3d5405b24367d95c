"""Dithering becomes the colour between.

`dots` finds the patterns, `area` the colours and pixels that belong to them, and `mixing` the tone
that each of those pixels stands for.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from depixel.arrays import Array, Colours, Mask, packed, unpacked
from depixel.bitmap import Bitmap
from depixel.tones.dither.area import Ramps, with_rim
from depixel.tones.dither.dots import INSIDE, SURROUNDINGS, dithering
from depixel.tones.dither.mixing import mixed, with_edges


def undo_dithering(bitmaps: Sequence[Bitmap], apart: Array, flat: bool = False) -> list[Bitmap]:
    """The bitmaps of one picture. `apart` has the keys of pairs of colours that must not mix.

    For `flat` shading, tones meet at edges wherever they can, rather than by degrees.
    """
    padded = [_padded(bitmap) for bitmap in bitmaps]
    found = [(colours, *dithering(colours, real)) for colours, real in padded]
    ramps, results = Ramps.of(found, apart), []
    for bitmap, (colours, dots, _) in zip(bitmaps, found, strict=True):
        result = colours[INSIDE]
        if len(dots):
            result = mixed(colours, with_rim(colours, dots, ramps), ramps, flat)[INSIDE]
        if bitmap.border == "join":
            result = with_edges(result, colours[INSIDE], ramps)
        same = np.array_equal(result, colours[INSIDE])
        results.append(
            bitmap if same else replace(bitmap, pixels=unpacked(result), source=bitmap.pixels)
        )
    return results


def _padded(bitmap: Bitmap) -> tuple[Colours, Mask]:
    """The colours with a margin, and which of them are more than a guess."""
    colours, wraps = packed(bitmap.pixels), bitmap.border == "wrap"
    real = np.pad(np.ones(colours.shape, bool), SURROUNDINGS, constant_values=wraps)
    if bitmap.border == "clear":
        return np.pad(colours, SURROUNDINGS), real
    # A reflection about the last pixel carries a chequer on.
    return np.pad(colours, SURROUNDINGS, "wrap" if wraps else "reflect"), real
