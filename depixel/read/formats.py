"""Tell a picture's format from its first bytes, and open it with that one Pillow plugin.

`Image.open` would import some forty plugins to try TGA or WebP, and would accept formats that
start other programs.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import IO, Any

from PIL import Image

HEAD = 18
"""Bytes enough to know any format: the length of a TGA header."""

_SIGNATURES = {
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "GIF": rb"GIF8[79]a",
    "JPEG": rb"\xff\xd8\xff",
    "WebP": rb"RIFF....WEBP",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    # Text can start with "BM", so the length of the second header has to be a known one too.
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "ICO": rb"\0\0\x01\0(?!\0\0)",
    "PCX": rb"\x0a[\0\x02\x03\x05]\x01[\x01\x02\x04\x08]",
    # TGA has no signature: this is a colour map and a type that agree, a size and a depth.
    "TGA": rb".(\x01[\x01\x09]|[\0\x01][\x02\x03\x0a\x0b]).{9}(?!\0\0)..(?!\0\0).."
    rb"[\x01\x08\x0f\x10\x18\x20]",
}
NAMES = tuple(_SIGNATURES)


def identify(head: bytes) -> str | None:
    """The format of a file that starts with these HEAD bytes."""
    matches = (name for name, start in _SIGNATURES.items() if re.match(start, head, re.DOTALL))
    return next(matches, None)


def open_as(name: str, file: IO[bytes]) -> Image.Image:
    """The picture in a file of that format, with only its header read where the format allows."""
    file.seek(0)
    stem = "WebP" if name == "WebP" else name.capitalize()
    plugin = import_module(f"PIL.{stem}ImagePlugin")
    image: Image.Image = (
        _best_icon(plugin.IcoFile(file))
        if name == "ICO"
        else getattr(plugin, f"{stem}ImageFile")(file)
    )
    return image


@contextmanager
def hushed(name: str) -> Iterator[None]:
    """Keep libtiff from printing its own complaints, for which Pillow has no switch."""
    swap = None
    if name == "TIFF":
        import ctypes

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


def _best_icon(icons: Any) -> Any:
    """The largest icon at its most colours; Pillow's own choice has the fewest."""
    best = max(icons.entry, key=lambda entry: (entry.square, entry.color_depth))
    return icons.frame(icons.entry.index(best))
