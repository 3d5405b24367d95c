"""PCX. Pillow takes a palette that is cut off for grey, and knows only some of the depths."""

import struct
from typing import IO

import numpy as np

from depixel.arrays import Array, Pixels
from depixel.read import rgba
from depixel.read.formats.decoded import Decoded, opaque_palette, without_unused_alpha
from depixel.read.limits import check_size

_HEADER = struct.Struct("<2xBB4H4x48sxBHH58x")
_RUN = 0xC0
"""A byte from here up says how often the next one repeats."""
_PALETTE_MARK, _PALETTE_SIZE = 12, 769
_GREY = 2
"""The header's kind of palette."""


def read(file: IO[bytes], limited: bool) -> Decoded:
    packed, bits, left, top, right, bottom, colours, planes, stride, kind = _HEADER.unpack(
        file.read(_HEADER.size)
    )
    width, height = right + 1 - left, bottom + 1 - top
    check_size(width, height, 1, limited)
    if not (planes in (1, 3, 4) if bits == 8 else 1 <= bits * planes <= 4):
        raise ValueError(f"{planes} planes of {bits} bits")
    if stride * 8 < width * bits:
        raise ValueError("its rows are shorter than its width")
    check_size(stride, height, 1, limited)
    data, size = np.frombuffer(file.read(), np.uint8), height * planes * stride
    rows, rest = _unpacked(data, size) if packed else (data[:size], data[size:])
    if len(rows) < size:
        raise EOFError("its rows end early")
    samples = _samples(rows.reshape(height, planes, stride), bits)[..., :width]
    if bits == 8 and planes > 1:
        return Decoded(without_unused_alpha(rgba.from_array(samples.swapaxes(1, 2)))[None])
    if bits == 8 and kind == _GREY and not len(rest):
        return Decoded(rgba.from_array(samples[:, 0])[None])
    palette = _last_palette(rest.tobytes()) if bits == 8 else _first_palette(colours, bits * planes)
    indices = sum(samples[:, plane] << plane * bits for plane in range(planes))
    return Decoded(palette[indices][None], palette=palette)


def _unpacked(data: Array, size: int) -> tuple[Array, Array]:
    """The first `size` bytes that run-length coded data stands for, and the data after them."""
    coded = data[: 2 * size]
    # In a row of high bytes, counts and values take turns, and a count comes first.
    high, places = coded >= _RUN, np.arange(len(coded), dtype=np.int32)
    is_count = high & ((places - np.maximum.accumulate(np.where(high, -1, places))) % 2 == 1)
    repeats = (~is_count).astype(np.uint8)
    repeats[1:][is_count[:-1]] = coded[:-1][is_count[:-1]] - _RUN
    end = int(np.searchsorted(repeats.cumsum(dtype=np.int64), size)) + 1
    return coded[:end].repeat(repeats[:end])[:size], data[end:]


def _samples(rows: Array, bits: int) -> Array:
    """Bytes split into samples of so many bits, the highest first."""
    shifts = np.arange(8 - bits, -1, -bits, dtype=np.uint8)
    samples: Array = rows[..., None] >> shifts & (1 << bits) - 1
    return samples.reshape(*rows.shape[:-1], -1)


def _first_palette(colours: bytes, bits: int) -> Pixels:
    """The header's. Writers of black and white often leave it blank."""
    if bits == 1 and colours[:3] == colours[3:6]:
        colours = b"\0\0\0\xff\xff\xff"
    return opaque_palette(colours[: 3 << bits])


def _last_palette(rest: bytes) -> Pixels:
    """The 256 colours after the rows. There may be padding before or after them."""
    for table in rest[:_PALETTE_SIZE], rest[-_PALETTE_SIZE:]:
        if len(table) == _PALETTE_SIZE and table[0] == _PALETTE_MARK:
            return opaque_palette(table[1:])
    raise EOFError("its palette is missing or incomplete")
