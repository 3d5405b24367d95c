"""What a grid would discard: its art is enlarged again and compared with each pixel of the file."""

import numpy as np

from depixel.arrays import LUMA, Floats, Mask, Pixels
from depixel.read.grid import filters
from depixel.read.grid.lattice import Axis
from depixel.read.grid.search import Fit

_ROUNDING, _GRAIN = 3, 1 / 8
"""What a pixel may be off by: levels in a clean file, and a share of the art's contrast in one
with grain or JPEG's ringing."""

_BLUR, _SOFT = 0.249, 0.6
"""How far, in art pixels, a soft edge or a rule reaches from its line, which at 2× is nowhere; and
how much of the colour beyond the line a pixel may have there."""

_RULED, _WIDEST_RULE = 0.5, 0.3
"""A chart's rules show along this share of their length and at this share of the lines, and take
less than this share of an art pixel."""

_CAPTION_BAND, _CAPTION_HEIGHT = 1 / 4, 1 / 10
"""A caption lies this near the top or the bottom of the picture, and is no higher than this."""

_CAPTION_SHARE = 0.6
"""It is wide, and fills at most this share of its box, unlike a native sprite or a row of tiles."""


def tones(frames: Pixels) -> Floats:
    """Premultiplied lightness, from 0 to 255, with opaque black well apart from clear."""
    light = np.einsum("...k,k->...", frames[..., :3], (LUMA / 1000).astype(np.float32))
    return (light + 85) * frames[..., 3] / np.float32(340)


def discarded(frames: Pixels, art: Pixels, x: Fit, y: Fit, noisy: bool) -> Mask:
    """With axes (row, column): the pixels that are neither this art, nor noise, blur or rules."""
    low = high = tones(art).T
    allowed = max(_ROUNDING, noisy * _GRAIN * float(np.ptp(low)))
    for fit in x, y:
        low, high = (bound.swapaxes(0, 1) for bound in _enlarged(low, high, fit))
    found = tones(frames).T
    lost: Mask = np.any((found < low - allowed) | (found > high + allowed), axis=2).T
    if x.how.smooth or y.how.smooth:
        return lost
    return lost & ~_rules(lost, x.axis) & ~_rules(lost.T, y.axis)[:, None]


def without_caption(lost: Mask, first: int, last: int) -> Mask:
    """Those pixels but for a caption or a logo, where the rows drawn on are `first` to `last`."""
    band, rest = round(_CAPTION_BAND * (last - first)), lost.copy()
    for rows in rest[: first + band], rest[last - band :]:
        ys, xs = np.nonzero(rows)
        height, width = (np.ptp(ys) + 1, np.ptp(xs) + 1) if len(ys) else (0, 0)
        is_low = height <= min(width / 2, _CAPTION_HEIGHT * (last - first))
        if is_low and len(ys) < _CAPTION_SHARE * width * height:
            rows[:] = False
    return rest


def _enlarged(low: Floats, high: Floats, fit: Fit) -> tuple[Floats, Floats]:
    """The least and the most that each file pixel may be, along the first axis."""
    axis, how = fit.axis, fit.how
    if how.smooth:
        # Where a filter's overshoot was clipped, the file lies between it and a plain blend.
        lows, highs = (
            [filters.enlarged(bound, axis, way) for way in (how, filters.BILINEAR)]
            for bound in (low, high)
        )
        return np.minimum(*lows), np.maximum(*highs)
    places = np.add.outer([0, -_BLUR, _BLUR], axis.places)
    # An edge may be soft, but only rounding or drift can move it to another pixel.
    reach = 1 if axis.spread or axis.pitch % 1 else _SOFT
    own, *beside = places.clip(0, axis.count - 1).astype(int)
    return (
        low[own] + reach * (np.minimum(*low[beside]) - low[own]),
        high[own] + reach * (np.maximum(*high[beside]) - high[own]),
    )


def _rules(lost: Mask, axis: Axis) -> Mask:
    """The columns on the lines, if the picture is a chart that is ruled there."""
    lines = np.rint(axis.places)
    on_line: Mask = np.abs(axis.places - lines) < _BLUR
    rules = lost.sum(axis=0) > _RULED * lost.any(axis=1).sum()
    ruled = len(np.unique(lines[rules & on_line]))
    is_chart = ruled > 3 and ruled > _RULED * np.ptp(lines[lost.any(axis=0)])
    # A wide one is the rim of a tile.
    return on_line & (is_chart and rules.sum() < _WIDEST_RULE * ruled * axis.pitch)
