"""Put a drawing exactly where an <image> was.

<g id transform clip-path style ...>    all that the image had, so clones and clips still fit
  <g transform="matrix(...)">           from art pixels to the image's rectangle
    the drawing
"""

import re
from itertools import count
from typing import NamedTuple

from lxml import etree

from depixel.errors import InputError
from depixel.scene import Page
from depixel.write.grammar import NUMBER
from depixel.write.parse import SVG, Element, length, quote, view_box

XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
_INKSCAPE = "{http://www.inkscape.org/namespaces/inkscape}"

_OF_IMAGES = {"x", "y", "width", "height", "preserveAspectRatio", "href", "absref", "svg-dpi"}
_OF_PAGES = {"width", "height", "viewBox", "preserveAspectRatio"}

_UNSTYLED = {
    "fill": "#000",
    "fill-opacity": "1",
    "fill-rule": "nonzero",
    "stroke": "none",
    "stroke-opacity": "1",
    "stroke-dasharray": "none",
}
"""An image ignores the paint that it and its groups have, but shapes would inherit it."""

_SHARES = {"Min": 0.0, "Mid": 0.5, "Max": 1.0}


class Traced(NamedTuple):
    root: Element
    page: Page
    remarks: tuple[str, ...]


def place(traced: Traced, image: Element) -> None:
    """The image becomes a group that holds the drawing."""
    box = _box(image, traced.page.size)
    matrix, overflows = _fitted(traced.page, box, image.get("preserveAspectRatio", ""))
    prefix = _free_prefix(image)
    _rename(traced.root, prefix)
    # Among the document's own definitions, gradients outlast whatever is done to the group.
    for holder in traced.root.findall("{*}defs"):
        root = image.getroottree().getroot()
        defs = next(root.iterfind("{*}defs"), None)
        (_child(root, "defs", {}) if defs is None else defs).extend(holder.findall("*/*/*"))
        traced.root.remove(holder)
    image.tag = f"{{{SVG}}}g"
    for name in image.keys():  # noqa: SIM118, as an element is no dict
        if etree.QName(name).localname in _OF_IMAGES:
            del image.attrib[name]
    holder = image
    if overflows:
        clip = _child(image, "clipPath", {"id": f"{prefix}frame"})
        _child(clip, "rect", dict(zip(("x", "y", "width", "height"), map(repr, box), strict=True)))
        holder = _child(image, "g", {"clip-path": f"url(#{prefix}frame)"})
    own = {str(name): str(value) for name, value in traced.root.items() if name not in _OF_PAGES}
    group = _child(holder, "g", _UNSTYLED | own | {"transform": matrix})
    group.set(f"{_INKSCAPE}label", "Traced")
    # Inkscape shows whatever a script prints in a box, which would interrupt each preview.
    if traced.remarks:
        _child(group, "desc", {}).text = "\n".join(traced.remarks)
    group.extend(traced.root)
    # A layer inside a group would keep a click from selecting the whole.
    etree.strip_attributes(group, f"{_INKSCAPE}groupmode")


def serialized(root: Element) -> bytes:
    return etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True)


def _child(parent: Element, name: str, attributes: dict[str, str]) -> Element:
    return etree.SubElement(parent, f"{{{SVG}}}{name}", attributes)


def _box(image: Element, size: tuple[float, float]) -> tuple[float, float, float, float]:
    """x, y, width and height. A side that is left out follows from the picture's own size."""
    x, y, width, height = (_distance(image, name) for name in ("x", "y", "width", "height"))
    if width is None:
        width = size[0] if height is None else height * size[0] / size[1]
    if height is None:
        height = width * size[1] / size[0]
    if min(width, height) <= 0:
        raise InputError("the image has no size")
    return x or 0, y or 0, width, height


def _distance(image: Element, name: str) -> float | None:
    """An attribute in the image's user units."""
    text = image.get(name, "auto").strip().lower()
    if text in ("auto", ""):
        return None
    if match := re.fullmatch(f"({NUMBER})([a-z]*|%)", text):
        if match[2] == "%":
            unit = _viewport(image, 1 if name in ("y", "height") else 0) / 100
        else:
            unit = length(etree.Element("unit", width=f"1{match[2]}"), "width") or 0
        if unit:
            return float(match[1]) * unit
    raise InputError(f"the image's {name} is {quote(text)}; move it once, so that it gets a number")


def _viewport(image: Element, axis: int) -> float:
    svg = next(image.iterancestors(f"{{{SVG}}}svg"))
    view = view_box(svg)
    return view[2 + axis] if view else length(svg, ("width", "height")[axis]) or 0


def _fitted(page: Page, box: tuple[float, float, float, float], aspect: str) -> tuple[str, bool]:
    """The transform from the page to the box by preserveAspectRatio, and whether it overflows."""
    x, y, width, height = box
    if "none" not in aspect:
        scale = (max if "slice" in aspect else min)(width / page.size[0], height / page.size[1])
        match = re.search("x(Min|Mid|Max)Y(Min|Mid|Max)", aspect)
        across, down = (_SHARES[word] for word in (match.groups() if match else ("Mid", "Mid")))
        width, height = scale * page.size[0], scale * page.size[1]
        x, y = x + across * (box[2] - width), y + down * (box[3] - height)
    left, top, wide, high = page.view
    a, d = width / wide, height / high
    numbers = ",".join(f"{value:.9g}" for value in (a, 0, 0, d, x - a * left, y - d * top))
    return f"matrix({numbers})", max(width / box[2], height / box[3]) > 1 + 1e-9


def _free_prefix(image: Element) -> str:
    taken = [element.get("id", "") for element in image.getroottree().iter("{*}*")]
    prefixes = (f"depixel{number}-" for number in count(1))
    return next(p for p in prefixes if not any(name.startswith(p) for name in taken))


def _rename(drawing: Element, prefix: str) -> None:
    """Lead the drawing's ids with a prefix, so that they clash with none in the document."""
    for element in drawing.iter("{*}*"):
        for name, value in element.items():
            text = str(value).replace("url(#", f"url(#{prefix}")
            if name == "id":
                text = prefix + text
            elif name in ("href", XLINK_HREF):
                text = text.replace("#", f"#{prefix}", 1)
            element.set(name, text)
