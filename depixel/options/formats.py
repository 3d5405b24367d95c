"""The one table of output formats."""

from typing import NamedTuple

LARGEST_SIDE = 2_000_000
"""Of any raster, in pixels: Cairo's coordinates end at 2²³ samples."""


class Format(NamedTuple):
    folder: str
    """Where its files go when no output is named."""
    largest_side: int | None = None
    """The most pixels a side; None for vectors."""

    @property
    def is_raster(self) -> bool:
        return self.largest_side is not None


FORMATS = {
    "svg": Format("output_svg"),
    "png": Format("output", LARGEST_SIDE),
    "gif": Format("output", 65535),
    "webp": Format("output", 16383),
    "pdf": Format("output"),
    "bmp": Format("output", LARGEST_SIDE),
    "tga": Format("output", 65535),
    "pcx": Format("output", 65534),
    "ico": Format("output", LARGEST_SIDE),
}
"""By name, which is also the suffix of a file."""

SAME = "same"
"""Stands for the format of each source."""

DEFAULT_FORMATS = ("svg", "png")
