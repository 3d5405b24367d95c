"""An SVG becomes pixels: Cairo draws it larger, a tile at a time, and the samples are averaged."""

import math
from typing import TYPE_CHECKING

import numpy as np
from lxml import etree
from PIL import Image

from depixel.errors import InputError, OutputError
from depixel.kinds import Colours
from depixel.svg.parse import Element, length, parse, view_box

if TYPE_CHECKING:
    from depixel.raster.recording import Recording

SUPERSAMPLING = 4
"""Samples along each side of a pixel."""

_TILE = 256
"""A tile's side in pixels. Smaller ones replay large paths more often; larger ones leave the
processor's cache."""

_NO_CAIRO = (
    "pixel output needs the Cairo library, and SVG output does not. Install it with"
    " `apt install libcairo2` or `dnf install cairo` (Linux), `brew install cairo` (macOS)"
    " or `conda install -c conda-forge cairo` (Windows)"
)


def natural_size(
    svg: str | bytes, *, upscale: float | None = None, width: int | None = None
) -> tuple[int, int]:
    """The width and height in pixels at which to draw an SVG.

    That is its viewBox times `upscale`, or `width` and a height in proportion, or with neither
    its own size in CSS pixels.
    """
    root = parse(svg).root
    across, down = _own_size(root)
    if upscale is not None:
        across, down = (side * upscale for side in _view(root)[2:])
    elif width is not None:
        across, down = width, width * down / across
    if not math.isfinite(across + down):
        raise InputError("the SVG is too large to draw")
    return max(1, round(across)), max(1, round(down))


def rasterize(svg: str | bytes, size: tuple[int, int]) -> Image.Image:
    """Cairo's rendering of an SVG as an RGBA image of `size`, which is (width, height).

    An animation gives its first frame. Nothing that the SVG refers to is read.
    """
    width, height = size
    root = parse(svg).root
    _fit(root, width, height)
    try:
        image = Image.new("RGBA", (width, height))
    except (MemoryError, OverflowError):
        raise OutputError(f"not enough memory for {width}×{height} pixels") from None
    recording = _record(root, (width * SUPERSAMPLING, height * SUPERSAMPLING))
    buffer = np.empty(min(_TILE, width) * min(_TILE, height) * SUPERSAMPLING**2, np.uint32)
    for top in range(0, height, _TILE):
        for left in range(0, width, _TILE):
            rows = min(_TILE, height - top) * SUPERSAMPLING
            columns = min(_TILE, width - left) * SUPERSAMPLING
            samples = buffer[: rows * columns].reshape(rows, columns)
            recording.replay(left * SUPERSAMPLING, top * SUPERSAMPLING, samples)
            image.paste(_average(samples), (left, top))
    return image


def _own_size(root: Element) -> tuple[float, float]:
    """The size in CSS pixels. What width and height leave open follows from the viewBox."""
    width, height, view = length(root, "width"), length(root, "height"), view_box(root)
    if width and height:
        return width, height
    if view is None:
        raise InputError("the SVG has no size: give it a viewBox, or a width and a height")
    scale = width / view[2] if width else height / view[3] if height else 1
    return view[2] * scale, view[3] * scale


def _view(root: Element) -> tuple[float, float, float, float]:
    return view_box(root) or (0, 0, *_own_size(root))


def _fit(root: Element, width: int, height: int) -> None:
    """Makes the root state its view, and fill an image that has its shape but for rounding."""
    view = _view(root)
    root.set("viewBox", " ".join(map(str, view)))
    root.set("width", str(width))
    root.set("height", str(height))
    # A margin of less than a pixel would only make the edge of an opaque picture translucent.
    if abs(width * view[3] - height * view[2]) < max(view[2:]):
        root.set("preserveAspectRatio", "none")


def _record(root: Element, size: tuple[int, int]) -> "Recording":
    try:
        from depixel.raster.recording import Recording
    except OSError:
        raise OutputError(_NO_CAIRO) from None
    try:
        with np.errstate(over="raise", invalid="raise"):
            return Recording(etree.tostring(root), size)
    except RecursionError:
        raise InputError("cannot draw the SVG: it refers to itself or nests too deeply") from None
    except Exception as error:  # CairoSVG validates nothing, so a bad value can raise anything
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(f"cannot draw the SVG: {cause}") from error


def _average(samples: Colours) -> Image.Image:
    """The pixels of a tile of premultiplied 0xAARRGGBB samples, divided by alpha only once."""
    n = SUPERSAMPLING
    rows, columns = samples.shape[0] // n, samples.shape[1] // n
    # One uint64 holds a sample's four channels as uint16, so they are summed together.
    stacks = samples.astype("<u4", copy=False).view(np.uint8).reshape(rows, n, -1)
    stacked = stacks[:, 0].astype(np.uint16)
    for row in range(1, n):
        stacked += stacks[:, row]
    packed = stacked.view(np.uint64).reshape(-1, n)
    sums = sum(packed.T[1:], packed.T[0]).view(np.uint16).reshape(-1, 4)
    pixels = ((sums + n * n // 2) // (n * n)).astype(np.uint8)
    partial = np.flatnonzero((sums[:, 3] > 0) & (sums[:, 3] < 255 * n * n))
    colours, alpha = np.hsplit(sums[partial].astype(np.uint32), [3])
    pixels[partial, :3] = (colours * 255 + alpha // 2) // alpha
    return Image.frombytes("RGBA", (columns, rows), pixels.data, "raw", "BGRA")
