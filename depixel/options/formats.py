"""The one table of output formats."""

from typing import NamedTuple

LARGEST_SIDE = 2_000_000
"""Of any raster, in pixels: Cairo's coordinates end at 2²³ samples."""


class Format(NamedTuple):
    largest_side: int | None = None
    """The most pixels a side; None for vectors."""

    @property
    def is_raster(self) -> bool:
        return self.largest_side is not None


FORMATS = {
    "svg": Format(),
    "png": Format(LARGEST_SIDE),
    "gif": Format(65535),
    "webp": Format(16383),
    "pdf": Format(),
    "bmp": Format(LARGEST_SIDE),
    "tga": Format(65535),
    "pcx": Format(65534),
    "ico": Format(LARGEST_SIDE),
    "jpg": Format(65500),
    "tif": Format(LARGEST_SIDE),
    "qoi": Format(LARGEST_SIDE),
    "dds": Format(LARGEST_SIDE),
}
"""By name, which is also the suffix of a file."""

SAME = "same"
"""Stands for the format of each source."""

DEFAULT_FORMATS = ("svg", "png")


def format_named(word: str) -> str:
    """A suffix or a format's name, spelt as in FORMATS if it is there."""
    name = word.lower().removeprefix(".")
    return {"jpeg": "jpg", "jfif": "jpg", "tiff": "tif"}.get(name, name)
