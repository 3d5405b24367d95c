"""SVG documents become the bytes of a raster file."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from depixel.arrays import Pixels
from depixel.draw.sizes import check_output
from depixel.errors import LimitError, OutputError
from depixel.options.formats import FORMATS
from depixel.write.raster.document import natural_size
from depixel.write.raster.draw import SOLID_STROKE, draw
from depixel.write.raster.encode import Note, encode, is_keyed
from depixel.write.raster.palette import snap
from depixel.write.raster.pillow import icon_file
from depixel.write.raster.signature import sign

ICON_SIDES = 16, 24, 32, 48, 64, 128, 256

_WEBP_SIDE = 8192
"""libwebp takes 1.5 GB for a square of this side."""

_RECORDS_DPI = "png", "bmp", "jpg", "tif"


class HardEdges(NamedTuple):
    """Asks for a raster with no blending."""

    colours: Pixels
    """The only colours that it may have."""
    palette: Pixels | None = None
    """The palette that an indexed format keeps."""


def raster_file(
    svgs: Iterable[str | bytes],
    size: tuple[int, int],
    kind: str,
    durations: Sequence[int] = (),
    loops: int = 0,
    *,
    hard: HardEdges | None = None,
    key: Pixels | None = None,
    dpi: float | None = None,
    no_limits: bool = False,
    note: Note = lambda _: None,
) -> bytes:
    """A file with a frame for each SVG. `key` is the RGB that stood for clear in the source."""
    _check_size(kind, *size, no_limits)
    if dpi and kind not in _RECORDS_DPI:
        note(f"a {kind.upper()} file cannot record its --size; print it at {dpi:.0f} dpi")

    def drawn(svg: str | bytes, size: tuple[int, int]) -> Pixels:
        # Where a pixel is all of one colour or none of it, a thin stroke would win no pixels.
        pixels = draw(svg, size, bool(hard), SOLID_STROKE if hard or is_keyed(kind, key) else 0)
        return snap(pixels, hard.colours) if hard else pixels

    if kind == "ico":
        if len(durations) > 1:
            note(f"an ICO file holds only the first of the {len(durations)} frames")
        svg = next(iter(svgs))
        return sign(icon_file([_square(drawn(svg, _fitted(size, n))) for n in ICON_SIDES]), kind)
    frames, palette = (drawn(svg, size) for svg in svgs), hard.palette if hard else None
    data = encode(frames, kind, durations, loops, palette=palette, key=key, dpi=dpi, note=note)
    return sign(data, kind)


def svg_size(
    svg: str | bytes, upscale: int | None = None, width: int | None = None, no_limits: bool = False
) -> tuple[int, int]:
    """The size at which to rasterize any SVG, once it is known to be within the limit."""
    size = natural_size(svg, upscale=upscale, width=width)
    if not no_limits and upscale:
        check_output(lambda n: natural_size(svg, upscale=n), upscale, "--upscale")
    elif not no_limits:
        check_output(lambda n: (n, max(1, round(n * size[1] / size[0]))), size[0], "--width")
    return size


def _check_size(kind: str, width: int, height: int, no_limits: bool) -> None:
    if (largest := FORMATS[kind].largest_side) and max(width, height) > largest:
        other = "write an SVG" if kind == "png" else "write a PNG"
        raise OutputError(
            f"{width}×{height} is too large for {kind.upper()}, which takes"
            f" {largest} pixels a side; {other}, or use a smaller upscale"
        )
    if kind == "webp" and width * height > _WEBP_SIDE**2 and not no_limits:
        raise LimitError(
            f"a WebP of {width}×{height} pixels is more than the limit of {_WEBP_SIDE}×{_WEBP_SIDE}"
            " in all, and would take gigabytes to compress; write a PNG, or pass --no-limits"
        )


def _fitted(size: tuple[int, int], side: int) -> tuple[int, int]:
    width, height = (max(1, round(side * length / max(size))) for length in size)
    return width, height


def _square(pixels: Pixels) -> Pixels:
    """The picture in the middle of a clear square."""
    spare = [max(pixels.shape[:2]) - length for length in pixels.shape[:2]]
    return np.pad(pixels, [*((room // 2, room - room // 2) for room in spare), (0, 0)])
