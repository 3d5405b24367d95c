"""Tell a file's format from its first bytes, and hand it to that format's reader.

A reader is a module with `read(file, limited) -> Decoded`. It checks the size before it spends the
memory, and may raise anything on a damaged file.
"""

import re
from importlib import import_module
from typing import IO

from depixel.read.formats import pillow
from depixel.read.formats.decoded import Decoded

__all__ = ["HEAD", "NAMES", "Decoded", "identify", "pixel_count", "read"]

HEAD = 18
"""Bytes enough to know any format: the length of a TGA header."""

_SIGNATURES = {
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "GIF": rb"GIF8[79]a",
    "JPEG": rb"\xff\xd8\xff",
    "WebP": rb"RIFF....WEBP",
    # It starts with its length, which can spell any of the short signatures below.
    "Aseprite": rb"....\xe0\xa5.{6}[\x08\x10\x20]\0",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    # Text can start with "BM", so the length of the second header has to be a known one too.
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "ICO": rb"\0\0\x01\0(?!\0\0)",
    "PCX": rb"\x0a[\0\x02-\x05][\0\x01][\x01\x02\x04\x08]",
    # TGA has no signature: this is a colour map and a type that agree, a size and a depth.
    "TGA": rb".(\x01[\x01\x09]|[\0\x01][\x02\x03\x0a\x0b]).{9}(?!\0\0)..(?!\0\0).."
    rb"[\x01\x08\x0f\x10\x18\x20]",
}
NAMES = tuple(_SIGNATURES)


def identify(head: bytes) -> str | None:
    """The format of a file that starts with these HEAD bytes."""
    matches = (name for name, start in _SIGNATURES.items() if re.match(start, head, re.DOTALL))
    return next(matches, None)


def read(name: str, file: IO[bytes], limited: bool) -> Decoded:
    if name in ("JPEG", "TIFF"):
        return pillow.from_image(pillow.open_as(name, file), limited)
    file.seek(0)
    decoded: Decoded = import_module(f"{__name__}.{name.lower()}").read(file, limited)
    return decoded


def pixel_count(file: IO[bytes]) -> int:
    """Roughly the pixels in all frames, from the headers alone. A damaged file raises anything."""
    head = file.read(HEAD)
    name = identify(head) or "PNG"
    if name == "Aseprite":
        frames, width, height = (int.from_bytes(head[at : at + 2], "little") for at in (6, 8, 10))
        return frames * width * height
    image = pillow.open_as(name, file)
    return image.width * image.height * len(pillow.frame_numbers(image))
