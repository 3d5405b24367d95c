"""What is counted with colours.

Frames have axes (frame, row, column, channel).
"""

import numpy as np

from depixel.arrays import Mask, Pixels, packed, unpacked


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
