"""Colours that stand for transparency. Frames have axes (frame, row, column, channel)."""

import numpy as np

from depixel.arrays import Pixels, packed, unpacked
from depixel.colour import hex_of
from depixel.options import Options
from depixel.read.backdrop import backdrop_colour
from depixel.read.colours import between, commonest
from depixel.read.srgb import SAME, in_srgb


def key_colours(frames: Pixels, options: Options, profile: bytes) -> list[Pixels]:
    """The keys in the file's own numbers. One that no pixel has may be given as it is shown."""
    corner = frames[0, 0, 0]
    # A clear corner has no colour; taking it for black would erase the outlines.
    keys = [
        corner[:3] if key == "corner" else np.array(key, np.uint8)
        for key in options.key or ()
        if key != "corner" or corner[3]
    ]
    for number, key in enumerate(keys):
        if profile and not between(frames, key, key).any():
            shown = in_srgb(frames, profile)
            if shown is not frames and (is_key := between(shown, key, key, SAME)).any():
                keys[number] = commonest(frames[is_key])[:3]
    return keys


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


def may_be_keyed(frame: Pixels, by_any_colour: bool) -> bool:
    """Whether an opaque picture has the usual key, which is magenta, or else a plain backdrop."""
    has_magenta = (frame[..., :3] == (255, 0, 255)).all(axis=-1).any()
    has_backdrop = by_any_colour and backdrop_colour([frame], is_asked=True) is not None
    return bool(frame[..., 3].min() == 255 and (has_magenta or has_backdrop))


def keyed_palette(palette: Pixels, keys: list[Pixels]) -> Pixels:
    """The palette with alpha 0 for the keys, which keep their colours and their places."""
    palette = palette.copy()
    for key in keys:
        palette[between(palette, key, key), 3] = 0
    return palette
