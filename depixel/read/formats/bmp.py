"""BMP, and the bitmap in it, which icons hold too.

Pillow decodes indices and 24-bit colour. It drops the alpha of 16- and 32-bit pixels or refuses
their masks, so those are read here.
"""

import io
import struct
from typing import IO, NamedTuple

import numpy as np

from depixel.arrays import Pixels
from depixel.read import rgba
from depixel.read.formats import pillow
from depixel.read.formats.decoded import Decoded, full_palette, opaque_palette
from depixel.read.limits import check_size

_FILE_HEADER = struct.Struct("<2s8xI")
_OLDEST, _PLAIN, _OS2 = 12, 40, 64
"""Lengths of a bitmap's header, which tell its version."""
_MASK_COUNTS = {3: 3, 6: 4}
"""For the kinds of compression that only state which bits hold which channel."""
_USUAL_MASKS = {16: (0x7C00, 0x03E0, 0x001F), 32: (0xFF0000, 0x00FF00, 0x0000FF)}


class Header(NamedTuple):
    length: int
    width: int
    height: int
    """Negative if the top row comes first."""
    bits: int
    compression: int = 0
    colours: int = 0

    @classmethod
    def of(cls, bitmap: bytes) -> "Header":
        is_oldest = bitmap[:1] == bytes([_OLDEST])
        return cls(*struct.unpack_from("<IHH2xH" if is_oldest else "<Iii2xHI12xI", bitmap))

    @property
    def entry_size(self) -> int:
        return 3 if self.length == _OLDEST else 4

    @property
    def rows_start(self) -> int:
        """Where the pixels are, if they follow the masks and the palette at once."""
        masks = _MASK_COUNTS.get(self.compression, 0) if self.length == _PLAIN else 0
        colours = self.colours or (1 << self.bits if self.bits <= 8 else 0)
        return self.length + 4 * masks + self.entry_size * colours


def stride(width: int, bits: int) -> int:
    """A row's bytes, padded to a multiple of four."""
    return (width * bits + 31) // 32 * 4


def read(file: IO[bytes], limited: bool) -> Decoded:
    _, offset = _FILE_HEADER.unpack(file.read(_FILE_HEADER.size))
    bitmap = file.read()
    header, start = Header.of(bitmap), offset - _FILE_HEADER.size
    # Some writers leave the offset at 0, or forget the palette in it.
    start = start if start > header.length else header.rows_start
    return from_bitmap(bitmap, start, limited)[0]


def from_bitmap(bitmap: bytes, start: int, limited: bool) -> tuple[Decoded, bool]:
    """The picture whose rows are at `start`, and whether it has alpha of its own."""
    header = Header.of(bitmap)
    check_size(header.width, abs(header.height), 1, limited)
    if header.bits in _USUAL_MASKS:
        pixels = _masked(bitmap, header, start)
        has_alpha = bool(pixels[..., 3].any())
        if not has_alpha:
            pixels[..., 3] = 255
        return Decoded(pixels[None]), has_alpha
    file = io.BytesIO(_FILE_HEADER.pack(b"BM", _FILE_HEADER.size + start) + bitmap)
    if header.bits > 8:
        return Decoded(rgba.from_image(pillow.open_as("BMP", file))[None]), False
    table = np.frombuffer(bitmap[header.length : min(start, header.rows_start)], np.uint8)
    entries = table[: len(table) - len(table) % header.entry_size].reshape(-1, header.entry_size)
    palette = opaque_palette(entries[:256, 2::-1].tobytes())
    # Pillow drops a grey palette, and may then misread the depth. Show it a coloured one.
    file.seek(_FILE_HEADER.size + header.length)
    file.write(b"\1\2\3")
    indices = np.asarray(pillow.open_as("BMP", file))
    return Decoded(full_palette(palette)[indices][None], palette=palette), False


def _masked(bitmap: bytes, header: Header, start: int) -> Pixels:
    """16- or 32-bit pixels. Alpha is 0 if the file has none."""
    if header.compression and header.compression not in _MASK_COUNTS:
        raise ValueError(f"compression {header.compression} at {header.bits} bits")
    height, size = abs(header.height), header.bits // 8
    row = stride(header.width, header.bits)
    if start + (height - 1) * row + header.width * size > len(bitmap):
        raise EOFError("its rows end early")
    words = np.ndarray((height, header.width), f"<u{size}", bitmap, start, (row, size))
    pixels = np.zeros((height, header.width, 4), np.uint8)
    for channel, mask in enumerate(_masks(bitmap, header)):
        if mask:
            pixels[..., channel] = (words & np.uint64(mask)) * 255 // mask
    return pixels if header.height < 0 else pixels[::-1]


def _masks(bitmap: bytes, header: Header) -> tuple[int, ...]:
    """The bits of red, green, blue and alpha."""
    stated = struct.unpack("<4I", bitmap[_PLAIN : _PLAIN + 16].ljust(16, b"\0"))
    count = _MASK_COUNTS.get(header.compression, 0)
    colour = stated[:3] if count and any(stated[:3]) else _USUAL_MASKS[header.bits]
    states_alpha = count == 4 or (header.length >= _PLAIN + 16 and header.length != _OS2)
    # Many programs keep alpha in the spare byte without saying so; the others leave it at zero.
    spare = 0xFF000000 if colour == _USUAL_MASKS[32] else 0
    return (*colour, (stated[3] if states_alpha else 0) or spare)
