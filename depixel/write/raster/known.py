"""What is known to be drawn rightly. Whatever else an SVG shows is named in a warning.

The tables describe a normalized SVG. An entry belongs here only with a case in
tests/raster/test_known.py, on which a browser agrees.
"""

import re
from collections.abc import Iterator

from depixel.write.grammar import path_fault, points_fault
from depixel.write.parse import NUMBER, Element, line_of, parse, quote
from depixel.write.raster.normalize import Doubt, name_of, normalize

_ANY = "(?s:.*)"
_NUMBER = rf"(?!\+){NUMBER}"
_COMMA = r"(?:\s*,\s*|\s+|(?=-))"
_LENGTH = f"{_NUMBER}(?:px|pt|pc|mm|cm|in|%)?"
_SIZE = f"(?!-){_LENGTH}"
_DASH = rf"(?=[\d.]*[1-9]){_LENGTH}"  # Cairo draws a dash of no length in its own way
_SHARE = f"{_NUMBER}%?"
_COLOUR = r"#[0-9a-fA-F]{6}|rgba\(\d+,\d+,\d+,[\d.]+\)"
_LINK = r"""url\(["']?#([^"')]+)["']?\)"""
_PAINT = f"{_COLOUR}|none|currentColor|{_LINK}"
_RATIO = "none|x(Min|Mid|Max)Y(Min|Mid|Max)( meet| slice)?"
_MORE = f"(?:{_COMMA}{_NUMBER})"
_TRANSFORM = (
    rf"(?:(?:matrix\(\s*{_NUMBER}{_MORE}{{5}}|(?:translate|scale)\(\s*{_NUMBER}{_MORE}?"
    rf"|rotate\(\s*{_NUMBER}(?:{_MORE}{{2}})?|skew[XY]\(\s*{_NUMBER})\s*\)[\s,]*)*"
)

_PROPERTIES = {
    **dict.fromkeys(("fill", "stroke"), _PAINT),
    **dict.fromkeys(("color", "stop-color"), _COLOUR),
    **dict.fromkeys(("opacity", "fill-opacity", "stroke-opacity", "stop-opacity"), _NUMBER),
    "fill-rule": "nonzero|evenodd",
    "stroke-width": _SIZE,
    "stroke-linecap": "butt|round|square",
    "stroke-linejoin": "miter|round|bevel",
    "stroke-miterlimit": _NUMBER,
    "stroke-dasharray": f"none|{_DASH}(?:{_COMMA}{_DASH})*",
    "stroke-dashoffset": _LENGTH,
    "paint-order": r"normal|(?:(?:fill|stroke|markers)\b\s*)+",
    "clip-path": f"none|{_LINK}",
    "clip-rule": "nonzero|evenodd",
    "display": "none|inline|block",
    "visibility": "visible|hidden",
    "image-rendering": "auto|optimizeSpeed|optimizeQuality",
    # Editors write these out at their defaults.
    **dict.fromkeys(("marker", "marker-start", "marker-mid", "marker-end"), "none"),
    **dict.fromkeys(("filter", "mask", "vector-effect"), "none"),
    "mix-blend-mode": "normal",
    "color-interpolation": "auto|sRGB",
}
"""The values that are right on any element."""

_INERT = re.compile(
    r"\{.*|id|class|lang|role|tabindex|focusable|version|baseProfile|target|(aria|data)-.*"
    r"|(font|text|shape|solid|flood|word|letter|line|white|writing|inline|block)(-.*)?|.*baseline.*"
    r"|direction|unicode-bidi|color-rendering|color-interpolation-filters|lighting-color"
    r"|enable-background|isolation|overflow|cursor|pointer-events"
)
"""Names, editors' notes, hints, and properties that act only on what is warned of anyway."""

_PLACED = {"transform": _TRANSFORM}
_BOX = {**_PLACED, "x": _LENGTH, "y": _LENGTH, "width": _SIZE, "height": _SIZE}
_GRADIENT = {
    "gradientUnits": "userSpaceOnUse|objectBoundingBox",
    "gradientTransform": _TRANSFORM,
    "spreadMethod": "pad|reflect|repeat",
}
_ENDS = dict.fromkeys(("x1", "y1", "x2", "y2"), _LENGTH)

_SHAPES = {
    "path": {**_PLACED, "d": _ANY},
    "rect": {**_BOX, "rx": _SIZE, "ry": _SIZE},
    "circle": {**_PLACED, "cx": _LENGTH, "cy": _LENGTH, "r": _SIZE},
    "ellipse": {**_PLACED, "cx": _LENGTH, "cy": _LENGTH, "rx": _SIZE, "ry": _SIZE},
    "line": {**_PLACED, **_ENDS},
    **{name: {**_PLACED, "points": _ANY} for name in ("polygon", "polyline")},
}
_ELEMENTS = {
    **_SHAPES,
    "g": _PLACED,
    "use": {**_BOX, "href": "#.*"},
    "image": {**_BOX, "href": f"data:image/(png|jpeg);{_ANY}", "preserveAspectRatio": _RATIO},
    "clipPath": {**_PLACED, "clipPathUnits": "userSpaceOnUse"},
    "linearGradient": {**_GRADIENT, **_ENDS},
    "radialGradient": {**_GRADIENT, **dict.fromkeys(("cx", "cy", "fx", "fy"), _LENGTH), "r": _SIZE},
    "stop": {"offset": _SHARE},
}
"""The elements, each with its own attributes."""

