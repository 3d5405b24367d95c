"""Holds an SVG to the portable contract: one file of plain shapes that looks the same anywhere."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from depixel.write.grammar import path_fault, points_fault
from depixel.write.parse import MARKUP, SVG, BrokenSvgError, Element, length, parse, quote, view_box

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
    **dict.fromkeys(
        ("linearGradient", "radialGradient", "meshgradient", "meshGradient"),
        "gradients are not allowed; use flat fills",
    ),
    "filter": "filters are not allowed",
    **dict.fromkeys(("title", "desc", "metadata"), "title, desc and metadata are not allowed"),
}
"""Elements outside the contract, with the reason."""

_LINKS = {"href", "src", "base"}
"""Attributes whose whole value is an address, in any namespace."""

_GEOMETRY = {"d": ("path data", path_fault), "points": ("points", points_fault)}
"""Attributes with a grammar of their own: what a message calls each, and its check."""

_LABEL = re.compile(r"id|class|d|aria-.*|data-.*|.*:.*")
"""Attributes that hold names, geometry or an editor's notes, and never CSS."""

_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
_CSS_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*'|url\([^)]*\)?)|/\*.*?(?:\*/|\Z)""", re.S | re.I)
_CSS_ESCAPE = re.compile(r"\\(?:([0-9a-fA-F]{1,6})\s?|(.))")
_CSS_ADDRESS = re.compile(
    r"""(?:\burl\(|(?:@import|image-set\()\s*(?=["']))\s*["']?\s*([^"')]*)""", re.I
)
_CSS_FILTER = re.compile(r"(?<![\w.#-])(?:-\w+-|backdrop-)?filter\s*:(?!\s*none\b)", re.I)
_CSS_GRADIENT = re.compile(r"-gradient\(", re.I)

_Finding = tuple[int, str]
"""A position in the text, and a message."""


@dataclass(frozen=True)
class Breach:
    """One way in which a file breaks the contract. Lines count from 1."""

    line: int
    message: str


def check(data: bytes, *, max_kb: float = MAX_KB, canvas: int | None = None) -> list[Breach]:
    """Every breach in an SVG file, in order of line. With `canvas`, it must be that square."""
    breaches = []
    if len(data) > max_kb * KB:
        message = f"the file has {len(data)} bytes, more than the {max_kb:g} KB allowed"
        breaches.append(Breach(1, message))
    try:
        document = parse(data)
    except BrokenSvgError as error:
        return [*breaches, Breach(error.line, error.cause)]
    text, root = document.text, document.root
    # lxml knows only the line on which a tag ends, and Inkscape gives each attribute its own.
    markup = list(MARKUP.finditer(text))
    tags = [tag for tag in markup if tag["name"] and not tag["name"].startswith("!")]
    findings = [*_prolog(markup), *_root(root, tags[0], canvas)]
    for element, tag in zip(root.iter(etree.Element), tags, strict=False):
        findings += _element(element, tag)
    line_ends = [match.start() for match in re.finditer("\n", text)]
    findings.sort(key=lambda finding: finding[0])
    return breaches + [Breach(bisect_left(line_ends, at) + 1, said) for at, said in findings]


def _prolog(markup: list[re.Match[str]]) -> Iterator[_Finding]:
    for item in markup:
        if item[0].startswith("<?xml-stylesheet"):
            yield item.start(), "not standalone: it links to a style sheet"
        elif item["name"] == "!DOCTYPE" and not re.match(r"\s+\S+?\s*>", item.string[item.end() :]):
            yield item.start(), "not standalone: the DOCTYPE brings in a DTD; remove it"


def _root(root: Element, tag: re.Match[str], canvas: int | None) -> Iterator[_Finding]:
    places = _places(tag)

    def fault(name: str, wanted: str) -> _Finding:
        value = root.nsmap.get(None) if name == "xmlns" else root.get(name)
        found = f"<svg> has no {name}" if value is None else f"{name} is {quote(value)}"
        return places.get(name, tag.start()), f"{found}; it must be {wanted}"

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


def _element(element: Element, tag: re.Match[str]) -> Iterator[_Finding]:
    name = etree.QName(element)
    if name.namespace == _XHTML:
        yield tag.start(), f"<{tag['name']}>: HTML is not allowed"
    elif name.namespace in (SVG, None) and name.localname in _FORBIDDEN:
        yield tag.start(), f"<{tag['name']}>: {_FORBIDDEN[name.localname]}"
    places = _places(tag)
    written = [key for key in places if key.partition(":")[0] != "xmlns"]
    for key, value in zip(written, element.values(), strict=False):
        yield from ((places[key], said) for said in _attribute(key, str(value)))
    # An animation gives its target the values that it lists.
    if target := element.get("attributeName", "").strip():
        values = ";".join(filter(None, map(element.get, ("from", "to", "by", "values"))))
        messages = (said for value in values.split(";") for said in _meaning(target, value))
        yield from ((places["attributeName"], said) for said in dict.fromkeys(messages))
    if name.localname == "style":
        css = "".join(map(str, element.itertext()))
        at = tag.string.index(">", max(places.values(), default=tag.start()))
        for lines_before, said in _css(css):
            place = at
            for _ in range(lines_before):
                place = tag.string.find("\n", place) + 1 or place
            yield place, said


def _places(tag: re.Match[str]) -> dict[str, int]:
    """Where each attribute of a start tag stands in the text, by its name as written."""
    places, at = {}, tag.end()
    while match := _ATTRIBUTE.match(tag.string, at):
        places[match[1]], at = match.start(1), match.end()
    return places


def _attribute(name: str, value: str) -> Iterator[str]:
    yield from _meaning(name, value)
    if not _LABEL.fullmatch(name):
        yield from (said for _, said in _css(value))


def _meaning(name: str, value: str) -> Iterator[str]:
    """Breaches that follow from what an attribute is for."""
    if name.lower().startswith("on"):
        yield f"{name}: event handlers are not allowed"
    elif name.rpartition(":")[2] in _LINKS:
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
    for pattern, kind in (_CSS_FILTER, "filter"), (_CSS_GRADIENT, "linearGradient"):
        for match in pattern.finditer(css):
            yield css.count("\n", 0, match.start()), _FORBIDDEN[kind]


def _address(address: str) -> Iterator[str]:
    address = address.strip()
    if address.lower().startswith("data:"):
        yield f"an embedded file is not allowed: {quote(address)}"
    elif address and not address.startswith("#"):
        yield f"outside reference to {quote(address)}"
