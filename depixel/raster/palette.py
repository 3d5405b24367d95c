"""Reduces frames to one GIF palette, so that a colour is the same in all of them."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from depixel.kinds import Array, Indices

CLEAR = 255
"""The transparent index. The ones below it are colours."""

_HALF = 128
"""GIF has no partial alpha: a pixel with less than this is left out."""

_EXACT = 192
"""So many of the commonest colours, the artist's, stay exact. A quarter is left for blends."""

_BATCH = 4096
"""Colours compared with the palette at once, to bound the memory."""


def to_shared_palette(frames: Sequence[Image.Image]) -> list[Image.Image]:
    """RGBA frames in mode P, without dithering, which would crawl in an animation."""
    found = [np.unique(_codes(frame), return_counts=True) for frame in frames]
    codes, where = np.unique(np.concatenate([codes for codes, _ in found]), return_inverse=True)
    counts = np.bincount(where, np.concatenate([counts for _, counts in found]))
    shown = codes[np.argsort(-counts, kind="stable")]
    shown = shown[shown >= 0]
    colours = shown.astype("<i4").view(np.uint8).reshape(-1, 4)[:, :3]
    palette = _choose(colours)
    indices = np.full(len(codes), CLEAR, np.uint8)
    for first in range(0, len(shown), _BATCH):
        batch = slice(first, first + _BATCH)
        distances = np.square(colours[batch, None].astype(np.int32) - palette).sum(axis=2)
        indices[np.searchsorted(codes, shown[batch])] = distances.argmin(axis=1)
    images = [Image.fromarray(indices[np.searchsorted(codes, _codes(frame))]) for frame in frames]
    for image in images:
        image.putpalette(palette.tobytes().ljust(3 * (CLEAR + 1), b"\0"))
    return images


def _codes(frame: Image.Image) -> Indices:
    """Each pixel as 0xBBGGRR, or -1 where it is left out."""
    pixels = np.asarray(frame)
    return np.where(pixels[..., 3] < _HALF, -1, pixels.view("<i4")[..., 0] & 0xFFFFFF)


def _choose(colours: Array) -> Array:
    """At most CLEAR colours to stand for `colours`, which come commonest first."""
    if len(colours) <= CLEAR:
        return colours
    rest = Image.fromarray(colours[None, _EXACT:]).quantize(CLEAR - _EXACT)
    blends = np.array(rest.getpalette(), np.uint8).reshape(-1, 3)
    return np.concatenate([colours[:_EXACT], blends[: CLEAR - _EXACT]])
