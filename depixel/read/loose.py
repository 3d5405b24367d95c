"""The sprites of a sheet that has no grid, told apart by the clear space between them."""

from typing import NamedTuple

import numpy as np

from depixel.arrays import Indices, Mask, components
from depixel.read.atlas import Box

SPARK_SHARE, SPARK_PIXELS = 1 / 5, 32
"""A spark has at most this share of its sprite's pixels, and is too small to be an item itself."""

REACH = 2, 0.25, 12
"""The widest gap to a spark: this share of its sprite's longer side, between those two widths."""


class _Piece(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int
    pixels: int


def loose_sprites(drawn: Mask) -> list[tuple[Box, Mask]]:
    """Each sprite's box, and which pixels in it are its own, in reading order."""
    sprite_of = np.full(drawn.shape, -1, np.int32)
    sprites: list[list[_Piece]] = []
    for y, x in _pieces(drawn):
        piece = _Piece(int(x.min()), int(y.min()), int(x.max()) + 1, int(y.max()) + 1, len(x))
        sprite_of[y, x] = number = _host(piece, sprite_of, sprites)
        if number == len(sprites):
            sprites.append([])
        sprites[number].append(piece)
    bounds = [[*np.min(s, axis=0)[:2].tolist(), *np.max(s, axis=0)[2:4].tolist()] for s in sprites]
    found, row, row_end = [], 0, 0
    for number, (left, top, right, bottom) in sorted(enumerate(bounds), key=lambda s: s[1][1]):
        row, row_end = (row + 1, bottom) if top >= row_end else (row, min(row_end, bottom))
        box = left, top, right - left, bottom - top
        found.append((row, box, sprite_of[top:bottom, left:right] == number))
    return [(box, mask) for _, box, mask in sorted(found, key=lambda sprite: sprite[:2])]


def _pieces(drawn: Mask) -> list[Indices]:
    """The rows and columns of each set of pixels that touch, if only at corners; largest first."""
    starts = drawn & ~np.pad(drawn, ((0, 0), (1, 0)))[:, :-1]
    # Runs of pixels are the graph's nodes. Two that touch do so where one of them starts.
    runs = np.pad(starts.cumsum(dtype=np.int32).reshape(drawn.shape) * drawn, 1)
    y, x = starts.nonzero()
    others = np.concatenate([runs[y + dy, x + dx] for dy in (0, 2) for dx in (0, 1)])
    own = np.tile(np.arange(1, len(y) + 1), 4)
    piece = components(len(y) + 1, own[others > 0], others[others > 0])[runs[1:-1, 1:-1][drawn]]
    places = np.array(drawn.nonzero())[:, piece.argsort(kind="stable")]
    return sorted(
        np.split(places, np.bincount(piece).cumsum()[1:-1], axis=1), key=lambda p: -p.size
    )


def _host(piece: _Piece, sprite_of: Indices, sprites: list[list[_Piece]]) -> int:
    """The nearest sprite that a piece lies within or is a spark of, or else a new one."""
    left, top, right, bottom, size = piece
    least, share, most = REACH
    x0, y0 = max(left - most - 1, 0), max(top - most - 1, 0)
    near = sprite_of[y0 : bottom + most + 1, x0 : right + most + 1]
    y, x = (near >= 0).nonzero()
    gaps = np.max([left - x0 - x - 1, x + x0 - right, top - y0 - y - 1, y + y0 - bottom], axis=0)
    for gap, sprite in np.unique([gaps, near[y, x]], axis=1).T.tolist():
        x1, y1, x2, y2, pixels = sprites[sprite][0]
        is_within = x1 <= left and right <= x2 and y1 <= top and bottom <= y2
        is_close = gap <= max(least, share * max(x2 - x1, y2 - y1))
        if is_within or (is_close and size <= min(SPARK_SHARE * pixels, SPARK_PIXELS)):
            return int(sprite)
    return len(sprites)
