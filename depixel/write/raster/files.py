"""SVG documents become the bytes of a raster file."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from depixel.arrays import Pixels
from depixel.draw.sizes import check_output
from depixel.write.raster.document import natural_size
from depixel.write.raster.draw import draw
from depixel.write.raster.encode import check_format, encode
from depixel.write.raster.palette import snap
from depixel.write.raster.signature import sign


class HardEdges(NamedTuple):
    """Asks for a raster with no blending."""

    colours: Pixels
    """The only colours that it may have."""
    palette: Pixels | None = None
    """The palette that a PNG or a GIF keeps."""


def raster_file(
    svgs: Iterable[str | bytes],
    size: tuple[int, int],
    kind: str,
    durations: Sequence[int] = (),
    loops: int = 0,
    *,
    hard: HardEdges | None = None,
    dpi: float | None = None,
) -> bytes:
    """A PNG, GIF or WebP with a frame for each SVG."""
    check_format(kind, *size)
    if hard:
        frames = (snap(draw(svg, size, hard=True), hard.colours) for svg in svgs)
    else:
        frames = (draw(svg, size) for svg in svgs)
    palette = hard.palette if hard else None
    return sign(encode(frames, kind, durations, loops, palette=palette, dpi=dpi), kind)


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
