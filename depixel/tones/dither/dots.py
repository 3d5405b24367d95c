"""Finds the dots of dithering: lone pixels on a ground of another colour, in a regular pattern.

    B A B A B      B B B B B
    A B A B A      B A B A B      Each A is a dot on B. In a chequer each B is one on A too.
    B A B A B      B B B B B
    A B A B A      B A B A B

A few dots are enough if the two colours are shades. Between far colours they could be teeth,
rivets, lettering or a flag, so the pattern must be perfect over some width.

Pictures here have a margin, and a place is an index into one when it is flat.
"""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from depixel.arrays import LUMA, Array, Colours, Floats, Indices, Mask, chunks, components, unpacked
from depixel.colour import mixable, oklab, pair_keys, squares

SURROUNDINGS = 6
INSIDE = np.s_[SURROUNDINGS:-SURROUNDINGS, SURROUNDINGS:-SURROUNDINGS]

# Colours no further apart than this, in Oklab and alpha, are shades.
_SHADES = 0.23
# The fewest dots that make a pattern between shades, and that are surrounded by a perfect one.
_FEWEST, _FEWEST_PERFECT = 3, 4
# Unasked, it takes more: so many dots with neighbours both ways, or so many pixels of a perfect
# pattern. A door's knob or a crack has fewer, and so has a chequered flag.
_SURE, _SURE_IF_NARROW, _SURE_AREA = 7, 20, 150
# A picture with fewer specks in step is not looked at closely.
_LEAST_SPECKS = 12
# Weaker patterns and stray dots count this near one that is sure.
_REACH = 8
# Noise has patterns by chance, but many of the steps round them are out of phase.
_IN_PHASE = 0.53


@dataclass(frozen=True)
class Dots:
    """Pixels that stand out from three or four of their neighbours in one way."""

    at: Indices
    grounds: Colours
    """(4, dots): those neighbours' colours. The dot's own stands for any that disagrees."""
    rises: Floats
    middles: Floats
    """(dots, 4): the step from the ground to the dot, and the colour halfway, premultiplied."""
    whole: Mask
    """Whether all four neighbours agree."""
    shades: Mask


def sides_of(colours: Colours) -> Indices:
    """(4, 1): the steps from a place to its neighbours, clockwise."""
    return np.array([[1], [colours.shape[1]], [-1], [-colours.shape[1]]])


def window_of(picture: Array, first: int, last: int) -> Indices:
    """(steps, 1): the steps from a place in a picture to a square of pixels."""
    steps = np.arange(first, last + 1)
    return (steps + picture.shape[1] * steps[:, None]).reshape(-1, 1)


def spread(marked: Mask, axis: int, first: int, last: int) -> Mask:
    """The pixels from which a marked one lies `first` to `last` steps along an axis."""
    return reduce(np.logical_or, (np.roll(marked, -by, axis) for by in range(first, last + 1)))


def lone_pixels(colours: Colours) -> Mask:
    """The pixels that differ from all four of their neighbours."""
    across, down = colours[1:-1, 1:] != colours[1:-1, :-1], colours[1:, 1:-1] != colours[:-1, 1:-1]
    lone = np.zeros(colours.shape, bool)
    lone[1:-1, 1:-1] = across[:, 1:] & across[:, :-1] & down[1:] & down[:-1]
    return lone


def are_shades(a: Colours, b: Colours) -> Mask:
    return squares(oklab(a) - oklab(b)) <= _SHADES**2


def may_be_dithered(colours: Colours, real: Mask) -> bool:
    """A quick look for light or dark specks that recur across and down. Most pictures have few."""
    at, sides = np.flatnonzero(lone_pixels(colours) & real), sides_of(colours)
    steps = unpacked(colours.take(at)).astype(int) - unpacked(colours.take(at + sides))
    # 1 if a pixel is lighter or more opaque than all its neighbours, and -1 if less.
    signs = np.zeros(colours.size, np.int8)
    signs[at] = np.sign(steps @ [*LUMA, 1000]).sum(axis=0) / 4
    near, second, fourth = (signs.take(at + n * sides, mode="wrap") * signs[at] for n in (1, 2, 4))
    both_ways = ((near < 0) | (second > 0)).reshape(2, 2, -1).any(axis=0).all(axis=0)
    return bool(np.count_nonzero(both_ways | (fourth > 0).all(axis=0)) >= _LEAST_SPECKS)


