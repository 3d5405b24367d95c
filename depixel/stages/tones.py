"""A picture of what was decided about in-between colours."""

import numpy as np

from depixel.arrays import Colours, Mask, Points, packed
from depixel.bitmap import Bitmap
from depixel.options import Options
from depixel.stages.marks import Mark, Pen, dots, layer, strokes
from depixel.trace.similarity import are_similar, is_clear

_BLENDS, _UNDONE = Pen("#0a9650", 0.16), Pen("#e6143c", 0.3)


def tone_overlay(bitmap: Bitmap, options: Options) -> Mark:
    """A green stitch across each crack between shades of one material, and a red dot on each pixel
    whose anti-aliasing or dithering was undone."""
    colours = packed(bitmap.pixels)
    stitches = [
        _centres(_blend(bitmap, options, a, b))[:, None] + step * np.array([0.3, 0.7])
        for a, b, step in ((colours[:, :-1], colours[:, 1:], 1), (colours[:-1], colours[1:], 1j))
    ]
    undone = colours != packed(bitmap.pixels if bitmap.source is None else bitmap.source)
    return layer(strokes(_BLENDS, np.vstack(stitches)), dots(_UNDONE, _centres(undone)))


def _blend(bitmap: Bitmap, options: Options, a: Colours, b: Colours) -> Mask:
    blends: Mask = (a != b) & ~is_clear(a) & ~is_clear(b)
    pairs = a[blends], b[blends]
    similar = bitmap.similar
    blends[blends] = similar(*pairs) if similar else are_similar(*pairs, options.similarity)
    return blends


def _centres(pixels: Mask) -> Points:
    rows, columns = np.nonzero(pixels)
    return columns + 0.5 + 1j * (rows + 0.5)
