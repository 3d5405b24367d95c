"""Gives the clear pixels beside a shape its colour.

A game engine that filters a texture mixes in the colour of clear pixels too. Black ones would
give every sprite a dark rim.
"""

from itertools import product

import numpy as np

from depixel.arrays import Pixels, packed, unpacked

REACH = 4
"""In pixels: enough for bicubic filtering, two mipmap levels, and compression in 4×4 blocks."""

_TILE = 512


def bleed(pixels: Pixels) -> None:
    """Changes the colour of clear pixels in place. No alpha changes."""
    height, width = pixels.shape[:2]
    codes = packed(pixels)
    for top, left in product(range(0, height, _TILE), range(0, width, _TILE)):
        above, before = min(top, REACH), min(left, REACH)
        around = codes[top - above : top + _TILE + REACH, left - before : left + _TILE + REACH]
        shown = around > 0xFFFFFF
        if shown.any() and not shown.all():
            spread = packed(_spread(unpacked(np.pad(around * shown, 1))))[1:-1, 1:-1]
            codes[top : top + _TILE, left : left + _TILE] = spread[above:, before:][:_TILE, :_TILE]


def _spread(pixels: Pixels) -> Pixels:
    """Ring by ring, a clear pixel takes the mean of its coloured neighbours.

    The outermost rows and columns are only a clear margin.
    """
    width = pixels.shape[1]
    codes, coloured = packed(pixels).ravel(), pixels[..., 3] > 0
    offsets = np.add.outer([-width, 0, width], [-1, 0, 1]).reshape(9, 1)
    near = np.zeros_like(coloured)
    for _ in range(REACH):
        rows = coloured[:-2] | coloured[1:-1] | coloured[2:]
        near[1:-1, 1:-1] = rows[:, :-2] | rows[:, 1:-1] | rows[:, 2:]
        ring = np.flatnonzero(near & ~coloured)
        counts = coloured.ravel()[ring + offsets].sum(axis=0, dtype=np.uint16)[:, None]
        sums = unpacked(codes[ring + offsets]).sum(axis=0, dtype=np.uint16)
        codes[ring] = packed(((sums + counts // 2) // counts).astype(np.uint8)) & 0xFFFFFF
        coloured.ravel()[ring] = True
    return pixels
