"""The formats that Pillow writes: all but PNG and GIF."""

import io
import struct
from collections.abc import Iterator, Sequence
from typing import Any

from PIL import Image

from depixel.arrays import Array, Pixels
from depixel.errors import OutputError
from depixel.write.raster.pixels import image_of

_SETTINGS: dict[str, dict[str, Any]] = {
    # Without loss, quality and method only say how hard to search.
    "webp": {"lossless": True, "exact": True, "quality": 25, "method": 1},
    "jpg": {"quality": 95, "subsampling": 0},
    "tif": {"compression": "tiff_adobe_deflate"},
}

_LONGEST_WEBP_FRAME = 2**24 - 1
_WEBP_HAS_ALPHA = 0x10


def still_file(frame: Array, kind: str, palette: Pixels | None, dpi: float | None) -> bytes:
    """The frame is RGB, RGBA, or indices into the palette."""
    image = image_of(frame)
    if palette is not None:
        mode = "RGBA" if kind == "tga" and palette[:, 3].min() < 255 else "RGB"
        image.putpalette(palette[:, : len(mode)].tobytes(), mode)
    data = _saved(image, kind, **{"dpi": (dpi, dpi)} if dpi else {})
    return _with_alpha_stated(data) if (kind, image.mode) == ("bmp", "RGBA") else data


def animated_file(frames: Iterator[Pixels], kind: str, times: Sequence[int], loops: int) -> bytes:
    """A WebP animation, or a TIFF with a page for each frame."""
    duration = [min(time, _LONGEST_WEBP_FRAME) for time in times]
    data = _saved(_Frames(frames, len(times)), kind, save_all=True, duration=duration, loop=loops)
    if data[12:16] == b"VP8X":
        # Where libwebp crops every frame to an opaque box, it calls the whole animation opaque.
        return data[:20] + bytes([data[20] | _WEBP_HAS_ALPHA]) + data[21:]
    return data


def icon_file(squares: Sequence[Pixels]) -> bytes:
    """An ICO of these pictures, the largest last."""
    *others, largest = images = list(map(image_of, squares))
    return _saved(largest, "ico", append_images=others, sizes=[image.size for image in images])


class _Frames(Image.Image):
    """An animation whose frames are made as Pillow asks for them, so that it never holds all."""

    def __init__(self, frames: Iterator[Pixels], count: int) -> None:
        super().__init__()
        first = image_of(next(frames))
        self.im, self._mode, self._size = first.im, first.mode, first.size
        self._frames, self._index, self.n_frames = frames, 0, count

    def seek(self, frame: int) -> None:
        if frame > self._index:
            self.im, self._index = image_of(next(self._frames)).im, frame


def _with_alpha_stated(bmp: bytes) -> bytes:
    """Pillow writes a BMP's oldest header, under which readers take a pixel's fourth byte for
    padding. Version 4 adds the masks of the channels, and a colour space."""
    added = struct.pack("<4I4s48x", 0xFF << 16, 0xFF << 8, 0xFF, 0xFF << 24, b"BGRs")
    lengths = struct.pack("<I4x2I", len(bmp) + len(added), 54 + len(added), 40 + len(added))
    has_masks = struct.pack("<I", 3)
    return b"".join([b"BM", lengths, bmp[18:30], has_masks, bmp[34:54], added, bmp[54:]])


def _saved(image: Image.Image, kind: str, **settings: Any) -> bytes:
    file = io.BytesIO()
    try:
        name = Image.registered_extensions()[f".{kind}"]
        image.save(file, name, **_SETTINGS.get(kind, {}), **settings)
    except (KeyError, OSError, RuntimeError, ValueError) as error:
        raise OutputError(f"Pillow cannot make the {kind.upper()} file: {error}") from error
    return file.getvalue()
