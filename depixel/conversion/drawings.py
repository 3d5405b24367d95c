"""Which cells and frames of a picture go into each file, and their Scenes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from depixel.bitmap import Bitmap
from depixel.kinds import Pixels
from depixel.options import Options
from depixel.read import Picture
from depixel.read.sheet import Cell, between, cut
from depixel.scene import Page, Scene, compose
from depixel.svg.write import write_svg
from depixel.tones import interpret
from depixel.trace import trace_all

REACH = 8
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
    palette: Pixels | None = None
    """The colours of an indexed source, in its own order."""
    notes: tuple[str, ...] = ()
    """What was decided about its picture."""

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
        return [
            compose([traced[cell.frames[frame]] for cell in self.cells], origins, self.page)
            for frame in self.frames
        ]

    def svg(self, scenes: list[Scene], options: Options) -> str:
        return write_svg(scenes, options, durations=self.durations, loops=self.loops)


def drawings(picture: Picture, options: Options) -> Iterator[Drawing]:
    """One drawing, or with `split` one for each cell in each frame."""
    cells, frames = cut(picture.frames, options), range(len(picture.frames))
    rest = between(cells, picture.frames) if options.cells and not options.split else []
    # A lone sprite's curves may use the margin; a sheet's cells keep to themselves.
    room = min(options.padding, REACH) if options.split or len(cells + rest) == 1 else 0
    cells, notes = _interpreted(cells, options, room)
    whole = Drawing(
        cells=(*cells, *rest),
        page=picture.page,
        frames=frames,
        durations=picture.durations,
        loops=picture.loops,
        palette=picture.palette,
        notes=tuple(notes),
    )
    if not options.split:
        yield _padded(whole, options.padding)
        return
    for cell in cells:
        page = picture.page
        if options.cells:
            size = np.rint(np.multiply(options.cells, page.pitch)).astype(int).tolist()
            page = Page((0, 0, *options.cells), tuple(size))
        origin = (-room, -room) if cell.frames[0].border == "clear" else (0, 0)
        for frame in frames:
            alone = replace(
                whole,
                cells=(replace(cell, origin=origin),),
                page=page,
                frames=frames[frame : frame + 1],
                label=cell.label + f"_f{frame:0{len(str(frames[-1]))}}" * (len(frames) > 1),
                durations=(),
                loops=0,
            )
            yield _padded(alone, options.padding)


def _interpreted(cells: list[Cell], options: Options, room: int) -> tuple[list[Cell], list[str]]:
    """The cells with their tones decided, all at once so that they agree, and the notes on that."""

    def key(bitmap: Bitmap) -> object:
        return bitmap.pixels.shape, bitmap.pixels.tobytes(), bitmap.border

    # Sheets and animations repeat themselves: empty cells, tiles, held poses.
    distinct = {key(bitmap): bitmap for cell in cells for bitmap in cell.frames}
    bitmaps, notes = interpret(list(distinct.values()), options, {})
    bitmaps = [b.padded(room, "constant") if room and b.border == "clear" else b for b in bitmaps]
    decided = dict(zip(distinct, bitmaps, strict=True))
    moved = []
    for cell in cells:
        (x, y), by = cell.origin, room * (cell.frames[0].border == "clear")
        frames = tuple(decided[key(bitmap)] for bitmap in cell.frames)
        moved.append(replace(cell, frames=frames, origin=(x - by, y - by)))
    return moved, notes


def _padded(drawing: Drawing, padding: int) -> Drawing:
    if not padding:
        return drawing
    cells = (
        replace(c, origin=(c.origin[0] + padding, c.origin[1] + padding)) for c in drawing.cells
    )
    (x, y, width, height), size = drawing.page.view, drawing.page.size
    across, down = (round(2 * padding * pitch) for pitch in drawing.page.pitch)
    view = x, y, width + 2 * padding, height + 2 * padding
    return replace(drawing, cells=tuple(cells), page=Page(view, (size[0] + across, size[1] + down)))
