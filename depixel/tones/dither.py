"""Dithering becomes the colour between.

The mean of a block of pixels as large as the pattern is the same wherever the block lies. Each
pixel takes the mean of the steadiest block that covers it, which keeps the area's edge crisp.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from depixel.arrays import packed, unpacked
from depixel.bitmap import Bitmap
from depixel.kinds import Array, Colours, Floats, Indices, Mask
from depixel.tones.colour import pair_keys, premultiplied
from depixel.tones.dots import MARGIN, dithering


def undo_dithering(bitmaps: Sequence[Bitmap], apart: Array, crisp: bool = False) -> list[Bitmap]:
    """The bitmaps of one picture. `apart` has the keys of pairs of colours that must not mix."""
    padded = [_padded(bitmap) for bitmap in bitmaps]
    found = [dithering(colours) for colours in padded]
    keys = [pair_keys(c.ravel()[at], ground) for c, (at, ground) in zip(padded, found, strict=True)]
    pairs = np.setdiff1d(np.concatenate(keys, axis=1), apart)
    results = []
    for bitmap, colours, (at, _), own in zip(bitmaps, padded, found, keys, strict=True):
        dots = at[np.isin(own, pairs).all(axis=0)]
        mixed = (_mixed(colours, dots, pairs, crisp) if len(dots) else colours)[_INSIDE]
        if bitmap.border == "join":
            mixed = _with_edges(mixed, colours[_INSIDE], pairs)
        if np.array_equal(mixed, colours[_INSIDE]):
            results.append(bitmap)
        else:
            results.append(replace(bitmap, pixels=unpacked(mixed), source=bitmap.pixels))
    return results


_INSIDE = np.s_[MARGIN:-MARGIN, MARGIN:-MARGIN]


def _padded(bitmap: Bitmap) -> Colours:
    colours = packed(bitmap.pixels)
    if bitmap.border == "clear":
        return np.pad(colours, MARGIN)
    # A reflection about the last pixel carries a chequer on.
    return np.pad(colours, MARGIN, "wrap" if bitmap.border == "wrap" else "reflect")


def _window(stride: int, first: int, last: int) -> Indices:
    """(steps, 1): the steps in a flat picture to a square of pixels."""
    steps = np.arange(first, last + 1)
    return (steps + stride * steps[:, None]).reshape(-1, 1)


def _mixed(colours: Colours, dots: Indices, pairs: Array, crisp: bool) -> Colours:
    """The picture with the pixels round the dots mixed."""
    stride, flat = colours.shape[1], colours.ravel()
    inside = np.zeros(colours.shape, bool)
    inside[_INSIDE] = True

    def mix(a: Colours, b: Colours) -> Mask:
        mixing: Mask = (a == b) | np.isin(pair_keys(a, b), pairs)
        return mixing

    values = premultiplied(colours)
    right, down = mix(colours[:, :-1], colours[:, 1:]), mix(colours[:-1], colours[1:])
    small = _block_means(values, right[:-1] & right[1:] & down[:, :-1] & down[:, 1:])
    large = (small[:-2, :-2] + small[2:, :-2] + small[:-2, 2:] + small[2:, 2:]) / 4
    large += 0 * (small[1:-1, :-2] + small[1:-1, 2:] + small[:-2, 1:-1] + small[2:, 1:-1])

    is_dot = np.zeros(colours.shape, bool)
    is_dot.flat[dots] = True
    # A chequer's last pixels, where it meets something else, have too little ground to be dots.
    ways = np.array([[1], [stride], [-1], [-stride]])
    ends = (dots + ways)[mix(flat[dots + ways], flat[dots])]
    is_dot.flat[ends[(flat.take(ends + ways, mode="wrap") != flat[ends]).all(axis=0)]] = True
    at = np.flatnonzero(_amid(is_dot, 3) & inside)
    tones, levels = _steadiest(small, 2, at, True), 4
    if _repeats_every_fourth(colours, at):
        wide = _steadiest(large, 4, at, crisp)
        tones, levels = np.where(np.isnan(wide), tones, wide), 16
    else:
        close = _amid(is_dot, 1).flat[at]
        at, tones = at[close], tones[close]
    sides = at + ways
    # A line of one colour that parts the pattern from a solid area of the other is an outline.
    around = at + _window(stride, -1, 1)
    parts = (
        ~np.isin(around, at)
        & inside.flat[around]
        & (flat[around] != flat[at])
        & mix(flat[around], flat[at])
    )
    kept = parts.any(axis=0) & ((flat[sides] == flat[at]).sum(axis=0) > 1)
    at, tones, sides = at[~kept], tones[~kept], sides[:, ~kept]
    # A dot in a gap too narrow for a block is mixed with its neighbours.
    own, weights = premultiplied(flat[at]), mix(flat[sides], flat[at])[..., None]
    beside = ((premultiplied(flat[sides]) - own) * weights).sum(axis=0) / weights.sum(axis=0).clip(
        1
    )
    tones = np.where(np.isnan(tones), own + beside / 2 * np.isin(at, dots)[:, None], tones)

    others = np.sort(flat[at + _window(stride, -2, 2)], axis=0)
    result = flat.copy()
    result[at] = _nearest_mix(
        flat[at], np.where(mix(others, flat[at]), others, flat[at]), tones, levels
    )
    return result.reshape(colours.shape)


def _repeats_every_fourth(colours: Colours, at: Indices) -> bool:
    """Whether the pattern at some pixels is a 4×4 one or larger, rather than 2×2."""
    flat, steps = colours.ravel(), np.array([[1], [-1], [colours.shape[1]], [-colours.shape[1]]])
    second, fourth = (np.count_nonzero(flat[at + n * steps] == flat[at]) for n in (2, 4))
    return bool(fourth > second)


def _amid(dots: Mask, reach: int) -> Mask:
    """The pixels with dots within reach that are not all to one side, as they are of an outline."""
    sides = np.zeros((4, *dots.shape), bool)
    for x, y in product(range(-reach, reach + 1), repeat=2):
        sides[[x <= 0, x >= 0, y <= 0, y >= 0]] |= np.roll(dots, (y, x), (0, 1))
    return np.asarray(sides.all(axis=0))


def _block_means(values: Floats, whole: Mask) -> Floats:
    """The mean of each 2×2 block, or NaN if it is not `whole`."""
    means = (values[:-1, :-1] + values[1:, 1:] + (values[1:, :-1] + values[:-1, 1:])) / 4
    return np.where(whole[..., None], means, np.nan).round(2)


def _steadiest(means: Floats, size: int, at: Indices, crisp: bool) -> Floats:
    """For some pixels, the mean of the covering block that differs least from the blocks round it,
    and by how much."""
    means = np.pad(means, [(0, size - 1), (0, size - 1), (0, 0)], constant_values=np.nan)
    stride, means = means.shape[1], means.reshape(-1, 4)
    blocks, covering = np.unique(at + _window(stride, 1 - size, 0), return_inverse=True)
    total, count = np.zeros((2, len(blocks)))
    for step in _window(stride, -1, 1):
        gap = np.abs(means[blocks + step] - means[blocks]).max(axis=1)
        total += np.nan_to_num(gap)
        count += ~np.isnan(gap)
    unrest = np.where(count > 0, total / count.clip(1), np.inf).round(1)
    unrest = unrest[covering.reshape(size**2, -1)]
    best = unrest == unrest.min(axis=0)
    if size > 2:
        # Blocks as large as these would cut a gradient into squares.
        best |= ((unrest.min(axis=0) > 0) | (not crisp)) & (unrest < np.inf)
    tones = np.where(best[..., None], means[blocks][covering.reshape(best.shape)], 0).sum(axis=0)
    chosen: Floats = tones / best.sum(axis=0)[:, None]
    return chosen.round(1)


def _nearest_mix(own: Colours, others: Colours, tones: Floats, levels: int) -> Colours:
    """The mix of each colour with one of its `others` (options, colours) that is nearest its tone.

    So an area has few colours, each between two of the artist's.
    """
    start = premultiplied(own)
    best, least = start, np.full(len(own), np.inf)
    for other in others:
        step = premultiplied(other) - start
        share = ((tones - start) * step).sum(axis=1) / (step * step).sum(axis=1).clip(1e-6)
        # Halfway between two levels, go towards the even mix, from whichever side.
        level = np.rint(levels * (0.5 + (share.clip(0, 1) - 0.5) * 0.98))
        mixed = start + step * (level / levels)[:, None]
        error = np.abs(mixed - tones).sum(axis=1).round(1)
        best, least = np.where((error < least)[:, None], mixed, best), np.minimum(error, least)
    return np.where((best == start).all(axis=1), own, _packed(best))


def _packed(colours: Floats) -> Colours:
    straight = colours.astype(float)
    straight[:, :3] *= 255 / straight[:, 3:].clip(1e-6)
    rgba = np.floor(straight + 0.51).clip(0, 255).astype(np.uint8)
    return packed(rgba * (rgba[:, 3:] > 0))


def _with_edges(mixed: Colours, colours: Colours, pairs: Array) -> Colours:
    """A tile with each edge mixed from its own pixels alone, so that it matches any neighbour."""
    mixed = mixed.copy()
    for edge in np.s_[0, :], np.s_[-1, :], np.s_[:, 0], np.s_[:, -1]:
        line = colours[edge]
        mixed[edge] = line
        alternates = (line[:-2] == line[2:]) & np.isin(pair_keys(line[1:-1], line[2:]), pairs)
        alternates &= np.append(alternates[1:], False) | np.append(False, alternates[:-1])
        means = _packed((premultiplied(line[1:-1]) + premultiplied(line[2:])) / 2)
        mixed[edge][1:-1][alternates] = means[alternates]
    return mixed
