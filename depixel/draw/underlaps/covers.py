"""Which shapes hide which, and the holes that need not be cut."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from depixel.arrays import Floats, Indices, Mask, components, owners
from depixel.draw.mesh import VOID, Mesh, Rings


@dataclass(frozen=True, eq=False)
class Covers:
    """Shapes are numbered in the order of painting. Shape s is hidden by s + 1 to `last[s]`.

    One more shape, the lid, may follow them. It hides them all, and is painted by someone else.
    """

    last: Indices

    @cached_property
    def lid(self) -> int:
        return len(self.last)

    def bounds(self, shapes: Indices) -> tuple[Indices, Indices]:
        """Shapes as the least and the greatest of a set, in which the lid counts for nothing."""
        return shapes, np.where(shapes == self.lid, VOID, shapes)

    def allow(self, shapes: Indices, least: Indices, greatest: Indices) -> Mask:
        """Whether each shape may lie beneath all of a set of shapes, given by its bounds."""
        return (least >= shapes) & (greatest <= self.last[shapes])


def ring_areas(mesh: Mesh, sides: Indices, starts: Indices) -> Floats:
    """The area within each ring, which is negative for a hole."""
    return np.add.reduceat(mesh.swept()[sides], starts[:-1])


def needed_rings(mesh: Mesh, covers: Covers) -> Rings:
    """The rings to write: a shape's own, but for the holes that later shapes fill."""
    rings = sides, starts, shapes = Rings.of(mesh)
    if not len(sides):
        return rings
    ring = np.empty(len(sides), np.intp)
    ring[sides] = owners(starts)
    # Rings that share edges form a nest: one hole, and the outer rings of the shapes in it.
    nest = components(len(shapes), ring[::2], ring[1::2])
    is_hole = ring_areas(mesh, sides, starts) < 0
    drawn = (shapes != VOID) & (shapes != covers.lid)
    holes = np.flatnonzero(is_hole & (shapes != VOID))
    outers = np.flatnonzero(~is_hole & np.isin(shapes, shapes[holes]))

    def least_inside(values: Indices) -> Indices:
        """For each ring, the least value in its nest and in the nests within that, however deep."""
        of_nest: Indices = np.full(len(shapes), covers.lid)
        np.minimum.at(of_nest, nest, values)
        of_shape = np.full(covers.lid + 1, covers.lid)
        while True:
            np.minimum.at(of_shape, shapes[holes], of_nest[nest[holes]])
            lower = outers[of_shape[shapes[outers]] < of_nest[nest[outers]]]
            if not len(lower):
                break
            np.minimum.at(of_nest, nest[lower], of_shape[shapes[lower]])
        return of_nest[nest[drawn]]

    least, greatest = covers.bounds(shapes)
    filled = covers.allow(shapes[drawn], least_inside(least), -least_inside(-greatest))
    needed: Mask = drawn.copy()
    needed[drawn] = ~(is_hole[drawn] & filled)
    return rings.only(needed)
