"""Finds the dots of dithering: lone pixels on a ground of another colour, in a regular pattern.

    B A B A B      B B B B B
    A B A B A      B A B A B      Each A is a dot on B. In a chequer each B is one on A too.
    B A B A B      B B B B B
    A B A B A      B A B A B

A few dots are enough if the two colours are shades. Between far colours they could be teeth, rivets
or lettering, so the pattern must be perfect over some width.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from depixel.arrays import components
from depixel.kinds import Array, Colours, Floats, Indices, Mask
from depixel.tones.colour import oklab, pair_keys, premultiplied

MARGIN = 6
"""How many pixels round a picture are looked at, though no dot is found among them."""

# Colours no further apart than this, in Oklab and alpha, are shades.
_SHADES = 0.23
# The fewest dots that make a pattern between shades, and that are surrounded by a perfect one.
_FEWEST, _FEWEST_PERFECT = 3, 4
# Noise has chance patterns too, but the steps round them are out of phase as often as in.
_IN_PHASE = 0.56


@dataclass(frozen=True)
class Dots:
    """Pixels that stand out from three or four of their neighbours in one way."""

    at: Indices
    """Their places in the flat picture."""
    grounds: Colours
    """(4, dots): those neighbours' colours. The dot's own stands for any that disagrees."""
    own: Floats
    ground: Floats
    """(dots, 4): the dot's colour and its ground's, premultiplied."""
    whole: Mask
    """Whether all four neighbours agree."""
    shades: Mask


def dithering(colours: Colours) -> tuple[Indices, Colours]:
    """The dots in a picture with its margin, as places in it when flat, and their grounds."""
    stride, flat = colours.shape[1], colours.ravel()
    sides = np.array([[1], [stride], [-1], [-stride]])
    slants = sides + np.roll(sides, 1, axis=0)
    dots = _dots(colours, sides)
    number = np.full(flat.size, -1)
    number[dots.at] = np.arange(len(dots.at))
    steps = np.linalg.norm(dots.own - dots.ground, axis=1)

    def alike(offsets: Array, sign: int = 1) -> Indices:
        """(offsets, dots): the dot at each offset if it stands out likewise, or else -1."""
        there = number.take(dots.at + offsets, mode="wrap")
        rise, middle = dots.own - dots.ground, (dots.own + dots.ground) / 2
        gap = np.linalg.norm([rise - sign * rise[there], middle - middle[there]], axis=3).max(
            axis=0
        )
        return np.where((there >= 0) & (gap < np.minimum(steps, steps[there])), there, -1)

    opposite, diagonal = alike(sides, -1), alike(slants)
    second, fourth = alike(2 * sides), alike(4 * sides)
    # Dots that follow each other down a diagonal are a line, so that counts for nothing.
    staggered = np.where(diagonal < 0, alike(2 * slants), -1)
    rows, columns = (((opposite >= 0) | (second >= 0))[axis::2].any(axis=0) for axis in (0, 1))
    patterned = dots.shades & (1 * rows + columns + (staggered >= 0).any(axis=0) >= 2)
    chequered = dots.whole & (diagonal >= 0).all(axis=0)
    chequered &= np.append(chequered, False)[opposite].reshape(2, 2, -1).any(axis=0).all(axis=0)
    sparse = dots.whole & (fourth >= 0).all(axis=0) & (diagonal < 0).all(axis=0)
    perfect = chequered | dots.whole & (second >= 0).all(axis=0) | sparse

    links = np.vstack([opposite, second, staggered, np.where(sparse, fourth, -1)])
    slot, dot = np.nonzero(links >= 0)
    pattern = components(len(dots.at), dot, links[slot, dot])
    inside = np.pad(np.ones(np.subtract(colours.shape, 2 * MARGIN), bool), MARGIN).ravel()[dots.at]
    found: Mask = np.bincount(pattern, patterned & inside)[pattern] >= _FEWEST
    found |= np.bincount(pattern, perfect & inside)[pattern] >= _FEWEST_PERFECT
    chance = found.copy()
    if found.any():
        # The rest of the picture has half the say, or noise would be smoothed in patches.
        score = _in_phase(colours, dots, pattern, found)
        found &= (score + score[found].mean()) / 2 >= _IN_PHASE
    if found.sum() <= chance.sum() / 2:
        chance = found
    else:
        chance &= steps <= 1.2 * steps[found].max()
    # Where a pattern thins out, its last dots have too few neighbours to speak for them.
    near = np.vstack([links, diagonal, fourth])
    keys = pair_keys(flat[dots.at], dots.grounds)
    known = np.isin(keys, keys[:, found]).all(axis=0) & (diagonal < 0).all(axis=0)
    found |= dots.shades & (known | chance)
    for _ in range(2):
        found |= np.append(found, False)[near].any(axis=0) & dots.shades
    return dots.at[found], dots.grounds[:, found]


def _dots(colours: Colours, sides: Indices) -> Dots:
    flat = colours.ravel()
    inside = np.arange(flat.size).reshape(colours.shape)[1:-1, 1:-1].ravel()
    lone = np.zeros(flat.size, bool)
    lone[inside] = (flat[inside + sides] != flat[inside]).all(axis=0)
    at = np.flatnonzero(lone)
    own, around = premultiplied(flat[at]), premultiplied(flat[at + sides])
    ground = np.median(around, axis=0)
    step = np.linalg.norm(own - ground, axis=1)
    shades = np.linalg.norm(oklab(flat[at]) - oklab(flat[at + sides]), axis=2) <= _SHADES
    # A ground may change its shade from one side of a dot to the other.
    gaps = np.linalg.norm(around - ground, axis=2) / step.clip(1)
    agrees = gaps < np.where(shades, 0.7, np.where(lone[at + sides], 0.45, 0.1))
    shades = (shades | ~agrees).all(axis=0)
    is_dot = agrees.sum(axis=0) >= 3
    grounds = np.where(agrees, flat[at + sides], flat[at])
    whole = agrees.all(axis=0)
    return Dots(at[is_dot], grounds[:, is_dot], *(a[is_dot] for a in (own, ground, whole, shades)))


def _in_phase(colours: Colours, dots: Dots, pattern: Indices, wanted: Mask) -> Floats:
    """For each dot, how well the steps round its pattern keep to a chequer, from 0 to 1."""
    stride, values = colours.shape[1], premultiplied(colours.ravel())
    rise = (dots.own - dots.ground)[wanted]
    total, count = np.zeros((2, len(rise)))
    for x, y in product(range(-2, 3), repeat=2):
        for right, down in (1, 0), (0, 1):
            if max(x + right, y + down) <= 2:
                here = dots.at[wanted] + x + y * stride
                step = values.take(here, 0, mode="wrap") - values.take(
                    here + right + down * stride, 0, mode="wrap"
                )
                share = (step * rise).sum(axis=1) / (rise * rise).sum(axis=1)
                counts = (np.abs(share) > 0.4) & (
                    np.linalg.norm(step, axis=1) < 2.5 * np.linalg.norm(rise, axis=1)
                )
                total += np.sign(share) * counts * (-1) ** (x + y)
                count += counts
    size = len(pattern)
    scores: Floats = np.bincount(pattern[wanted], total, size) / np.bincount(
        pattern[wanted], count, size
    ).clip(1)
    return scores[pattern]
