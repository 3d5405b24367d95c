"""The plain colour that sprites stand on, told from the same colour inside them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from depixel.arrays import Array, flooded, packed, rim_of
from depixel.bitmap import Bitmap
from depixel.colour import pair_keys
from depixel.read.backdrop import backdrop_colour


def without_backdrop(bitmaps: Sequence[Bitmap]) -> tuple[list[Bitmap], Array]:
    """The bitmaps with their backdrop clear, and the keys of the pairs that met at its edge.

    What a sprite encloses is its own paint, such as a white face on a white page.
    """
    colour = backdrop_colour([bitmap.pixels for bitmap in bitmaps if bitmap.border == "extend"])
    backdrop, results, keys = 0 if colour is None else packed(colour), [], [np.empty(0, np.uint64)]
    for bitmap in bitmaps:
        if backdrop and bitmap.border == "extend":
            colours = packed(bitmap.pixels)
            outer = flooded(colours == backdrop, rim_of(colours))
            for c, out in (colours, outer), (colours.T, outer.T):
                keys.append(pair_keys(c[1:], c[:-1])[out[1:] != out[:-1]])
            bitmap = replace(bitmap, pixels=bitmap.pixels * ~outer[..., None])
        results.append(bitmap)
    return results, np.unique(np.concatenate(keys))
