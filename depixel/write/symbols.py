"""Several results as one SVG of `<symbol>`s, for a web page to `<use>`."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import count

from lxml import etree

from depixel.write.parse import SVG, Element, parse_svg

# A page may inline the file. It must then take no room, and hiding it would disable its clips.
_ROOT = {"viewBox": "0 0 1 1", "width": "1", "height": "1", "style": "position:absolute"}


def symbols(named: Sequence[tuple[str, bytes]], silhouettes: bool) -> bytes:
    """One document from names and results. Silhouettes take the colour of the text round them."""
    root = etree.Element(f"{{{SVG}}}svg", _ROOT, {None: SVG})  # type: ignore[dict-item]
    namespaces: dict[str, str] = {}
    definitions: dict[str | None, Element] = {}
    for name, (_, data) in zip(symbol_ids([name for name, _ in named]), named, strict=True):
        drawing = parse_svg(data)
        namespaces |= {prefix: uri for prefix, uri in drawing.nsmap.items() if prefix}
        symbol = etree.SubElement(root, f"{{{SVG}}}symbol", id=name)
        for key in "viewBox", "preserveAspectRatio":
            if value := drawing.get(key):
                symbol.set(key, value)
        for part in list(drawing):
            if part.tag == f"{{{SVG}}}defs":
                # An id is made from its content, so the same id means the same in every result.
                definitions |= {item.get("id"): item for item in part.iterfind("*/*/*")}
            else:
                symbol.append(part)
        for shape in symbol.iter(f"{{{SVG}}}path", f"{{{SVG}}}g") if silhouettes else ():
            for paint in "fill", "stroke":
                if shape.get(paint, "none") != "none":
                    shape.set(paint, "currentColor")
        symbol.text = symbol.tail = root.text = "\n"
    if definitions:
        root.insert(0, shared := etree.Element(f"{{{SVG}}}defs"))
        shared.extend(definitions.values())
    etree.cleanup_namespaces(root, namespaces)
    return etree.tostring(root, encoding="utf-8") + b"\n"


def symbol_ids(names: Sequence[str]) -> list[str]:
    """Distinct ids that need no escaping in a URL, a selector or an attribute."""
    ids: dict[str, None] = {}
    for name in names:
        bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
        word = re.sub(r"[^A-Za-z0-9_-]+", "-", bare).strip("-")
        word = word if re.match("[A-Za-z_]", word) else f"icon-{word}".strip("-")
        tries = (word + f"-{number}" * (number > 1) for number in count(1))
        ids[next(attempt for attempt in tries if attempt not in ids)] = None
    return list(ids)
