"""How large a result comes out, and how large it may be."""

from bisect import bisect_left
from collections.abc import Callable

from depixel.errors import LimitError
from depixel.options import Options
from depixel.scene import Page

ART_PIXEL = 16
"""The default size of an art pixel in the result, as in the paper's figures."""

MAX_RESULT_SIDE = 16384
"""A square of this side is the most pixels made for one file, all frames together: 1 GiB."""


def upscale_for(page: Page, options: Options) -> int:
    """The stated upscale, or the one that suits the page's art pixels."""
    return options.upscale or max(1, round(ART_PIXEL * page.view[2] / page.size[0]))


def pixel_size(page: Page, options: Options, upscale: int | None = None) -> tuple[int, int]:
    """The size of a raster of the page."""
    width, height = (max(page.size),) * 2 if options.canvas else page.size
    upscale = upscale or upscale_for(page, options)
    return width * upscale, height * upscale


def check_output(
    size_at: Callable[[int], tuple[int, int]], asked: int, flag: str, frames: int = 1
) -> None:
    """Refuse a raster past the limit. `size_at` gives its size for a value of the flag."""

    def too_large(value: int) -> bool:
        width, height = size_at(value)
        return width * height * frames > MAX_RESULT_SIDE**2

    if not too_large(asked):
        return
    width, height = size_at(asked)
    size = f"{width}×{height} pixels" + (f" in {frames} frames" if frames > 1 else "")
    largest = bisect_left(range(1, min(asked, MAX_RESULT_SIDE**2 + 1)), True, key=too_large)
    fitting = f"the largest that fits is {flag} {largest}" if largest else "ask for a smaller size"
    raise LimitError(
        f"a result of {size} is more than the limit of {MAX_RESULT_SIDE}×{MAX_RESULT_SIDE} "
        f"in all; {fitting}, or pass --no-limits"
    )
