"""Pictures as Pillow sees them: opened by one plugin, played, and turned upright."""

import io
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib import import_module
from typing import IO

import numpy as np
from PIL import Image, ImageColor

from depixel.arrays import Pixels
from depixel.errors import LimitError
from depixel.read import rgba
from depixel.read.formats import animation
from depixel.read.formats.decoded import Decoded, without_unused_alpha
from depixel.read.limits import check_size

OTHERS = (
    *("AVIF", "BLP", "DCX", "DDS", "DIB", "FITS", "FLI", "FTEX", "GBR", "ICNS", "IM", "JPEG2000"),
    *("MCIDAS", "MSP", "PCD", "PIXAR", "PPM", "PSD", "QOI", "SGI", "SUN", "XBM", "XVTHUMB"),
)
"""Formats that Pillow decodes by itself. EPS would start Ghostscript, and IPTC can hold an EPS."""

_PAGED = ("TIFF", "DCX")
_ORIENTATION, _KIND_OF_PAGE, _THUMBNAIL_OR_MASK = 0x0112, 0x00FE, 0b101
"""Two tags of TIFF and EXIF, and bits of the second."""

_X11_COLOURS = {"gray": "#bebebe", "green": "#00ff00", "maroon": "#b03060", "purple": "#a020f0"}
"""The names that mean something else in CSS."""


def identify(file: IO[bytes]) -> str:
    """Which of OTHERS the file is in. Many have no signature to speak of, so it has to open."""
    try:
        return Image.open(file, formats=OTHERS).format or ""
    except Image.DecompressionBombError as error:
        raise LimitError("the picture is too large to load; cut it into parts") from error
    except Exception:
        return ""


def open_as(name: str, file: IO[bytes]) -> Image.Image:
    """The picture in a file of that format, with only its header read where the format allows."""
    file.seek(0)
    if name in OTHERS:
        return Image.open(file, formats=[name])
    # `Image.open` would import some forty plugins to try a TGA or a WebP.
    stem = "WebP" if name == "WEBP" else name.capitalize()
    return getattr(import_module(f"PIL.{stem}ImagePlugin"), f"{stem}ImageFile")(file)


def read(name: str, file: IO[bytes], limited: bool) -> Decoded:
    """A file that Pillow decodes, once what it would trip on is mended."""
    if name == "WEBP":
        file = io.BytesIO(_clear_webp(bytearray(file.read()), limited))
    elif name == "XPM":
        file = io.BytesIO(_plain_xpm(file.read()))
    return from_image(open_as(name, file), limited)


def _clear_webp(data: bytearray, limited: bool) -> bytearray:
    if data[12:16] == b"VP8X":
        # Pillow makes room for the canvas as it opens the file.
        width, height = (1 + int.from_bytes(data[at : at + 3], "little") for at in (24, 27))
        check_size(width, height, 1, limited)
        # An animation (0x02) of opaque patches needs no alpha flag (0x10), yet the canvas round
        # them is clear. Without the flag Pillow would make it black.
        data[20] |= 0x10 if data[20] & 0x02 else 0
    return data


