"""Enlarge along the first axis of an array as picture editors do, and undo it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from depixel.kinds import Array, Floats, Indices, Pixels
from depixel.read.grid.lattice import Axis

_ROUNDS = 6
"""Each round of undoing a blend leaves at most about half of the error."""


class Filter(NamedTuple):
    reach: int
    """How many art pixels on either side have a part in a file pixel."""
    weight: Callable[[Array, float], Array]
    """Of the distance in art pixels, and the pitch."""
    smooth: bool


def _cubic(distance: Floats, _: float) -> Floats:
    """Catmull-Rom, which is what "bicubic" usually means."""
    near = (1.5 * distance - 2.5) * distance**2 + 1
    return np.where(distance < 1, near, ((2.5 - 0.5 * distance) * distance - 4) * distance + 2)


NEAREST = Filter(1, lambda distance, _: distance <= 0.5 + 1e-6, smooth=False)
AREA = Filter(1, lambda distance, pitch: (0.5 + (0.5 - distance) * pitch).clip(0, 1), smooth=False)
LINEAR = Filter(1, lambda distance, _: 1 - distance, smooth=True)
CUBIC = Filter(2, _cubic, smooth=True)
LANCZOS = Filter(3, lambda distance, _: np.sinc(distance) * np.sinc(distance / 3), smooth=True)
FILTERS = (NEAREST, AREA, LINEAR, CUBIC, LANCZOS)


def premultiplied(pixels: Pixels) -> Floats:
    """The form in which colours are blended."""
    values = pixels.astype(np.float32)
    values[..., :3] *= values[..., 3:] / 255
    return values


def enlarged(art: Floats, axis: Axis, how: Filter, at: Indices) -> Floats:
    """The file pixels numbered `at` that this filter makes of the art."""
    places = (at + 0.5 - axis.start) / axis.pitch - 0.5
    taps = np.floor(places) + np.arange(1 - how.reach, 1 + how.reach)[:, None]
    inside = taps.clip(0, len(art) - 1)
    # Editors leave out what is beyond the edge; the trace of weight keeps the sum above zero.
    weights = how.weight(np.abs(taps - places), axis.pitch) * np.where(taps == inside, 1, 1e-6)
    return _blend(art, inside, weights).clip(0, 255)


def shrunk(values: Array, axis: Axis, how: Filter) -> Floats:
    """The art that this filter would turn into these values."""
    middles = axis.middles
    if not how.smooth:
        # The middle half of an art pixel is clear of blur and of most of JPEG's ringing.
        reach = int(axis.pitch / 4) + 1
        taps = (middles + np.arange(-reach, reach + 1)[:, None]).clip(0, axis.length - 1)
        central = np.abs(taps + 0.5 - axis.centres) <= axis.pitch / 4 + 1e-6
        return _blend(values, taps, central | (taps == middles))
    art = samples = values[middles].astype(np.float32)
    # An art pixel whose centre is beyond the file shows too little of itself to be solved for.
    solved = np.abs(middles + 0.5 - axis.centres) <= 0.5 + 1e-6
    for _ in range(_ROUNDS):
        error = samples - enlarged(art, axis, how, middles)
        error[~solved] = 0
        art = (art + error).clip(0, 255)
    return art


def _blend(values: Array, taps: Array, weights: Array) -> Floats:
    """Weighted means along the first axis; `taps` and `weights` have axes (tap, result)."""
    shares = (weights / weights.sum(axis=0)).astype(np.float32)
    shares = shares.reshape(*shares.shape, *[1] * (values.ndim - 1))
    total: Floats = np.zeros((taps.shape[1], *values.shape[1:]), np.float32)
    for tap, share in zip(taps.astype(np.intp), shares, strict=True):
        total += values[tap] * share
    return total
