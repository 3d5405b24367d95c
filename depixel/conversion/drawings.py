"""Which cells and frames of a picture go into each file, and their Scenes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from depixel.arrays import Pixels, packed, unpacked
from depixel.bitmap import Bitmap
from depixel.conversion.hinting import hinted
from depixel.draw import draw
from depixel.options import Options
from depixel.read import Picture
from depixel.read.atlas import Atlas
from depixel.read.hints import Hints
from depixel.read.sheet import Cell, cut, cut_atlas, outside
from depixel.scene import Page, Scene, compose
from depixel.scene.cropping import crop
from depixel.tones import interpret
from depixel.trace import trace_all
from depixel.write.svg import write_svg

_REACH = 8
"""The side of the sparse-pixel window. A wider margin than this changes no curve."""


@dataclass(frozen=True, eq=False)
class Drawing:
    """What goes into one file, not yet traced."""

    cells: tuple[Cell, ...]
    page: Page
    frames: range
    label: str = ""
    """What tells its file from the others of a split picture."""
    durations: tuple[int, ...] = ()
    loops: int = 0
    colours: Pixels | None = None
    """For hard edges: the picture's colours as they were read, before any tone was undone."""
    palette: Pixels | None = None
    """The colours of an indexed source, in its own order."""
    window: Page | None = None
    """The part of the page that the cells show in, if the file's edge cuts their pixels."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """What was decided about its picture, and what is doubtful."""

    def scenes(
        self, options: Options, tick: Callable[[float], None] = lambda _: None
    ) -> list[Scene]:
        """A Scene for each frame. `tick` is told each further share that is done."""
        traced: dict[Bitmap, Scene] = {}
        for squares in False, True:
            cells = (cell for cell in self.cells if cell.squares == squares)
            bitmaps = list(dict.fromkeys(cell.frames[n] for cell in cells for n in self.frames))
            chosen = replace(options, curves="pixels") if squares else options
            for bitmap, scene in zip(bitmaps, trace_all(bitmaps, chosen), strict=True):
                traced[bitmap] = scene
                tick(0.0 if squares else 1 / len(bitmaps))
        origins = [cell.origin for cell in self.cells]
        scenes = [
            compose(
                [traced[cell.frames[n]] for cell in self.cells], origins, self.window or self.page
            )
            for n in self.frames
        ]
        return [replace(crop(s), page=self.page) for s in scenes] if self.window else scenes

    def svg(self, scenes: list[Scene], options: Options) -> str:
        return write_svg(draw(scenes, options, self.durations, self.loops))


def drawings(
    picture: Picture, options: Options, hints: Hints | None = None, atlas: Atlas | None = None
) -> Iterator[Drawing]:
    """One drawing, or with `split` one for each cell in each frame."""
    notes: list[str] = []
    if atlas:
        cells = cut_atlas(picture.frames, picture.page, atlas, options)
    else:
        cells, notes = cut(picture.frames, options)
    rest = [] if options.split else outside(cells, picture.frames)
    cells, decisions = _interpreted(cells, options, hints or Hints())
    cells, warnings = hinted(cells, hints, picture, options) if hints else (cells, [])
    if not any(frame.any() for frame in picture.frames):
        warnings.append("the result is empty, as every pixel is transparent")
    frames = range(len(picture.frames))
    whole = Drawing(
        # An atlas may give one rectangle several names.
        cells=(*{cell.box: cell for cell in cells}.values(), *rest),
        page=picture.page,
        frames=frames,
        durations=picture.durations,
        loops=picture.loops,
        colours=_colours(picture) if options.edges == "hard" else None,
        palette=picture.palette,
        notes=(*notes, *decisions),
        warnings=tuple(warnings),
    )
    if not options.split:
        yield _padded(whole, options.padding)
        return
    for cell in cells:
        alone = _padded(_alone(cell, whole), options.padding)
        for frame in frames:
            label = cell.label + f"_f{frame:0{len(str(frames[-1]))}}" * (len(frames) > 1)
            yield replace(alone, frames=frames[frame : frame + 1], label=label)


def _interpreted(cells: list[Cell], options: Options, hints: Hints) -> tuple[list[Cell], list[str]]:
    """The cells with their tones decided, all at once so that they agree, and the notes on that."""

    def key(bitmap: Bitmap) -> object:
        return bitmap.pixels.shape, bitmap.pixels.tobytes(), bitmap.border

    # Sheets and animations repeat themselves: empty cells, tiles, held poses.
    distinct = {key(bitmap): bitmap for cell in cells for bitmap in cell.frames}
    bitmaps, notes = interpret(list(distinct.values()), options, hints.colours)
    decided = dict(zip(distinct, bitmaps, strict=True))
    return [replace(c, frames=tuple(decided[key(b)] for b in c.frames)) for c in cells], notes


def _colours(picture: Picture) -> Pixels:
    return unpacked(np.unique(np.hstack([np.unique(packed(frame)) for frame in picture.frames])))


def _alone(cell: Cell, whole: Drawing) -> Drawing:
    """A cell on a page of its own, as it was before it was packed."""
    still = replace(whole, cells=(cell,), durations=(), loops=0)
    if cell.canvas is None:
        return still
    x, y, width, height = cell.canvas
    across, down = whole.page.pitch
    page = Page((0, 0, width, height), (round(width * across), round(height * down)))
    return replace(still, cells=(replace(cell, origin=(x, y)),), page=page)


def _padded(drawing: Drawing, padding: int) -> Drawing:
    if not padding:
        return drawing
    (x, y, width, height), size, cells = drawing.page.view, drawing.page.size, drawing.cells
    is_cut = any(edge % 1 for edge in drawing.page.view)
    # A lone sprite's curves may use the margin; a sheet's cells keep to themselves.
    lone = len(cells) == 1 and cells[0].frames[0].border == "clear"
    room = min(padding, _REACH) if lone and not is_cut else 0
    if room:
        roomy = {bitmap: bitmap.padded(room, "constant") for bitmap in cells[0].frames}
        cells = (replace(cells[0], frames=tuple(roomy[bitmap] for bitmap in cells[0].frames)),)
    shift = padding - room
    across, down = (round(2 * padding * pitch) for pitch in drawing.page.pitch)
    view = x, y, width + 2 * padding, height + 2 * padding
    return replace(
        drawing,
        cells=tuple(replace(c, origin=(c.origin[0] + shift, c.origin[1] + shift)) for c in cells),
        page=Page(view, (size[0] + across, size[1] + down)),
        window=Page((x + padding, y + padding, width, height), size) if is_cut else None,
    )
