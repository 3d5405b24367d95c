"""Pictures as Pillow sees them: opened by one plugin, played, and turned upright."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import IO

import numpy as np
from PIL import Image

from depixel.arrays import Pixels
from depixel.read import rgba
from depixel.read.formats import animation
from depixel.read.formats.decoded import Decoded, check_size, without_unused_alpha

_ORIENTATION = 0x0112
"""The EXIF tag."""


def open_as(name: str, file: IO[bytes]) -> Image.Image:
    """The picture in a file of that format, with only its header read where the format allows.

    `Image.open` would import some forty plugins to try TGA or WebP, and would accept formats that
    start other programs.
    """
    file.seek(0)
    stem = "WebP" if name == "WebP" else name.capitalize()
    image: Image.Image = getattr(import_module(f"PIL.{stem}ImagePlugin"), f"{stem}ImageFile")(file)
    return image


def from_image(image: Image.Image, limited: bool) -> Decoded:
    """Every frame as Pillow composes it. The image is left at the frame that it was at."""
    numbers = frame_numbers(image)
    check_size(image.width, image.height, len(numbers), limited)
    if len(numbers) == 1:
        still = rgba.from_image(image)
        if image.format in ("ICO", "TGA"):
            still = without_unused_alpha(still)
        return Decoded(upright(still[None], image), palette=rgba.palette_of(image))
    position, frames, stated = image.tell(), [], []
    try:
        for number in numbers:
            image.seek(number)
            frames.append(rgba.from_image(image))
            # A WebP frame's duration is known only once the frame is loaded.
            stated.append(image.info.get("duration", 0))
    finally:
        image.seek(position)
    return Decoded(upright(np.stack(frames), image), animation.durations(stated), plays(image))


def frame_numbers(image: Image.Image) -> range:
    """The frames that play. The pages of a TIFF and the like are no animation: they give one."""
    if image.format not in ("GIF", "PNG", "WEBP"):
        return range(1)
    # An APNG may start with a still that is only for viewers that cannot play it.
    return range(bool(getattr(image, "default_image", False)), getattr(image, "n_frames", 1))


def plays(image: Image.Image) -> int:
    """How often an APNG or a WebP plays, 0 being for ever."""
    return int(image.info.get("loop", 1))


def layout(image: Image.Image) -> object:
    """Pillow's name for the way that the file stores a pixel, until the image is loaded."""
    tiles = getattr(image, "tile", None)
    args = tiles[0].args if tiles else None
    return args[0] if isinstance(args, tuple) and args else args


def upright(frames: Pixels, image: Image.Image) -> Pixels:
    """Apply the loaded image's EXIF orientation, unless Pillow has, as it does for TIFF."""
    # Asking a picture that has no EXIF would import the TIFF plugin for nothing.
    if not {"exif", "Raw profile type exif"} & image.info.keys():
        return frames
    try:
        orientation = image.getexif().get(_ORIENTATION)
    except Exception:
        # Viewers show a picture whose EXIF is damaged as it is stored.
        return frames
    if orientation in (5, 6, 7, 8):
        frames = frames.swapaxes(1, 2)
    if orientation in (2, 3, 6, 7):
        frames = frames[:, :, ::-1]
    return frames[:, ::-1] if orientation in (3, 4, 7, 8) else frames


@contextmanager
def hushed(name: str) -> Iterator[None]:
    """Keep libtiff, and Pillow's log of it, from printing their own complaints."""
    swap = None
    if name == "TIFF":
        import ctypes

        # With no handler at all, Python prints a logged error.
        if not (log := logging.getLogger("PIL.TiffImagePlugin")).handlers:
            log.addHandler(logging.NullHandler())
        # Pillow's extension leads to the libtiff that it uses, unless that is linked in unnamed.
        with suppress(OSError, AttributeError):
            swap = ctypes.CDLL(str(import_module("PIL._imaging").__file__)).TIFFSetErrorHandler
            swap.argtypes, swap.restype = [ctypes.c_void_p], ctypes.c_void_p
    previous = swap(None) if swap else None
    try:
        yield
    finally:
        # Where threads overlap, only the one that took the handler away has it to put back.
        if swap and previous:
            swap(previous)
