"""Aseprite's files: each frame as the editor shows it, its cels blended in order.

The format is described in docs/ase-file-specs.md of the Aseprite project.
"""

from collections import defaultdict
from typing import IO

import numpy as np

from depixel.arrays import Array, Pixels
from depixel.errors import InputError
from depixel.read import limits, rgba
from depixel.read.formats.aseprite.blend import blend
from depixel.read.formats.aseprite.parse import Block, Cel, Frame, Layer, Sprite, Tileset, parsed
from depixel.read.formats.decoded import Decoded, full_palette

_LAYER_COST = 1024
"""A layer takes about as long in each frame as this many pixels, however few it has."""


def read(file: IO[bytes], limited: bool) -> Decoded:
    sprite = parsed(file, limited)
    if limited:
        _check_work(sprite)
    frames = np.zeros((len(sprite.frames), sprite.height, sprite.width, 4), np.uint8)
    for canvas, frame in zip(frames, sprite.frames, strict=True):
        _draw(canvas, sprite, frame)
    palette = sprite.frames[0].palette.copy()
    if not any(layer.is_background and layer.is_shown for layer in sprite.layers):
        palette[sprite.clear_index : sprite.clear_index + 1, 3] = 0
    return Decoded(
        frames,
        durations=tuple(frame.duration for frame in sprite.frames) if len(frames) > 1 else (),
        palette=palette if sprite.pixel_size == 1 else None,
        profile=sprite.profile,
        aspect=sprite.aspect,
    )


def _check_work(sprite: Sprite) -> None:
    """Refuse a cel or a tileset that is too large, and too many pixels to unpack or fill in all."""
    groups = sum(layer.is_group and layer.is_shown for layer in sprite.layers)
    canvas = sprite.width * sprite.height
    # A tilemap or a group is tiny in the file, and can fill the canvas.
    each_frame = _LAYER_COST * len(sprite.layers) + sprite.groups_blend * groups * canvas
    work = each_frame * len(sprite.frames)
    for number, cel in (item for frame in sprite.frames for item in frame.cels.items()):
        if (layer := sprite.layers[number]).is_shown:
            work += canvas * bool(cel.tile_masks)
            for block in [cel.block, _tileset(sprite, layer)[1]] if cel.tile_masks else [cel.block]:
                limits.check_area(block.width, block.height)
                work += block.width * block.height
    limits.check_layers(work)


def _draw(canvas: Pixels, sprite: Sprite, frame: Frame) -> None:
    members = _stacks(sprite, frame)

    def draw_group(canvas: Pixels, group: int | None) -> None:
        for number in members[group]:
            layer = sprite.layers[number]
            if layer.is_group:
                below, above, opacity = canvas, np.zeros_like(canvas), layer.opacity
                draw_group(above, number)
            else:
                cel = frame.cels[number]
                below, above = _placed(canvas, cel, layer, sprite, frame.palette)
                opacity = round(cel.opacity * layer.opacity / 255)
            blend(below, above, layer.mode, opacity, sprite.is_before_1_3_5)

    draw_group(canvas, None)


def _stacks(sprite: Sprite, frame: Frame) -> dict[int | None, list[int]]:
    """The layers to draw, from the bottom up, in the canvas (None) and in each group that blends.

    A cel's z-index moves it that many places among its stack's layers, hidden ones included.
    """
    places: dict[int | None, list[tuple[bool, int, int, int]]] = defaultdict(list)
    for number, layer in enumerate(sprite.layers):
        stack = places[layer.parent if sprite.groups_blend else None]
        z_index = frame.cels[number].z_index if number in frame.cels else 0
        stack.append((not layer.is_background, len(stack) + z_index, z_index, number))
    stacks: dict[int | None, list[int]] = defaultdict(list)
    for group, stack in places.items():
        for *_, number in sorted(stack):
            layer = sprite.layers[number]
            if layer.is_shown and (sprite.groups_blend if layer.is_group else number in frame.cels):
                stacks[group].append(number)
    return stacks


def _placed(
    canvas: Pixels, cel: Cel, layer: Layer, sprite: Sprite, palette: Pixels
) -> tuple[Pixels, Pixels]:
    """The part of the canvas that a cel covers, and the cel's pixels there."""
    width, height = cel.block.width, cel.block.height
    if cel.tile_masks:
        tileset, tiles = _tileset(sprite, layer)
        width, height = width * tileset.width, height * tileset.height
    left, top = max(cel.left, 0), max(cel.top, 0)
    below = canvas[top : max(cel.top + height, 0), left : max(cel.left + width, 0)]
    if not below.size:
        return below, below
    y = np.arange(below.shape[0], dtype=np.int32)[:, None] + (top - cel.top)
    x = np.arange(below.shape[1], dtype=np.int32) + (left - cel.left)
    if cel.tile_masks:
        return below, _laid(cel, tileset, _colours(tiles.items(), layer, sprite, palette), y, x)
    shown = cel.block.items()[y[0, 0] : y[-1, 0] + 1, x[0] : x[-1] + 1]
    return below, _colours(shown, layer, sprite, palette)


def _colours(items: Array, layer: Layer, sprite: Sprite, palette: Pixels) -> Pixels:
    if not items.size:
        return np.zeros((*items.shape[:2], 4), np.uint8)
    if sprite.pixel_size > 1:
        return rgba.from_array(items)
    table = full_palette(palette)
    table[len(palette) :] = 0
    if not layer.is_background:
        table[sprite.clear_index] = 0
    return table[items[..., 0]]


def _tileset(sprite: Sprite, layer: Layer) -> tuple[Tileset, Block]:
    if layer.tileset is None or layer.tileset not in sprite.tilesets:
        raise ValueError("a tilemap has no tileset")
    tileset = sprite.tilesets[layer.tileset]
    if tileset.tiles is None:
        raise InputError("a tileset of this Aseprite file is in another file; export it as a PNG")
    return tileset, tileset.tiles


def _laid(cel: Cel, tileset: Tileset, tiles: Pixels, y: Array, x: Array) -> Pixels:
    """A tilemap's pixels in the rows `y` and the columns `x`."""
    width, height = tileset.width, tileset.height
    entries = cel.block.items().view(f"<u{cel.block.item_size}")[y // height, x // width, 0]
    number, *flips = (entries & np.uint32(mask) for mask in cel.tile_masks)
    across, down, diagonal = (flip != 0 for flip in flips)
    u = np.where(across, width - 1 - x % width, x % width)
    v = np.where(down, height - 1 - y % height, y % height)
    u, v = np.where(diagonal, v, u), np.where(diagonal, u, v)
    # A tile that is not square leaves a gap where it is flipped diagonally.
    drawn = (number >= tileset.first) & (number < len(tiles) // height) & (u < width) & (v < height)
    pixels = np.zeros((*drawn.shape, 4), np.uint8)
    pixels[drawn] = tiles[number[drawn] * height + v[drawn], u[drawn]]
    return pixels
