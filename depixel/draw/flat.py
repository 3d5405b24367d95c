"""The flat picture: a shape for each region, in groups where neighbours in the stack are alike."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from depixel.draw.stacking import Coat, cut_out, stacked
from depixel.drawing import Group, Shape
from depixel.options import Layout
from depixel.scene import Scene


def flat_shapes(scene: Scene, layout: Layout) -> tuple[Shape | Group, ...]:
    coats = [cut_out(scene)] if layout == "cutout" else stacked(scene)
    return tuple(member for coat in coats for member in _members(coat))


def _members(coat: Coat) -> Iterator[Shape | Group]:
    outlines, colours, grouped = coat.outlines.each(), coat.colours.tolist(), coat.grouped.tolist()
    for alpha, run in groupby(outlines, lambda shape: colours[shape][3] if grouped[shape] else 255):
        if alpha == 255:
            yield from _by_colour(Shape(outlines[n], (*colours[n][:3], colours[n][3])) for n in run)
        else:
            opaque = _by_colour(Shape(outlines[n], (*colours[n][:3], 255)) for n in run)
            yield Group(f"{alpha / 255:.0%} opaque", tuple(opaque), opacity=alpha / 255)


def _by_colour(shapes: Iterable[Shape]) -> Iterator[Shape | Group]:
    for colour, run in groupby(shapes, lambda shape: shape.paint):
        alike = tuple(run)
        yield alike[0] if len(alike) == 1 else Group("#" + bytes(colour[:3]).hex(), alike)
