"""A drawing's Scenes become the bytes of a file in one format."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
from PIL import Image

from depixel.arrays import Pixels
from depixel.conversion.drawings import Drawing
from depixel.draw import draw
from depixel.draw.sizes import dots_per_inch, pixel_size
from depixel.options import Options
from depixel.options.formats import FORMATS
from depixel.scene import Scene
from depixel.write.svg import write_svg

_CLEAR, _BLACK, _WHITE = (0, 0, 0, 0), (0, 0, 0, 255), (255, 255, 255, 255)


class Encoder:
    """One drawing's files. A still's SVG is written once for all its formats."""

    def __init__(self, drawing: Drawing, scenes: list[Scene], options: Options) -> None:
        self._drawing, self._scenes, self._options = drawing, scenes, options

    def file(self, name: str, tick: Callable[[int], None]) -> bytes:
        """`tick` is told how many further frames are done."""
        drawing, options = self._drawing, self._options
        if name == "svg":
            data = self._svg.encode()
            tick(len(self._scenes))
            return data
        # These take a while to import, and an SVG needs none of them.
        from depixel.write.raster.files import HardEdges, raster_file
        from depixel.write.raster.pdf import pdf_file

        if name == "pdf":
            return pdf_file(self._stills(options, tick))
        hard = None
        if options.edges == "hard":
            hard = HardEdges(_hard_colours(drawing, options), drawing.palette)
            options = replace(options, shading="flat")
        return raster_file(
            self._stills(options, tick),
            pixel_size(drawing.page, options),
            name,
            drawing.durations,
            drawing.loops,
            hard=hard,
            dpi=dots_per_inch(drawing.page, options),
        )

    @cached_property
    def _svg(self) -> str:
        return self._drawing.svg(self._scenes, self._options)

    def _stills(self, options: Options, tick: Callable[[int], None]) -> Iterator[str]:
        """An SVG for each frame, written only when it is wanted."""
        same = len(self._scenes) == 1 and options == self._options
        for scene in self._scenes:
            yield self._svg if same else write_svg(draw([scene], options))
            tick(1)


def converted(svg: str, name: str, options: Options) -> bytes:
    """A picture of a stage in this format, at its own size."""
    if name == "svg":
        return svg.encode()
    from depixel.write.raster.files import raster_file, svg_size
    from depixel.write.raster.pdf import pdf_file

    if name == "pdf":
        return pdf_file([svg])
    return raster_file([svg], svg_size(svg, no_limits=options.no_limits), name)


def notes_on(drawing: Drawing, names: set[str], options: Options) -> list[str]:
    """What there is to tell of the drawing's files in these formats."""
    notes = []
    if "pdf" in names and len(drawing.frames) > 1:
        notes.append(f"the PDF has a page for each of the {len(drawing.frames)} frames")
    if not (rasters := [name for name in FORMATS if name in names and FORMATS[name].is_raster]):
        return notes
    from depixel.write.raster.draw import renderer_notes

    notes += renderer_notes()
    if dpi := dots_per_inch(drawing.page, options):
        if "png" in rasters and not options.dpi:
            notes.append(f"the PNG has {dpi:.0f} dpi at that --size; --dpi N sets the resolution")
        notes += [
            f"a {name.upper()} file cannot record its --size; print it at {dpi:.0f} dpi"
            for name in rasters
            if name != "png"
        ]
    if options.edges == "hard" and options.shading != "flat":
        notes.append("--edges hard adds no colours, so the raster has no shading")
    blends = options.dither == "undo" or (options.dither == "auto" and options.shading == "smooth")
    if options.edges == "hard" and blends:
        notes.append("with --edges hard, any blended dithering takes the source's nearest colour")
    return notes


def _hard_colours(drawing: Drawing, options: Options) -> Pixels:
    """The source's colours, as they look on whatever the options put behind them."""
    colours = drawing.colours
    if colours is None or options.silhouette or options.layout == "lines":
        colours = np.array([_BLACK], np.uint8)
    row = Image.fromarray(np.vstack([np.array(_CLEAR, np.uint8), colours])[None])
    backdrops = [options.background or _CLEAR, *([_WHITE] if options.offset else [])]
    looks = (Image.alpha_composite(Image.new("RGBA", row.size, b), row) for b in backdrops)
    return np.hstack([np.asarray(look) for look in looks]).reshape(-1, 4)
