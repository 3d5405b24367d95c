"""The art's own pixels, once the grid is known."""

import numpy as np

from depixel.arrays import LUMA, Array, Floats, Pixels, packed, unpacked
from depixel.read import palette
from depixel.read.colours import count_edges, without_hidden
from depixel.read.grid import filters
from depixel.read.grid.search import Fit
from depixel.read.grid.side import Side
from depixel.read.limits import MAX_EDGES

NOISE = 16
"""Levels by which two pixels of one colour differ once a JPEG or a blend has been undone."""

_EXTRA_EDGES = 1.4
"""A sharp copy has each edge of the art once along its length; a blended one twice or more."""

_MOST_SOLVED = MAX_EDGES // 2
"""Art with more pixels may yet be refused for its edges, and must not take long to get there."""


def sampled(sides: tuple[Side, Side], x: Fit, y: Fit) -> tuple[Pixels, bool]:
    """The art, and whether its colours had to be estimated."""
    frames = sides[0].frames
    art = picked(frames, x, y)
    if not (x.residual or y.residual):
        return art, False
    edges = sum(int(np.count_nonzero(side.changed)) for side in sides)
    extra = edges > _EXTRA_EDGES * x.axis.pitch * count_edges(art)
    if x.how.smooth or y.how.smooth or (extra and any(side.is_grainy for side in sides)):
        return _solved(frames, x, y), True
    return (_commonest(frames, x, y) if min(x.axis.pitch, y.axis.pitch) > 4 else art), False


def _commonest(frames: Pixels, x: Fit, y: Fit) -> Pixels:
    """The colour that each art pixel has most of, which a caption's thin strokes do not change."""
    colours, shares = packed(frames), (0.5, 0.3, 0.7, 0.15, 0.85)
    taps = np.array(
        [colours[:, y.axis.pixels(v)][..., x.axis.pixels(u)] for v in shares for u in shares]
    )
    votes = np.array([(taps == tap).sum(axis=0, dtype=np.uint8) for tap in taps])
    return unpacked(np.take_along_axis(taps, votes.argmax(axis=0)[None], axis=0)[0])


def picked(frames: Pixels, x: Fit, y: Fit) -> Pixels:
    """The file pixel at the centre of each art pixel."""
    return frames.take(y.axis.pixels(), axis=1).take(x.axis.pixels(), axis=2)


def merged(art: Pixels, saturation: float) -> Pixels:
    """Colours that only noise sets apart at this saturation become one: their median."""
    visible = art[..., 3] > 0
    colours = art[visible]
    light = colours[:, :3] @ (LUMA[:, None] / 1000).astype(np.float32)
    dulled = colours | np.array([0, 0, 0, 255], np.uint8)
    dulled[:, :3] = np.rint(light + saturation * (colours[:, :3] - light))
    keys = packed(palette.reduced(dulled, tolerance=NOISE))
    _, groups, counts = np.unique(keys, return_inverse=True, return_counts=True)
    ordered = np.sort(groups[:, None] << 8 | colours[:, :3], axis=0)
    colours[:, :3] = ordered[counts.cumsum() - counts // 2 - 1][groups] & 255
    art = np.zeros_like(art)
    art[visible] = colours
    return art


def _solved(frames: Pixels, x: Fit, y: Fit) -> Pixels:
    """The art with the filter undone, or the noise averaged out."""
    if len(frames) * x.axis.count * y.axis.count > _MOST_SOLVED:
        return picked(frames, x, y)

    def shrunk(channel: Array) -> Floats:
        lower = filters.shrunk(channel.transpose(1, 0, 2), y.axis, y.how)
        return filters.shrunk(np.ascontiguousarray(lower.T), x.axis, x.how).transpose(1, 2, 0)

    art = np.empty((len(frames), y.axis.count, x.axis.count, 4), np.uint8)
    alpha = shrunk(frames[..., 3])
    art[..., 3] = np.where(alpha < NOISE, 0, np.where(alpha > 255 - NOISE, 255, np.rint(alpha)))
    opacity = frames[..., 3] / np.float32(255)
    # A channel at a time keeps the memory of the largest file within bounds.
    for channel in range(3):
        levels = shrunk(frames[..., channel] * opacity) * 255 / np.maximum(alpha, 1)
        art[..., channel] = np.rint(levels.clip(0, 255))
    return without_hidden(art)
