"""Fewer colours: one palette for all frames, with every pixel's alpha left as it is."""

import numpy as np

from depixel.arrays import Indices, Pixels, packed, unpacked
from depixel.options.values import MOST_COLOURS

_EXACT_COLOURS = 1 << 15
"""With more colours than this, as many boxes of 8 levels a side stand in for them."""

_ROUNDS = 6
"""Of Lloyd's algorithm, which starts near its goal here and moves little after the first few."""

_DOMINANT = 0.25
"""A colour with this share of its group is the artist's own, and is kept rather than averaged."""


def reduced(frames: Pixels, most: int = MOST_COLOURS, tolerance: float = 0) -> Pixels:
    """At most `most` colours, and no more than bring every pixel within `tolerance` of one."""
    pixels = packed(frames)
    visible = pixels != 0
    rgb = pixels[visible] & 0xFFFFFF
    keys, counts = np.unique(rgb, return_counts=True)
    if len(keys) <= (1 if tolerance else most):
        return frames
    if len(keys) > _EXACT_COLOURS:
        # Stretching the top five bits, rather than centring them, keeps black and white.
        rgb = rgb & 0xF8F8F8 | rgb >> 5 & 0x070707
        keys, counts = np.unique(rgb, return_counts=True)
    colours = unpacked(keys)[:, :3].astype(np.int32)
    palette = _seeds(colours, counts, most, tolerance)
    for _ in range(_ROUNDS):
        palette = _centres(colours, counts, _nearest(colours, palette))
    table = np.zeros(1 << 24, np.uint32)
    table[keys] = palette[_nearest(colours, palette)] @ [1, 1 << 8, 1 << 16]
    result = pixels & 0xFF000000
    result[visible] |= table[rgb]
    return unpacked(result)


def _seeds(colours: Indices, counts: Indices, most: int, tolerance: float) -> Indices:
    """The commonest colour, then again and again the one that is served worst."""
    # The root of the count lets a small, distinct thing such as an eye outbid a slight shade.
    weights = np.sqrt(counts)
    chosen = [int(counts.argmax())]
    errors = np.full(len(colours), np.inf)
    while len(chosen) < most:
        errors = np.minimum(errors, np.square(colours - colours[chosen[-1]]).sum(axis=1))
        if errors.max() <= tolerance**2:
            break
        # To undo noise, take the peak of each cloud of colours and not its far side.
        need = errors > tolerance**2 if tolerance else errors
        chosen.append(int((weights * need).argmax()))
    return colours[chosen]


def _nearest(colours: Indices, palette: Indices) -> Indices:
    # Whole numbers under 2²⁴ are exact in float32, so the order of the sums cannot matter.
    a, b = colours.astype(np.float32), palette.astype(np.float32)
    nearest: Indices = (np.square(b).sum(axis=1) - 2 * a @ b.T).argmin(axis=1)
    return nearest


def _centres(colours: Indices, counts: Indices, groups: Indices) -> Indices:
    """The colour that stands for each group that has members."""
    order = np.lexsort((-counts, groups))
    used, firsts = np.unique(groups[order], return_index=True)
    commonest = order[firsts]
    totals = np.bincount(groups, counts)[used, None]
    sums = np.stack([np.bincount(groups, counts * channel)[used] for channel in colours.T], axis=1)
    dominant = counts[commonest, None] >= _DOMINANT * totals
    return np.where(dominant, colours[commonest], np.rint(sums / totals)).astype(np.int32)
