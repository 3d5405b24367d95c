"""Cut a sprite sheet into its cells: in rows and columns, lying loose, or in an atlas."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from depixel.arrays import Mask, Pixels
from depixel.bitmap import Bitmap
from depixel.errors import InputError
from depixel.options import Options
from depixel.read.atlas import Atlas, Box
from depixel.read.border import choose_border
from depixel.read.loose import loose_sprites
from depixel.scene import Page

_TILES = 4
"""This many cells that fill their rectangles, if they are a third of all, look like a tileset."""


@dataclass(frozen=True, eq=False)
class Cell:
    """A part of a picture that is traced alone, with one border for all its frames."""

    frames: tuple[Bitmap, ...]
    origin: tuple[int, int]
    """x and y of its top left corner in the sheet, in art pixels."""
    label: str = ""
    """What tells it from the others in a file name."""
    squares: bool = False
    """Whether to keep exact squares, whatever the curves."""
    turned: bool = False
    """Whether it was turned back a quarter anticlockwise, for a file of its own."""
    canvas: Box | None = None
    """In a file of its own: where it lies, and the size of the page."""

    @property
    def box(self) -> Box:
        height, width = self.frames[0].pixels.shape[:2]
        return *self.origin, width, height


def area(box: Box) -> tuple[slice, slice]:
    """A box's rows and columns."""
    x, y, width, height = box
    return np.s_[y : y + height, x : x + width]


def ruled_boxes(frame: Pixels, options: Options) -> tuple[list[list[Box]], list[str]]:
    """Rows of cells of the stated size, or else the whole frame; a note if pixels are over."""
    height, width = frame.shape[:2]
    if not isinstance(size := options.cells, tuple):
        return [[(0, 0, width, height)]], []
    lefts, right = _starts(width, size[0], options)
    tops, below = _starts(height, size[1], options)
    if not lefts or not tops:
        raise InputError(
            f"no cell of {size[0]}×{size[1]} with margin {options.margin} fits in "
            f"{width}×{height} art pixels; check --cells and --margin"
        )
    over = [f"{n} {side}" for n, side in ((right, "on the right"), (below, "below")) if n]
    note = (
        f"{len(lefts)}×{len(tops)} cells of {size[0]}×{size[1]} fit; the pixels that are over, "
        f"{' and '.join(over)}, {'are in no file' if options.split else 'stay as they are'}; "
        "if that is not meant, check --cells, --spacing and --margin"
    )
    return [[(left, top, *size) for left in lefts] for top in tops], [note] if over else []


def cut(frames: Sequence[Pixels], options: Options) -> tuple[list[Cell], list[str]]:
    """The cells in reading order, and notes. Without `cells`, the whole picture is one."""
    if options.cells == "auto":
        return _cut_loose(frames, options)
    rows, notes = ruled_boxes(frames[0], options)
    if not options.cells:
        return [Cell(_bitmaps(frames, rows[0][0], options), (0, 0))], []
    cells = []
    for row, boxes in zip(numerals(len(rows)), rows, strict=True):
        for column, box in zip(numerals(len(boxes)), boxes, strict=True):
            bitmaps = _bitmaps(frames, box, options)
            cells.append(Cell(bitmaps, box[:2], f"_r{row}_c{column}", canvas=(0, 0, *box[2:])))
    return cells, notes + _suggestions(cells, options)


def numerals(count: int) -> list[str]:
    """From 0, with the leading zeros that make names sort in order."""
    return [str(number).zfill(len(str(count - 1))) for number in range(count)]


def _cut_loose(frames: Sequence[Pixels], options: Options) -> tuple[list[Cell], list[str]]:
    drawn = np.any([frame[..., 3] > 0 for frame in frames], axis=0)
    if drawn.all() or not drawn.any():
        note = "found no sprites with clear space between them"
        advice = "; --remove-background or --key clears a backdrop" * bool(drawn.any())
        return cut(frames, replace(options, cells=None))[0], [note + advice]
    sprites, cells = loose_sprites(drawn), []
    for number, (box, own) in zip(numerals(len(sprites)), sprites, strict=True):
        bitmaps = _bitmaps(frames, box, options, own, trimmed=not own.all())
        cells.append(Cell(bitmaps, box[:2], f"_{number}", canvas=(0, 0, *box[2:])))
    return cells, [f"found {len(cells)} sprite{'s' * (len(cells) > 1)}"]


