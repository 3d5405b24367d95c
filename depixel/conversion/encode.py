"""A drawn picture becomes the bytes of a file in one format.

The writers of rasters and PDF take a while to import, and an SVG needs none of them.
"""

from collections.abc import Callable, Iterator

import numpy as np
from PIL import Image

from depixel.arrays import Pixels
from depixel.conversion.artwork import Artwork
from depixel.draw.sizes import check_raster, dots_per_inch, pixel_size
from depixel.drawing import BLACK, WHITE, Drawing
from depixel.options import Options
from depixel.write.svg import write_svg

Tick = Callable[[float], None]
"""Is told each further share of a file that is done."""

_CLEAR = (0, 0, 0, 0)


def encode(artwork: Artwork, name: str, tick: Tick = lambda done: None) -> tuple[bytes, list[str]]:
    """The file in the format of this name, and what there is to tell of it."""
    if name == "svg":
        tick(1.0)
        return artwork.svg.encode(), []
    if name == "pdf":
        from depixel.write.raster.pdf import pdf_file

        count = len(artwork.drawing.frames)
        notes = [f"the PDF has a page for each of the {count} frames"] if count > 1 else []
        return pdf_file(_stills(artwork, artwork.drawing, tick), note=notes.append), notes
    return _raster(artwork, name, tick)


def encode_stage(svg: str, name: str, options: Options) -> bytes:
    """A picture of a stage in this format, at its own size."""
    if name == "svg":
        return svg.encode()
    from depixel.write.raster.files import raster_file, svg_size
    from depixel.write.raster.pdf import pdf_file

    if name == "pdf":
        return pdf_file([svg])
    size = svg_size(svg, no_limits=options.no_limits)
    return raster_file([svg], size, name, no_limits=options.no_limits)


def _raster(artwork: Artwork, name: str, tick: Tick) -> tuple[bytes, list[str]]:
    from depixel.write.raster.draw import renderer_notes
    from depixel.write.raster.files import HardEdges, raster_file

    drawing, page, options = artwork.for_rasters, artwork.page, artwork.options
    if not options.no_limits:
        check_raster(page, options, len(drawing.frames))
    hard = None
    if options.edges == "hard":
        hard = HardEdges(_hard_colours(artwork), artwork.picture.palette)
    dpi, notes = dots_per_inch(page, options), list[str]()
    data = raster_file(
        _stills(artwork, drawing, tick),
        pixel_size(page, options),
        name,
        drawing.durations,
        drawing.loops,
        hard=hard,
        key=artwork.picture.key,
        dpi=dpi,
        note=notes.append,
        no_limits=options.no_limits,
    )
    return data, [*renderer_notes(), *notes, *_raster_notes(name, dpi, options)]


def _stills(artwork: Artwork, drawing: Drawing, tick: Tick) -> Iterator[str]:
    """An SVG for each frame, written only when it is wanted."""
    count = len(drawing.frames)
    for frame in range(count):
        is_written = count == 1 and drawing.frames[0] is artwork.drawing.frames[0]
        yield artwork.svg if is_written else write_svg(drawing.still(frame))
        tick(1 / count)


def _raster_notes(name: str, dpi: float | None, options: Options) -> Iterator[str]:
    if dpi and name == "png" and not options.dpi:
        yield f"the PNG has {dpi:.0f} dpi at that --size; --dpi N sets the resolution"
    if options.edges == "hard" and options.shading != "flat":
        yield "--edges hard adds no colours, so the raster has no shading"
    if options.edges == "hard" and options.dither == "undo":
        yield "with --edges hard, any blended dithering takes the source's nearest colour"


def _hard_colours(artwork: Artwork) -> Pixels:
    """The source's colours as they were read, as they look on whatever is put behind them."""
    options, colours = artwork.options, artwork.colours
    if colours is None or options.silhouette or options.layout == "lines":
        colours = np.array([BLACK], np.uint8)
    row = Image.fromarray(np.vstack([np.array(_CLEAR, np.uint8), colours])[None])
    backdrops = [options.background or _CLEAR, *([WHITE] if options.offset else [])]
    looks = (Image.alpha_composite(Image.new("RGBA", row.size, b), row) for b in backdrops)
    return np.hstack([np.asarray(look) for look in looks]).reshape(-1, 4)
