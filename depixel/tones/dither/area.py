"""Which colours and which pixels belong to the patterns that some dots make."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from depixel.arrays import Array, Colours, Indices, Mask, components
from depixel.colour import occurrences, pair_colours, pair_keys
from depixel.tones.dither.dots import INSIDE, are_shades, lone_pixels, sides_of, spread, window_of


@dataclass(frozen=True)
class Ramps:
    pairs: Array
    """The keys of the pairs of colours that are dithered somewhere in the picture."""

    @classmethod
    def of(cls, frames: Sequence[tuple[Colours, Indices, Colours]], apart: Array) -> Self:
        """From each frame's colours, its dots and their grounds, but for the pairs kept `apart`.

        A dot at the rim may have an outline among its grounds. So a ramp is made of the pairs in
        which one colour surrounds the other somewhere, or which mostly meet at dots.
        """
        keys = np.hstack([pair_keys(colours.flat[at], ground) for colours, at, ground in frames])
        pairs, at_dots = np.unique(keys, return_counts=True)
        beside = [(c[1:], c[:-1]) for f, _, _ in frames for c in (f, f.T)]
        met = [pair_keys(a[a != b], b[a != b]) for a, b in beside]
        sure = np.isin(pairs, keys[0, (keys == keys[0]).all(axis=0)])
        sure |= 2 * at_dots >= occurrences(pairs, met)
        colours, ends = np.unique(pair_colours(pairs), return_inverse=True)
        a, b = ends.reshape(2, -1)
        ramp = components(len(colours), a[sure], b[sure])
        return cls(np.setdiff1d(pairs[ramp[a] == ramp[b]], apart))

    def mix(self, a: Colours, b: Colours) -> Mask:
        return (a == b) | np.isin(pair_keys(a, b), self.pairs)


def with_rim(colours: Colours, dots: Indices, ramps: Ramps) -> Mask:
    """The dots, and a pattern's last ones, which have too little ground to be found alone."""
    line, sides = colours.ravel(), sides_of(colours)
    is_dot = np.zeros(colours.shape, bool)
    is_dot.flat[dots] = True
    lone = np.flatnonzero(np.pad(lone_pixels(colours[1:-1, 1:-1]), 1))
    own, around = line[lone], line[lone + sides]
    mixes = ramps.mix(own, around)
    is_dot.flat[lone] |= (mixes & is_dot.flat[lone + sides]).any(axis=0)
    # Further off, a lone pixel in a far colour is more likely a detail.
    lone = lone[(mixes & are_shades(own, around)).any(axis=0)]
    for _ in range(2):
        is_dot.flat[lone] |= is_dot.flat[lone + window_of(colours, -2, 2)].any(axis=0)
    return is_dot


def among(colours: Colours, is_dot: Mask, ramps: Ramps, reach: int) -> Indices:
    """The places of the pixels that have on every side a dot within `reach`, or the area's end."""
    broad = [spread(is_dot, axis, -reach, reach) for axis in (0, 1)]
    halves = product([(0, reach), (-reach, 0)], (0, 1))
    dotted = np.array([spread(broad[axis], 1 - axis, *half) for half, axis in halves])
    inside = np.zeros(is_dot.shape, bool)
    inside[INSIDE] = True
    line, sides = colours.ravel(), sides_of(colours)
    at = np.flatnonzero(dotted.any(axis=0) & inside)
    at = at[(dotted.reshape(4, -1)[:, at] | ~ramps.mix(line[at + sides], line[at])).all(axis=0)]
    # A line of one colour that parts the pattern from a solid area of the other is an outline.
    inside.flat[at] = False
    around = at + window_of(colours, -1, 1)
    solid = inside.flat[around] & (line[around] != line[at])
    parts = (solid & ramps.mix(line[around], line[at])).any(axis=0)
    return at[~parts | ((line[at + sides] == line[at]).sum(axis=0) < 2)]
