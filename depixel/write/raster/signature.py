"""Marks raster results, so that a later run can tell them from art, whatever their names."""

import os
import struct
from pathlib import Path

from depixel.write.raster.png import chunk

_MARK = b"Software\0depixel"

_TGA_FOOTER = 26
"""The longest ending that must follow the mark."""

_PCX_HEADER = 128
"""A PCX must end with its palette, but the end of its header is spare."""


def sign(data: bytes, kind: str) -> bytes:
    """The file with the mark at its end, where viewers pass over it and editors do not keep it."""
    match kind:
        case "png":
            return data[:-12] + chunk(b"tEXt", _MARK) + data[-12:]
        case "gif":
            return data[:-1] + b"!\xfe" + bytes([len(_MARK)]) + _MARK + b"\0;"
        case "webp":
            body = data[8:] + b"dpxl" + struct.pack("<I", len(_MARK)) + _MARK
            return b"RIFF" + struct.pack("<I", len(body)) + body
        case "bmp":
            return b"BM" + struct.pack("<I", len(data) + len(_MARK)) + data[6:] + _MARK
        case "tga":
            return data[:-_TGA_FOOTER] + _MARK + data[-_TGA_FOOTER:]
        case "pcx":
            return data[: _PCX_HEADER - len(_MARK)] + _MARK + data[_PCX_HEADER:]
    return data + _MARK


def is_signed(path: Path) -> bool:
    try:
        # Opening a named pipe would use up its writer.
        if not path.is_file():
            return False
        with path.open("rb") as file:
            header = file.read(_PCX_HEADER)
            file.seek(-len(_MARK) - _TGA_FOOTER, os.SEEK_END)
            return header.endswith(_MARK) or _MARK in file.read()
    except OSError:
        return False
