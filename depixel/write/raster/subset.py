"""The part of SVG that depixel writes, as it stands after Inkscape has saved it too.

Cairo draws a file that keeps to this, and resvg any other.
"""

import re

from depixel.write.grammar import NUMBER
from depixel.write.parse import Element, line_of, quote
from depixel.write.raster.document import by_id, declared, link_of, name_of

_NUMBER = rf"(?!\+){NUMBER}"
_SIZE = f"(?!-){_NUMBER}"
_SHARE = r"1(\.0+)?|0|0?\.[0-9]+"
_COLOUR = "#[0-9a-fA-F]{6}"
_LINK = r"url\(#([\w.-]+)\)"
_NEXT = f"(?:, ?| ){_NUMBER}"
_TRANSFORM = (
    rf"(?:(?:matrix\({_NUMBER}(?:{_NEXT}){{5}}|(?:translate|scale)\({_NUMBER}(?:{_NEXT})?"
    rf"|rotate\({_NUMBER}(?:{_NEXT}{_NEXT})?)\) ?)*"
)

_PROPERTIES = {
    "fill": f"none|{_COLOUR}|{_LINK}",
    "stroke": f"none|{_COLOUR}",
    "stop-color": _COLOUR,
    **dict.fromkeys(("opacity", "fill-opacity", "stroke-opacity", "stop-opacity"), _SHARE),
    "fill-rule": "nonzero|evenodd",
    "stroke-width": f"{_SIZE}(px)?",
    "stroke-linecap": "butt|round|square",
    "stroke-linejoin": "miter|round|bevel",
    "stroke-miterlimit": _SIZE,
    "display": "none|inline",
    "visibility": "visible|hidden",
    # Inkscape spells these out when they do nothing.
    **dict.fromkeys(("stroke-dasharray", "marker", "vector-effect", "-inkscape-stroke"), "none"),
    **dict.fromkeys(("paint-order", "mix-blend-mode", "font-variation-settings"), "normal"),
    "stroke-dashoffset": _NUMBER,
}
"""The values that any element may have."""

_INERT = re.compile(
    r"\{(?!http://www.w3.org/1999/xlink}).*|id|class|version|baseProfile|(aria|data)-.*"
)
"""Names and editors' notes."""

_HREF = dict.fromkeys(("href", "{http://www.w3.org/1999/xlink}href"), "#.+")
_PLACED = {"transform": _TRANSFORM}
_GROUP = {**_PLACED, "clip-path": f"none|{_LINK}"}
_GRADIENT = {**_HREF, "gradientUnits": "userSpaceOnUse", "gradientTransform": _TRANSFORM}
_RADIUS = {"r": f"(?=[0.]*[1-9]){_NUMBER}"}

_ELEMENTS = {
    "svg": {
        **dict.fromkeys(("x", "y", "width", "height", "viewBox", "overflow"), ".*"),
        "preserveAspectRatio": "none|xMidYMid( meet)?",
    },
    "defs": {},
    "g": _GROUP,
    "use": {**_GROUP, **_HREF},
    "path": {**_PLACED, "d": "[^Aa]*"},
    "rect": {**_PLACED, "x": _NUMBER, "y": _NUMBER, "width": _SIZE, "height": _SIZE},
    "ellipse": {**_PLACED, "cx": _NUMBER, "cy": _NUMBER, "rx": _SIZE, "ry": _SIZE},
    "clipPath": {"clipPathUnits": "userSpaceOnUse"},
    "linearGradient": _GRADIENT | dict.fromkeys(("x1", "y1", "x2", "y2"), _NUMBER),
    "radialGradient": _GRADIENT | dict.fromkeys(("cx", "cy", "fx", "fy"), _NUMBER) | _RADIUS,
    "stop": {"offset": _SHARE},
}
"""The elements, each with its own attributes."""

_FRAME_TIMING = "animate", "set"
"""Both renderers pass over these, and draw an animation's first frame."""


def foreign_part(root: Element) -> str | None:
    """Names the first thing in a prepared SVG that depixel does not write, if there is one."""
    originals = by_id(root)
    for element in root.iter("*"):
        if name_of(element) in _FRAME_TIMING:
            continue
        if thing := _foreign_markup(element) or _foreign_use(element, originals):
            return f"{thing} on line {line_of(element)}"
    return None


def _foreign_markup(element: Element) -> str | None:
    own = _ELEMENTS.get(name_of(element))
    if own is None:
        return f"<{name_of(element)}>"
    for name, value in declared(element).items():
        # In a style, an element's own attributes mean something else, or nothing.
        pattern = own.get(name) if value == element.get(name) else None
        if pattern := pattern or _PROPERTIES.get(name):
            if not re.fullmatch(pattern, value):
                return f"{name}={quote(value)}"
        elif not _INERT.fullmatch(name):
            return f"{name}={quote(value)}"
    return None


def _foreign_use(element: Element, originals: dict[str | None, Element]) -> str | None:
    """Elements that depixel writes, but put together as it never does and CairoSVG gets wrong."""
    name = name_of(element)
    if name == "clipPath" and [name_of(part) for part in element.findall("*")] != ["path"]:
        return "a <clipPath> that is not one path"
    if name == "ellipse" and not (element.get("rx") and element.get("ry")):
        return "an <ellipse> with one radius"
    if name == "use" and link_of(element) not in originals:
        return "a <use> of nothing"
    if (
        name == "svg"
        and element.getparent() is not None
        and element.findall("*") != element.findall("{*}defs")
    ):
        return "an inner <svg> with more than definitions"
    link = re.fullmatch(_LINK, declared(element).get("fill", ""))
    if link and (gradient := originals.get(link[1])) is not None:
        fits_box = not gradient.get("gradientUnits") and not link_of(gradient)
        if fits_box and list(element.iter("{*}path", "{*}use")):
            return "a gradient that is fitted to a path's box"
    return None
