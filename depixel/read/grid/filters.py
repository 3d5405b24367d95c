"""Enlarge along the first axis of an array as picture editors do, and undo it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from depixel.arrays import Array, Floats, Indices
from depixel.read.grid.lattice import Axis

_ROUNDS = 6
"""Each round of undoing a blend leaves at most about half of the error."""


class Filter(NamedTuple):
    reach: int
    """How many art pixels on either side have a part in a file pixel; 0 for nearest neighbour."""
    weight: Callable[[Floats], Floats]
    """Of the distance in art pixels."""

    @property
    def smooth(self) -> bool:
        return self.reach > 0


def _cubic(distance: Floats) -> Floats:
    """Catmull-Rom, which is what "bicubic" usually means."""
    near = (1.5 * distance - 2.5) * distance**2 + 1
    return np.where(distance < 1, near, ((2.5 - 0.5 * distance) * distance - 4) * distance + 2)


NEAREST = Filter(0, np.ones_like)
BICUBIC = Filter(2, _cubic)
BILINEAR = Filter(1, lambda distance: 1 - distance)
LANCZOS = Filter(3, lambda distance: np.sinc(distance) * np.sinc(distance / 3))
SMOOTH = BICUBIC, BILINEAR, LANCZOS


def enlarged(art: Floats, axis: Axis, how: Filter, at: Indices | slice = slice(None)) -> Floats:
    """The file pixels, or those numbered `at`, that this filter makes of the art."""
    places = axis.places[at]
    if not how.smooth:
        return art.take(places.astype(np.intp), axis=0, mode="clip")
    taps = np.floor(places - 0.5) + np.arange(1 - how.reach, 1 + how.reach)[:, None]
    inside = taps.clip(0, len(art) - 1)
    # Editors leave out what is beyond the edge; the trace of weight keeps the sum above zero.
    weights = how.weight(np.abs(taps + 0.5 - places)) * np.where(taps == inside, 1, 1e-6)
    shares = (weights / weights.sum(axis=0)).astype(np.float32)
    blend = np.zeros((len(places), *art.shape[1:]), np.float32)
    for share, tap in zip(shares, inside.astype(np.intp), strict=True):
        blend += np.einsum("p,p...->p...", share, art[tap])
    return blend.clip(0, 255)


def shrunk(values: Array, axis: Axis, how: Filter) -> Floats:
    """The art that this filter would turn into these values."""
    if not how.smooth:
        # The middle half of an art pixel is clear of blur, rules and most of JPEG's ringing.
        count = min(round(axis.pitch / 2 + 0.51), 5)
        taps = values[axis.pixels(0.5 + (np.arange(count)[:, None] - (count - 1) / 2) / count / 2)]
        # Where lines drift, some edges stray from them, and a mean would make up a colour.
        level: Floats = np.median(taps, axis=0) if axis.spread else taps.mean(0, np.float32)
        return level
    middles = axis.pixels()
    art = samples = values[middles].astype(np.float32)
    # An art pixel whose centre is beyond the file shows too little of itself to be solved for.
    solved = np.abs(middles + 0.5 - axis.at(0.5)) <= 0.5 + 1e-6
    for _ in range(_ROUNDS):
        error = samples - enlarged(art, axis, how, middles)
        error[~solved] = 0
        art = (art + error).clip(0, 255)
    return art