def _plain_xpm(data: bytes) -> bytes:
    """An XPM with each colour as None or #rrggbb. Pillow refuses or misreads any other form."""

    def plain(match: re.Match[bytes]) -> bytes:
        name = match[2].decode().replace(" ", "").lower().replace("grey", "gray")
        if name.startswith("#") and (digits := len(name) // 3) > 2:
            name = "#" + "".join(name[at : at + 2] for at in range(1, len(name), digits))
        name = re.sub(r"^gray(\d+)", r"rgb(\1%,\1%,\1%)", _X11_COLOURS.get(name, name))
        colour = "None" if name == "none" else f"#{bytes(ImageColor.getrgb(name)).hex()}"
        return match[1] + colour.encode() + b'",'

    if not (sizes := re.search(rb'" *\d+ +\d+ +(\d+) +\d', data)):
        return data
    entry = rb'(?m)^(".*\sc\s+)([^"\t]+?)(?:\s+(?:[msg]|g4)\s[^"]*)?".*'
    return re.sub(entry, plain, data, count=int(sizes[1]))


def from_image(image: Image.Image, limited: bool) -> Decoded:
    """Every frame as Pillow composes it. The image is left at the frame that it was at."""
    numbers = frame_numbers(image)
    check_size(image.width, image.height, len(numbers), limited)
    if len(numbers) == 1:
        still = rgba.from_image(image)
        if image.format in ("ICO", "TGA"):
            still = without_unused_alpha(still)
        return described((_off_white(still) if image.format == "PSD" else still)[None], image)
    position, patches, stated = image.tell(), [], []
    width = height = 0
    try:
        for number in numbers:
            image.seek(number)
            if number and getattr(image, "tag_v2", {}).get(_KIND_OF_PAGE, 0) & _THUMBNAIL_OR_MASK:
                continue
            check_size(max(width, image.width), max(height, image.height), len(numbers), limited)
            patches.append(animation.Patch(rgba.from_image(image)))
            # Pages differ in size, and a WebP frame's duration is known only once it is loaded.
            width, height = max(width, image.width), max(height, image.height)
            stated.append(image.info.get("duration", 0))
    finally:
        image.seek(position)
    decoded = described(animation.composed(width, height, len(patches), patches), image, stated)
    if image.format not in _PAGED or len(patches) == 1:
        return decoded
    note = f"its {len(patches)} pages are taken as frames; --split writes a file for each"
    return replace(decoded, notes=(note,))


def _off_white(pixels: Pixels) -> Pixels:
    """Photoshop mixes white into a picture as far as it is clear. Some other writers do not."""
    alpha = pixels[..., 3:].astype(np.float32)
    own = pixels[..., :3] - (255 - alpha)
    if own.min() < -1:
        return pixels
    return np.dstack([np.rint(own * 255 / alpha.clip(1)).clip(0, 255), alpha]).astype(np.uint8)


def frame_numbers(image: Image.Image) -> range:
    """The frames that play, or the pages. A PSD's layers and the like are neither."""
    if image.format not in ("GIF", "PNG", "WEBP", "AVIF", "FLI", *_PAGED):
        return range(1)
    # An APNG may start with a still that is only for viewers that cannot play it.
    return range(bool(getattr(image, "default_image", False)), getattr(image, "n_frames", 1))


def described(frames: Pixels, image: Image.Image, stated: list[float] | None = None) -> Decoded:
    """The loaded image's frames, upright, with their `stated` durations and all else it tells."""
    # Resolutions in other formats are too often left over from a screen or a scanner.
    density = image.info.get("dpi") or image.info.get("aspect") if image.format == "PNG" else None
    across, down = density if density and all(density) else (1, 1)
    orientation = _orientation(image)
    if orientation in (5, 6, 7, 8):
        frames, across, down = frames.swapaxes(1, 2), down, across
    if orientation in (2, 3, 6, 7):
        frames = frames[:, :, ::-1]
    return Decoded(
        frames[:, ::-1] if orientation in (3, 4, 7, 8) else frames,
        animation.durations(stated or []),
        int(image.info.get("loop", image.format == "GIF")) if stated else 0,
        rgba.palette_of(image),
        profile=image.info.get("icc_profile") or b"",
        aspect=across / down,
    )


def _orientation(image: Image.Image) -> object:
    """That of the image's EXIF, unless Pillow has applied it, as it does for TIFF."""
    # Viewers show a picture whose EXIF is damaged as it is stored.
    with suppress(Exception):
        # Asking a picture that has no EXIF would import the TIFF plugin for nothing.
        if {"exif", "Raw profile type exif"} & image.info.keys():
            return image.getexif().get(_ORIENTATION)
    return None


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
