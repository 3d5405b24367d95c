"""The tone that each pixel of a dithered area stands for.

The mean of a block of pixels as large as the pattern is the same wherever the block lies. Each
pixel takes the mean of the steadiest block that covers it, which keeps the area's edge crisp.
"""

import numpy as np

from depixel.arrays import Colours, Floats, Indices, Mask
from depixel.colour import from_premultiplied, mixable, squares
from depixel.tones.dither.area import Ramps, among
from depixel.tones.dither.dots import sides_of, window_of


def mixed(colours: Colours, is_dot: Mask, ramps: Ramps, flat: bool) -> Colours:
    """A picture, with the pixels among its dots mixed."""
    line, sides = colours.ravel(), sides_of(colours)
    at = among(colours, is_dot, ramps, 3)
    # A pattern that repeats better after four pixels than after two needs blocks of four.
    second, fourth = (np.count_nonzero(line[at + n * sides] == line[at]) for n in (2, 4))
    size = 4 if fourth > second else 2
    at = at if size == 4 else among(colours, is_dot, ramps, 1)

    small = _block_means(colours, ramps, at, size)
    tones = _steadiest(small, 2, at, np.inf)
    if size == 4:
        # Choosing among blocks this large would cut a gradient into squares.
        wide = _steadiest(_doubled(small), 4, at, 0 if flat else -1)
        tones = np.where(np.isnan(wide), tones, wide)
    tones = _filled(colours, at, tones, ramps)

    others = np.sort(line[at + window_of(colours, -2, 2)], axis=0)
    others = np.where(ramps.mix(others, line[at]), others, line[at])
    result = colours.copy()
    result.flat[at] = _nearest_mix(line[at], others, tones, size**2)
    return result


def _filled(colours: Colours, at: Indices, tones: Floats, ramps: Ramps) -> Floats:
    """The tones, where a pixel in a gap too narrow for a block takes those of its neighbours."""
    line, around = colours.ravel(), at + sides_of(colours)
    known, mixes = mixable(line), ramps.mix(line[around], line[at])
    for _ in range(2):
        known[at] = tones
        gives = (mixes & ~np.isnan(known[around, 0]))[..., None]
        count = gives.sum(axis=0)
        means = np.where(gives, known[around], 0).sum(axis=0) / np.where(count, count, np.nan)
        tones = np.where(np.isnan(tones), means.round(1), tones)
    return np.where(np.isnan(tones), mixable(line[at]), tones)


def _block_means(colours: Colours, ramps: Ramps, at: Indices, reach: int) -> Floats:
    """The mean of each 2×2 block within reach of some pixels, or NaN if its colours do not mix."""
    near = np.zeros(colours.size, bool)
    near[at + window_of(colours, -reach, reach)] = True
    (blocks,) = near.nonzero()
    corners = colours.take(blocks + window_of(colours, 0, 1))
    whole = ramps.mix(corners, corners[[1, 3, 0, 2]]).all(axis=0)
    a, b, c, d = mixable(corners[:, whole])
    means = np.full((colours.size, 4), np.nan, np.float32)
    means[blocks[whole]] = ((a + d + (c + b)) / 4).round(2)
    return means.reshape(*colours.shape, 4)[:-1, :-1]


def with_edges(tile: Colours, colours: Colours, ramps: Ramps) -> Colours:
    """A tile with each edge mixed from its own pixels alone, to match any neighbour's."""
    tile = tile.copy()
    for edge in np.s_[0, :], np.s_[-1, :], np.s_[:, 0], np.s_[:, -1]:
        tile[edge] = line = colours[edge]
        between = (
            (line[:-2] == line[2:]) & (line[1:-1] != line[2:]) & ramps.mix(line[1:-1], line[2:])
        )
        padded = np.pad(between, 1)
        alternates = between & (padded[2:] | padded[:-2])
        means = from_premultiplied((mixable(line[1:-1]) + mixable(line[2:])) / 2)
        tile[edge][1:-1][alternates] = means[alternates]
    return tile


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
    blocks, covering = np.unique(at + window_of(means, 1 - size, 0), return_inverse=True)
    steps, means, covering = (
        window_of(means, -1, 1),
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
        share = ((tones - start) * step).sum(axis=1) / squares(step).clip(1e-6)
        # Halfway between two levels, go towards the even mix, from whichever side.
        level = np.rint(levels * (0.5 + (share.clip(0, 1) - 0.5) * 0.98))
        mixed = start + step * (level / levels)[:, None]
        error = np.abs(mixed - tones).sum(axis=1).round(1)
        best, least = np.where((error < least)[:, None], mixed, best), np.minimum(error, least)
    return np.where((best == start).all(axis=1), own, from_premultiplied(best))