def dithering(colours: Colours, real: Mask, asked: bool, flat: bool) -> tuple[Indices, Colours]:
    """The places of the dots of dithering, and their grounds. Only `real` pixels are evidence."""
    dots, sides = _dots(colours), sides_of(colours)
    slants, steps = sides + np.roll(sides, 1, axis=0), np.linalg.norm(dots.rises, axis=1)
    number = np.full(colours.size, -1)
    number[dots.at] = np.arange(len(dots.at))

    def alike(offsets: Indices, sign: int = 1) -> Indices:
        """(offsets, dots): the dot at each offset if it stands out likewise, or else -1."""
        there = number.take(dots.at + offsets, mode="wrap")
        gaps = dots.rises - sign * dots.rises[there], dots.middles - dots.middles[there]
        farthest = np.sqrt(np.maximum(*map(squares, gaps)))
        close = farthest < np.minimum(steps, steps[there])
        return np.where(close, there, -1)

    opposite, diagonal = alike(sides, -1), alike(slants)
    second, fourth = alike(2 * sides), alike(4 * sides)
    # Dots that follow each other down a diagonal are a line, so that counts for nothing.
    staggered = np.where(diagonal < 0, alike(2 * slants), -1)
    apart = (diagonal < 0).all(axis=0)

    counts = np.append(real.flat[dots.at], False)
    axes = (counts[opposite] | counts[second]).reshape(2, 2, -1).any(axis=0).sum(axis=0)
    patterned = dots.shades & (axes + counts[staggered].any(axis=0) >= 2)
    chequered = dots.whole & counts[diagonal].all(axis=0)
    chequered &= np.append(chequered, False)[opposite].reshape(2, 2, -1).any(axis=0).all(axis=0)
    sparse = dots.whole & apart & (fourth >= 0).all(axis=0)
    quarter = dots.whole & counts[second].all(axis=0)
    # The pixels that each dot of a perfect pattern stands for.
    area = np.select([chequered, quarter, sparse & counts[fourth].all(axis=0)], [1, 4, 16])

    links = np.vstack([opposite, second, staggered, np.where(sparse, fourth, -1)])
    slot, dot = np.nonzero(links >= 0)
    pattern = components(len(dots.at), dot, links[slot, dot])

    def total(values: Array) -> Array:
        return np.bincount(pattern, values * counts[:-1])[pattern]

    is_perfect = total(area > 0) >= _FEWEST_PERFECT
    regular = sure = (total(patterned) >= _FEWEST) | is_perfect
    if not asked:
        # Slanting lines side by side are a chequer too, but no row of theirs alternates for long.
        amid_row = (counts[second[:2]] & counts[second[2:]]).any(axis=0)
        inner = dots.shades & (axes == 2)
        sure = total(inner) >= np.where(total(inner & amid_row) >= 2, _SURE, _SURE_IF_NARROW)
        # A flag or a wall of windows is opaque.
        sure |= is_perfect & ((total(area) >= _SURE_AREA) | (dots.rises[:, 3] != 0))
        regular = sure | regular & dots.shades
        # Where shades are blended anyway, little is lost by taking a few of them for dithering.
        sure = sure if flat else regular
    if not sure.any():
        return dots.at[:0], dots.grounds[:, :0]
    found = _not_by_chance(colours, dots, pattern, regular)
    near = np.zeros(colours.shape, bool)
    near.flat[dots.at[found & sure]] = True
    near = spread(spread(near, 0, -_REACH, _REACH), 1, -_REACH, _REACH)

    # Where a pattern thins out, its last dots have too few neighbours to speak for them.
    keys = pair_keys(colours.flat[dots.at], dots.grounds)
    found |= dots.shades & apart & np.isin(keys, keys[:, found]).all(axis=0)
    neighbours = np.vstack([links, diagonal, fourth])
    for _ in range(2):
        found |= dots.shades & np.append(found, False)[neighbours].any(axis=0)
    found &= near.flat[dots.at]
    return dots.at[found], dots.grounds[:, found]


def _dots(colours: Colours) -> Dots:
    flat, sides = colours.ravel(), sides_of(colours)
    lone = lone_pixels(colours).ravel()
    at = np.flatnonzero(lone)
    own, around = mixable(flat[at]), mixable(flat[at + sides])
    ground = np.median(around, axis=0)
    shades = are_shades(flat[at], flat[at + sides])
    # A ground may change its shade from one side of a dot to the other: most in a ramp, less in a
    # chequer of far colours, and hardly where it is solid.
    gaps = np.linalg.norm(around - ground, axis=2) / np.linalg.norm(own - ground, axis=1).clip(1)
    agrees = gaps < np.select([shades, lone[at + sides]], [0.7, 0.45], 0.1)
    is_dot = agrees.sum(axis=0) >= 3
    return Dots(
        at=at[is_dot],
        grounds=np.where(agrees, flat[at + sides], flat[at])[:, is_dot],
        rises=(own - ground)[is_dot],
        middles=(own + ground)[is_dot] / 2,
        whole=agrees.all(axis=0)[is_dot],
        shades=(shades | ~agrees).all(axis=0)[is_dot],
    )


def _not_by_chance(colours: Colours, dots: Dots, pattern: Indices, regular: Mask) -> Mask:
    """The `regular` dots that are dithering rather than the grain of a texture."""
    agreeing, all_steps = _phases(colours, dots)
    score = (np.bincount(pattern, agreeing) / np.bincount(pattern, all_steps).clip(1))[pattern]
    # The rest of the picture has half the say, or noise would be smoothed in patches.
    others = regular | dots.shades
    overall = agreeing[others].sum() / all_steps[others].sum()
    found: Mask = regular & ((score + overall) / 2 >= _IN_PHASE)
    if found.sum() > regular.sum() / 2:
        steps = np.linalg.norm(dots.rises, axis=1)
        found = regular & (steps <= 1.2 * steps[found].max())
    return found


def _phases(colours: Colours, dots: Dots) -> tuple[Floats, Floats]:
    """Of the steps like each dot's own within two pixels of it: how many more keep to its chequer
    than go against it, and how many there are."""
    size, signs = squares(dots.rises), (-1) ** np.indices((4, 5, 1)).sum(axis=0)
    agreeing, count = np.zeros((2, len(size)))
    for part in chunks(len(size), 4096):
        around = colours.take(dots.at[part] + window_of(colours, -2, 2), mode="wrap")
        window = mixable(around).reshape(5, 5, -1, 4)
        for rows in window, window.swapaxes(0, 1):
            steps = rows[:-1] - rows[1:]
            share = np.einsum("...dc,dc->...d", steps, dots.rises[part]) / size[part]
            like = (np.abs(share) > 0.4) & (squares(steps) < 6 * size[part])
            agreeing[part] += (np.sign(share) * like * signs).sum(axis=(0, 1))
            count[part] += like.sum(axis=(0, 1))
    return agreeing, count
