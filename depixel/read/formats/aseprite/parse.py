"""The bytes of an Aseprite file become a Sprite. Pixels stay compressed until they are drawn."""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import IO, Any

import numpy as np

from depixel.arrays import Array, Pixels
from depixel.read.formats.aseprite.blend import MODES
from depixel.read.formats.decoded import full_palette, opaque_palette
from depixel.read.limits import check_size

_HEADER = struct.Struct("<6x4HIH8xB5xBB92x")
_FRAME_MARK = 0xF1FA
# The header's flags.
_LAYERS_HAVE_OPACITY, _GROUPS_BLEND = 1, 2
# Kinds of chunk. The others hold nothing that shows: tags, slices, user data.
_LAYER, _CEL, _PROFILE, _PALETTE, _TILESET = 0x2004, 0x2005, 0x2007, 0x2019, 0x2023
_OLD_PALETTES = {0x0004: 255, 0x000B: 63, 0x0011: 63}
"""With the brightest level of each. The specification's 0x0011 is decimal 11 in Aseprite."""
# A layer's flags and kinds, a cel's kinds, and a tileset's flags.
_VISIBLE, _BACKGROUND, _REFERENCE = 1, 8, 64
_GROUP, _TILEMAP = 1, 2
_RAW, _LINKED, _COMPRESSED, _TILES = range(4)
_TILES_INSIDE, _TILE_0_IS_EMPTY = 2, 4


@dataclass(frozen=True)
class Block:
    """Pixels or tiles, row by row."""

    width: int
    height: int
    item_size: int
    data: memoryview
    is_compressed: bool = True

    def items(self) -> Array:
        """Bytes with axes (row, column, byte). No more is unpacked than the size allows."""
        size = self.width * self.height * self.item_size
        data = self.data[:size].tobytes()
        if self.is_compressed and size:
            # Asking for a byte too many makes zlib go on to its checksum.
            data = zlib.decompressobj().decompress(self.data, size + 1)
        if len(data) != size:
            raise ValueError("a cel or a tileset is not of its stated size")
        return np.frombuffer(data, np.uint8).reshape(self.height, self.width, self.item_size)


@dataclass(frozen=True)
class Tileset:
    width: int
    height: int
    tiles: Block | None
    """One below the other; None if they are in another file."""
    first: int
    """Tiles before this one are empty."""


@dataclass(frozen=True)
class Cel:
    left: int
    top: int
    opacity: int
    z_index: int
    block: Block
    tile_masks: tuple[int, ...] = ()
    """In a tilemap, the bits of a tile's number and of its flips: across, down and diagonal."""


@dataclass(frozen=True)
class Layer:
    parent: int | None
    is_group: bool
    is_shown: bool
    """Visible, no mere reference, and in groups that are shown."""
    is_background: bool
    mode: str
    opacity: int
    tileset: int | None


@dataclass
class Frame:
    duration: int
    palette: Pixels
    cels: dict[int, Cel] = field(default_factory=dict)
    """By their layers' numbers."""


@dataclass
class Sprite:
    width: int
    height: int
    pixel_size: int
    """In bytes: 4 for RGBA, 2 for grey and alpha, 1 for an index."""
    clear_index: int
    aspect: float
    groups_blend: bool
    """Whether a group is composed apart, and then blended like a layer."""
    is_before_1_3_5: bool = False
    profile: bytes = b""
    layers: list[Layer] = field(default_factory=list)
    """From the bottom up, each group before its members."""
    frames: list[Frame] = field(default_factory=list)
    tilesets: dict[int, Tileset] = field(default_factory=dict)


