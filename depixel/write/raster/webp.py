"""Writes lossless WebP, a frame at a time. Pillow compresses most frames, but would hold them all,
and in an animation drops the colour of clear pixels."""

import io
import struct
from collections.abc import Iterable

import numpy as np

from depixel.arrays import Pixels
from depixel.errors import OutputError
from depixel.write.raster.pixels import changed_box, image_of
from depixel.write.raster.vp8l import vp8l

_LARGEST_FOR_LIBWEBP = 2**25
"""In pixels. It takes most of a gigabyte for these."""

_ANIMATED_WITH_ALPHA = 0x12
_REPLACE = 0x02
"""The flag for a frame that replaces what is under it, with its transparency too."""


def webp_file(frames: Iterable[tuple[Pixels, int]], loops: int) -> bytes:
    """Each frame is RGBA, and comes with its milliseconds."""
    body, before = [], None
    for frame, duration in frames:
        height, width = frame.shape[:2]
        top, left, part = 0, 0, frame
        if before is not None:
            rows, columns = changed_box(before, frame)
            top, left = rows.start // 2, columns.start // 2  # offsets count pairs of pixels
            part = frame[2 * top : rows.stop, 2 * left : columns.stop]
        still = _compressed(part)
        place = _triples(left, top, part.shape[1] - 1, len(part) - 1, min(duration, 0xFFFFFF))
        body.append(chunk(b"ANMF", place + bytes([_REPLACE]) + still))
        before = frame
    if len(body) == 1:
        return chunk(b"RIFF", b"WEBP" + still)
    canvas = chunk(
        b"VP8X", struct.pack("<I", _ANIMATED_WITH_ALPHA) + _triples(width - 1, height - 1)
    )
    plays = chunk(b"ANIM", struct.pack("<IH", 0, loops))
    return chunk(b"RIFF", b"".join([b"WEBP", canvas, plays, *body]))


def chunk(name: bytes, data: bytes) -> bytes:
    return b"".join([name, struct.pack("<I", len(data)), data, bytes(len(data) % 2)])


def _compressed(frame: Pixels) -> bytes:
    """The frame's VP8L chunk."""
    if frame[..., 0].size > _LARGEST_FOR_LIBWEBP:
        return chunk(b"VP8L", vp8l(frame))
    file = io.BytesIO()
    try:
        # Without loss, quality and method only say how hard to search.
        settings = {"lossless": True, "exact": True, "quality": 25, "method": 1}
        image_of(np.ascontiguousarray(frame)).save(file, "webp", **settings)
    except (OSError, RuntimeError, ValueError) as error:
        raise OutputError(f"cannot make the WebP file: {error}; write a PNG") from error
    return file.getvalue()[12:]  # without the file's header


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)
