"""Frames of RGBA become the bytes of a PNG, GIF or WebP file, still or animated."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image, features

from depixel.errors import OutputError
from depixel.options.formats import FORMATS
from depixel.raster.palette import CLEAR, to_shared_palette

_MOST_LOOPS = 65535
"""GIF and WebP count plays in 16 bits."""

_GIF_TICK = 10
"""GIF counts time in hundredths of a second."""

_GIF_SHORTEST = 20
"""Browsers show a GIF frame that is any shorter for 100 ms."""

_PNG_LEVEL = 3
"""zlib's level. On traced pictures the higher ones are much slower and save about a tenth."""


def encode(
    frames: Sequence[Image.Image], kind: str, durations: Sequence[float] = (), loops: int = 0
) -> bytes:
    """A file that shows `frames`, all of one size, each for its duration in milliseconds.

    `loops` is the number of plays, 0 for ever. One frame is a still, and needs no duration.
    """
    _check_format(kind, *frames[0].size)
    images = [frame if frame.mode == "RGBA" else frame.convert("RGBA") for frame in frames]
    settings: dict[str, Any] = {}
    loops = min(loops, _MOST_LOOPS)
    if kind == "png":
        # Blend 0: a frame replaces what is under it, with its transparency too.
        settings.update(compress_level=_PNG_LEVEL, disposal=0, blend=0)
    elif kind == "webp":
        # Without loss, quality and method only say how hard to search.
        settings.update(lossless=True, quality=25, method=1)
    else:
        images = to_shared_palette(images)
        # Disposal 2 clears each frame before the next.
        settings.update(transparency=CLEAR, background=CLEAR, disposal=2, optimize=False)
    if len(images) > 1:
        settings.update(save_all=True, append_images=images[1:])
        if kind != "gif":
            settings.update(duration=_rounded(durations, 1, 1), loop=loops)
        else:
            settings.update(duration=_rounded(durations, _GIF_TICK, _GIF_SHORTEST))
            if loops != 1:  # GIF counts repeats, and plays once when it has no count
                settings.update(loop=max(loops - 1, 0))
    file = io.BytesIO()
    try:
        images[0].save(file, kind, **settings)
    except (OSError, RuntimeError, ValueError) as error:
        raise OutputError(f"cannot make the {kind.upper()} file: {error}") from error
    if kind == "webp" and any(image.getchannel("A").getextrema() != (255, 255) for image in images):
        _declare_alpha(file.getbuffer())
    return file.getvalue()


def _check_format(kind: str, width: int, height: int) -> None:
    if (largest := FORMATS[kind].largest_side) and max(width, height) > largest:
        raise OutputError(
            f"{width}×{height} is too large for {kind.upper()}, which holds"
            f" {largest} pixels a side; write a PNG, or use a smaller upscale"
        )
    if kind == "webp" and not features.check("webp"):
        raise OutputError("this Pillow was built without WebP; write a PNG or a GIF")


def _declare_alpha(webp: memoryview) -> None:
    """Sets the header's alpha flag. libwebp crops frames to what is visible, and leaves the flag
    off if that is opaque; readers then show the rest of the canvas black."""
    if bytes(webp[12:16]) == b"VP8X":
        webp[20] |= 0x10


def _rounded(durations: Sequence[float], tick: int, shortest: int) -> list[int]:
    """Durations in whole ticks. The frames' ends are rounded, so that errors do not add up."""
    ends = np.round(np.cumsum(durations) / tick).astype(int) * tick
    return [max(int(step), shortest) for step in np.diff(ends, prepend=0)]
