"""WebP. libwebp, inside Pillow, composes frames as browsers do."""

import io
from typing import IO

from depixel.read.formats import pillow
from depixel.read.formats.decoded import Decoded, check_size

_FLAGS, _ANIMATED, _HAS_ALPHA = 20, 0x02, 0x10
"""The place of the extended header's flags, and two of them."""


def read(file: IO[bytes], limited: bool) -> Decoded:
    data = bytearray(file.read())
    if data[12:16] == b"VP8X":
        # Pillow makes room for the canvas as it opens the file.
        width, height = (1 + int.from_bytes(data[at : at + 3], "little") for at in (24, 27))
        check_size(width, height, 1, limited)
        # Opaque patches need no alpha flag, yet the canvas round them is clear. Without the flag
        # Pillow would make it black.
        if data[_FLAGS] & _ANIMATED:
            data[_FLAGS] |= _HAS_ALPHA
    return pillow.from_image(pillow.open_as("WebP", io.BytesIO(data)), limited)
