"""The plain colour that sprites stand on, told from the same colour inside them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from depixel.arrays import components, packed
from depixel.bitmap import Bitmap
from depixel.kinds import Array, Mask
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
            outer = _from_the_rim(colours == backdrop)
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


def _from_the_rim(mask: Mask) -> Mask:
    """The part of a mask that is joined to the picture's rim."""
    mask = np.pad(mask, 1, constant_values=True)
    # Runs along the rows are joined, since they are far fewer than pixels.
    run = np.cumsum(np.diff(mask.ravel(), prepend=True)).reshape(mask.shape)
    both = mask[1:] & mask[:-1]
    both[:, 1:] &= ~both[:, :-1]
    part = components(run[-1, -1] + 1, run[1:][both], run[:-1][both])
    outer: Mask = part[run[1:-1, 1:-1]] == part[0]
    return outer
