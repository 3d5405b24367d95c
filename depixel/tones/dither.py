"""Dithering becomes the colour between.

The mean of a block of pixels as large as the pattern is the same wherever the block lies. Each
pixel takes the mean of the steadiest block that covers it, which keeps the area's edge crisp.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from depixel.arrays import packed, unpacked
from depixel.bitmap import Bitmap
from depixel.kinds import Array, Colours, Floats, Indices, Mask
from depixel.tones.colour import from_premultiplied, mixable, pair_keys
from depixel.tones.dots import SURROUNDINGS, dithering, sides_of

_INSIDE = np.s_[SURROUNDINGS:-SURROUNDINGS, SURROUNDINGS:-SURROUNDINGS]


def undo_dithering(bitmaps: Sequence[Bitmap], apart: Array, flat: bool = False) -> list[Bitmap]:
    """The bitmaps of one picture. `apart` has the keys of pairs of colours that must not mix.

    For `flat` shading, tones meet at edges wherever they can, rather than by degrees.
    """
    padded = [_padded(bitmap) for bitmap in bitmaps]
    found = [dithering(*picture) for picture in padded]
    keys = [
        pair_keys(c.flat[at], ground) for (c, _), (at, ground) in zip(padded, found, strict=True)
    ]
    mixer = _Mixer(np.setdiff1d(np.concatenate(keys, axis=1), apart), flat)
    results = []
    for bitmap, (colours, _), (at, _), own in zip(bitmaps, padded, found, keys, strict=True):
        dots = at[np.isin(own, mixer.pairs).all(axis=0)]
        mixed = (mixer.mixed(colours, dots) if len(dots) else colours)[_INSIDE]
        if bitmap.border == "join":
            mixed = mixer.with_edges(mixed, colours[_INSIDE])
        same = np.array_equal(mixed, colours[_INSIDE])
        results.append(
            bitmap if same else replace(bitmap, pixels=unpacked(mixed), source=bitmap.pixels)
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


@dataclass(frozen=True)
class _Mixer:
    pairs: Array
    """The keys of the pairs of colours that are dithered somewhere in the picture."""
    flat: bool

    def mix(self, a: Colours, b: Colours) -> Mask:
        mixing: Mask = (a == b) | np.isin(pair_keys(a, b), self.pairs)
        return mixing

    def mixed(self, colours: Colours, dots: Indices) -> Colours:
        """A picture, with the pixels among some dots mixed."""
        line, sides = colours.ravel(), sides_of(colours)
        # A chequer's last pixels, where it meets something else, have too little ground to be dots.
        ends = (dots + sides)[self.mix(line[dots + sides], line[dots])]
        ends = ends[(line.take(ends + sides, mode="wrap") != line[ends]).all(axis=0)]
        is_dot = np.zeros(colours.shape, bool)
        is_dot.flat[np.append(dots, ends)] = True
        at = self._area(colours, is_dot, 3)
        # A pattern that repeats better after four pixels than after two needs blocks of four.
        second, fourth = (np.count_nonzero(line[at + n * sides] == line[at]) for n in (2, 4))
        size = 4 if fourth > second else 2
        at = at if size == 4 else self._area(colours, is_dot, 1)

        small = self._block_means(colours)
        tones = _steadiest(small, 2, at, np.inf)
        if size == 4:
            # Choosing among blocks this large would cut a gradient into squares.
            wide = _steadiest(_doubled(small), 4, at, 0 if self.flat else -1)
            tones = np.where(np.isnan(wide), tones, wide)
        # A dot in a gap too narrow for a block is mixed with its neighbours.
        own, weights = mixable(line[at]), self.mix(line[at + sides], line[at])[..., None]
        pull = ((mixable(line[at + sides]) - own) * weights).sum(axis=0) / weights.sum(axis=0).clip(
            1
        )
        tones = np.where(np.isnan(tones), own + pull / 2 * is_dot.flat[at][:, None], tones)

        others = np.sort(line[at + _window(colours, -2, 2)], axis=0)
        others = np.where(self.mix(others, line[at]), others, line[at])
        result = colours.copy()
        result.flat[at] = _nearest_mix(line[at], others, tones, size**2)
        return result

    def _area(self, colours: Colours, is_dot: Mask, reach: int) -> Indices:
        """The places of the pixels that lie among dots, with no more than `reach` to go to them."""
        sides = np.zeros((4, *is_dot.shape), bool)
        for x, y in product(range(-reach, reach + 1), repeat=2):
            sides[[x <= 0, x >= 0, y <= 0, y >= 0]] |= np.roll(is_dot, (y, x), (0, 1))
        among, inside = np.asarray(sides.all(axis=0)), np.zeros(is_dot.shape, bool)
        inside[_INSIDE] = True
        at, line = np.flatnonzero(among & inside), colours.ravel()
        # A line of one colour that parts the pattern from a solid area of the other is an outline.
        around = at + _window(colours, -1, 1)
        solid = (inside & ~among).flat[around] & (line[around] != line[at])
        parts = (solid & self.mix(line[around], line[at])).any(axis=0)
        chosen: Indices = at[~parts | ((line[at + sides_of(colours)] == line[at]).sum(axis=0) < 2)]
        return chosen

    def _block_means(self, colours: Colours) -> Floats:
        """The mean of each 2×2 block, or NaN if it has colours that do not mix."""
        right, down = self.mix(colours[:, :-1], colours[:, 1:]), self.mix(colours[:-1], colours[1:])
        whole, values = right[:-1] & right[1:] & down[:, :-1] & down[:, 1:], mixable(colours)
        means = (values[:-1, :-1] + values[1:, 1:] + (values[1:, :-1] + values[:-1, 1:])) / 4
        return np.where(whole[..., None], means, np.nan).round(2)

    def with_edges(self, mixed: Colours, colours: Colours) -> Colours:
        """A tile with each edge mixed from its own pixels alone, to match any neighbour's."""
        mixed = mixed.copy()
        for edge in np.s_[0, :], np.s_[-1, :], np.s_[:, 0], np.s_[:, -1]:
            mixed[edge] = line = colours[edge]
            between = (
                (line[:-2] == line[2:]) & (line[1:-1] != line[2:]) & self.mix(line[1:-1], line[2:])
            )
            padded = np.pad(between, 1)
            alternates = between & (padded[2:] | padded[:-2])
            means = from_premultiplied((mixable(line[1:-1]) + mixable(line[2:])) / 2)
            mixed[edge][1:-1][alternates] = means[alternates]
        return mixed


