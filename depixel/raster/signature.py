"""Mark raster results, so that a later run can tell them from art, whatever their names."""

import os
import zlib
from pathlib import Path

_MARK = b"Software\0depixel"
_TAIL = len(_MARK) + 16
"""At most a PNG's checksum and end chunk follow the mark."""


def sign(data: bytes, kind: str) -> bytes:
    """The PNG, GIF or WebP with the mark as its last chunk, of a type that viewers pass over."""
    if kind == "png":
        chunk = b"tEXt" + _MARK
        text = len(_MARK).to_bytes(4, "big") + chunk + zlib.crc32(chunk).to_bytes(4, "big")
        return data[:-12] + text + data[-12:]
    if kind == "gif":
        return b"GIF89a" + data[6:-1] + b"!\xfe" + bytes([len(_MARK)]) + _MARK + b"\0;"
    body = data[8:] + b"dpxl" + len(_MARK).to_bytes(4, "little") + _MARK
    return b"RIFF" + len(body).to_bytes(4, "little") + body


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
