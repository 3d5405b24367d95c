"""A path, bytes, a Pillow image or an array becomes frames of RGBA, or a one-line error."""

import io
import math
import os
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, TypeAlias

import numpy as np
from PIL import Image

from depixel.arrays import Array, packed
from depixel.errors import DepixelError, InputError, LimitError, unreadable
from depixel.read import formats, rgba
from depixel.read.colours import without_hidden
from depixel.read.formats import pillow
from depixel.read.formats.decoded import Decoded
from depixel.read.limits import check_size

Source: TypeAlias = str | os.PathLike[str] | bytes | Image.Image | Array

SUFFIXES = {".png", ".apng", ".gif", ".bmp", ".dib", ".pcx", ".dcx", ".tga", ".webp", ".avif"}
SUFFIXES |= {".ico", ".cur", ".icns", ".tif", ".tiff", ".jpg", ".jpeg", ".jfif", ".jp2", ".j2k"}
SUFFIXES |= {".aseprite", ".ase", ".psd", ".dds", ".qoi", ".blp", ".sgi", ".fli", ".flc"}
SUFFIXES |= {".xpm", ".xbm", ".ppm", ".pgm", ".pbm", ".pnm"}
"""What pictures are usually called. Reading goes by content alone."""

FOREIGN = {".xcf", ".kra", ".ora", ".pdn", ".pxo", ".pyxel", ".piskel", ".clip", ".procreate"}
FOREIGN |= {".heic", ".heif", ".jxl", ".exr", ".ktx", ".ktx2", ".lbm", ".iff", ".ilbm", ".ani"}
FOREIGN |= {".eps", ".wmf", ".emf", ".psb", ".pam", ".pfm", ".hdr", ".pict", ".pct", ".mng", ".jxr"}
FOREIGN |= {".wbmp", ".miff", ".pvr", ".astc", ".basis", ".vtf", ".tim", ".xwd", ".pnt", ".afphoto"}
"""The suffixes of pictures that cannot be read. Unlike sounds and texts, they would be missed."""

_MISREAD = {"PNG", "GIF", "WEBP", "BMP", "PCX", "TGA", "CUR", "XPM"}
"""Formats of which Pillow loses something, so that an image's own file is read instead."""


def glance(source: Source | InputError) -> tuple[str, int]:
    """A source's format in lower case, and about how many pixels all its frames have.

    Only headers are read. What they do not tell is "" or 0, and reading in earnest will say why.
    """
    name, count = "", 0
    with suppress(Exception), _explained(""):
        if isinstance(source, np.ndarray):
            return "", math.prod(source.shape[:2])
        if isinstance(source, Image.Image):
            return (source.format or "").lower(), source.width * source.height
        # A pipe can be read only once, and opening one may wait for ever.
        if isinstance(source, bytes | bytearray) or (isinstance(source, Path) and source.is_file()):
            with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
                head, name = file.read(12), formats.identify(file)
                if name == "ASEPRITE":
                    return "aseprite", math.prod(struct.unpack("<6x3H", head))
                image = pillow.open_as(name, file)
                count = image.width * image.height * len(pillow.frame_numbers(image))
    return name.lower(), count


def is_picture(path: Path) -> bool:
    """Whether this is a file that starts like a picture; it may still be damaged."""
    return bool(glance(path)[0])


def decode(source: Source, limited: bool = True) -> Decoded:
    """The frames, upright and with nothing hidden under alpha 0."""
    if isinstance(source, np.ndarray):
        if source.size and source.ndim in (2, 3):
            check_size(source.shape[1], source.shape[0], 1, limited)
        decoded = Decoded(rgba.from_array(source)[None])
    elif isinstance(source, Image.Image):
        with _explained(source.format or "image"):
            decoded = _from_image(source, limited)
    elif isinstance(source, bytes | bytearray | memoryview):
        decoded = _from_file(io.BytesIO(source), limited)
    elif isinstance(source, str | os.PathLike):
        try:
            with open(source, "rb") as file:
                decoded = _from_file(file if file.seekable() else io.BytesIO(file.read()), limited)
        except (OSError, ValueError) as error:
            raise unreadable(error) from error
    else:
        raise InputError(
            f"cannot read this {type(source).__name__}; "
            "give a path, bytes, a Pillow image or an array"
        )
    return replace(decoded, frames=without_hidden(decoded.frames))


def _from_file(file: IO[bytes], limited: bool) -> Decoded:
    head = file.read(16)
    with _explained("picture"):
        name = formats.identify(file)
    if name:
        with _explained(name):
            return formats.read(name, file, limited)
    if not head:
        raise InputError("the file is empty")
    if head.lstrip().startswith((b"<svg", b"<?xml")):
        raise InputError("this looks like an SVG, not pixels; `depixel render` draws one")
    if head.startswith(b"ASEF"):
        raise InputError("this is an Adobe swatch file, not an Aseprite picture")
    raise InputError("not a picture in a known format, or its start is damaged; export it as a PNG")


def _from_image(image: Image.Image, limited: bool) -> Decoded:
    is_still = len(pillow.frame_numbers(image)) == 1
    # A still that is loaded may have been drawn on since.
    data = _own_file(image) if getattr(image, "tile", None) or not is_still else b""
    if not data or (name := formats.identify(io.BytesIO(data))) != image.format:
        return pillow.from_image(image, limited)
    key = image.info.get("transparency")
    # Past the first frame, Pillow has changed the key itself.
    if image.tell() or key == pillow.open_as(name, io.BytesIO(data)).info.get("transparency"):
        return formats.read(name, io.BytesIO(data), limited)
    if is_still:
        return pillow.from_image(image, limited)
    return _with_key_of(image, formats.read(name, io.BytesIO(data), limited))


def _own_file(image: Image.Image) -> bytes:
    """The file that the image was opened from, or nothing if that is closed or not needed."""
    file = vars(image).get("_fp") or getattr(image, "fp", None)
    with suppress(ValueError, OSError):
        if file is not None and image.format in _MISREAD:
            position = file.tell()
            file.seek(0)
            data: bytes = file.read()
            file.seek(position)
            return data
    return b""


def _with_key_of(image: Image.Image, decoded: Decoded) -> Decoded:
    """Every frame without the colour that the caller has put in `info["transparency"]`."""
    key, palette = image.info.get("transparency"), rgba.palette_of(image)
    if palette is not None:
        keys = rgba.opaque(palette[palette[:, 3] == 0])
    elif key is not None:
        keys = rgba.from_array(np.array(key, np.uint8).reshape(1, 1, -1))
    else:
        return decoded
    is_key = np.isin(packed(decoded.frames), packed(keys))
    return replace(decoded, frames=decoded.frames * ~is_key[..., None], palette=palette)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    """Turn whatever a decoder raises into one line; on damaged files they raise nearly anything."""
    what = {"ASEPRITE": "Aseprite file", "WEBP": "WebP"}.get(name, name)
    try:
        with warnings.catch_warnings(), pillow.hushed(name):
            warnings.filterwarnings("ignore", module=r"PIL\.")
            yield
    except DepixelError:
        raise
    except (MemoryError, Image.DecompressionBombError) as error:
        raise LimitError(f"the {what} is too large to load; cut it into parts") from error
    except Exception as error:
        detail = " ".join(str(error).split()) or type(error).__name__
        if isinstance(error, struct.error):
            detail = "it ends early"
        raise InputError(
            f"the {what} is cut off, damaged or of an unusual kind ({detail}); export it again"
        ) from error
