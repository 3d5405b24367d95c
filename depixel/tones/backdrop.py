"""The plain colour that sprites stand on, told from the same colour inside them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from depixel.arrays import Array, flooded, packed, rim_of
from depixel.bitmap import Bitmap
from depixel.tones.colour import pair_keys

# A colour is the backdrop if it has this share of the picture's rim.
_BACKDROP = 0.5


def without_backdrop(bitmaps: Sequence[Bitmap]) -> tuple[list[Bitmap], Array]:
    """The bitmaps with their backdrop clear, and the keys of the pairs that met at its edge.

    What a sprite encloses is its own paint, such as a white face on a white page.
    """
    backdrop, results, keys = _colour(bitmaps), [], [np.empty(0, np.uint64)]
    for bitmap in bitmaps:
        if backdrop and bitmap.border == "extend":
            colours = packed(bitmap.pixels)
            outer = flooded(colours == backdrop, rim_of(colours))
            for c, out in (colours, outer), (colours.T, outer.T):
                keys.append(pair_keys(c[1:], c[:-1])[out[1:] != out[:-1]])
            bitmap = replace(bitmap, pixels=bitmap.pixels * ~outer[..., None])
        results.append(bitmap)
    return results, np.unique(np.concatenate(keys))


def _colour(bitmaps: Sequence[Bitmap]) -> int:
    """It is clear unless one colour has most of the rim."""
    framed = [packed(bitmap.pixels) for bitmap in bitmaps if bitmap.border == "extend"]
    if not framed:
        return 0
    rim = np.concatenate([edge for c in framed for edge in (c[0], c[-1], c[:, 0], c[:, -1])])
    colours, counts = np.unique(rim, return_counts=True)
    return int(colours[counts.argmax()]) if counts.max() > _BACKDROP * len(rim) else 0
