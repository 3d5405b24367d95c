"""Aseprite's blend modes: those of the W3C's Compositing and Blending, and three more.

They are worked in whole levels from 0 to 255, rounded where Aseprite rounds, so that the result is
the artist's to the level. `b` is the colour below and `a` the one above: axes (pixel, channel).
"""

from collections.abc import Callable

import numpy as np

from depixel.arrays import Array, Floats, Pixels, chunks

MODES = (
    *("normal", "multiply", "screen", "overlay", "darken", "lighten", "dodge", "burn"),
    *("hard light", "soft light", "difference", "exclusion"),
    *("hue", "saturation", "colour", "luminosity", "addition", "subtract", "divide"),
)
"""In the order of their numbers in a file."""

_BATCH = 1 << 16


def blend(below: Pixels, above: Pixels, mode: str, opacity: int, is_old: bool) -> None:
    """Lay `above` over `below`, in place. `is_old` is for files from before Aseprite 1.3.5."""
    for rows in chunks(len(below), _BATCH // max(below.shape[1], 1) + 1):
        alpha = times(above[rows, :, 3].astype(np.int32), opacity)
        shows = alpha > 0
        b, a = below[rows][shows].astype(np.int32), above[rows][shows].astype(np.int32)
        a[:, 3] = alpha[shows]
        result = _over(b, a)
        if mode != "normal":
            a[:, :3] = _mixed(b[:, :3], a[:, :3], mode, is_old)
            blended = _over(b, a)
            # The mode counts only as far as there is something below to blend with.
            for share in b[:, 3:], times(b[:, 3:], a[:, 3:]):
                result += times(blended - result, share)
        below[rows][shows] = result


def times(level: Array, share: Array | int) -> Array:
    """level × share / 255, rounded."""
    return np.right_shift((level * share + 128) * 257, 16)


def _over(b: Array, a: Array) -> Array:
    alpha = b[:, 3:] + a[:, 3:] - times(b[:, 3:], a[:, 3:])
    step = ((a[:, :3] - b[:, :3]) * a[:, 3:] / alpha).astype(np.int32)
    return np.hstack([b[:, :3] + step, alpha])


def _mixed(b: Array, a: Array, mode: str, is_old: bool) -> Array:
    if mode in _BY_CHANNEL:
        return _BY_CHANNEL[mode](b, a)
    b, a = b / 255, a / 255
    tinted: Floats = a if mode in ("hue", "colour") else b
    if mode in ("hue", "saturation"):
        tinted = _saturated(tinted, np.ptp(b if mode == "hue" else a, 1, keepdims=True), is_old)
    lit = _lit(tinted, _luminosity(a if mode == "luminosity" else b))
    return (255 * lit).astype(np.int32)


def _screen(b: Array, a: Array) -> Array:
    return 255 - times(255 - b, 255 - a)


def _hard_light(b: Array, a: Array) -> Array:
    return np.where(a < 128, times(b, 2 * a), _screen(b, 2 * a - 255))


def _soft_light(b: Array, a: Array) -> Array:
    b, a = b / 255, a / 255
    lightest = np.where(b <= 0.25, ((16 * b - 12) * b + 4) * b, np.sqrt(b))
    mixed = b + (2 * a - 1) * np.where(a <= 0.5, b * (1 - b), lightest - b)
    return (255 * mixed + 0.5).astype(np.int32)


def _divide(b: Array, a: Array) -> Array:
    return np.minimum((255 * b + a // 2) // np.maximum(a, 1), 255)


_BY_CHANNEL: dict[str, Callable[[Array, Array], Array]] = {
    "multiply": times,
    "screen": _screen,
    "overlay": lambda b, a: _hard_light(a, b),
    "darken": np.minimum,
    "lighten": np.maximum,
    "dodge": lambda b, a: _divide(b, 255 - a),
    "burn": lambda b, a: 255 - _divide(255 - b, a),
    "hard light": _hard_light,
    "soft light": _soft_light,
    "difference": lambda b, a: np.abs(b - a),
    "exclusion": lambda b, a: b + a - 2 * times(b, a),
    "addition": lambda b, a: np.minimum(b + a, 255),
    "subtract": lambda b, a: np.maximum(b - a, 0),
    "divide": _divide,
}


def _luminosity(colour: Floats) -> Floats:
    # The blend modes' standard fixes these rounded weights, so they are not `arrays.LUMA`.
    return 0.3 * colour[:, :1] + 0.59 * colour[:, 1:2] + 0.11 * colour[:, 2:]


def _saturated(colour: Floats, saturation: Floats, is_old: bool) -> Floats:
    least, spread = colour.min(1, keepdims=True), np.ptp(colour, 1, keepdims=True)
    stretched: Floats = (colour - least) * saturation / np.where(spread > 0, spread, 1)
    if is_old:
        # The greatest is set, not scaled, which can round to another level.
        stretched = np.where((colour - least == spread) & (spread > 0), saturation, stretched)
        # Aseprite used to skip a channel that tied with the next for the least, and its artist
        # chose the colours by what that showed.
        is_least = colour == least
        red = is_least[:, 0] & is_least[:, 1]
        green = is_least[:, 1] & is_least[:, 2] & ~red
        stretched[red, 0], stretched[green, 1] = colour[red, 0], colour[green, 1]
    return stretched


def _lit(colour: Floats, luminosity: Floats) -> Floats:
    """The colour at that luminosity, drawn towards grey until it is within range."""
    colour = colour + (luminosity - _luminosity(colour))
    grey = _luminosity(colour)
    least, most = colour.min(1, keepdims=True), colour.max(1, keepdims=True)
    with np.errstate(all="ignore"):
        colour = np.where(least < 0, grey + (colour - grey) * grey / (grey - least), colour)
        colour = np.where(most > 1, grey + (colour - grey) * (1 - grey) / (most - grey), colour)
    return np.nan_to_num(colour, nan=0).clip(0, 1)