def cut_atlas(frames: Sequence[Pixels], page: Page, atlas: Atlas, options: Options) -> list[Cell]:
    """A cell for each of the atlas's frames that is not empty."""
    if atlas.size and atlas.size != page.size:
        stated, real = ("×".join(map(str, size)) for size in (atlas.size, page.size))
        raise InputError(f"the atlas is for a picture of {stated}, but this one is {real}")
    cells = []
    for name, label, box, rotated, canvas, polygons in atlas.regions:
        x, y, width, height = box
        if x + width > page.size[0] or y + height > page.size[1]:
            raise InputError(
                f"the atlas's frame {name!r}, {width}×{height} at ({x}, {y}), reaches outside the "
                f"picture, which is {page.size[0]}×{page.size[1]}"
            )
        art = np.divide([box, canvas], page.pitch * 2)
        art[0, :2] += page.view[:2]
        if np.abs(art - art.round()).max() > 0.25:
            raise InputError(f"the atlas's frame {name!r} is off the art's pixels; try --grid 1")
        box, canvas = map(tuple, art.round().astype(int).tolist())
        if box[2] and box[3]:
            # What was trimmed off was transparent.
            trimmed = sorted(box[2:]) != sorted(canvas[2:])
            own = _within(polygons, box, page) if polygons else None
            bitmaps = _bitmaps(frames, box, options, own, trimmed)
            if turned := rotated and options.split:
                bitmaps = tuple(Bitmap(np.rot90(b.pixels).copy(), b.border) for b in bitmaps)
            cells.append(Cell(bitmaps, box[:2], label, turned=turned, canvas=canvas))
    if not cells:
        raise InputError("all the atlas's frames are empty")
    return cells


def outside(cells: Sequence[Cell], frames: Sequence[Pixels]) -> list[Cell]:
    """Whatever is drawn outside the cells: usually rules, so it keeps its squares."""
    if cells[0].frames[0].pixels.shape == frames[0].shape:
        return []
    rest = np.stack(frames)
    for cell in cells:
        rest[:, *area(cell.box)] = 0
    return [Cell(tuple(map(Bitmap, rest)), (0, 0), squares=True)] if rest.any() else []


def _within(polygons: list[list[list[float]]], box: Box, page: Page) -> Mask:
    """The art pixels of a box whose centres lie in polygons, which are in the file's pixels."""
    import shapely

    y, x = np.mgrid[area(box)] + 0.5
    x, y = (x - page.view[0]) * page.pitch[0], (y - page.view[1]) * page.pitch[1]
    own = np.zeros(x.shape, bool)
    for corners in polygons:
        own |= shapely.intersects_xy(shapely.Polygon(corners), x, y)
    return own


def _bitmaps(
    frames: Sequence[Pixels],
    box: Box,
    options: Options,
    mask: Mask | None = None,
    trimmed: bool = False,
) -> tuple[Bitmap, ...]:
    """A box in each frame. Boxes that overlap have a `mask` of the pixels that are their own."""
    own = [np.ascontiguousarray(frame[area(box)]) for frame in frames]
    own = own if mask is None else [frame * mask[..., None] for frame in own]
    border = "clear" if trimmed and options.border == "auto" else choose_border(own, options)
    return tuple(Bitmap(frame, border) for frame in own)


def _starts(length: int, cell: int, options: Options) -> tuple[range, int]:
    """Where the cells start along one side, and how many pixels are over."""
    step = cell + options.spacing
    # Exporters differ on what follows the last cell: the margin, the spacing, both or nothing.
    for ending in (options.margin, options.margin + options.spacing, options.spacing, 0):
        starts = range(options.margin, length - ending - cell + 1, step)
        if starts and starts[-1] + cell + ending == length:
            return starts, 0
    return starts, length - starts[-1] - cell if starts else length


def _suggestions(cells: Sequence[Cell], options: Options) -> list[str]:
    drawn = [cell.frames[0] for cell in cells if cell.frames[0].pixels.any()]
    full = sum(bitmap.border == "extend" for bitmap in drawn)
    if options.border != "auto" or options.curves == "pixels" or full < max(_TILES, len(drawn) / 3):
        return []
    return ["these cells look like tiles; --border join makes them meet when laid in a map"]
