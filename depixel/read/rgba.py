"""One Pillow image or array as 8-bit RGBA, round the places where `convert` goes wrong."""

import numpy as np
from PIL import Image

from depixel.arrays import Array, Pixels
from depixel.errors import InputError
from depixel.read import srgb


def from_array(array: Array) -> Pixels:
    """Pixels from axes (row, column) or (row, column, channel): grey or RGB, then any alpha."""
    if array.ndim == 2:
        array = array[..., None]
    if array.ndim != 3 or not 1 <= array.shape[2] <= 4 or not array.size:
        raise InputError(
            f"an array of shape {array.shape} is not a picture; "
            "give (height, width) or (height, width, 1 to 4 channels)"
        )
    channels = array.shape[2]
    levels = _levels(array)
    pixels = np.full((*array.shape[:2], 4), 255, np.uint8)
    pixels[..., :3] = levels[..., : 3 if channels > 2 else 1]
    if channels % 2 == 0:
        pixels[..., 3] = levels[..., -1]
    return pixels


def _levels(array: Array) -> Array:
    kind = array.dtype.kind
    if kind == "u" and array.itemsize <= 2:
        # The high byte, which is what Pillow keeps of 16-bit colour.
        return array >> 8 if array.itemsize == 2 else array
    if kind not in "biuf":
        raise InputError(f"an array of {array.dtype} is not a picture; give uint8")
    top = 255 if kind in "iu" else 1
    if not (array.min() >= 0 and array.max() <= top):
        raise InputError(f"an array of {array.dtype} must hold values from 0 to {top}")
    return array if top == 255 else np.rint(array * np.float32(255))


def from_image(image: Image.Image) -> Pixels:
    """The current frame of an image."""
    if image.mode == "F" or image.mode.startswith("I"):
        grey = np.asarray(image)
        # These modes do not say where white is: take the least usual range that holds the values.
        deep = image.mode.startswith("I;") or grey.max() > 255
        if deep or grey.max() > (image.mode == "F"):
            levels = np.nan_to_num(grey).clip(0, 65535).astype(np.uint16 if deep else np.uint8)
        else:
            levels = np.nan_to_num(grey).clip(0, 1)
        pixels = from_array(levels)
        if "transparency" in image.info:
            pixels[grey == image.info["transparency"]] = 0
        return pixels
    if image.mode == "CMYK" and (profile := image.info.get("icc_profile")):
        # Inks cannot wait for their profile, as colours do until their keys are cleared.
        image = srgb.converted(image, profile) or image
    if image.mode == "La":
        image = image.convert("LA")
    return np.asarray(image if image.mode == "RGBA" else image.convert("RGBA"))


def opaque(pixels: Pixels) -> Pixels:
    solid = pixels.copy()
    solid[..., 3] = 255
    return solid


def palette_of(image: Image.Image) -> Pixels | None:
    """An indexed image's colours with axes (index, channel). A clear entry keeps its RGB."""
    if image.mode != "P":
        return None
    count = len(image.getpalette() or ()) // 3
    if not count:
        return None
    swatches = image.crop((0, 0, count, 1))
    swatches.putdata(range(count))
    colours: Pixels = from_image(swatches)[0]
    return colours
