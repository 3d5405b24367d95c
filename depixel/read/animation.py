"""The frames of a GIF, APNG or WebP, timed and composed as a browser plays them."""

from collections.abc import Iterator
from os import SEEK_CUR
from typing import IO

import numpy as np
from PIL import Image

from depixel.kinds import Pixels
from depixel.read.rgba import from_image

HURRIED, DEFAULT_DURATION = 10, 100
"""Browsers show a frame of 10 ms or less for 100 ms, and files count on that."""

_TO_CLEAR, _TO_PREVIOUS = 1, 2
"""APNG's dispose_op values."""
_REPLACE = 0
"""APNG's blend_op value."""


def frame_numbers(image: Image.Image) -> range:
    """The frames that play. The pages of a TIFF and the like are no animation: they give one."""
    if image.format not in ("GIF", "PNG", "WEBP"):
        return range(1)
    # An APNG may start with a still that is only for viewers that cannot play it.
    return range(bool(getattr(image, "default_image", False)), getattr(image, "n_frames", 1))


def gif_ends(file: IO[bytes]) -> bool:
    """Whether a GIF's blocks run on to its trailer. Pillow takes a cut between two for the end."""

    def skip(count: int) -> None:
        file.seek(count, SEEK_CUR)

    def palette_size() -> int:
        flags = int.from_bytes(file.read(1))
        return 6 << (flags & 7) if flags & 0x80 else 0

    position = file.tell()
    file.seek(10)
    skip(palette_size() + 2)
    while (kind := file.read(1)) not in (b";", b""):
        if kind == b",":
            skip(8)
            skip(palette_size())
        if kind in b",!":
            skip(1)
            while length := int.from_bytes(file.read(1)):
                skip(length)
    file.seek(position)
    return kind == b";"


def plays(image: Image.Image) -> int:
    """How often the animation plays, 0 being for ever."""
    count = int(image.info.get("loop", 1))
    # A GIF counts the repeats after the first play; the others count plays.
    return count + 1 if image.format == "GIF" and image.info.get("loop") else count


def durations(stated: list[float]) -> tuple[int, ...]:
    """Whole milliseconds, rounded so that the errors do not add up."""
    ends = np.cumsum([0, *(time if time > HURRIED else DEFAULT_DURATION for time in stated)])
    return tuple(int(time) for time in np.diff(np.rint(ends)))


def frames(image: Image.Image) -> Iterator[Pixels]:
    """Each frame as Pillow composes it, leaving the image at that frame."""
    width, height = image.size
    for number in frame_numbers(image):
        image.seek(number)
        # Pillow widens the canvas for a GIF frame that sticks out; browsers cut the frame.
        fits = image.size == (width, height)
        yield from_image(image if fits else image.crop((0, 0, width, height)))


def png_frames(image: Image.Image) -> Iterator[Pixels]:
    """The same for a newly opened APNG, composed here: Pillow's blend spoils partial alpha."""
    canvas = Image.new("RGBA", image.size)
    for number in frame_numbers(image):
        image.seek(number)
        box, blend, disposal = (image.info[name] for name in ("bbox", "blend", "disposal"))
        vars(image)["blend_op"] = _REPLACE
        patch, before = Image.fromarray(from_image(image.crop(box))), canvas.crop(box)
        canvas.paste(patch if blend == _REPLACE else Image.alpha_composite(before, patch), box)
        yield np.asarray(canvas)
        if disposal in (_TO_CLEAR, _TO_PREVIOUS):
            canvas.paste(before if disposal == _TO_PREVIOUS else (0, 0, 0, 0), box)
