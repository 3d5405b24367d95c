"""TGA. Pillow decodes it; what its alpha means is settled here."""

import io
from typing import IO

from depixel.read import rgba
from depixel.read.formats import pillow
from depixel.read.formats.decoded import Decoded
from depixel.read.limits import check_size

_MAP_DEPTH, _DEPTH, _FLAGS = 7, 16, 17
"""Places in the header. The low four flags count a pixel's bits of alpha."""


def read(file: IO[bytes], limited: bool) -> Decoded:
    data = bytearray(file.read())
    place = _MAP_DEPTH if data[2] & 7 == 1 else _DEPTH
    depth, has_alpha = data[place], bool(data[_FLAGS] & 15)
    # Pillow does not know 15 bits, which are stored as 16.
    data[place] += depth == 15
    image = pillow.open_as("TGA", io.BytesIO(data))
    check_size(image.width, image.height, 1, limited)
    is_grey = image.mode == "LA"
    pixels, palette = rgba.from_image(image).copy(), rgba.palette_of(image)
    parts = [pixels] if palette is None else [pixels, palette := palette.copy()]
    if depth in (15, 16) and not is_grey:
        for part in parts:
            # Pillow takes a set top bit for clear. Writers mean opaque, if they mean anything.
            part[..., 3] = ~part[..., 3] if has_alpha else 255
    # Alpha that is 0 everywhere is unused, unless it is declared and the picture is blank too.
    if not pixels[..., 3].any() and (not has_alpha or pixels.any()):
        for part in parts:
            part[..., 3] = 255
    return Decoded(pixels[None], palette=palette)