_ROOT = {
    **dict.fromkeys(("x", "y", "width", "height", "viewBox"), _ANY),
    "preserveAspectRatio": _RATIO,
    "clip-path": "none",
}

_DEFINITIONS = {
    *("defs", "symbol", "clipPath", "mask", "marker", "pattern", "filter"),
    *("linearGradient", "radialGradient"),
}
"""Elements that show only where something refers to them."""


def doubts(svg: str | bytes) -> list[str]:
    """A warning for each kind of thing in an SVG that may not be drawn as a browser draws it."""
    root = parse(svg).root
    found = normalize(root)
    by_id = {element.get("id"): element for element in reversed(root.findall(".//*[@id]"))}
    waiting, seen = [root], set()
    while waiting:
        element = waiting.pop()
        if element in seen or element.get("display") == "none":
            continue
        seen.add(element)
        known = _ROOT if element is root else _ELEMENTS.get(name_of(element))
        if known is not None:
            found += ((element, name) for name in _unknown_attributes(element, known))
            found += ((element, name) for name in _unknown_uses(element))
            children = element.iterchildren("*")
            waiting += (child for child in children if name_of(child) not in _DEFINITIONS)
            waiting += (by_id[name] for name in _references(element) if name in by_id)
        elif not _shows_frames(element):
            found.append((element, f"<{name_of(element)}>"))
    if not any(name_of(element) in _SHAPES for element in seen):
        found += ((symbol, "<symbol>") for symbol in root.iter("{*}symbol"))
    return _worded(found)


def _unknown_attributes(element: Element, known: dict[str, str]) -> Iterator[str]:
    for name, value in _attributes(element):
        pattern = known.get(name) or _PROPERTIES.get(name)
        if pattern is None and _INERT.fullmatch(name):
            continue
        if pattern is None or not (value == "inherit" or re.fullmatch(pattern, value)):
            yield f"{name}={quote(value)}"


def _unknown_uses(element: Element) -> Iterator[str]:
    """Known elements and attributes that are put together in a way that is not known."""
    name = name_of(element)
    if name == "path" and (fault := path_fault(element.get("d", ""))):
        yield f"invalid path data ({fault.cause})"
    if points_fault(element.get("points", "")):
        yield "invalid points"
    if name == "ellipse" and ("rx" in element.attrib) != ("ry" in element.attrib):
        yield "an <ellipse> with one radius"
    if name == "image" and _inherited(element, "image-rendering") != "optimizeSpeed":
        yield "the edge of a smoothed <image>"
    if name == "image" and not (element.get("width") and element.get("height")):
        yield "an <image> without a size"
    if name == "clipPath":
        # CairoSVG joins the shapes into one path, where opposite windings cancel.
        shapes = element.findall("*")
        if len(shapes) != 1 or name_of(shapes[0]) not in (*_SHAPES, "use"):
            yield "a <clipPath> that is not one shape"
        for part in element, *shapes:
            if part.get("clip-path", "none") != "none":
                yield "a clip-path within a <clipPath>"
            if re.search(r"scale\([^)]*(?<![\d.])0(?![\d.])", part.get("transform", "")):
                yield "scale(0) within a <clipPath>"
            if _inherited(part, "clip-rule") == "evenodd":
                yield 'clip-rule="evenodd"'


def _shows_frames(element: Element) -> bool:
    """Whether it is the timing of one of depixel's animations, whose first frame is drawn."""
    return name_of(element) == "animate" and element.get("attributeName") == "display"


def _attributes(element: Element) -> list[tuple[str, str]]:
    return [(str(name), str(value)) for name, value in element.items()]


def _references(element: Element) -> Iterator[str]:
    for name, value in _attributes(element):
        if name == "href":
            yield value[1:]
        elif name in ("fill", "stroke", "clip-path") and (link := re.match(_LINK, value)):
            yield link[1]


def _inherited(element: Element, name: str) -> str | None:
    values = (holder.get(name) for holder in (element, *element.iterancestors()))
    return next((value for value in values if value not in (None, "inherit")), None)


def _worded(found: list[Doubt]) -> list[str]:
    """One line for each name, where it first occurs, whatever its values."""
    first: dict[str, str] = {}
    for element, thing in sorted(found, key=lambda doubt: line_of(doubt[0])):
        warning = f"line {line_of(element)}: {thing} may be drawn wrongly or left out"
        first.setdefault(thing.partition("=")[0], warning)
    return list(first.values())
