"""Writes GIF, a frame at a time. Pillow compresses the frames, but would hold them all, and
corrupts the file at one that is empty."""

import struct
from collections.abc import Iterable

import numpy as np
from PIL import GifImagePlugin

from depixel.arrays import Array, Pixels
from depixel.write.raster.pixels import image_of
from depixel.write.raster.timing import GIF_TICK

_DISPOSE = 2 << 2
"""The flag that clears a frame before the next is drawn."""


def gif_file(frames: Iterable[tuple[Array, int]], loops: int, palette: Pixels) -> bytes:
    """Each frame is indices, and comes with its milliseconds. The first clear entry is the
    transparent one."""
    clear = np.flatnonzero(palette[:, 3] == 0).tolist()[:1]
    index = clear[0] if clear else 0
    body = []
    for frame, duration in frames:
        height, width = frame.shape
        ticks = min(duration // GIF_TICK, 0xFFFF)
        control = b"!\xf9\x04" + struct.pack("<BHBx", _DISPOSE | len(clear), ticks, index)
        body.append(b"".join([control, *GifImagePlugin.getdata(image_of(frame))]))
    bits = max(1, (len(palette) - 1).bit_length())
    head = b"GIF89a" + struct.pack("<2H3B", width, height, 0xF0 | (bits - 1), index, 0)
    head += palette[:, :3].tobytes().ljust(3 << bits, b"\0")
    if len(body) > 1 and loops != 1:  # GIF counts repeats, and plays once when it has no count
        head += b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<Hx", max(loops - 1, 0))
    return b"".join([head, *body, b";"])
