"""Colours that stand for transparency. Frames have axes (frame, row, column, channel)."""

import numpy as np

from depixel.arrays import Pixels, packed, unpacked
from depixel.options import Options
from depixel.read.colours import between, hex_of


def key_colours(frames: Pixels, options: Options) -> list[Pixels]:
    corner = frames[0, 0, 0]
    # A clear corner has no colour; taking it for black would erase the outlines.
    return [
        corner if key == "corner" else np.array(key, np.uint8)
        for key in options.key or ()
        if key != "corner" or corner[3]
    ]


def without_keys(frames: Pixels, keys: list[Pixels], noise: int) -> tuple[Pixels, list[str]]:
    """The frames, clear where they are within `noise` levels of a key, and warnings."""
    if not keys:
        return frames, []
    matches = [between(frames, key, key, noise) for key in keys]
    is_key = np.any(matches, axis=0)
    advice = "" if is_key.any() else f"; --key corner would take {hex_of(frames[0, 0, 0])}"
    # A picture with transparency of its own may well share a config with keyed ones.
    warnings = [
        f"no pixel has the key colour {hex_of(key)}{advice}"
        for key, match in zip(keys, matches, strict=True)
        if not match.any() and frames[..., 3].all()
    ]
    return unpacked(packed(frames) * ~is_key), warnings


def keyed_palette(palette: Pixels, keys: list[Pixels]) -> Pixels:
    """The palette with alpha 0 for the keys, which keep their colours and their places."""
    palette = palette.copy()
    for key in keys:
        palette[between(palette, key, key), 3] = 0
    return palette
