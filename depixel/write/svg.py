"""Prints a Drawing as an SVG document.

It is put together as text. No user's text reaches it, its shapes can number hundreds of thousands,
and importing svgwrite would take several times as long as tracing a sprite.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import accumulate

from depixel.drawing import Drawing, Ellipse, Group, Outline, Shape
from depixel.write.paints import Definitions, paint_attributes, turning
from depixel.write.paths import number, path_data

_SVG = 'xmlns="http://www.w3.org/2000/svg"'
_INKSCAPE = 'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
_SODIPODI = 'xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd"'

_PAGE_DECIMALS = 6
"""A scale is multiplied by coordinates in the thousands, so it needs more decimals than they."""


def write_svg(drawing: Drawing) -> str:
    printer = _Printer(drawing)
    body = list(printer.body())
    namespaces = [_SVG]
    if drawing.is_labelled:
        namespaces += [_INKSCAPE, _SODIPODI] if len(drawing.frames) > 1 else [_INKSCAPE]
    width, height, unit = drawing.size
    root = (
        f'<svg {" ".join(namespaces)} viewBox="{_numbers(drawing.view)}"'
        f' width="{number(width, 4)}{unit}" height="{number(height, 4)}{unit}"'
    )
    root += ' preserveAspectRatio="none">' if drawing.is_stretched else ">"
    return "\n".join([root, *printer.definitions.markup(), *body, "</svg>\n"])


class _Printer:
    """Gives lines of markup, and gathers the definitions that they refer to."""

    def __init__(self, drawing: Drawing) -> None:
        self._drawing, self.definitions = drawing, Definitions()
        self._paths = cache(partial(path_data, relative=not drawing.is_precise))
        self._paint = cache(partial(paint_attributes, definitions=self.definitions))

    def body(self) -> Iterator[str]:
        drawing = self._drawing
        if drawing.background:
            x, y, width, height = (number(value, _PAGE_DECIMALS) for value in drawing.view)
            box = f'x="{x}" y="{y}" width="{width}" height="{height}"'
            yield f"<g{self._layer('Background')}>"
            yield f"<rect {box} {self._paint(drawing.background)}/>\n</g>"
        for index, layers in enumerate(drawing.frames):
            if is_animated := len(drawing.frames) > 1:
                yield f"<g{self._layer(f'Frame {index + 1}')}{self._hiding() if index else ''}>"
                yield _timing(index, drawing.durations, drawing.loops)
            for layer in layers:
                yield f"<g{self._layer(layer.name)}{self._effects(layer)}>"
                yield from self._members(layer)
                yield "</g>"
            if is_animated:
                yield "</g>"

    def _members(self, group: Group) -> Iterator[str]:
        for member in group.members:
            if isinstance(member, Shape):
                yield self._shape(member, self._paint(member.paint) + " ")
            else:
                yield from self._group(member)

    def _group(self, group: Group) -> Iterator[str]:
        """A paint that all its members share is stated once."""
        attributes = self._effects(group) + self._label(group.name)
        shapes = [member for member in group.members if isinstance(member, Shape)]
        if len(shapes) == len(group.members) and len({shape.paint for shape in shapes}) == 1:
            yield f"<g {self._paint(shapes[0].paint)}{attributes}>"
            yield from map(self._shape, shapes)
        else:
            yield f"<g{attributes}>"
            yield from self._members(group)
        yield "</g>"

    def _effects(self, group: Group) -> str:
        text = f' transform="matrix({_numbers(group.transform)})"' if group.transform else ""
        if group.clip:
            name = self.definitions.add("clipPath", f'<path d="{self._data(group.clip)}"/>')
            text += f' clip-path="url(#{name})"'
        return text + (f' opacity="{number(group.opacity, 4)}"' if group.opacity < 1 else "")

    def _shape(self, shape: Shape, paint: str = "") -> str:
        if shape.opacity < 1:
            paint += f'fill-opacity="{number(shape.opacity, 3)}" '
        if not isinstance(shape.outline, Ellipse):
            return f'<path {paint}d="{self._data(shape.outline)}"/>'
        centre, radii, angle = shape.outline
        x, y, across, down = map(number, (centre.real, centre.imag, *radii))
        turn = f' transform="{turning(shape.outline)}"' if angle else ""
        return f'<ellipse {paint}cx="{x}" cy="{y}" rx="{across}" ry="{down}"{turn}/>'

    def _data(self, outline: Outline) -> str:
        return self._paths(outline.among)[outline.shape]

    def _hiding(self) -> str:
        """For programs that do not animate. svgo deletes what is hidden outright, so this is an
        opacity that rounds to nothing, with a lock that keeps an editor's clicks off it."""
        return ' opacity=".001"' + ' sodipodi:insensitive="true"' * self._drawing.is_labelled

    def _label(self, name: str) -> str:
        return f' inkscape:label="{name}"' * self._drawing.is_labelled

    def _layer(self, name: str) -> str:
        return ' inkscape:groupmode="layer"' * self._drawing.is_labelled + self._label(name)


def _numbers(values: Sequence[float]) -> str:
    return " ".join(number(value, _PAGE_DECIMALS) for value in values)


def _timing(index: int, durations: Sequence[int], loops: int) -> str:
    """SMIL that shows a frame in its turn. All frames change at the same key times, so there is
    never a moment with two of them or with none."""
    times = list(accumulate(durations, initial=0))
    total = max(times[-1], 1)
    steps = [(0, "0")] * (index > 0) + [(times[index], "1")]
    steps += [(times[index + 1], "0")] * (index < len(durations) - 1)
    key_times = ";".join(f"{time / total:.6f}".rstrip("0").rstrip(".") for time, _ in steps)
    return (
        f'<animate attributeName="opacity" values="{";".join(value for _, value in steps)}"'
        f' keyTimes="{key_times}" calcMode="discrete" dur="{total}ms"'
        f' repeatCount="{loops or "indefinite"}" fill="freeze"/>'
    )
