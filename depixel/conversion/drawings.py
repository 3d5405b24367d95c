"""Which cells and frames of a picture go into each file, and their Scenes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from depixel.options import Options
from depixel.read import Picture
from depixel.read.sheet import Cell, between, cut
from depixel.scene import Page, Scene, compose
from depixel.svg.write import write_svg
from depixel.trace import trace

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

    def scenes(self, options: Options, tick: Callable[[], None] = lambda: None) -> list[Scene]:
        """A Scene for each frame. `tick` is called after each cell of each frame."""
        # Sheets and animations repeat themselves: empty cells, tiles, held poses.
        traced: dict[object, Scene] = {}

        def scene_of(cell: Cell, frame: int) -> Scene:
            pixels = cell.frames[frame]
            key = pixels.shape, pixels.tobytes(), cell.border, cell.squares
            if key not in traced:
                chosen = replace(options, curves="pixels") if cell.squares else options
                traced[key] = trace(pixels, chosen, cell.border)
            tick()
            return traced[key]

        origins = [cell.origin for cell in self.cells]
        return [
            compose([scene_of(cell, frame) for cell in self.cells], origins, self.page)
            for frame in self.frames
        ]

    def svg(self, scenes: list[Scene], options: Options) -> str:
        return write_svg(scenes, options, durations=self.durations, loops=self.loops)


def drawings(picture: Picture, options: Options) -> Iterator[Drawing]:
    """One drawing, or with `split` one for each cell in each frame."""
    cells, frames = cut(picture.frames, options), range(len(picture.frames))
    if not options.split:
        cells += between(cells, picture.frames) if options.cells else []
        whole = Drawing(tuple(cells), picture.page, frames, "", picture.durations, picture.loops)
        yield _padded(whole, options.padding, picture.pitch)
        return
    page = picture.page
    if options.cells:
        width, height = options.cells
        size = round(width * picture.pitch), round(height * picture.pitch)
        page = Page((0, 0, width, height), size)
    for cell in cells:
        for frame in frames:
            label = cell.label + f"_f{frame:0{len(str(frames[-1]))}}" * (len(frames) > 1)
            alone = Drawing((replace(cell, origin=(0, 0)),), page, frames[frame : frame + 1], label)
            yield _padded(alone, options.padding, picture.pitch)


def _padded(drawing: Drawing, padding: int, pitch: float) -> Drawing:
    if not padding:
        return drawing
    # A lone sprite's curves may use the margin; a sheet's cells keep to themselves.
    lone = len(drawing.cells) == 1 and drawing.cells[0].border == "clear"
    real = min(padding, REACH) if lone else 0
    cells = tuple(
        replace(
            cell,
            frames=tuple(np.pad(f, ((real, real), (real, real), (0, 0))) for f in cell.frames),
            origin=(cell.origin[0] + padding - real, cell.origin[1] + padding - real),
        )
        for cell in drawing.cells
    )
    (x, y, width, height), size = drawing.page.view, drawing.page.size
    extra = round(2 * padding * pitch)
    page = Page(
        (x, y, width + 2 * padding, height + 2 * padding), (size[0] + extra, size[1] + extra)
    )
    return replace(drawing, cells=cells, page=page)
