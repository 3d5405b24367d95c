"""PNG and APNG. Pillow decodes them, but loses some transparent colours and blends frames badly."""

from collections.abc import Iterator
from dataclasses import replace
from typing import IO

import numpy as np
from PIL import Image

from depixel.arrays import Pixels
from depixel.read import rgba
from depixel.read.formats import animation, pillow
from depixel.read.formats.animation import Disposal, Patch
from depixel.read.formats.decoded import Decoded
from depixel.read.limits import check_size

_KEY_SCALES: dict[object, int] = {"L;2": 85, "L;4": 17}
"""Pillow stretches 2- and 4-bit grey to 255, but not the transparent value."""

_REPLACE = 0
"""APNG's blend_op value."""


def read(file: IO[bytes], limited: bool) -> Decoded:
    image = pillow.open_as("PNG", file)
    numbers = pillow.frame_numbers(image)
    check_size(image.width, image.height, len(numbers), limited)
    if numbers == range(1):
        still = _still(image, file)
        keys = still[(still[..., 3] == 0) & (image.mode in ("RGB", "L")), :3]
        return replace(pillow.described(still[None], image), key=next(iter(keys), None))
    stated: list[float] = []

    def patches() -> Iterator[Patch]:
        for number in numbers:
            image.seek(number)
            box, blend, disposal = (image.info[name] for name in ("bbox", "blend", "disposal"))
            stated.append(image.info.get("duration", 0))
            # Pillow's own blend spoils partial alpha, so have it paste the patch as it is.
            vars(image)["blend_op"] = _REPLACE
            pixels = rgba.from_image(image.crop(box))
            yield Patch(pixels, box[0], box[1], blend != _REPLACE, Disposal(disposal))

    return pillow.described(animation.composed(*image.size, len(numbers), patches()), image, stated)


def _still(image: Image.Image, file: IO[bytes]) -> Pixels:
    # Until the image is loaded, its tile has Pillow's name for the way that a pixel is stored.
    key, layout = image.info.get("transparency"), vars(image)["tile"][0].args
    if key is not None and layout in _KEY_SCALES and key * _KEY_SCALES[layout] <= 255:
        image.info["transparency"] = key * _KEY_SCALES[layout]
    if key is None or layout != "RGB;16B":
        return rgba.from_image(image)
    # Pillow keeps the high byte of each sample. Told of the other byte order, it keeps the low one.
    high = np.asarray(image)
    swapped = pillow.open_as("PNG", file)
    tiles = vars(swapped)["tile"]
    tiles[0] = tiles[0]._replace(args="RGB;16L")
    pixels = rgba.from_array(high)
    pixels[((high.astype(np.uint16) << 8 | np.asarray(swapped)) == key).all(axis=2), 3] = 0
    return pixels
