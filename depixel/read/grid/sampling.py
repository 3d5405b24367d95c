"""The art's own pixels, once the grid is known."""

import numpy as np

from depixel.kinds import Array, Floats, Pixels
from depixel.read import palette
from depixel.read.colours import without_hidden
from depixel.read.grid import filters
from depixel.read.grid.search import Fit
from depixel.read.limits import MAX_EDGES

NOISE = 16
"""Levels by which two pixels of one colour differ once a JPEG or a blend has been undone."""

_MOST_SOLVED = MAX_EDGES // 2
"""Art with more pixels may yet be refused for its edges, and must not take long to get there."""


def picked(frames: Pixels, x: Fit, y: Fit) -> Pixels:
    """The file pixel at the centre of each art pixel."""
    return frames.take(y.axis.pixels(), axis=1).take(x.axis.pixels(), axis=2)


def restored(frames: Pixels, x: Fit, y: Fit) -> Pixels:
    """Undo the filter, and merge the colours that only noise sets apart."""
    large = len(frames) * x.axis.count * y.axis.count > _MOST_SOLVED
    return palette.reduced((picked if large else solved)(frames, x, y), tolerance=NOISE)


def solved(frames: Pixels, x: Fit, y: Fit) -> Pixels:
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
