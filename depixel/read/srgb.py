"""Colours in a file's own ICC profile become sRGB, which is what an SVG's numbers mean."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image

from depixel.arrays import Pixels

SAME = 2
"""The levels by which the many profiles that are called sRGB differ from one another."""

_SPACE = slice(16, 20)
"""Where a profile says which kind of colours it is for."""


def converted(image: Image.Image, profile: bytes) -> Image.Image | None:
    """An L, RGB or CMYK image as sRGB. A profile that does not fit is ignored, as by browsers."""
    from PIL import ImageCms

    try:
        srgb = ImageCms.createProfile("sRGB")
        return ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB")
    except ImageCms.PyCMSError:
        return None


def in_srgb(pixels: Pixels, profile: bytes) -> Pixels:
    """RGBA of any shape as sRGB. Clear pixels keep their numbers, as a palette's key must."""
    if not profile or _is_srgb(profile) or not (shown := pixels[..., 3] > 0).any():
        return pixels
    pixels = pixels.copy()
    pixels[shown, :3] = _levels(pixels[shown, :3], profile)
    return pixels


@lru_cache(8)
def _is_srgb(profile: bytes) -> bool:
    samples = np.indices((16, 16, 16), np.uint8).reshape(3, -1).T * 17
    if profile[_SPACE] == b"GRAY":
        samples[:] = samples[:, :1]
    return bool(np.abs(_levels(samples, profile).astype(int) - samples).max() <= SAME)


def _levels(rgb: Pixels, profile: bytes) -> Pixels:
    image = Image.fromarray(rgb[None, :, 0] if profile[_SPACE] == b"GRAY" else rgb[None])
    result = converted(image, profile)
    return rgb if result is None else np.asarray(result).reshape(-1, 3)
