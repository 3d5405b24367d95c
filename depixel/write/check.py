"""Holds an SVG to the portable contract: one file of plain shapes that looks the same anywhere."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from lxml import etree

from depixel.write.grammar import path_fault, points_fault
from depixel.write.parse import (
    SVG,
    BrokenSvgError,
    Element,
    length,
    line_of,
    parse_svg,
    quote,
    view_box,
)

KB = 1000
"""Bytes. The smaller of the two meanings, so that a file that passes is within both."""

MAX_KB = 300
"""The contract's default: room for any sprite, and still light on a web page."""

_XHTML = "http://www.w3.org/1999/xhtml"

_FORBIDDEN = {
    **dict.fromkeys(("text", "flowRoot"), "text depends on installed fonts; convert it to paths"),
    **dict.fromkeys(("image", "feImage"), "an image is not a vector shape"),
    "foreignObject": "only browsers draw foreign content",
    **dict.fromkeys(("script", "handler"), "scripts are not allowed"),
    **dict.fromkeys(("meshgradient", "meshGradient"), "browsers do not draw mesh gradients"),
    "filter": "filters are not allowed",
    **dict.fromkeys(("title", "desc", "metadata"), "title, desc and metadata are not allowed"),
}
"""Elements outside the contract, with the reason."""

_GRADIENTS = "linearGradient", "radialGradient"

_LINKS = {"href", "src", "base"}
"""Attributes whose whole value is an address, in any namespace."""

_GEOMETRY = {"d": ("path data", path_fault), "points": ("points", points_fault)}
"""Attributes with a grammar of their own: what a message calls each, and its check."""

_LABEL = re.compile(r"id|class|d|aria-.*|data-.*|\{.*")
"""Attributes that hold names, geometry or an editor's notes, and never CSS."""

_CSS_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*'|url\([^)]*\)?)|/\*.*?(?:\*/|\Z)""", re.S | re.I)
_CSS_ESCAPE = re.compile(r"\\(?:([0-9a-fA-F]{1,6})\s?|(.))")
_CSS_ADDRESS = re.compile(
    r"""(?:\burl\(|(?:@import|image-set\()\s*(?=["']))\s*["']?\s*([^"')]*)""", re.I
)
_CSS_FILTER = re.compile(r"(?<![\w.#-])(?:-\w+-|backdrop-)?filter\s*:(?!\s*none\b)", re.I)
_CSS_FORBIDDEN = {
    _CSS_FILTER: _FORBIDDEN["filter"],
    re.compile(r"-gradient\(", re.I): "only browsers draw a CSS gradient",
}


class Breach(NamedTuple):
    """One way in which a file breaks the contract. Lines count from 1."""

    line: int
    message: str


def check(
    data: bytes, *, max_kb: float = MAX_KB, canvas: int | None = None, flat: bool = False
) -> list[Breach]:
    """Every breach in an SVG file, in order of line.

    With `canvas`, it must be that square. If it is to be `flat`, it may have no gradients.
    """
    breaches = []
    if len(data) > max_kb * KB:
        message = f"the file has {len(data)} bytes, more than the {max_kb:g} KB allowed"
        breaches.append(Breach(1, message))
    try:
        root = parse_svg(data)
    except BrokenSvgError as error:
        return [*breaches, Breach(error.line, error.cause)]
    breaches += _prolog(root)
    breaches += (Breach(line_of(root), said) for said in _root(root, canvas))
    for element in root.iter(etree.Element):
        line = line_of(element)
        breaches += (Breach(line, said) for said in _element(element, flat))
        if etree.QName(element).localname == "style":
            css = "".join(map(str, element.itertext()))
            breaches += (Breach(line + lines_before, said) for lines_before, said in _css(css))
    return sorted(breaches, key=lambda breach: breach.line)


