"""Writes PNG and APNG, a frame at a time. Pillow would hold every frame until the last."""

import struct
import zlib
from collections.abc import Iterable

import numpy as np

from depixel.arrays import Array, Pixels
from depixel.write.raster.pixels import bands, changed_box

_LEVEL = 4
"""zlib's level. On traced pictures the higher ones are slower and save about a tenth."""

_INCH = 0.0254


def png_file(
    frames: Iterable[tuple[Array, int]], loops: int, palette: Pixels | None, dpi: float | None
) -> bytes:
    """Each frame comes with its milliseconds, as RGBA or with a palette as indices."""
    body: list[bytes] = []
    before, count = None, 0
    for frame, duration in frames:
        height, width = frame.shape[:2]
        rows, columns = (slice(0, height), slice(0, width))
        if before is not None:
            rows, columns = changed_box(before, frame)
        part = frame[rows, columns]
        # Frame controls and later frames' data are numbered together. The zeros at the end say
        # that the part stays, and replaces what is under it, with its transparency too.
        place = (max(2 * count - 1, 0), part.shape[1], len(part), columns.start, rows.start)
        body.append(chunk(b"fcTL", struct.pack(">5I2H2B", *place, *_delay(duration), 0, 0)))
        name, number = (b"fdAT", struct.pack(">I", 2 * count)) if count else (b"IDAT", b"")
        body.append(chunk(name, number + _compressed(part)))
        before, count = frame, count + 1
    kind = 6 if palette is None else 3
    head = [chunk(b"IHDR", struct.pack(">2I5B", width, height, 8, kind, 0, 0, 0))]
    if palette is not None:
        head.append(chunk(b"PLTE", palette[:, :3].tobytes()))
        if alphas := palette[:, 3].tobytes().rstrip(b"\xff"):
            head.append(chunk(b"tRNS", alphas))
    if dpi:
        per_metre = min(round(dpi / _INCH), 2**31 - 1)
        head.append(chunk(b"pHYs", struct.pack(">2IB", per_metre, per_metre, 1)))
    body = [chunk(b"acTL", struct.pack(">2I", count, loops)), *body] if count > 1 else body[1:]
    return b"".join([b"\x89PNG\r\n\x1a\n", *head, *body, chunk(b"IEND", b"")])


def chunk(name: bytes, data: bytes) -> bytes:
    checksum = zlib.crc32(data, zlib.crc32(name))
    return b"".join([struct.pack(">I", len(data)), name, data, struct.pack(">I", checksum)])


def _compressed(frame: Array) -> bytes:
    """Each row starts with 0, for no filter: long runs of one colour compress best as they are."""
    stream, parts = zlib.compressobj(_LEVEL), []
    for band in bands(frame):
        rows = np.zeros((len(band), 1 + band[0].size), np.uint8)
        rows[:, 1:] = band.reshape(len(band), -1)
        parts.append(stream.compress(rows.data))
    return b"".join([*parts, stream.flush()])


def _delay(milliseconds: int) -> tuple[int, int]:
    """Seconds as a fraction of two 16-bit numbers."""
    if milliseconds <= 0xFFFF:
        return milliseconds, 1000
    return min(round(milliseconds / 1000), 0xFFFF), 1
