"""Count colours, and find the pixels that have one. Frames have a first axis of their own."""

import numpy as np

from depixel.arrays import Mask, Pixels, packed, unpacked

NOISE = 16
"""The levels by which a JPEG's or a generated picture's backdrop strays from its colour."""

LEAST = 0.1
"""The least share of the edge for a colour to be a part of the backdrop."""


def without_hidden(pixels: Pixels) -> Pixels:
    """A copy in which every pixel of alpha 0 is all zeros."""
    return unpacked(packed(pixels) * (pixels[..., 3] != 0))


def count_colours(pixels: Pixels) -> int:
    ordered = np.sort(packed(pixels), axis=None)
    return 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))


def changes(frames: Pixels) -> tuple[Mask, Mask]:
    """Where a pixel differs from the next to its right, and from the next below."""
    colours = packed(frames)
    return colours[..., 1:] != colours[..., :-1], colours[..., 1:, :] != colours[..., :-1, :]


def count_edges(frames: Pixels) -> int:
    return sum(int(np.count_nonzero(changed)) for changed in changes(frames))


def between(pixels: Pixels, a: Pixels, b: Pixels, noise: int = 0) -> Mask:
    """Where red, green and blue each lie between those of two colours, give or take `noise`."""
    inside = np.ones(pixels.shape[:-1], bool)
    for channel, ends in enumerate(zip(a[:3].tolist(), b[:3].tolist(), strict=True)):
        levels = pixels[..., channel]
        inside &= (levels >= max(min(ends) - noise, 0)) & (levels <= min(max(ends) + noise, 255))
    return inside


def like(pixels: Pixels, colour: Pixels, noise: int) -> Mask:
    return between(pixels, colour, colour, noise) & (pixels[..., 3] == colour[3])


def commonest(pixels: Pixels) -> Pixels:
    colours, counts = np.unique(packed(pixels), return_counts=True)
    return unpacked(colours)[counts.argmax()]


def noise_of(frames: Pixels, rim: Pixels) -> int:
    """NOISE if the edge's commonest colour has more shades than an artist would give it."""
    colour = commonest(rim)
    on_rim, in_all = (
        len(np.unique(packed(pixels)[like(pixels, colour, NOISE // 2)]))
        for pixels in (rim, frames[0])
    )
    # A JPEG is clean in the blocks that hold only backdrop.
    return NOISE if on_rim > 3 or in_all > 16 else 0