def _prolog(root: Element) -> Iterator[Breach]:
    document: Any = root.getroottree()
    # lxml tells of no declaration but by writing it out: one of an attribute's default, for one.
    doctype = etree.tostring(document).partition(etree.tostring(root))[0]
    if document.docinfo.system_url or re.search(rb"<!(ATTLIST|ELEMENT|NOTATION)", doctype):
        yield Breach(1, "not standalone: the DOCTYPE brings in a DTD; remove it")
    for link in document.xpath("//processing-instruction('xml-stylesheet')"):
        yield Breach(line_of(link), "not standalone: it links to a style sheet")


def _root(root: Element, canvas: int | None) -> Iterator[str]:
    def fault(name: str, wanted: str) -> str:
        value = root.nsmap.get(None) if name == "xmlns" else root.get(name)
        found = f"<svg> has no {name}" if value is None else f"{name} is {quote(value)}"
        return f"{found}; it must be {wanted}"

    if root.nsmap.get(None) != SVG or etree.QName(root).namespace != SVG:
        yield fault("xmlns", f'"{SVG}"')
    if canvas is not None and view_box(root) != (0, 0, canvas, canvas):
        yield fault("viewBox", f'"0 0 {canvas} {canvas}"')
    elif view_box(root) is None:
        yield fault("viewBox", "four numbers: x, y, and a positive width and height")
    width, height = length(root, "width"), length(root, "height")
    for name, value in ("width", width), ("height", height):
        if value is None:
            yield fault(name, "a positive length, such as 256 or 80mm")
    if canvas is not None and width and height and width != height:
        yield fault("height", "the same as the width, for a square canvas")


def _element(element: Element, flat: bool) -> Iterator[str]:
    namespace, name = etree.QName(element).namespace, etree.QName(element).localname
    if namespace == _XHTML:
        yield f"<{name}>: HTML is not allowed"
    elif namespace in (SVG, None) and name in _FORBIDDEN:
        yield f"<{name}>: {_FORBIDDEN[name]}"
    elif flat and name in _GRADIENTS:
        yield f"<{name}>: gradients are not allowed; use flat fills"
    for key, value in element.items():
        yield from _attribute(str(key), str(value))
    # An animation gives its target the values that it lists.
    if target := element.get("attributeName", "").strip():
        values = ";".join(filter(None, map(element.get, ("from", "to", "by", "values"))))
        messages = (said for value in values.split(";") for said in _meaning(target, value))
        yield from dict.fromkeys(messages)


def _attribute(name: str, value: str) -> Iterator[str]:
    yield from _meaning(name, value)
    if not _LABEL.fullmatch(name):
        yield from (said for _, said in _css(value))


def _meaning(name: str, value: str) -> Iterator[str]:
    """Breaches that follow from what an attribute is for."""
    if name.lower().startswith("on"):
        yield f"{name}: event handlers are not allowed"
    elif re.split("[:}]", name)[-1] in _LINKS:
        yield from _address(value)
    elif name == "filter" and value.strip() != "none":
        yield _FORBIDDEN["filter"]
    elif name in _GEOMETRY:
        what, fault_of = _GEOMETRY[name]
        if fault := fault_of(value):
            yield f"invalid {what}: {fault.cause} at {quote(value[fault.at :])}"


def _css(css: str) -> Iterator[tuple[int, str]]:
    """Breaches in a style sheet or a property's value, with the number of lines before each."""
    css = _CSS_COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), css)
    css = _CSS_ESCAPE.sub(lambda match: match[2] or chr(min(int(match[1], 16), 0xFF)), css)
    for match in _CSS_ADDRESS.finditer(css):
        yield from ((css.count("\n", 0, match.start()), said) for said in _address(match[1]))
    for pattern, said in _CSS_FORBIDDEN.items():
        yield from ((css.count("\n", 0, match.start()), said) for match in pattern.finditer(css))


def _address(address: str) -> Iterator[str]:
    address = address.strip()
    if address.lower().startswith("data:"):
        yield f"an embedded file is not allowed: {quote(address)}"
    elif address and not address.startswith("#"):
        yield f"outside reference to {quote(address)}"
