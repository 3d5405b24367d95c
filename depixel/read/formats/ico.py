"""ICO and CUR: the largest icon, at its most colours: a PNG, or a bitmap with a mask after it."""

import io
import struct
from dataclasses import replace
from typing import IO

import numpy as np

from depixel.read.formats import bmp, png
from depixel.read.formats.decoded import Decoded, without_unused_alpha

_ENTRY = struct.Struct("<BB6xII")


def read(file: IO[bytes], limited: bool) -> Decoded:
    data = file.read()
    entries = _ENTRY.iter_unpack(data[6 : 6 + _ENTRY.size * int.from_bytes(data[4:6], "little")])

    def rank(entry: tuple[int, ...]) -> tuple[int, int]:
        width, height, _, start = entry
        # The directory's own count of bits is often left at 0.
        head = data[start : start + 40]
        bits = 32 if head.startswith(b"\x89PNG") else int.from_bytes(head[14:16], "little")
        return (width or 256) * (height or 256), bits

    *_, length, start = max(entries, key=rank)
    icon = data[start:]
    if icon.startswith(b"\x89PNG"):
        decoded = png.read(io.BytesIO(icon), limited)
        return replace(decoded, frames=without_unused_alpha(decoded.frames))
    return _from_bitmap(icon, length, limited)


def _from_bitmap(icon: bytes, length: int, limited: bool) -> Decoded:
    header = bmp.Header.of(icon)
    # The stated height counts the mask's rows too.
    width, height = header.width, header.height // 2
    bitmap = icon[:8] + struct.pack("<i", height) + icon[12:]
    decoded, has_alpha = bmp.from_bitmap(bitmap, header.rows_start, limited)
    start = header.rows_start + height * bmp.stride(width, header.bits)
    size = height * bmp.stride(width, 1)
    if has_alpha or start + size > length:
        return decoded
    if start + size > len(icon):
        raise EOFError("its mask ends early")
    mask = np.frombuffer(icon, np.uint8, size, start).reshape(height, -1)
    is_clear = np.unpackbits(mask, axis=1)[::-1, :width, None]
    return replace(decoded, frames=decoded.frames * (1 - is_clear))