class _Reader:
    """Little-endian fields, one after the other, and never past the end."""

    def __init__(self, data: bytes | memoryview) -> None:
        self.rest = memoryview(data)

    def take(self, count: int) -> memoryview:
        if not 0 <= count <= len(self.rest):
            raise EOFError("a part of it ends early")
        taken, self.rest = self.rest[:count], self.rest[count:]
        return taken

    def fields(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(f"<{layout}", self.take(struct.calcsize(f"<{layout}")))

    def part(self) -> "_Reader":
        """A frame or a chunk, which is led by its whole length."""
        return _Reader(self.take(self.fields("I")[0] - 4))

    def skip_name(self) -> None:
        self.take(*self.fields("H"))


def parsed(file: IO[bytes], limited: bool) -> Sprite:
    count, width, height, bits, flags, speed, clear_index, wide, high = _HEADER.unpack(
        file.read(_HEADER.size)
    )
    check_size(width, height, count, limited)
    aspect = high / wide if wide and high else 1
    sprite = Sprite(width, height, bits // 8, clear_index, aspect, bool(flags & _GROUPS_BLEND))
    reader, palette = _Reader(file.read()), opaque_palette(b"")
    groups: list[int] = []
    kinds: set[int] = set()
    for _ in range(count):
        duration, chunks = _frame(reader.part())
        frame = Frame(duration or speed or 100, palette)
        for kind, chunk in chunks:
            kinds.add(kind)
            if kind == _LAYER:
                sprite.layers.append(_layer(chunk, sprite.layers, groups, flags))
            elif kind == _CEL:
                (layer,) = chunk.fields("H")
                frame.cels[layer] = _cel(chunk, layer, sprite)
            elif kind == _TILESET:
                (number,) = chunk.fields("I")
                sprite.tilesets[number] = _tileset(chunk, sprite.pixel_size)
            elif kind == _PROFILE:
                # It ends here, unless an ICC profile follows with its length.
                sprite.profile = chunk.rest[20:].tobytes()
            elif sprite.pixel_size > 1:
                continue
            elif kind == _PALETTE:
                palette = frame.palette = _palette(chunk, palette)
            elif kind in _OLD_PALETTES and _PALETTE not in kinds:
                palette = frame.palette = _old_palette(chunk, palette, _OLD_PALETTES[kind])
        sprite.frames.append(frame)
    if sprite.pixel_size == 1 and not len(sprite.frames[0].palette):
        raise ValueError("it is indexed, but has no palette")
    # A file does not name its version, but later ones write only one kind of palette.
    sprite.is_before_1_3_5 = _PALETTE in kinds and not kinds.isdisjoint(_OLD_PALETTES)
    return sprite


def _frame(frame: _Reader) -> tuple[int, Iterator[tuple[int, _Reader]]]:
    """Its duration, and its chunks with their kinds."""
    mark, short_count, duration, count = frame.fields("3H2xI")
    if mark != _FRAME_MARK:
        raise ValueError("a frame does not start where it should")
    chunks = (frame.part() for _ in range(count or short_count))
    return duration, ((chunk.fields("H")[0], chunk) for chunk in chunks)


def _layer(chunk: _Reader, layers: list[Layer], groups: list[int], file_flags: int) -> Layer:
    """The layer after `layers`. `groups` holds those still open, and is brought up to date."""
    flags, kind, depth, mode, opacity = chunk.fields("3H4xHB3x")
    chunk.skip_name()
    if kind > _TILEMAP or mode >= len(MODES):
        raise ValueError("a layer is of an unknown kind or blend mode")
    del groups[depth:]
    parent = groups[-1] if groups else None
    if kind == _GROUP:
        groups.append(len(layers))
    is_visible = flags & (_VISIBLE | _REFERENCE) == _VISIBLE
    is_background = bool(flags & _BACKGROUND)
    has_opacity = file_flags & (_GROUPS_BLEND if kind == _GROUP else _LAYERS_HAVE_OPACITY)
    return Layer(
        parent,
        is_group=kind == _GROUP,
        is_shown=is_visible and (parent is None or layers[parent].is_shown),
        is_background=is_background,
        mode="normal" if is_background else MODES[mode],
        opacity=opacity if has_opacity and not is_background else 255,
        tileset=chunk.fields("I")[0] if kind == _TILEMAP else None,
    )


def _cel(chunk: _Reader, layer: int, sprite: Sprite) -> Cel:
    left, top, opacity, kind, z_index = chunk.fields("hhBHh5x")
    if layer >= len(sprite.layers) or sprite.layers[layer].is_group:
        raise ValueError("a cel has no layer")
    if kind == _LINKED:
        (number,) = chunk.fields("H")
        if number >= len(sprite.frames) or layer not in sprite.frames[number].cels:
            raise ValueError("a linked cel has no original")
        original: Cel = sprite.frames[number].cels[layer]
        return replace(original, left=left, top=top, opacity=opacity, z_index=z_index)
    width, height = chunk.fields("HH")
    if kind in (_RAW, _COMPRESSED):
        block = Block(width, height, sprite.pixel_size, chunk.rest, kind == _COMPRESSED)
        return Cel(left, top, opacity, z_index, block)
    if kind == _TILES:
        bits, *masks = chunk.fields("H4I10x")
        if bits in (8, 16, 32):
            block = Block(width, height, bits // 8, chunk.rest)
            return Cel(left, top, opacity, z_index, block, tuple(masks))
    raise ValueError("a cel is of an unknown kind")


def _tileset(chunk: _Reader, pixel_size: int) -> Tileset:
    flags, count, width, height = chunk.fields("IIHH16x")
    if not (width and height):
        raise ValueError("a tileset's tiles have no size")
    chunk.skip_name()
    # The numbers of another file and of a tileset in it.
    chunk.take(8 * (flags & 1))
    tiles = None
    if flags & _TILES_INSIDE:
        tiles = Block(width, height * count, pixel_size, chunk.take(*chunk.fields("I")))
    return Tileset(width, height, tiles, first=1 if flags & _TILE_0_IS_EMPTY else 0)


def _palette(chunk: _Reader, before: Pixels) -> Pixels:
    """Only the first 256 colours, since an index is a byte."""
    count, first, last = chunk.fields("3I8x")
    palette = full_palette(before)
    for index in range(first, min(last + 1, 256)):
        has_name, *palette[index] = chunk.fields("H4B")
        if has_name & 1:
            chunk.skip_name()
    return palette[: count or len(before)]


def _old_palette(chunk: _Reader, before: Pixels, brightest: int) -> Pixels:
    palette, end = full_palette(before), 0
    for _ in range(*chunk.fields("H")):
        skipped, count = chunk.fields("BB")
        start, end = end + skipped, end + skipped + (count or 256)
        if end > 256:
            raise ValueError("its palette is too long")
        levels = np.frombuffer(chunk.take(3 * (end - start)), np.uint8).reshape(-1, 3)
        palette[start:end, :3] = np.rint(levels.clip(0, brightest) * (255 / brightest))
    return palette[: max(end, len(before))]
