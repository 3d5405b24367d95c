"""A drawing's Scenes become the bytes of a file in one format."""

from collections.abc import Callable

from depixel.conversion.drawings import Drawing
from depixel.options import Options
from depixel.scene import Scene
from depixel.svg.sizes import pixel_size
from depixel.svg.write import write_svg


def file_of(
    drawing: Drawing, scenes: list[Scene], name: str, options: Options, tick: Callable[[int], None]
) -> bytes:
    """`tick` is told how many further frames are done."""
    if name == "svg":
        svg = drawing.svg(scenes, options)
        tick(len(scenes))
        return svg.encode()
    from depixel.raster.files import raster_file

    svgs = [write_svg([scene], options) for scene in scenes]
    size = pixel_size(drawing.page, options)
    return raster_file(svgs, size, name, drawing.durations, drawing.loops, lambda: tick(1))
