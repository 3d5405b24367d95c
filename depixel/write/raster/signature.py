"""Mark raster results, so that a later run can tell them from art, whatever their names."""

import os
from pathlib import Path

from depixel.write.raster import png, webp

_MARK = b"Software\0depixel"
_TAIL = len(_MARK) + 16
"""At most a PNG's checksum and end chunk follow the mark."""


def sign(data: bytes, kind: str) -> bytes:
    """The PNG, GIF or WebP with the mark as its last chunk, of a type that viewers pass over."""
    if kind == "png":
        return data[:-12] + png.chunk(b"tEXt", _MARK) + data[-12:]
    if kind == "gif":
        return data[:-1] + b"!\xfe" + bytes([len(_MARK)]) + _MARK + b"\0;"
    return webp.chunk(b"RIFF", data[8:] + webp.chunk(b"dpxl", _MARK))


def is_signed(path: Path) -> bool:
    try:
        # Opening a named pipe would use up its writer.
        if not path.is_file():
            return False
        with path.open("rb") as file:
            file.seek(-_TAIL, os.SEEK_END)
            return _MARK in file.read()
    except OSError:
        return False
