"""The layers of one frame, as the options choose them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from depixel.arrays import stretched
from depixel.draw.flat import flat_shapes
from depixel.draw.lines import lines
from depixel.draw.outlines import exact
from depixel.draw.shading import Shader
from depixel.draw.silhouette import silhouette
from depixel.draw.sizes import ART_PIXEL, Paper
from depixel.draw.stacking import painted
from depixel.drawing import BLACK, WHITE, Colour, Group, Outlines, Shape, Stroke
from depixel.options import Options
from depixel.scene import Page, Scene

_PEN = Stroke(BLACK, 1 / ART_PIXEL)
"""One pixel wide at the default size."""


def layers(scene: Scene, options: Options, paper: Paper, shader: Shader) -> Iterator[Group]:
    """From the bottom up."""

    def plain(name: str, rings: Outlines, colour: Colour) -> Group:
        if options.layout == "lines":
            return Group(name, (_pen_strokes(rings, line_stretch(scene.page, options)),))
        return Group(name, tuple(Shape(outline, colour) for outline in rings.each().values()))

    if paper.offset:
        from depixel.draw.offset import offset_line  # shapely is slow to import

        # The sprites of a sheet are stickers of their own.
        in_one = len(scene.labels) == 1
        line = offset_line(silhouette(scene, options), paper.offset, scene.page.aspect, in_one)
        yield plain("Cut line", line, BLACK) if options.silhouette else plain("Border", line, WHITE)
    if options.silhouette:
        if not paper.offset:
            yield plain("Silhouette", exact(silhouette(scene, options)), BLACK)
    elif options.layout == "lines":
        yield plain("Lines", lines(painted(scene)[0]), BLACK)
    elif options.shading == "flat":
        yield Group("Colours", flat_shapes(scene, options.layout))
    else:
        yield from shader.layers(scene)


def line_stretch(page: Page, options: Options) -> float:
    """What heights are multiplied by before they are drawn.

    The page stretches fills to the shape of the art's pixels, but it would stretch a stroke's
    width too. So lines are drawn in their true proportions.
    """
    return page.aspect if options.layout == "lines" and abs(page.aspect - 1) > 0.02 else 1


def _pen_strokes(rings: Outlines, stretch: float) -> Group:
    points, controls = (np.round(stretched(p, stretch)) for p in (rings.points, rings.controls))
    paths = replace(rings, points=points, controls=controls).each().values()
    return Group("Strokes", tuple(Shape(path, _PEN) for path in paths))
