"""Opens an SVG file of unknown origin, without reading what it refers to or expanding entities."""

import gzip
import io
import math
import re
import zlib
from typing import Any

from lxml import etree

from depixel.errors import InputError
from depixel.options.values import UNITS
from depixel.write.grammar import NUMBER

SVG = "http://www.w3.org/2000/svg"

Element = etree._Element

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


def parse_svg(svg: str | bytes) -> Element:
    """The root of an SVG, plain or gzipped. Raises BrokenSvgError."""
    data, encoding = (
        (svg.encode(errors="replace"), "utf-8") if isinstance(svg, str) else (svg, None)
    )
    # huge_tree, since one path can exceed libxml2's 10 MB for an attribute.
    parser = etree.XMLParser(
        encoding=encoding, resolve_entities=False, load_dtd=False, no_network=True, huge_tree=True
    )
    try:
        root = etree.fromstring(_unpacked(data), parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r" ?, line \d+, column \d+$", "", " ".join(error.msg.split()))
        raise BrokenSvgError(error.lineno or 1, f"not valid XML: {cause}") from None
    doctype: Any = root.getroottree().docinfo.internalDTD
    if doctype is not None and doctype.entities():
        raise BrokenSvgError(1, "entities are not expanded; write their values in place")
    for entity in root.iter(etree.Entity):
        raise BrokenSvgError(line_of(entity), f"{entity.text} is not defined in the file")
    name = etree.QName(root).localname
    if name != "svg":
        raise BrokenSvgError(line_of(root), f"not an SVG: it starts with <{name}>")
    return root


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
    if not match or (unit := match[2] or "px") not in UNITS:
        return None
    pixels = float(match[1]) * (UNITS["px"] / UNITS[unit])
    return pixels if 0 < pixels < math.inf else None


def quote(value: str) -> str:
    """A value from the file, short, and with nothing in it that a terminal would act on."""
    shown = "".join(mark if mark.isprintable() else " " for mark in value[:_QUOTED])
    return f'"{shown}..."' if len(value) > _QUOTED else f'"{shown}"'


def line_of(node: Element) -> int:
    """The line on which its start tag ends."""
    return node.sourceline if isinstance(node.sourceline, int) else 1


def _unpacked(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(_UNPACKED_LIMIT)
    except (OSError, EOFError, zlib.error):
        raise BrokenSvgError(1, "the compressed file is damaged or cut off") from None
    if len(data) == _UNPACKED_LIMIT:
        raise BrokenSvgError(1, f"it unpacks to over {_UNPACKED_LIMIT >> 20} MB; unpack it first")
    return data
