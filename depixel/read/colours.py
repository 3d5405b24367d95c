"""What is counted with colours, and the colour key.

Frames have axes (frame, row, column, channel).
"""

from typing import Literal

import numpy as np

from depixel.arrays import packed, unpacked
from depixel.kinds import Mask, Pixels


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


def keyed(frames: Pixels, key: Literal["corner"] | tuple[int, int, int], noise: int = 0) -> Pixels:
    """The frames with the key colour, give or take `noise` levels, made clear."""
    corner = frames[0, 0, 0]
    if key == "corner" and not corner[3]:
        # A clear corner has no colour; taking it for black would erase the outlines.
        return frames
    kept = np.zeros(frames.shape[:3], bool)
    for channel, level in enumerate(corner[:3].tolist() if key == "corner" else key):
        levels = frames[..., channel]
        kept |= (levels < max(level - noise, 0)) | (levels > min(level + noise, 255))
    return unpacked(packed(frames) * kept)
