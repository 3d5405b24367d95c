"""Frames of RGBA become the bytes of a file, with what its format can hold of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, islice

import numpy as np
from PIL import Image

from depixel.arrays import Array, Pixels, packed, unpacked
from depixel.write.raster.gif import gif_file
from depixel.write.raster.palette import (
    HALF_OPAQUE,
    Reel,
    extended,
    nearest,
    reduced,
    without_partial_alpha,
)
from depixel.write.raster.pillow import animated_file, still_file
from depixel.write.raster.pixels import bands, image_of
from depixel.write.raster.png import png_file
from depixel.write.raster.timing import SHORTEST, schedule

Note = Callable[[str], object]
"""Is told what a file lacks of the picture."""

_MOST_LOOPS = 65535
"""GIF and WebP count plays in 16 bits."""

_INDEXED = "png", "bmp", "tga", "pcx"
"""The formats that are written with a palette where there is one to keep. A GIF always has one."""

_MAGENTA = 255, 0, 255
"""The colour key that games take when they are told of no other."""


def encode(
    frames: Iterable[Pixels | Image.Image],
    kind: str,
    durations: Sequence[float] = (),
    loops: int = 0,
    *,
    palette: Pixels | None = None,
    key: Pixels | None = None,
    dpi: float | None = None,
    note: Note = lambda _: None,
) -> bytes:
    """A file that shows RGBA frames, all of one size, each for its duration in milliseconds.

    `loops` is the number of plays, 0 for ever. One frame is a still, and needs no duration.
    `palette` is kept in its order, if all colours fit, and `key` is the RGB that stands for clear.
    Frames are taken one by one, and at most three are held.
    """
    times = _times(durations, kind, note)
    arrays: Iterator[Array] = map(np.asarray, compress(islice(frames, len(times)), times))
    times, loops = [time for time in times if time], min(loops, _MOST_LOOPS)
    if kind == "gif":
        arrays, palette = _for_gif(Reel(arrays), palette)
        return gif_file(_merged(arrays, times), loops, palette)
    palette = palette if kind in _INDEXED else None
    if palette is not None:
        arrays, palette = _indexed(Reel(arrays), palette, keeps_alpha=kind == "png")
    if kind == "png":
        return png_file(_merged(arrays, times), loops, palette, dpi)
    if len(times) > 1:
        return animated_file(arrays, kind, times, loops)
    (frame,) = arrays
    if palette is None:
        frame = _clear_painted(frame, kind, key, note)
    elif kind != "tga" and key is None and len(clear := np.flatnonzero(palette[:, 3] == 0)):
        note(f"an indexed {kind.upper()} file has no transparency; clear is entry {clear[0]}")
    return still_file(frame, kind, palette, dpi)


def is_keyed(kind: str, key: Pixels | None) -> bool:
    """Whether each pixel of such a file is either shown whole or left out."""
    return kind in ("gif", "pcx") or (kind == "bmp" and key is not None)


def _times(durations: Sequence[float], kind: str, note: Note) -> list[int]:
    """The milliseconds of as many frames as are wanted, with 0 for one that is dropped."""
    count, name = len(durations), kind.upper()
    if count < 2 or kind == "tif":
        return [1] * max(count, 1)
    if kind not in SHORTEST:
        note(f"a {name} file holds only the first of the {count} frames; --split writes each")
        return [1]
    times, limit = schedule(durations, kind), f"a {name} frame lasts at least {SHORTEST[kind]} ms"
    if dropped := times.count(0):
        note(f"{limit}, so the file leaves out {dropped} of the {count} frames to keep the speed")
    if sum(durations) < 2 * SHORTEST[kind]:
        note(f"{limit}, so the animation takes {sum(times)} ms, not {sum(durations):g}")
    return times


def _merged(frames: Iterable[Array], times: Sequence[int]) -> Iterator[tuple[Array, int]]:
    """Each frame with its milliseconds. Equal frames in a row become one."""
    held, total = None, 0
    for frame, time in zip(frames, times, strict=True):
        if held is not None and not all(map(np.array_equal, bands(held), bands(frame))):
            yield held, total
            total = 0
        held, total = frame, total + time
    if held is not None:
        yield held, total


def _indexed(
    reel: Reel, palette: Pixels, keeps_alpha: bool
) -> tuple[Iterator[Array], Pixels | None]:
    """The frames as indices into the palette, or as they were if it cannot hold their colours."""
    is_translucent = not np.isin(reel.colours[:, 3], (0, 255)).all()
    whole = None if is_translucent and not keeps_alpha else extended(palette, reel.colours)
    return reel.frames(reel.colours if whole is None else _indices(reel.colours, whole)), whole


def _for_gif(reel: Reel, palette: Pixels | None) -> tuple[Iterator[Array], Pixels]:
    """The frames as indices into one palette, so that a colour is the same in all of them."""
    colours = without_partial_alpha(reel.colours)
    colours[colours[:, 3] == 0] = 0
    distinct = unpacked(np.array(list(dict.fromkeys(packed(colours).tolist())), np.uint32))
    if palette is not None:
        palette = extended(without_partial_alpha(palette), distinct)
    if palette is None:
        palette = reduced(distinct)
    return reel.frames(_indices(colours, palette)), palette


def _indices(colours: Pixels, palette: Pixels) -> Array:
    return nearest(colours, palette).astype(np.uint8)


def _clear_painted(frame: Pixels, kind: str, key: Pixels | None, note: Note) -> Pixels:
    """A still with white or the key for clear, where its format calls for that.

    It is RGB where it can be, in the formats whose older readers expect no alpha.
    """
    alpha, name = frame[..., 3], kind.upper()
    if alpha.min() == 255:
        return frame[..., :3] if kind in ("bmp", "tga", "pcx", "jpg") else frame
    if kind == "jpg":
        note(f"a {name} file has no transparency, so the picture is on white; see --background")
        white = Image.new("RGB", alpha.shape[::-1], "white")
        white.paste(image_of(frame), mask=image_of(frame))
        return np.asarray(white)
    if is_keyed(kind, key):
        if key is None:
            note(f"a {name} file has no transparency, so clear pixels are magenta, #ff00ff")
        # An edge is not blended with the key, which would show as a fringe.
        frame[alpha < HALF_OPAQUE, :3] = _MAGENTA if key is None else key
        return frame[..., :3]
    if kind == "tga" and key is not None:
        frame[alpha == 0, :3] = key
    return frame
