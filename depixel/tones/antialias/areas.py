"""The pixels of a rendered picture that are no mixtures: flat areas, gradients and shadows."""

import numpy as np

from depixel.arrays import Indices, Mask, components
from depixel.tones.antialias.pixel_list import CENTRE, CLEAR, PixelList

# A 2×2 block is flat if no channel varies by more than this, and flat colours this near are one.
_FLAT, _SAME_INK = 2, 5
# A 3×3 window that varies by more than this, and bends by no more than that, is a gradient.
_SLOPE, _BEND = 6, 4
# Colours are gathered round this many inks; a picture with more keeps its rarer ones as they are.
_MOST_INKS = 512
# From this alpha up, a pixel is part of a body and not of a shadow.
_BODY = 230
# The fewest pixels of a bar.
_BAR = 3


def flat_pixels(image: PixelList) -> Mask:
    """The pixels that no edge passes through: clear, or in a block, a bar or an even gradient."""
    blocks = image.blocks()
    spread = np.ptp(image.values.astype(np.float32)[image.colours[blocks.T]], axis=0)
    flat: Mask = image.colours == CLEAR
    flat[blocks[(spread <= _FLAT).all(axis=1)]] = True
    flat |= _bars(image)
    window = image.values.astype(np.float32)[image.colours[image.around.T]]
    bend = np.abs(window[:4] + window[:4:-1] - 2 * window[CENTRE]).max(axis=(0, 2))
    # The middle of an edge is even too, but its neighbours are not.
    even = (bend <= _BEND) & (np.ptp(window, axis=0).max(axis=1) > _SLOPE)
    blocks = blocks[even[blocks].all(axis=1)]
    flat[image.around[blocks]] = True
    return flat


def _bars(image: PixelList) -> Mask:
    """Strokes that keep to the grid: there is one colour all round them, and none spills there."""
    same, window = image.same(), image.colours[image.around]
    pixel, place = np.nonzero(same)
    region = components(len(same), pixel, image.around[pixel, place])
    pixel, place = np.nonzero(~same)
    beside = np.unique(region[pixel].astype(np.int64) << 32 | window[pixel, place]) >> 32
    sizes = np.bincount(region)
    is_bar: Mask = (np.bincount(beside, minlength=len(sizes)) == 1) & (sizes >= _BAR)
    return is_bar[region]


def flat_inks(image: PixelList, flat: Mask) -> Indices:
    """For each flat pixel, the commonest colour that is all but its own."""
    counts = np.bincount(image.colours[flat])
    inks, rest = np.arange(len(counts)), np.flatnonzero(counts)
    rest = rest[np.lexsort((-counts[rest], rest != CLEAR))]
    for _ in range(_MOST_INKS):
        if not len(rest):
            break
        same = np.linalg.norm(image.values[rest] - image.values[rest[0]], axis=1) <= _SAME_INK
        inks[rest[same]] = rest[0]
        rest = rest[~same]
    return inks[image.colours[flat]]


def shadows(image: PixelList, flat: Mask, hard_silhouette: bool) -> Mask:
    """Translucent pixels that smooth no edge: they fade over a wider stretch than an edge does.

    If the silhouette is not anti-aliased, that goes for all of them.
    """
    alpha = image.palette[image.colours, 3]
    translucent: Mask = (alpha > 0) & (alpha < 255) & ~flat
    if hard_silhouette:
        return translucent
    around = image.around.T
    apart = translucent & (alpha[around].max(axis=0) < _BODY)
    found: Mask = apart & (alpha[around].min(axis=0) > 0) & (translucent[around].sum(axis=0) > 6)
    for _ in range(3):
        found = apart & found[around].any(axis=0)
    return found
