"""SVG documents become the bytes of a raster file."""

from collections.abc import Callable, Sequence

from depixel.raster.draw import natural_size, rasterize
from depixel.raster.encode import encode
from depixel.raster.signature import sign
from depixel.svg.sizes import check_output


def raster_file(
    svgs: Sequence[str | bytes],
    size: tuple[int, int],
    kind: str,
    durations: Sequence[int] = (),
    loops: int = 0,
    tick: Callable[[], None] = lambda: None,
) -> bytes:
    """A PNG, GIF or WebP with a frame for each SVG. `tick` is called after each."""
    frames = []
    for svg in svgs:
        frames.append(rasterize(svg, size))
        tick()
    return sign(encode(frames, kind, durations, loops), kind)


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
