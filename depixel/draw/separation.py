"""A Drawing for each colour, for vinyl and screen printing."""

from collections.abc import Iterator
from dataclasses import replace

from depixel.drawing import Colour, Drawing, Gradient, Group, Shape, Stroke


def separated(drawing: Drawing) -> dict[Colour, Drawing]:
    """Each colour's shapes and strokes on the whole page, in the order of painting."""
    sheets: dict[Colour, list[list[Group]]] = {}
    for frame, layers in enumerate(drawing.frames):
        for layer in layers:
            by_colour: dict[Colour, list[Shape]] = {}
            for shape in _shapes(layer):
                assert not isinstance(shape.paint, Gradient), "Options refuses shading here"
                colour = shape.paint.colour if isinstance(shape.paint, Stroke) else shape.paint
                by_colour.setdefault(colour, []).append(shape)
            for colour, shapes in by_colour.items():
                frames = sheets.setdefault(colour, [[] for _ in drawing.frames])
                frames[frame].append(replace(layer, members=tuple(shapes)))
    return {
        colour: replace(drawing, frames=tuple(map(tuple, frames)))
        for colour, frames in sheets.items()
    }


def _shapes(group: Group) -> Iterator[Shape]:
    for member in group.members:
        if isinstance(member, Group):
            yield from _shapes(member)
        elif isinstance(member, Shape):
            yield member
