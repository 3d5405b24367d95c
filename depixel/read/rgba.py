"""One Pillow image or array as 8-bit RGBA, round the places where `convert` goes wrong."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from depixel.errors import InputError
from depixel.kinds import Array, Pixels

_KEY_SCALES = {"L;2": 85, "L;4": 17}
"""Pillow stretches 2- and 4-bit grey to 255, but not the PNG's transparent value."""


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
    if image.mode == "La":
        image = image.convert("LA")
    return np.asarray(image if image.mode == "RGBA" else image.convert("RGBA"))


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


def from_file(image: Image.Image, head: bytes, reopen: Callable[[], Image.Image]) -> Pixels:
    """The picture, not yet loaded, of a file that starts with `head`; `reopen` gives it anew."""
    layout = _layout(image)
    key = image.info.get("transparency")
    if key is not None and layout in _KEY_SCALES and key * _KEY_SCALES[layout] <= 255:
        image.info["transparency"] = key * _KEY_SCALES[layout]
    elif key is not None and layout == "RGB;16B":
        high = np.asarray(image)
        low = _loaded_as(reopen(), "RGB;16L")
        pixels = from_array(high)
        pixels[((high.astype(np.uint16) << 8 | low) == key).all(axis=2)] = 0
        return pixels
    elif layout == "BGRX" and image.format == "BMP":
        # Many programs keep alpha in this spare byte; the others leave it at zero.
        pixels = from_image(image).copy()
        spare = _loaded_as(reopen(), "XBGR")[..., 0]
        if spare.any():
            pixels[..., 3] = spare
        return pixels
    elif image.format == "TGA" and image.mode == "RGBA" and not head[17] & 0x0F:
        # The header promises no alpha bits, which is believed if none of them is set.
        pixels = from_image(image)
        return pixels if pixels[..., 3].any() else from_array(pixels[..., :3])
    return from_image(image)


def _layout(image: Image.Image) -> object:
    """Pillow's name for the way that the file stores a pixel."""
    tiles = getattr(image, "tile", None)
    args = tiles[0].args if tiles else None
    return args[0] if isinstance(args, tuple) and args else args


def _loaded_as(image: Image.Image, layout: str) -> Array:
    """The samples that Pillow finds if told of another layout: a way to the bytes it drops."""
    tiles = getattr(image, "tile", [])
    args = tiles[0].args
    tiles[0] = tiles[0]._replace(args=(layout, *args[1:]) if isinstance(args, tuple) else layout)
    return np.asarray(image)
