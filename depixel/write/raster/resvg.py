"""resvg draws an SVG with more in it than depixel writes, and any SVG where Cairo is missing."""

import io
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from typing import Any

import numpy as np
from lxml import etree
from PIL import Image

from depixel.arrays import Colours
from depixel.errors import InputError
from depixel.write.parse import SVG, Element, line_of, parse_svg, quote
from depixel.write.raster.document import declared, name_of

_INSIDE = re.compile(r"#[^/\\]*$|data:[\w/+;=. -]*,")
"""resvg takes any address that it cannot follow as the name of a file, even `data:/../a.png`."""


class Resvg:
    """A prepared SVG at a size in samples. It is parsed anew for each tile."""

    def __init__(self, root: Element, size: tuple[int, int], hard: bool) -> None:
        root.set("width", str(size[0]))
        root.set("height", str(size[1]))
        for element, key in list(_outside_links(root)):
            del element.attrib[key]
        # As with Cairo, only strokes are antialiased, since fills would get seams.
        sheets = "".join(str(text) for sheet in root.iter("{*}style") for text in sheet.itertext())
        root.set("shape-rendering", "auto" if "stroke" in sheets else "crispEdges")
        for element in root.iter("*"):
            if not hard and (stroke := declared(element).get("stroke")):
                rendering = "crispEdges" if stroke == "none" else "geometricPrecision"
                element.set("shape-rendering", rendering)
        self._fonts = {"skip_system_fonts": True} if root.find(".//{*}text") is None else _fonts()
        self._svg = etree.tostring(root, encoding="unicode")

    def samples(self, left: int, top: int, width: int, height: int) -> Colours:
        """A tile of premultiplied 0xAARRGGBB, with axes (row, column)."""
        import resvg_py

        view = f'viewBox="{left} {top} {width} {height}" width="{width}" height="{height}"'
        try:
            png = resvg_py.svg_to_bytes(
                f'<svg xmlns="{SVG}" {view}>{self._svg}</svg>',
                dpi=96,
                resources_dir=os.devnull,  # where not even "#a" is a file
                **self._fonts,
            )
        except ValueError as error:
            raise InputError(f"cannot draw the SVG: {' '.join(str(error).split())}") from None
        data = Image.open(io.BytesIO(png)).convert("RGBa").tobytes("raw", "BGRa")
        return np.frombuffer(data, "<u4").reshape(height, width)


def left_out(svg: str | bytes) -> list[str]:
    """A warning for each file that an SVG shows a part of, since none is opened."""
    lines = {
        str(element.get(key)): line_of(element) for element, key in _outside_links(parse_svg(svg))
    }
    return [
        f"line {line}: the linked file {quote(link)} is left out" for link, line in lines.items()
    ]


def _fonts() -> dict[str, Any]:
    """The system's fonts for CSS's generic families. Under Linux resvg would look for certain
    ones by name, and leave the text out if they were missing."""
    if not (matcher := shutil.which("fc-match")):
        return {}
    families = "serif", "sans-serif", "monospace", "cursive", "fantasy"
    asked = (
        subprocess.run([matcher, "-f", "%{family[0]}", f], capture_output=True) for f in families
    )
    return {
        f"{family.replace('-', '_')}_family": answer.stdout.decode(errors="replace")
        for family, answer in zip(families, asked, strict=True)
    }


def _outside_links(root: Element) -> Iterator[tuple[Element, str]]:
    for element in root.iter("*"):
        for key, address in element.items():
            is_shown = str(key).rpartition("}")[2] == "href" and name_of(element) != "a"
            if is_shown and not _INSIDE.match(str(address).strip()):
                yield element, str(key)
