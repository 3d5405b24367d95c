"""Frames composed from patches, and timed, as a browser plays them."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

import numpy as np
from PIL import Image

from depixel.arrays import Pixels

HURRIED, DEFAULT_DURATION = 10, 100
"""Browsers show a frame of 10 ms or less for 100 ms, and files count on that."""


class Disposal(Enum):
    """What becomes of a patch's rectangle before the next patch is drawn."""

    KEEP = 0
    CLEAR = 1
    RESTORE = 2


class Patch(NamedTuple):
    pixels: Pixels
    left: int = 0
    top: int = 0
    blends: bool = False
    """Whether it is laid over what is there, or replaces it."""
    disposal: Disposal = Disposal.CLEAR


def composed(width: int, height: int, count: int, patches: Iterable[Patch]) -> Pixels:
    """A frame for each patch. The canvas starts clear, whatever background the file names."""
    frames = np.zeros((count, height, width, 4), np.uint8)
    canvas = np.zeros_like(frames[0])
    for frame, patch in zip(frames, patches, strict=True):
        rows, columns = patch.pixels.shape[:2]
        box = np.s_[patch.top : patch.top + rows, patch.left : patch.left + columns]
        below = canvas[box]
        above = patch.pixels[: below.shape[0], : below.shape[1]]
        frame[:] = canvas
        frame[box] = _over(below, above) if patch.blends and above.size else above
        if patch.disposal is not Disposal.RESTORE:
            canvas[box] = frame[box] if patch.disposal is Disposal.KEEP else 0
    return frames


def _over(below: Pixels, above: Pixels) -> Pixels:
    return np.asarray(Image.alpha_composite(Image.fromarray(below), Image.fromarray(above)))


def durations(stated: list[float]) -> tuple[int, ...]:
    """Whole milliseconds, rounded so that the errors do not add up. A still has none."""
    if len(stated) < 2:
        return ()
    ends = np.cumsum([0, *(time if time > HURRIED else DEFAULT_DURATION for time in stated)])
    return tuple(int(time) for time in np.diff(np.rint(ends)))
