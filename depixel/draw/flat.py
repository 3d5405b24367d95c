"""The picture's shapes, in named groups: flat, or with the fills that shading gives them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from depixel.arrays import Indices
from depixel.colour import hex_of
from depixel.draw.mesh import VOID
from depixel.draw.names import group_name
from depixel.draw.stacking import FLAT, Coat, Grouping, cut_out, stacked
from depixel.drawing import Colour, Group, Outline, Shape
from depixel.options import Layout
from depixel.scene import Scene

Member = Shape | Group


class Fills(NamedTuple):
    """Regions that are painted together, with something other than their own colours."""

    of_regions: Indices
    """Each region's fill, or FLAT. Regions with one fill are one shape where they touch."""
    drawn: Callable[[int, Outline], Member]
    """What stands for such a shape, given its fill and its outline."""


def flat_shapes(scene: Scene, layout: Layout, fills: Fills | None = None) -> tuple[Member, ...]:
    of_regions = fills.of_regions if fills else None
    coats = stacked(scene, of_regions) if layout == "stacked" else [cut_out(scene, of_regions)]
    return tuple(member for coat in coats for member in _Coat(coat, fills).members())


class _Coat:
    """Makes the members of a Drawing from a coat's numbered shapes."""

    def __init__(self, coat: Coat, fills: Fills | None) -> None:
        self._coat, self._fills, self._outlines = coat, fills, coat.outlines.each()
        self._colours: list[Colour] = [(r, g, b, a) for r, g, b, a in coat.colours.tolist()]
        self._shared = coat.shares_alpha.tolist()

    def members(self) -> Iterator[Member]:
        return self._by_part(self._coat.grouping) if self._coat.grouping else self._by_alpha()

    def _by_part(self, grouping: Grouping) -> Iterator[Member]:
        groups, details, middles = (each.tolist() for each in grouping)

        def gathered(named_after: int, members: list[Member]) -> Member:
            if len(members) == 1:
                return members[0]
            name = group_name(self._colours[named_after], middles[named_after])
            return Group(name, tuple(members))

        for base, shapes in groupby(self._outlines, groups.__getitem__):
            members: list[Member] = []
            for detail, own in groupby(shapes, details.__getitem__):
                drawn = [self._drawn(shape) for shape in own]
                members += drawn if detail == VOID else [gathered(detail, drawn)]
            yield gathered(base, members)

    def _by_alpha(self) -> Iterator[Member]:
        runs = groupby(self._outlines, lambda n: self._colours[n][3] if self._shared[n] else 255)
        for alpha, shapes in runs:
            if alpha == 255:
                yield from self._by_colour(shapes)
            else:
                members = tuple(self._by_colour(shapes))
                yield Group(f"{alpha / 255:.0%} opaque", members, round(alpha / 255, 3))

    def _by_colour(self, shapes: Iterable[int]) -> Iterator[Member]:
        for colour, run in groupby(shapes, self._colours.__getitem__):
            alike = tuple(map(self._drawn, run))
            yield alike[0] if len(alike) == 1 else Group(hex_of(colour), alike)

    def _drawn(self, shape: int) -> Member:
        outline, colour = self._outlines[shape], self._colours[shape]
        if self._fills and (fill := int(self._coat.fills[shape])) != FLAT:
            return self._fills.drawn(fill, outline)
        return Shape(outline, (*colour[:3], 255) if self._shared[shape] else colour)
