"""Whole RGBA colours as single numbers, and the colour key."""

from typing import Literal

import numpy as np

from depixel.arrays import Array, Pixels


def packed(pixels: Pixels) -> Array:
    """One number for each pixel: a view, if the pixels are contiguous. Clear is 0."""
    return np.ascontiguousarray(pixels).view("<u4")[..., 0]


def unpacked(colours: Array) -> Pixels:
    return np.ascontiguousarray(colours, "<u4")[..., None].view(np.uint8)


def without_hidden(pixels: Pixels) -> Pixels:
    """A copy in which every pixel of alpha 0 is all zeros."""
    return unpacked(packed(pixels) * (pixels[..., 3] != 0))


def keyed(frames: Pixels, key: Literal["corner"] | tuple[int, int, int]) -> Pixels:
    """The frames, with axes (frame, row, column, channel), with the key colour made clear."""
    colours = packed(frames)
    if key != "corner":
        wanted = packed(np.array([*key, 0], np.uint8))
    elif colours[0, 0, 0]:
        wanted = colours[0, 0, 0]
    else:
        # A clear corner has no colour; taking it for black would erase the outlines.
        return frames
    return unpacked(colours * ((colours ^ wanted) & 0xFFFFFF != 0))
