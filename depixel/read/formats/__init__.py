"""Tell a file's format, which goes by Pillow's name for it, and hand the file to its reader.

A format that Pillow reads well needs only its name in `pillow.OTHERS`. Any other has a signature
here, and in `_READERS` a module with `read(file, limited) -> Decoded`. That checks the size before
it spends the memory, and may raise anything on a damaged file.
"""

import re
from importlib import import_module
from typing import IO

from depixel.read.formats import pillow
from depixel.read.formats.decoded import Decoded

_SIGNATURES = {
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "GIF": rb"GIF8[79]a",
    "JPEG": rb"\xff\xd8\xff",
    "WEBP": rb"RIFF....WEBP",
    # It starts with its length, which can spell any of the short signatures below.
    "ASEPRITE": rb"....\xe0\xa5.{6}[\x08\x10\x20]\0",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "XPM": rb"/\* XPM \*/",
    # Text can start with "BM", so the length of the second header has to be a known one too.
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "ICO": rb"\0\0\x01\0(?!\0\0)",
    "CUR": rb"\0\0\x02\0[^\0]\0",
    "PCX": rb"\x0a[\0\x02-\x05][\0\x01][\x01\x02\x04\x08]",
    # TGA has no signature: this is a colour map and a type that agree, a size and a depth.
    "TGA": rb".(\x01[\x01\x09]|[\0\x01][\x02\x03\x0a\x0b]).{9}(?!\0\0)..(?!\0\0).."
    rb"[\x01\x08\x0f\x10\x18\x20]",
}
_READERS = {
    name: name.lower() for name in ("PNG", "GIF", "ASEPRITE", "BMP", "ICO", "PCX", "TGA")
} | {"CUR": "ico"}


def identify(file: IO[bytes]) -> str:
    """The file's format, or nothing. It may still be damaged."""
    file.seek(0)
    head = file.read(18)
    matches = (name for name, start in _SIGNATURES.items() if re.match(start, head, re.DOTALL))
    return next(matches, "") or pillow.identify(file)


def read(name: str, file: IO[bytes], limited: bool) -> Decoded:
    file.seek(0)
    if name not in _READERS:
        return pillow.read(name, file, limited)
    return import_module(f"{__name__}.{_READERS[name]}").read(file, limited)
