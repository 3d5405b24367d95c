"""The layers of one frame, as the options choose them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from depixel.arrays import LUMA, Points, stretched
from depixel.colour import hex_of
from depixel.draw.flat import flat_shapes
from depixel.draw.lines import as_outlines, lines
from depixel.draw.outlines import exact
from depixel.draw.shading import Shader
from depixel.draw.silhouette import silhouette
from depixel.draw.sizes import ART_PIXEL, Paper
from depixel.draw.stacking import painted
from depixel.draw.strokes import NO_STROKES, Strokes, stroked
from depixel.drawing import BLACK, WHITE, Colour, Group, Outline, Outlines, Shape, Stroke
from depixel.options import Options
from depixel.scene import UNIT, Labels, Page, Scene

_PEN = Stroke(BLACK, 1 / ART_PIXEL)
"""One pixel wide at the default size."""


def layers(scene: Scene, options: Options, paper: Paper, shader: Shader) -> Iterator[Group]:
    """From the bottom up."""

    def plain(name: str, rings: Outlines, colour: Colour) -> Group:
        if options.layout == "lines":
            paths = _stretched(rings, line_stretch(scene.page, options)).each().values()
            return Group(name, (Group("Strokes", tuple(Shape(path, _PEN) for path in paths)),))
        return Group(name, tuple(Shape(outline, colour) for outline in rings.each().values()))

    strokes, width = NO_STROKES, paper.outline or 0
    if paper.outline is not None:
        scene, found = stroked(scene, width, options.layout == "lines" and not options.silhouette)
        strokes = found if width else NO_STROKES
    if paper.offset:
        line = _figure(scene, options, strokes, width, paper.offset)
        yield plain("Cut line", line, BLACK) if options.silhouette else plain("Border", line, WHITE)
    if options.silhouette:
        if not paper.offset:
            yield plain("Silhouette", _figure(scene, options, strokes, width, 0), BLACK)
    elif options.layout == "lines":
        yield plain("Lines", lines(np.vstack([painted(scene)[0].spans, strokes.spans])), BLACK)
    else:
        fills = None if options.shading == "flat" else shader.fills(scene)
        yield Group("Colours", flat_shapes(scene, options.layout, fills))
        if len(strokes.spans):
            yield Group("Outlines", tuple(_outlines(scene, strokes, width)))


def line_stretch(page: Page, options: Options) -> float:
    """What heights are multiplied by before they are drawn.

    The page stretches fills to the shape of the art's pixels, but it would stretch a stroke's
    width too. So lines are drawn in their true proportions.
    """
    return _aspect(page) if options.layout == "lines" else 1


def _aspect(page: Page) -> float:
    return page.aspect if abs(page.aspect - 1) > 0.02 else 1


def _stretched(rings: Outlines, stretch: float) -> Outlines:
    points, controls = (np.round(stretched(p, stretch)) for p in (rings.points, rings.controls))
    return replace(rings, points=points, controls=controls)


def _figure(
    scene: Scene, options: Options, strokes: Strokes, width: float, offset: float
) -> Outlines:
    """The outline of all that is drawn, or the line at an offset from that."""
    figure = silhouette(scene, options)
    if not len(strokes.spans) and not offset:
        return exact(figure)
    from depixel.draw import offset as areas  # shapely is slow to import

    aspect = scene.page.aspect
    area = areas.area_of(figure, aspect)
    if len(strokes.spans):
        area = area.union(areas.stroke_area(strokes.spans, width, aspect))
    if not offset:
        return areas.outline_of(area, aspect)
    # The sprites of a sheet are stickers of their own.
    return areas.offset_line(area, offset, aspect, in_one=len(scene.labels) == 1)


def _outlines(scene: Scene, strokes: Strokes, width: float) -> Iterator[Group]:
    """A group of strokes for each colour, the darkest on top.

    The strokes of a tile or of a sheet's cell are clipped to it, or they would reach into the next.
    """
    stretch = _aspect(scene.page)
    starts = np.flatnonzero(np.append(strokes.begins, True))
    paths = _stretched(as_outlines(strokes.spans, starts), stretch).each()
    unstretch = None if stretch == 1 else (1, 0, 0, 1 / stretch, 0, 0)
    is_clipped = len(scene.labels) > 1 or scene.labels[0].border in ("wrap", "join")
    cells, inks = strokes.cells[strokes.begins].tolist(), strokes.colours[strokes.begins]
    colours, light = inks.tolist(), (inks[:, :3] @ LUMA).tolist()
    order = sorted(paths, key=lambda n: (cells[n], -light[n], colours[n]))
    for cell, within in groupby(order, cells.__getitem__):
        groups = []
        for (red, green, blue, alpha), alike in groupby(within, colours.__getitem__):
            paint = Stroke((red, green, blue, alpha), width)
            shapes = tuple(Shape(paths[n], paint) for n in alike)
            groups.append(Group(hex_of(paint.colour), shapes, transform=unstretch))
        if is_clipped:
            yield Group("Cell", tuple(groups), clip=_box(scene.labels[cell]))
        else:
            yield from groups


def _box(cell: Labels) -> Outline:
    height, width = cell.regions.shape
    corners: Points = complex(*cell.origin) + np.array([0, width, width + 1j * height, 1j * height])
    return Outline(Outlines.straight(corners * UNIT, np.array([0, 4]), np.array([0])), 0)
