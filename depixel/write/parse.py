"""Opens an SVG file of unknown origin, without reading what it refers to or expanding entities."""

import codecs
import math
import re
import zlib
from dataclasses import dataclass

from lxml import etree

from depixel.errors import InputError

SVG = "http://www.w3.org/2000/svg"

Element = etree._Element

NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
"""A number in SVG's grammar."""

MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:]]>|\Z)|<\?.*?(?:\?>|\Z)|<(?P<name>!?[^\s<>/]+)", re.DOTALL
)
"""The `name` of each start tag and declaration. Comments and the like match with no name."""

_UNITS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
"""CSS pixels in each absolute unit."""

_UNPACKED_LIMIT = 2**28
"""Bytes that an .svgz may unpack to. A small file could otherwise fill the memory."""

_QUOTED = 60
"""Characters of a value that a message repeats."""


class BrokenSvgError(InputError):
    """A file is not an SVG that can be opened."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line, self.cause = line, cause

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}"


@dataclass(frozen=True)
class Document:
    """An SVG's text, with plain line feeds, and its root element."""

    text: str
    root: Element


def parse(svg: str | bytes) -> Document:
    """Opens an SVG, plain or gzipped, or raises BrokenSvgError."""
    text = svg if isinstance(svg, str) else _decode(_unpack(svg))
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise BrokenSvgError(1, "the file is empty")
    _refuse_entities(text)
    # huge_tree, since one path can exceed libxml2's 10 MB for an attribute.
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True, huge_tree=True
    )
    try:
        root = etree.fromstring(text.encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", " ".join(error.msg.split()))
        raise BrokenSvgError(error.lineno or 1, f"not valid XML: {cause}") from None
    for entity in root.iter(etree.Entity):
        raise BrokenSvgError(line_of(entity), f"{entity.text} is not defined in the file")
    name = etree.QName(root).localname
    if name != "svg":
        raise BrokenSvgError(line_of(root), f"not an SVG: it starts with <{name}>")
    return Document(text, root)


def view_box(root: Element) -> tuple[float, float, float, float] | None:
    """The root's viewBox as x, y, width and height, or None if it has no usable one."""
    parts = root.get("viewBox", "").replace(",", " ").split()
    if len(parts) != 4 or not all(re.fullmatch(NUMBER, part) for part in parts):
        return None
    x, y, width, height = map(float, parts)
    usable = min(width, height) > 0 and math.isfinite(x + y + width + height)
    return (x, y, width, height) if usable else None


def length(root: Element, name: str) -> float | None:
    """The root's width or height in CSS pixels, or None unless it is positive and absolute."""
    match = re.fullmatch(f"({NUMBER})([a-z]*)", root.get(name, "").strip().lower())
    if not match or match[2] not in _UNITS:
        return None
    pixels = float(match[1]) * _UNITS[match[2]]
    return pixels if 0 < pixels < math.inf else None


def quote(value: str) -> str:
    """A value from the file, short, and with nothing in it that a terminal would act on."""
    shown = "".join(mark if mark.isprintable() else " " for mark in value[:_QUOTED])
    return f'"{shown}..."' if len(value) > _QUOTED else f'"{shown}"'


def line_of(node: Element) -> int:
    return node.sourceline if isinstance(node.sourceline, int) else 1


def _unpack(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    stream = zlib.decompressobj(16 + zlib.MAX_WBITS)
    try:
        data = stream.decompress(data, _UNPACKED_LIMIT)
    except zlib.error:
        raise BrokenSvgError(1, "the compressed file is damaged") from None
    if len(data) == _UNPACKED_LIMIT:
        raise BrokenSvgError(1, f"it unpacks to over {_UNPACKED_LIMIT >> 20} MB; unpack it first")
    if not stream.eof:
        raise BrokenSvgError(1, "the compressed file is cut off")
    return data


def _decode(data: bytes) -> str:
    """The text, by XML's rule: a byte order mark, else the declared encoding, else UTF-8."""
    declared = re.match(rb"""<\?xml[^>]*?encoding\s*=\s*["']([\w.-]+)""", data)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "UTF-16"
    elif data.startswith((b"<\0", b"\0<")):
        encoding = "UTF-16LE" if data[0] else "UTF-16BE"
    elif declared and not declared[1].upper().startswith(b"UTF-16"):  # it was just read as bytes
        encoding = declared[1].decode()
    else:
        encoding = "UTF-8"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        if b"<svg" not in data and encoding == "UTF-8":
            raise BrokenSvgError(1, "not an SVG: the file is not text") from None
        line = data.count(b"\n", 0, error.start) + 1
        raise BrokenSvgError(line, f"not valid {encoding} text; save it as UTF-8") from None
    except (LookupError, UnicodeError):
        raise BrokenSvgError(1, f"unknown encoding {encoding}; save it as UTF-8") from None


def _refuse_entities(text: str) -> None:
    # Before parsing, since libxml2 expands entities in attributes whatever it is told.
    if "<!ENTITY" not in text:
        return
    doctype = next((m for m in MARKUP.finditer(text) if m["name"]), None)
    if doctype and doctype["name"] == "!DOCTYPE":
        line = text.count("\n", 0, text.index("<!ENTITY")) + 1
        raise BrokenSvgError(line, "entities are not expanded; write their values in place")
