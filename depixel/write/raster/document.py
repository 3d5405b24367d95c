"""An SVG's size in pixels, and the SVG made ready to be drawn at a size."""

import math
import re

from lxml import etree

from depixel.errors import InputError
from depixel.write.grammar import NUMBER
from depixel.write.parse import SVG, Element, length, parse_svg, view_box

_BARE_H = re.compile("h(?=[A-Za-z]|$)")
"""depixel 0.1 wrote a step of no length so, in smooth shading."""

_LATER_FRAME = re.compile(r"0?\.001")
"""The opacity of an animation's frames after the first. It shows nothing, but costs as much."""


def asked_size(
    svg: str | bytes, *, upscale: float | None = None, width: int | None = None
) -> tuple[float, float]:
    """The width and height in CSS pixels at which to draw an SVG.

    That is its viewBox times `upscale`, or `width` and a height in proportion, or with neither
    its own size.
    """
    root = parse_svg(svg)
    across, down = _own_size(root)
    if upscale is not None:
        across, down = (side * upscale for side in _view(root)[2:])
    elif width is not None:
        across, down = width, width * down / across
    if not math.isfinite(across + down):
        raise InputError("the SVG is too large to draw")
    return across, down


def natural_size(
    svg: str | bytes, *, upscale: float | None = None, width: int | None = None
) -> tuple[int, int]:
    """The asked size in whole pixels."""
    across, down = asked_size(svg, upscale=upscale, width=width)
    return max(1, round(across)), max(1, round(down))


def prepared(svg: str | bytes, size: tuple[float, float], thinnest: float = 0) -> Element:
    """The SVG without editors' notes, and with a root that fills any viewport of this shape.

    No stroke is left thinner than `thinnest`, in the units of `size`.
    """
    root = parse_svg(svg)
    view = _view(root)
    notes = {element.tag for element in root.iterdescendants("*") if "}" in name_of(element)}
    etree.strip_elements(root, "{*}title", "{*}desc", "{*}metadata", *notes, with_tail=False)
    for path in root.iterfind(".//{*}path[@d]"):
        path.set("d", _BARE_H.sub("", path.get("d", "")))
    for layer in root.iterfind("{*}g"):
        if _LATER_FRAME.fullmatch(declared(layer).get("opacity", "")):
            _restyle(layer, "display:none")
    if thinnest:
        _widen_strokes(root, thinnest / min(size[0] / view[2], size[1] / view[3]))
    root.set("viewBox", " ".join(map(str, view)))
    for name, value in ("x", "0"), ("y", "0"), ("width", "100%"), ("height", "100%"):
        root.set(name, value)
    root.set("overflow", "visible")  # the page's edge is clip enough
    # A margin of less than a pixel would only make the edge of an opaque picture translucent.
    if abs(size[0] * view[3] - size[1] * view[2]) < max(view[2:]):
        root.set("preserveAspectRatio", "none")
    return root


def name_of(element: Element) -> str:
    """An SVG element's plain name. That of any other keeps its {namespace}."""
    return element.tag.removeprefix(f"{{{SVG}}}")


def declared(element: Element) -> dict[str, str]:
    """An element's attributes, with what its `style` says in place of that."""
    values = {str(name): str(value) for name, value in element.items()}
    for declaration in filter(str.strip, values.pop("style", "").split(";")):
        name, _, value = declaration.partition(":")
        values[name.strip()] = value.strip()
    return values


def link_of(element: Element) -> str:
    """The id that an element's href names, or else nothing."""
    address = element.get("href") or element.get("{http://www.w3.org/1999/xlink}href", "")
    return address[1:] if address.startswith("#") else ""


def by_id(root: Element) -> dict[str | None, Element]:
    """Where two elements have one id, the first counts."""
    return {element.get("id"): element for element in reversed(root.findall(".//*[@id]"))}


def _restyle(element: Element, declaration: str) -> None:
    element.set("style", f"{element.get('style', '')};{declaration}".strip(";"))


def _widen_strokes(root: Element, thinnest: float) -> None:
    originals, waiting = by_id(root), [(root, thinnest)]
    while waiting:
        element, thinnest = waiting.pop()
        thinnest /= _enlargement(element.get("transform", "")) or 1
        width = re.fullmatch(f"({NUMBER})(px)?", declared(element).get("stroke-width", ""))
        if width and 0 < float(width[1]) < thinnest:
            _restyle(element, f"stroke-width:{thinnest:f}")
        # A definition is as large as the <use> that shows it.
        shown = [originals.pop(link_of(element))] if link_of(element) in originals else []
        shown += (child for child in element.iterchildren("*") if name_of(child) != "defs")
        waiting += ((child, thinnest) for child in shown)


def _enlargement(transform: str) -> float:
    area = 1.0
    for name, text in re.findall(r"(matrix|scale)\s*\(([^)]*)", transform):
        values = [float(number) for number in re.findall(NUMBER, text)]
        if name == "matrix" and len(values) == 6:
            area *= values[0] * values[3] - values[1] * values[2]
        elif name == "scale" and values:
            area *= values[0] * values[-1]
    return math.sqrt(abs(area))


def _own_size(root: Element) -> tuple[float, float]:
    """What width and height leave open follows from the viewBox."""
    width, height, view = length(root, "width"), length(root, "height"), view_box(root)
    if width and height:
        return width, height
    if view is None:
        raise InputError("the SVG has no size: give it a viewBox, or a width and a height")
    scale = width / view[2] if width else height / view[3] if height else 1
    return view[2] * scale, view[3] * scale


def _view(root: Element) -> tuple[float, float, float, float]:
    return view_box(root) or (0, 0, *_own_size(root))
