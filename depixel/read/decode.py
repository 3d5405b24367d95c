"""A path, bytes, a Pillow image or an array becomes frames of RGBA, or a one-line error."""

import io
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import IO, TypeAlias

import numpy as np
from PIL import Image

from depixel.errors import DepixelError, InputError, LimitError, unreadable
from depixel.kinds import Array, Pixels
from depixel.read import animation, formats, rgba
from depixel.read.colours import without_hidden
from depixel.read.limits import check_size

Source: TypeAlias = str | os.PathLike[str] | bytes | Image.Image | Array

SUFFIXES = frozenset(
    f".{suffix}"
    for suffix in (
        *("png", "apng", "gif", "bmp", "pcx", "tga", "webp", "ico"),
        *("tif", "tiff", "jpg", "jpeg"),
    )
)
"""What pictures are usually called. Reading goes by content alone."""

_ORIENTATION = 0x0112
"""The EXIF tag."""


@dataclass(frozen=True, eq=False)
class Decoded:
    frames: Pixels
    """Axes (frame, row, column, channel)."""
    durations: tuple[int, ...] = ()
    loops: int = 0
    palette: Pixels | None = None
    """An indexed source's RGBA, in its own order: axes (index, channel). Clear ones keep RGB."""
    warnings: tuple[str, ...] = ()


def is_picture(path: str | os.PathLike[str]) -> bool:
    """Whether this is a file that starts like a picture; it may still be damaged."""
    try:
        # Opening a named pipe would wait for ever.
        if not os.path.isfile(path):
            return False
        with open(path, "rb") as file:
            return formats.identify(file.read(formats.HEAD)) is not None
    except OSError:
        return False


def decode(source: Source, limited: bool = True) -> Decoded:
    """The frames, upright and with nothing hidden under alpha 0."""
    if isinstance(source, np.ndarray):
        if limited and source.ndim in (2, 3):
            check_size(source.shape[1], source.shape[0], 1)
        decoded = Decoded(rgba.from_array(source)[None])
    elif isinstance(source, Image.Image):
        with _explained(source.format or "image"):
            decoded = _from_image(source, limited)
    elif isinstance(source, bytes | bytearray | memoryview):
        decoded = _from_file(io.BytesIO(source), limited)
    elif isinstance(source, str | os.PathLike):
        decoded = _from_path(source, limited)
    else:
        raise InputError(
            f"cannot read this {type(source).__name__}; "
            "give a path, bytes, a Pillow image or an array"
        )
    return replace(decoded, frames=without_hidden(decoded.frames))


def _from_path(path: str | os.PathLike[str], limited: bool) -> Decoded:
    try:
        with open(path, "rb") as file:
            return _from_file(file if file.seekable() else io.BytesIO(file.read()), limited)
    except (OSError, ValueError) as error:
        raise unreadable(error) from error


def _from_file(file: IO[bytes], limited: bool) -> Decoded:
    head = file.read(formats.HEAD)
    if not head:
        raise InputError("the file is empty")
    name = formats.identify(head)
    if name is None and head.lstrip().startswith((b"<svg", b"<?xml")):
        raise InputError("this looks like an SVG, not pixels; `depixel render` draws one")
    if name is None:
        raise InputError(f"not a picture in a known format ({', '.join(formats.NAMES)})")
    with _explained(name):
        image = formats.open_as(name, file)
        count = _count_frames(image, limited)
        if name == "GIF" and not animation.gif_ends(file):
            raise EOFError("it has no end mark")
        if count > 1 or getattr(image, "default_image", False):
            compose = animation.png_frames if image.format == "PNG" else animation.frames
            return _played(image, compose(image))
        still = rgba.from_file(image, head, lambda: formats.open_as(name, file))
        return Decoded(_upright(still[None], image), palette=rgba.palette_of(image))


def _from_image(image: Image.Image, limited: bool) -> Decoded:
    file = getattr(image, "fp", None)
    if file and getattr(image, "tile", None) and image.format == "PNG" and not image.tell():
        # Not loaded yet, so the file still holds the samples that Pillow would drop.
        file.seek(0)
        return _from_file(file, limited)
    if _count_frames(image, limited) == 1:
        still = rgba.from_image(image)
        return Decoded(_upright(still[None], image), palette=rgba.palette_of(image))
    position = image.tell()
    try:
        return _played(image, animation.frames(image))
    finally:
        image.seek(position)


def _count_frames(image: Image.Image, limited: bool) -> int:
    """The number of frames, once it is known that they may be loaded."""
    count = len(animation.frame_numbers(image))
    if not (image.width and image.height and count):
        raise InputError("the picture has no pixels")
    if limited:
        check_size(image.width, image.height, count)
    return count


def _played(image: Image.Image, frames: Iterable[Pixels]) -> Decoded:
    loops = animation.plays(image)
    palette = rgba.palette_of(image)
    # A WebP frame's duration is known only once the frame is loaded.
    pixels, stated = zip(*((frame, image.info.get("duration", 0)) for frame in frames), strict=True)
    durations = animation.durations(list(stated)) if len(pixels) > 1 else ()
    return Decoded(_upright(np.stack(pixels), image), durations, loops, palette)


def _upright(frames: Pixels, image: Image.Image) -> Pixels:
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
def _explained(name: str) -> Iterator[None]:
    """Turn whatever a decoder raises into one line; on damaged files they raise nearly anything."""
    try:
        with warnings.catch_warnings(), formats.hushed(name):
            warnings.filterwarnings("ignore", module=r"PIL\.")
            yield
    except DepixelError:
        raise
    except (MemoryError, Image.DecompressionBombError) as error:
        raise LimitError(f"the {name} is too large to load; cut it into parts") from error
    except Exception as error:
        detail = " ".join(str(error).split()) or type(error).__name__
        raise InputError(
            f"the {name} is cut off, damaged or of an unusual kind ({detail}); export it again"
        ) from error
