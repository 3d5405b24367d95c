"""How large a result comes out, and how large it may be."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from depixel.errors import LimitError, OptionError
from depixel.options import Options
from depixel.options.values import UNITS, Box
from depixel.scene import Page

ART_PIXEL = 16
"""The default size of an art pixel in the result, as in the paper's figures."""

MAX_RESULT_SIDE = 16384
"""A square of this side is the most pixels made for one file, all frames together: 1 GiB."""

MAX_OFFSET = 16384
"""In art pixels. Wider borders are mistakes, and their coordinates would lose precision."""


@dataclass(frozen=True)
class Paper:
    """The page, grown to hold the offset and wide strokes."""

    view: tuple[float, float, float, float]
    """x, y, width and height in art pixels."""
    size: tuple[float, float]
    """Width and height in the file's own pixels."""
    offset: float
    """In widths of an art pixel; 0 for none."""
    outline: float | None
    """The strokes' width, likewise; None where lines stay filled regions."""
    length: tuple[float, str] | None
    """The real width, with its unit."""


def paper_for(page: Page, options: Options) -> Paper:
    offset = _in_pixels("offset", options.offset, page, options) if options.offset else 0
    outline = _in_pixels("outline", options.outline, page, options) if options.outline else None
    view, size = page.view, (float(page.size[0]), float(page.size[1]))
    # A stroke stands for a line of one pixel, which may lie along the page's edge. But sheets and
    # tiles must keep their size.
    is_fixed = options.cells or options.atlas or options.border not in ("auto", "clear")
    if reach := offset + (0 if is_fixed else max((outline or 0) - 1, 0) / 2):
        # Whole pixels of the default raster, with room to spare for a pen and the line's tolerance.
        across, down = (
            math.ceil(ART_PIXEL * 1.01 * margin + 0.5) / ART_PIXEL
            for margin in (reach, reach / page.aspect)
        )
        view = view[0] - across, view[1] - down, view[2] + 2 * across, view[3] + 2 * down
        size = view[2] * page.pitch[0], view[3] * page.pitch[1]
    length = options.size
    if isinstance(length, Box):
        ratio = 1 if options.canvas else size[0] / size[1]
        length = min(length.width, length.height * ratio), length.unit
    elif length and not options.canvas:
        length = length[0] * view[2] / page.view[2], length[1]
    return Paper(view, size, offset, outline, length)


def _in_pixels(name: str, given: tuple[float, str], page: Page, options: Options) -> float:
    pixels = _inches(given) / _pixel_inches(page, options) if given[1] else given[0]
    if pixels > MAX_OFFSET:
        raise OptionError(f"an {name} of {pixels:g} art pixels is more than {MAX_OFFSET}")
    return pixels


def _pixel_inches(page: Page, options: Options) -> float:
    """The real width of an art pixel.

    A bare `--size` is the width of the drawing alone. A box or a canvas holds its offset too.
    """
    width, height, size = page.view[2], page.view[3] * page.aspect, options.size
    assert size, "Options has a size wherever it has a real unit"
    if not isinstance(size, Box):
        if not options.canvas:
            return _inches(size) / width
        size = Box(size[0], *size)
    across, down = (_inches((side, size.unit)) for side in size[:2])
    if options.canvas:
        across = down = min(across, down)
    offset, unit = options.offset or (0, "")
    real, pixels = (2 * _inches((offset, unit)), 0) if unit else (0, 2 * offset)
    if real >= min(across, down):
        raise OptionError("the offset fills the whole page; make it less than half of --size")
    return min((across - real) / (width + pixels), (down - real) / (height + pixels))


def _inches(length: tuple[float, str]) -> float:
    return length[0] / UNITS[length[1]]


def upscale_for(page: Page, options: Options) -> int:
    """The stated upscale, or the one that suits the page's art pixels."""
    return options.upscale or max(1, round(ART_PIXEL * page.view[2] / page.size[0]))


def _resolution(page: Page, options: Options) -> tuple[str, float]:
    """The flag that sets a raster's size, and its value."""
    if options.width:
        return "--width", options.width
    if options.dpi and options.size:
        return "--dpi", options.dpi
    if options.canvas and not options.upscale:
        return "--canvas", options.canvas
    return "--upscale", upscale_for(page, options)


def pixel_size(page: Page, options: Options, value: float | None = None) -> tuple[int, int]:
    """The size of a raster of the page. `value` stands in for that of the flag that sets it."""
    paper, (flag, asked) = paper_for(page, options), _resolution(page, options)
    width, height = (max(paper.size),) * 2 if options.canvas else paper.size
    across = value or asked
    if flag == "--upscale":
        across *= width
    elif flag == "--dpi" and paper.length:
        across *= _inches(paper.length)
    return max(1, round(across)), max(1, round(across * height / width))


def dots_per_inch(page: Page, options: Options) -> float | None:
    """The resolution at which a raster of the page prints at its `--size`, if it has one."""
    length = paper_for(page, options).length
    return (options.dpi or pixel_size(page, options)[0] / _inches(length)) if length else None


def check_raster(page: Page, options: Options, frames: int = 1) -> None:
    """Refuse a raster of the page that is past the limit, in terms of the flag that sized it."""
    flag, asked = _resolution(page, options)
    check_output(lambda value: pixel_size(page, options, value), asked, flag, frames)


def check_output(
    size_at: Callable[[Any], tuple[int, int]], asked: float, flag: str, frames: int = 1
) -> None:
    """Refuse a raster past the limit. `size_at` gives its size for a value of the flag."""

    def too_large(value: float) -> bool:
        width, height = size_at(value)
        return width * height * frames > MAX_RESULT_SIDE**2

    if not too_large(asked):
        return
    width, height = size_at(asked)
    size = f"{width}×{height} pixels" + (f" in {frames} frames" if frames > 1 else "")
    largest = bisect_left(
        range(1, min(math.ceil(asked), MAX_RESULT_SIDE**2 + 1)), True, key=too_large
    )
    fitting = f"the largest that fits is {flag} {largest}" if largest else "ask for a smaller size"
    raise LimitError(
        f"a result of {size} is more than the limit of {MAX_RESULT_SIDE}×{MAX_RESULT_SIDE} "
        f"in all; {fitting}, or pass --no-limits"
    )
