"""Paints as SVG attributes, and the definitions that those refer to."""

import hashlib

from depixel.colour import hex_of
from depixel.drawing import Colour, Ellipse, Gradient, Paint, Stroke
from depixel.write.paths import number


class Definitions(dict[str, str]):
    """The markup of each gradient and clip, by its id."""

    def add(self, tag: str, content: str, attributes: str = "") -> str:
        name = _id_of(attributes + content)
        self[name] = f'<{tag} id="{name}"{attributes}>{content}</{tag}>'
        return name

    def markup(self) -> list[str]:
        # svgo renames ids to a, b, c, so two pictures on a page would take each other's gradients.
        # It spares those in an <svg> that has an id and nothing but definitions.
        opening = f'<defs><svg id="{_id_of("".join(self))}"><defs>'
        return [opening, *self.values(), "</defs></svg></defs>"] if self else []


def _id_of(content: str) -> str:
    """Pictures on one page can share such an id only if it means the same in both."""
    return "c" + hashlib.sha256(content.encode()).hexdigest()[:12]


def paint_attributes(paint: Paint, definitions: Definitions) -> str:
    if isinstance(paint, Stroke):
        return (
            f'fill="none" {_colour(paint.colour, "stroke", "stroke-opacity")}'
            f' stroke-width="{number(paint.width, 4)}" stroke-linecap="round"'
            ' stroke-linejoin="round"'
        )
    if isinstance(paint, Gradient):
        return f'fill="url(#{_gradient(paint, definitions)})"'
    return _colour(paint, "fill", "fill-opacity")


def turning(ellipse: Ellipse) -> str:
    centre = ellipse.centre
    return f"rotate({number(ellipse.angle, 1)} {number(centre.real)} {number(centre.imag)})"


def _colour(colour: Colour, name: str, opacity: str) -> str:
    """Three decimals tell all 256 alphas apart."""
    alpha = f' {opacity}="{number(colour[3] / 255, 3)}"' if colour[3] < 255 else ""
    return f'{name}="{hex_of(colour)}"{alpha}'


def _gradient(gradient: Gradient, definitions: Definitions) -> str:
    stops = "".join(
        f'<stop offset="{number(share, 3)}" {_colour(colour, "stop-color", "stop-opacity")}/>'
        for share, colour in gradient.stops
    )
    way, on_page = gradient.way, ' gradientUnits="userSpaceOnUse"'
    if way is None:
        return definitions.add("radialGradient", stops)
    if isinstance(way, Ellipse):
        x, y, (long, short) = number(way.centre.real), number(way.centre.imag), way.radii
        placing = f"translate({x} {y}) rotate({number(way.angle, 1)})"
        placing += f" scale(1 {number(short / long, 3)})"
        circle = f' cx="0" cy="0" r="{number(long)}" gradientTransform="{placing}"'
        return definitions.add("radialGradient", stops, on_page + circle)
    ends = "".join(
        f' x{n}="{number(end.real)}" y{n}="{number(end.imag)}"' for n, end in enumerate(way, 1)
    )
    return definitions.add("linearGradient", stops, on_page + ends)
