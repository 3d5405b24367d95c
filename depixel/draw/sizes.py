"""How large a result comes out, and how large it may be."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from depixel.errors import LimitError, OptionError
from depixel.options import Options
from depixel.scene import Page

ART_PIXEL = 16
"""The default size of an art pixel in the result, as in the paper's figures."""

MAX_RESULT_SIDE = 16384
"""A square of this side is the most pixels made for one file, all frames together: 1 GiB."""

MAX_OFFSET = 16384
"""In art pixels. Wider borders are mistakes, and their coordinates would lose precision."""

_PER_INCH = {"mm": 25.4, "cm": 2.54, "in": 1, "pt": 72, "pc": 6, "px": 96}


@dataclass(frozen=True)
class Paper:
    """The page, grown to hold the offset."""

    view: tuple[float, float, float, float]
    """x, y, width and height in art pixels."""
    size: tuple[float, float]
    """Width and height in the file's own pixels."""
    offset: float
    """In widths of an art pixel; 0 for none."""
    length: tuple[float, str] | None
    """The real width, with its unit."""


def paper_for(page: Page, options: Options) -> Paper:
    """`--size` is the width of the drawing without its offset, or else of the canvas."""
    if not options.offset:
        return Paper(page.view, page.size, 0, options.size)
    x, y, width, height = page.view
    offset = _offset(page, options.offset, options)
    # Whole pixels of the default raster, with room to spare for a stroke and the line's tolerance.
    across, down = (
        math.ceil(ART_PIXEL * 1.01 * reach + 0.5) / ART_PIXEL
        for reach in (offset, offset / page.aspect)
    )
    view = x - across, y - down, width + 2 * across, height + 2 * down
    length = options.size
    if length and not options.canvas:
        length = length[0] * view[2] / width, length[1]
    return Paper(view, (view[2] * page.pitch[0], view[3] * page.pitch[1]), offset, length)


def _offset(page: Page, given: tuple[float, str], options: Options) -> float:
    offset, unit = given
    if unit:
        if not options.size:
            raise OptionError(f"an offset in {unit} needs --size; a bare number is in art pixels")
        share = _inches(given) / _inches(options.size)
        if not options.canvas:
            offset = share * page.view[2]
        elif share < 0.5:
            offset = share / (1 - 2 * share) * max(page.size) / page.pitch[0]
        else:
            raise OptionError("the offset fills the whole canvas; make it less than half of --size")
    if offset > MAX_OFFSET:
        raise OptionError(f"an offset of {offset:g} art pixels is more than {MAX_OFFSET}")
    return offset


def _inches(length: tuple[float, str]) -> float:
    return length[0] / _PER_INCH[length[1]]


def upscale_for(page: Page, options: Options) -> int:
    """The stated upscale, or the one that suits the page's art pixels."""
    return options.upscale or max(1, round(ART_PIXEL * page.view[2] / page.size[0]))


def _resolution(page: Page, options: Options) -> tuple[str, float]:
    """The flag that sets a raster's size, and its value."""
    if options.width:
        return "--width", options.width
    if options.dpi and options.size:
        return "--dpi", options.dpi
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
