"""A Drawing for each colour, for vinyl and screen printing."""

from dataclasses import replace

from depixel.drawing import Drawing, Gradient, Group, Shape, Stroke

Ink = tuple[int, int, int]
"""A colour at any opacity, so that a soft shadow needs just one file."""


def separated(drawing: Drawing) -> dict[Ink, Drawing]:
    """Each colour's shapes and strokes on the whole page, in the order of painting."""
    sheets: dict[Ink, list[list[Group]]] = {}
    for frame, layers in enumerate(drawing.frames):
        for layer in layers:
            for colour, members in _by_colour(layer).items():
                frames = sheets.setdefault(colour, [[] for _ in drawing.frames])
                frames[frame].append(replace(layer, members=tuple(members)))
    return {
        colour: replace(drawing, frames=tuple(map(tuple, frames)))
        for colour, frames in sheets.items()
    }


def _by_colour(group: Group) -> dict[Ink, list[Shape | Group]]:
    """Its shapes, out of all their groups but those that clip or move them."""
    found: dict[Ink, list[Shape | Group]] = {}
    for member in group.members:
        if isinstance(member, Group):
            for colour, inner in _by_colour(member).items():
                whole = [replace(member, members=tuple(inner))]
                found.setdefault(colour, []).extend(
                    whole if member.clip or member.transform else inner
                )
        elif isinstance(member, Shape):
            assert not isinstance(member.paint, Gradient), "Options refuses shading here"
            rgba = member.paint.colour if isinstance(member.paint, Stroke) else member.paint
            found.setdefault(rgba[:3], []).append(member)
    return found
