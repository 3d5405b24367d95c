"""The art's own pixels, once the grid is known."""

import numpy as np

from depixel.kinds import Array, Floats, Pixels
from depixel.read import palette
from depixel.read.colours import count_edges, without_hidden
from depixel.read.grid import filters
from depixel.read.grid.lattice import Grid
from depixel.read.limits import MAX_EDGES

NOISE = 16
"""Levels by which two pixels of one colour differ once a JPEG or a blend has been undone."""

_MOST_SOLVED = MAX_EDGES // 2
"""Art with more pixels may yet be refused for its edges, and must not take long to get there."""

_EXTRA_EDGES = 1.4
"""A sharp copy has each edge of the art once along its length; a blended one twice or more."""


def picked(frames: Pixels, grid: Grid) -> Pixels:
    """The file pixel at the centre of each art pixel."""
    return frames.take(grid.y.middles, axis=1).take(grid.x.middles, axis=2)


def is_noisy(frames: Pixels, grid: Grid) -> bool:
    """Whether the file has edges that no sharp enlargement of any art would have."""
    return count_edges(frames) > _EXTRA_EDGES * grid.pitch * count_edges(picked(frames, grid))


def restored(frames: Pixels, grid: Grid, how: filters.Filter) -> Pixels:
    """Undo the filter, and merge the colours that only noise sets apart."""
    large = len(frames) * grid.x.count * grid.y.count > _MOST_SOLVED
    art = picked(frames, grid) if large else _solved(frames, grid, how)
    return palette.reduced(art, tolerance=NOISE)


def _solved(frames: Pixels, grid: Grid, how: filters.Filter) -> Pixels:
    art = np.empty((len(frames), grid.y.count, grid.x.count, 4), np.uint8)
    alpha = _shrunk(frames[..., 3], grid, how)
    art[..., 3] = np.where(alpha < NOISE, 0, np.where(alpha > 255 - NOISE, 255, np.rint(alpha)))
    opacity = frames[..., 3] / np.float32(255)
    # A channel at a time keeps the memory of the largest file within bounds.
    for channel in range(3):
        premultiplied = frames[..., channel] * opacity
        levels = _shrunk(premultiplied, grid, how) * 255 / np.maximum(alpha, 1)
        art[..., channel] = np.rint(levels.clip(0, 255))
    return without_hidden(art)


def _shrunk(channel: Array, grid: Grid, how: filters.Filter) -> Floats:
    lower = filters.shrunk(channel.transpose(1, 0, 2), grid.y, how)
    return filters.shrunk(np.ascontiguousarray(lower.T), grid.x, how).transpose(1, 2, 0)
