"""The flat picture: a shape for each region, in groups where neighbours in the stack are alike."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from depixel.arrays import Indices
from depixel.draw.stacking import FLAT, Coat, cut_out, stacked
from depixel.drawing import Gradient, Group, Outline, Shape, Stroke
from depixel.options import Layout
from depixel.scene import Scene


class Fills(NamedTuple):
    """Regions that are painted together, with something other than their own colours."""

    of_regions: Indices
    """Each region's fill, or FLAT. Regions with one fill are one shape where they touch."""
    drawn: Callable[[int, Outline], Shape | Group]
    """What stands for such a shape, given its fill and its outline."""


def flat_shapes(
    scene: Scene, layout: Layout, fills: Fills | None = None
) -> tuple[Shape | Group, ...]:
    of_regions = fills.of_regions if fills else None
    coats = stacked(scene, of_regions) if layout == "stacked" else [cut_out(scene, of_regions)]
    return tuple(member for coat in coats for member in _members(coat, fills))


def _members(coat: Coat, fills: Fills | None) -> Iterator[Shape | Group]:
    outlines, colours, grouped = coat.outlines.each(), coat.colours.tolist(), coat.grouped.tolist()

    def drawn(shape: int) -> Shape | Group:
        if fills and coat.fills[shape] != FLAT:
            return fills.drawn(int(coat.fills[shape]), outlines[shape])
        red, green, blue, alpha = colours[shape]
        return Shape(outlines[shape], (red, green, blue, 255 if grouped[shape] else alpha))

    for alpha, run in groupby(outlines, lambda shape: colours[shape][3] if grouped[shape] else 255):
        members = _by_colour(map(drawn, run))
        if alpha == 255:
            yield from members
        else:
            yield Group(f"{alpha / 255:.0%} opaque", tuple(members), round(alpha / 255, 3))


def _by_colour(members: Iterable[Shape | Group]) -> Iterator[Shape | Group]:
    for colour, run in groupby(members, lambda one: isinstance(one, Shape) and one.paint):
        alike = tuple(run)
        if len(alike) > 1 and colour and not isinstance(colour, Gradient | Stroke):
            yield Group("#" + bytes(colour[:3]).hex(), alike)
        else:
            yield from alike