def _window(picture: Array, first: int, last: int) -> Indices:
    """(steps, 1): the steps from a place in a picture to a square of pixels."""
    steps = np.arange(first, last + 1)
    window: Indices = (steps + picture.shape[1] * steps[:, None]).reshape(-1, 1)
    return window


def _doubled(means: Floats) -> Floats:
    """The means of 4×4 blocks from those of 2×2 ones, or NaN if any of those inside is."""
    corners = means[:-2, :-2] + means[2:, 2:] + (means[2:, :-2] + means[:-2, 2:])
    seams = means[1:-1, :-2] + means[1:-1, 2:] + means[:-2, 1:-1] + means[2:, 1:-1]
    return np.where(np.isnan(seams), np.nan, corners / 4)


def _steadiest(means: Floats, size: int, at: Indices, limit: float) -> Floats:
    """For some pixels, the mean of the covering block that differs least from the blocks round it.

    If even that one differs by more than `limit`, it is the mean of them all.
    """
    means = np.pad(means, [(0, size - 1), (0, size - 1), (0, 0)], constant_values=np.nan)
    blocks, covering = np.unique(at + _window(means, 1 - size, 0), return_inverse=True)
    steps, means, covering = (
        _window(means, -1, 1),
        means.reshape(-1, 4),
        covering.reshape(size**2, -1),
    )
    total, count = np.zeros((2, len(blocks)))
    for step in steps:
        gap = np.abs(means[blocks + step] - means[blocks]).max(axis=1)
        total += np.nan_to_num(gap)
        count += ~np.isnan(gap)
    unrest = np.where(count > 0, total / count.clip(1), np.inf).round(1)[covering]
    least = unrest.min(axis=0)
    best = (unrest == least) | (least > limit) & (unrest < np.inf)
    tones: Floats = np.where(best[..., None], means[blocks][covering], 0).sum(axis=0)
    tones /= best.sum(axis=0)[..., None]
    return tones.round(1)


def _nearest_mix(own: Colours, others: Colours, tones: Floats, levels: int) -> Colours:
    """The mix of each colour with one of its `others` (options, colours) that is nearest its tone.

    So an area has few colours, each between two of the artist's.
    """
    start = mixable(own)
    best, least = start, np.full(len(own), np.inf)
    for other in others:
        step = mixable(other) - start
        share = ((tones - start) * step).sum(axis=1) / (step * step).sum(axis=1).clip(1e-6)
        # Halfway between two levels, go towards the even mix, from whichever side.
        level = np.rint(levels * (0.5 + (share.clip(0, 1) - 0.5) * 0.98))
        mixed = start + step * (level / levels)[:, None]
        error = np.abs(mixed - tones).sum(axis=1).round(1)
        best, least = np.where((error < least)[:, None], mixed, best), np.minimum(error, least)
    return np.where((best == start).all(axis=1), own, from_premultiplied(best))
