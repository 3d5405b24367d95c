"""The one table of output formats."""

from typing import NamedTuple


class Format(NamedTuple):
    folder: str
    """Where its files go when no output is named."""
    largest_side: int | None = None
    """The most pixels a side that its specification allows; None for vectors."""

    @property
    def is_raster(self) -> bool:
        return self.largest_side is not None


FORMATS = {
    "svg": Format("output_svg"),
    "png": Format("output", 2**31 - 1),
    "gif": Format("output", 65535),
    "webp": Format("output", 16383),
}
"""By name, which is also the suffix of a file."""

DEFAULT_FORMATS = ("svg", "png")
