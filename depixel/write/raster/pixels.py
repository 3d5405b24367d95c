"""Views of a frame that copy nothing, since one frame may take a gigabyte."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from depixel.arrays import Array, packed

_BAND = 2**20
"""The pixels that are worked on at once."""


def image_of(frame: Array) -> Image.Image:
    """A Pillow image that takes over the array's memory."""
    image = Image.fromarray(frame)
    image.readonly = 0  # or Pillow copies it to save it, and refuses to change its pixels
    return image


def bands(frame: Array) -> Iterator[Array]:
    """The frame in parts of whole rows."""
    rows = max(1, _BAND // frame.shape[1])
    return (frame[top : top + rows] for top in range(0, len(frame), rows))


def changed_box(before: Array, after: Array) -> tuple[slice, slice]:
    """The rows and the columns that hold all differences between two frames, which must differ."""
    differs = before != after if after.ndim == 2 else packed(before) != packed(after)
    rows, columns = (np.flatnonzero(differs.any(axis=axis)).tolist() for axis in (1, 0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
