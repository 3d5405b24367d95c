"""An SVG becomes pixels: it is drawn larger, a tile at a time, and the samples are averaged."""

import math
from collections.abc import Callable
from itertools import product

import numpy as np
from PIL import Image

from depixel.arrays import Colours, Pixels
from depixel.errors import OutputError
from depixel.options.formats import LARGEST_SIDE
from depixel.write.parse import Element
from depixel.write.raster.bleed import bleed
from depixel.write.raster.document import prepared
from depixel.write.raster.library import INSTALL, has_cairo
from depixel.write.raster.pixels import image_of
from depixel.write.raster.resvg import Resvg
from depixel.write.raster.subset import foreign_part

SUPERSAMPLING = 4
"""Samples along each side of a pixel."""

_TILE = 256
"""A tile's side in pixels. Smaller ones replay large paths more often; larger ones leave the
processor's cache."""

_RESVG_TILE = 1024
"""Larger, since resvg parses the SVG for each."""

SOLID_STROKE = 1.3
"""In pixels: wherever a stroke this wide lies, it covers most of an unbroken row of them."""

_VOTERS = (0, 1), (0, 2), (1, 0), (1, 3), (2, 0), (2, 3), (3, 1), (3, 2)
"""The samples that decide a hard pixel: a ring, which does as well as all 16. One sample at the
centre would lie right on many edges, and the side that it falls on does not mirror."""

Sampler = Callable[[int, int, int, int], Colours]
"""Gives the premultiplied 0xAARRGGBB samples of a tile, from its left, top, width and height."""


def rasterize(svg: str | bytes, size: tuple[int, int]) -> Image.Image:
    """An SVG as an RGBA image of `size`, which is (width, height)."""
    return image_of(draw(svg, size))


def draw(
    svg: str | bytes, size: tuple[int, int], hard: bool = False, thinnest: float = 0
) -> Pixels:
    """An SVG as RGBA. An animation gives its first frame, and nothing outside the SVG is read.

    A `hard` pixel takes the colour that covers most of it. Otherwise colours blend, and clear
    pixels beside a shape carry its colour. No stroke is thinner than `thinnest` pixels.
    """
    (width, height), n = size, SUPERSAMPLING
    if max(size) > LARGEST_SIDE:
        raise OutputError(
            f"{width}×{height} is too large: a side has at most {LARGEST_SIDE} pixels"
        )
    sampler, across, down = _sampler(prepared(svg, size, thinnest), size, hard)
    try:
        pixels = np.empty((height, width, 4), np.uint8)
    except (MemoryError, ValueError):
        raise OutputError(f"not enough memory for {width}×{height} pixels") from None
    for top, left in product(range(0, height, down), range(0, width, across)):
        part = pixels[top : top + down, left : left + across]
        samples = sampler(left * n, top * n, part.shape[1] * n, part.shape[0] * n)
        part[...] = _mean(_commonest(samples), 1) if hard else _mean(samples, n)
    if not hard:
        bleed(pixels)
    return pixels


def renderer_notes() -> list[str]:
    """What to tell of the way that pixels are drawn on this machine."""
    if has_cairo():
        return []
    return [f"drawn with resvg, since the Cairo library was not found; to use Cairo, {INSTALL}"]


def _sampler(root: Element, size: tuple[int, int], hard: bool) -> tuple[Sampler, int, int]:
    """The renderer for this SVG on this machine, and the width and height of its tiles."""
    samples = size[0] * SUPERSAMPLING, size[1] * SUPERSAMPLING
    if foreign_part(root) or not has_cairo():
        # No tile is a sliver, since resvg cuts a blur off at twice a tile's width.
        across, down = (math.ceil(side / math.ceil(side / _RESVG_TILE)) for side in size)
        return Resvg(root, samples, hard).samples, across, down
    from depixel.write.raster.recording import Recording

    return Recording(root, samples, hard).samples, _TILE, _TILE


def _mean(samples: Colours, n: int) -> Pixels:
    """RGBA from each n×n samples, divided by alpha only once, so that faint colours stay true."""
    rows, columns = samples.shape[0] // n, samples.shape[1] // n
    # One uint64 holds a sample's four channels as uint16, so they are summed together.
    stacks = samples.astype("<u4", copy=False).view(np.uint8).reshape(rows, n, -1)
    stacked = stacks[:, 0].astype(np.uint16)
    for row in range(1, n):
        stacked += stacks[:, row]
    packed = stacked.view(np.uint64).reshape(-1, n)
    sums = sum(packed.T[1:], packed.T[0]).view(np.uint16).reshape(-1, 4)
    pixels: Pixels = ((sums + n * n // 2) // (n * n)).astype(np.uint8)
    partial = np.flatnonzero((sums[:, 3] > 0) & (sums[:, 3] < 255 * n * n))
    colours, alpha = np.hsplit(sums[partial].astype(np.uint32), [3])
    pixels[partial, :3] = (colours * 255 + alpha // 2) // alpha
    pixels[:, 0], pixels[:, 2] = pixels[:, 2], pixels[:, 0].copy()  # from BGRA
    return pixels.reshape(rows, columns, 4)


def _commonest(samples: Colours) -> Colours:
    """One sample for each pixel. A tie goes to the more opaque colour, and then to the darker."""
    n = SUPERSAMPLING
    votes = np.stack([samples[row::n, column::n] for row, column in _VOTERS])
    chosen: Colours = votes[0]
    mixed = (votes != chosen).any(axis=0)
    rivals = votes[:, mixed].astype(np.int64)
    counts = (rivals[:, None] == rivals).sum(axis=0)
    darkness = 3 * 255 - sum((rivals >> shift) & 255 for shift in (0, 8, 16))
    rank = counts << 56 | (rivals >> 24) << 48 | darkness << 32 | rivals
    chosen[mixed] = rank.max(axis=0) & 0xFFFFFFFF
    return chosen
