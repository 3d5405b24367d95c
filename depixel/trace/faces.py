"""Where a control point may be, so that curves keep off the pixel centres and off each other.

The pixel centres cut the plane into squares, one round each pixel corner, and a diagonal with a
curve on both sides cuts its square into two triangles. Each node has such a face to itself. Two
neighbouring faces make a convex shape, so a control polygon whose points stay in their faces goes
from one to the next through the gate that they share: the segment between the two pixel centres
at a crack. A spline with its knots in those gates never leaves its faces either.
"""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from depixel.arrays import HEADINGS, Array, Floats, Indices, Mask, Points, cross, dot
from depixel.trace.cells import Cells
from depixel.trace.similarity import OUTSIDE_COLOUR, Graph
from depixel.trace.splines import Splines


@dataclass(frozen=True)
class Faces:
    """The face of each vertex."""

    lattice: Points
    """The middle of its square."""
    side: Points
    """For a triangle, the unit normal of the diagonal that points into it; else 0."""
    entry: Points
    exit: Points
    """The headings of the cracks before and after the vertex; 0 where there is none."""
    on_frame: Mask
    """Whether the vertex's spline is the canvas's frame, which never moves."""
    row: Indices
    """The row of its square, counted through the whole stack."""
    canvas: Points
    """The width and height of its picture."""

    @cached_property
    def middles(self) -> Points:
        """The middle of the crack that leaves each vertex."""
        return self.lattice + self.exit * 0.5

    def of(self, vertices: Indices | slice) -> "Faces":
        return Faces(*(getattr(self, field.name)[vertices] for field in fields(self)))

    def confine(self, points: Points, margin: Array | float) -> Points:
        """The nearest points that are `margin` inside their faces, and on the canvas."""
        local, limit = points - self.lattice, 0.5 - margin
        local += self.side * np.maximum(margin - dot(self.side, local), 0)
        # A triangle's acute ends bound it more tightly than its square does.
        least = margin * 2**0.5 - limit
        x, y = (
            np.minimum(
                np.maximum(along, np.where(side > 0, least, -limit)),
                np.where(side < 0, -least, limit),
            )
            for along, side in ((local.real, self.side.real), (local.imag, self.side.imag))
        )
        return np.where(self.on_frame, self.lattice, self.on_canvas(self.lattice + (x + 1j * y)))

    def on_canvas(self, points: Points) -> Points:
        """The points, changed in place to the nearest ones on the canvas."""
        axes = points.view(float)
        np.minimum(np.maximum(axes, 0), self.canvas.view(float), out=axes)
        return points

    def room_inside(self, points: Points) -> Floats:
        """How far points in their faces are from what their curves must not cross."""
        local = points - self.lattice
        room = np.where(self.side == 0, 1, dot(self.side, local))
        walls = []
        for axis in np.real, np.imag:
            along = axis(local)
            walls.append(0.5 - np.abs(along))
            is_gate = (axis(self.exit) * along > 0) | (axis(self.entry) * along < 0)
            room = np.minimum(room, walls[-1] + is_gate)
        room = np.minimum(room, np.sqrt((walls[0] ** 2 + walls[1] ** 2) / 2))
        return self._within_canvas(room, points)

    def room_in_gate(self, knots: Points) -> Floats:
        """The same for points in the gates. A diagonal leaves a gate's end at 45°."""
        room = 2**-0.5 * (0.5 - np.abs(cross(self.exit, knots - self.lattice)))
        return self._within_canvas(room, knots)

    def _within_canvas(self, room: Floats, points: Points) -> Floats:
        for near in points, self.canvas - points:
            room = np.minimum(room, np.minimum(near.real, near.imag))
        return room


def faces_of(graph: Graph, cells: Cells, splines: Splines) -> Faces:
    node, edge, stack = splines.node, splines.edge, graph.stack
    outside = graph.colours[cells.pixel] == OUTSIDE_COLOUR
    heading = HEADINGS[cells.slot[edge]] * ((edge >= 0) & cells.is_crack[edge])
    return Faces(
        entry=heading[splines.before] * (splines.before != np.arange(len(node))),
        exit=heading,
        lattice=cells.lattice[node],
        side=(cells.offset * cells.paired * 8**0.5)[node],
        on_frame=(edge >= 0) & (outside[edge] | outside[edge ^ 1]),
        row=(cells.corner // graph.stride)[node],
        canvas=(stack.widths + 1j * stack.heights)[stack.owners(cells.corner)][node],
    )
