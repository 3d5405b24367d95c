"""What every format's reader gives, and the steps that several of them share."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Pixels
from depixel.read import rgba


@dataclass(frozen=True, eq=False)
class Decoded:
    frames: Pixels
    """Axes (frame, row, column, channel)."""
    durations: tuple[int, ...] = ()
    loops: int = 0
    palette: Pixels | None = None
    """An indexed source's RGBA, in its own order: axes (index, channel). Clear ones keep RGB."""
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    profile: bytes = b""
    """The ICC profile that the colours are in."""
    aspect: float = 1
    """A pixel's height over its width, as the file states it."""
    key: Pixels | None = None
    """The RGB that a file with no palette names as transparent."""


def opaque_palette(rgb: bytes) -> Pixels:
    palette = np.full((len(rgb) // 3, 4), 255, np.uint8)
    palette[:, :3] = np.frombuffer(rgb, np.uint8).reshape(-1, 3)
    return palette


def full_palette(palette: Pixels) -> Pixels:
    """A colour for every byte: an index past the palette's end is black, as in browsers."""
    full = opaque_palette(bytes(3 * 256))
    full[: len(palette)] = palette[:256]
    return full


def without_unused_alpha(pixels: Pixels) -> Pixels:
    """Opaque, if there is colour but alpha is 0 everywhere: the writer left the channel unused."""
    if pixels[..., 3].any() or not pixels.any():
        return pixels
    return rgba.opaque(pixels)
