"""The Drawing: what is painted, in order. It has no markup and no topology.

Lengths are in art pixels, but for the points of Outlines. A place is x + iy, with y down.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from depixel.arrays import Indices, Mask, Points

Colour = tuple[int, int, int, int]
"""RGBA, from 0 to 255, not premultiplied."""

BLACK, WHITE = (0, 0, 0, 255), (255, 255, 255, 255)

Matrix = tuple[float, float, float, float, float, float]
"""(a, b, c, d, e, f) takes (x, y) to (ax + cy + e, bx + dy + f)."""


@dataclass(frozen=True, eq=False)
class Outlines:
    """The outlines of many shapes, as rings of vertices sorted by the shape that they belong to.

    Coordinates are whole numbers, in units of the Scene's last decimal. Holes wind the other way.
    """

    points: Points
    controls: Points
    """(vertices, 2): the control points on the way to each vertex. A quadratic has its one twice,
    and a line has the vertex twice."""
    starts: Indices
    shapes: Indices
    """The shape of each ring."""
    is_open: Mask | None = None
    """Rings that are only paths: they start at their last vertex, and never return to it."""

    @classmethod
    def straight(cls, points: Points, starts: Indices, shapes: Indices) -> "Outlines":
        return cls(points, np.broadcast_to(points[:, None], (len(points), 2)), starts, shapes)

    def each(self) -> dict[int, "Outline"]:
        """The outline of each shape that has one, in order."""
        return {shape: Outline(self, shape) for shape in self.shapes.tolist()}


class Outline(NamedTuple):
    """One shape's rings. They stay among the others, since a screen has many thousands."""

    among: Outlines
    shape: int


class Ellipse(NamedTuple):
    centre: complex
    radii: tuple[float, float]
    angle: float = 0
    """Of the first radius, in degrees clockwise from the x axis."""


class Gradient(NamedTuple):
    stops: tuple[tuple[float, Colour], ...]
    """Colours at rising shares of the way."""
    way: tuple[complex, complex] | Ellipse | None
    """Along a line from start to end, or out from the centre of an ellipse to its rim. None is
    for shapes that are ellipses themselves, so that one gradient serves many."""


class Stroke(NamedTuple):
    """A line along an outline, with round ends and joins."""

    colour: Colour
    width: float


Paint = Colour | Gradient | Stroke


class Shape(NamedTuple):
    outline: Outline | Ellipse
    paint: Paint
    opacity: float = 1


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    members: tuple["Shape | Group", ...]
    """From the bottom up."""
    opacity: float = 1
    clip: Outline | None = None
    transform: Matrix | None = None


@dataclass(frozen=True, eq=False)
class Drawing:
    view: tuple[float, float, float, float]
    """The x, y, width and height of what is shown."""
    size: tuple[float, float, str]
    """How wide and high it is shown, and the unit: none for pixels."""
    frames: tuple[tuple[Group, ...], ...]
    """The layers of each frame, from the bottom up."""
    background: Colour | None = None
    durations: tuple[int, ...] = ()
    """Of an animation's frames, in milliseconds."""
    loops: int = 0
    """How often an animation plays; 0 is for ever."""
    is_stretched: bool = False
    """Whether the view has other proportions than the size, and is to fill it all the same."""
    is_precise: bool = False
    """Whether outlines must keep to their very points, as those that meet or are cut must."""
    is_labelled: bool = True
    """Whether the names of layers and groups are kept, for editors."""

    def still(self, frame: int) -> "Drawing":
        return replace(self, frames=(self.frames[frame],), durations=(), loops=0)
