"""Colours that stand for transparency. Frames have axes (frame, row, column, channel)."""

import numpy as np

from depixel.arrays import Mask, Pixels, packed, unpacked
from depixel.options import Options
from depixel.read.backdrop import without_backdrop
from depixel.read.matching import between, hex_of


def cleared(
    frames: Pixels, options: Options, noise: int, has_backdrop: bool = True
) -> tuple[Pixels, list[str], list[str]]:
    """The frames without their key colours and their backdrop, and notes and warnings.

    A colour counts as a key within `noise` levels of it.
    """
    keys, warnings = _keys(frames, options), []
    if keys:
        is_key: Mask = np.zeros(frames.shape[:3], bool)
        unmatched = []
        for key in keys:
            is_key |= (matches := between(frames, key, key, noise))
            unmatched += [] if matches.any() else [f"no pixel has the key colour {hex_of(key)}"]
        # A picture with transparency of its own may well share a config with keyed ones.
        if frames[..., 3].all():
            advice = "" if is_key.any() else f"; --key corner would take {hex_of(frames[0, 0, 0])}"
            warnings = [text + advice for text in unmatched]
        frames = unpacked(packed(frames) * ~is_key)
    if not (options.remove_background and has_backdrop):
        return frames, [], warnings
    frames, notes, doubts = without_backdrop(frames, options, noise)
    return frames, notes, warnings + doubts


def keyed_palette(palette: Pixels | None, frames: Pixels, options: Options) -> Pixels | None:
    """The palette with alpha 0 for the keys of these frames, which are not yet cleared."""
    if palette is None:
        return None
    palette = palette.copy()
    for key in _keys(frames, options):
        palette[between(palette, key, key), 3] = 0
    return palette


def _keys(frames: Pixels, options: Options) -> list[Pixels]:
    corner = frames[0, 0, 0]
    # A clear corner has no colour; taking it for black would erase the outlines.
    return [
        corner if key == "corner" else np.array(key, np.uint8)
        for key in options.key or ()
        if key != "corner" or corner[3]
    ]
