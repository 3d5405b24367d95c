"""Frames of RGBA become the bytes of a PNG, GIF or WebP file, still or animated."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from PIL import Image, features

from depixel.arrays import Array, Pixels, packed, unpacked
from depixel.errors import OutputError
from depixel.options.formats import FORMATS
from depixel.write.raster import gif
from depixel.write.raster.palette import Reel, extended, nearest, reduced
from depixel.write.raster.pixels import bands
from depixel.write.raster.png import png_file
from depixel.write.raster.webp import webp_file

_MOST_LOOPS = 65535
"""GIF and WebP count plays in 16 bits."""


def encode(
    frames: Iterable[Pixels | Image.Image],
    kind: str,
    durations: Sequence[float] = (),
    loops: int = 0,
    *,
    palette: Pixels | None = None,
    dpi: float | None = None,
) -> bytes:
    """A file that shows RGBA frames, all of one size, each for its duration in milliseconds.

    `loops` is the number of plays, 0 for ever. One frame is a still, and needs no duration.
    A PNG or a GIF keeps `palette` in its order, if all colours fit. A PNG records `dpi`.
    Frames are taken one by one, and at most three are held.
    """
    arrays: Iterable[Array] = map(np.asarray, frames)
    loops = min(loops, _MOST_LOOPS)
    if kind == "gif":
        arrays, palette = _for_gif(Reel(arrays), palette)
        return gif.gif_file(_timed(arrays, durations, gif.TICK, gif.SHORTEST), loops, palette)
    if kind == "webp":
        return webp_file(_timed(arrays, durations), loops)
    if palette is not None:
        reel = Reel(arrays)
        palette = extended(palette, reel.colours)
        arrays = reel.frames(reel.colours if palette is None else _indices(reel.colours, palette))
    return png_file(_timed(arrays, durations), loops, palette, dpi)


def check_format(kind: str, width: int, height: int) -> None:
    """Refuses, before anything is drawn, a file that cannot be made."""
    if (largest := FORMATS[kind].largest_side) and max(width, height) > largest:
        other = "write an SVG" if kind == "png" else "write a PNG"
        raise OutputError(
            f"{width}×{height} is too large for {kind.upper()}, which takes"
            f" {largest} pixels a side; {other}, or use a smaller upscale"
        )
    if kind == "webp" and not features.check("webp"):
        raise OutputError("this Pillow was built without WebP; write a PNG or a GIF")


def _for_gif(reel: Reel, palette: Pixels | None) -> tuple[Iterator[Array], Pixels]:
    """The frames as indices into one palette, so that a colour is the same in all of them."""
    colours = gif.without_partial_alpha(reel.colours)
    colours[colours[:, 3] == 0] = 0
    distinct = unpacked(np.array(list(dict.fromkeys(packed(colours).tolist())), np.uint32))
    if palette is not None:
        palette = extended(gif.without_partial_alpha(palette), distinct)
    if palette is None:
        palette = reduced(distinct)
    return reel.frames(_indices(colours, palette)), palette


def _indices(colours: Pixels, palette: Pixels) -> Array:
    return nearest(colours, palette).astype(np.uint8)


def _timed(
    frames: Iterable[Array], durations: Sequence[float], tick: int = 1, shortest: int = 1
) -> Iterator[tuple[Array, int]]:
    """Each frame with its milliseconds, in whole ticks. Equal frames in a row become one."""
    # The frames' ends are rounded, so that errors do not add up.
    ends = np.round(np.cumsum(durations) / tick).astype(int) * tick
    times = (max(int(step), shortest) for step in np.diff(ends, prepend=0))
    held, time = None, 0
    for frame in frames:
        if held is not None and not all(map(np.array_equal, bands(held), bands(frame))):
            yield held, time
            time = 0
        held, time = frame, time + next(times, 0)
    if held is not None:
        yield held, time
