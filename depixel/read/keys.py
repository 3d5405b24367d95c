"""Colours that stand for transparency. Frames have axes (frame, row, column, channel)."""

import numpy as np

from depixel.arrays import packed, unpacked
from depixel.kinds import Pixels
from depixel.options import Key, Options


def cleared(frames: Pixels, options: Options, noise: int) -> tuple[Pixels, list[str], list[str]]:
    """The frames without their key colours, and notes and warnings."""
    warnings = []
    for key in options.key or ():
        frames = keyed(frames, key, noise)
        # A picture with transparency of its own may well share a config with keyed ones.
        if key != "corner" and frames[..., 3].all():
            warnings.append(
                f"no pixel has the key colour #{bytes(key).hex()}; --key corner would take "
                f"#{bytes(frames[0, 0, 0, :3]).hex()}"
            )
    return frames, [], warnings


def keyed(frames: Pixels, key: Key, noise: int = 0) -> Pixels:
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
