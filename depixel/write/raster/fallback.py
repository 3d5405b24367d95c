"""Draws with resvg where there is no Cairo. It parses the SVG anew for each tile."""

import io

import numpy as np
import resvg_py
from lxml import etree
from PIL import Image

from depixel.arrays import Colours
from depixel.errors import InputError
from depixel.write.parse import SVG, parse


class Fallback:
    """A prepared SVG at a size in samples. Being prepared, it refers to no file."""

    def __init__(self, svg: bytes, size: tuple[int, int]) -> None:
        root = parse(svg).root
        root.set("width", str(size[0]))
        root.set("height", str(size[1]))
        for element in root.iter(etree.Element):
            # As with Cairo, only strokes are antialiased: fills would get seams.
            element.attrib.pop("shape-rendering", "")
            if stroke := element.get("stroke"):
                rendering = "crispEdges" if stroke == "none" else "geometricPrecision"
                element.set("shape-rendering", rendering)
        self._has_text = root.find(".//{*}text") is not None
        self._svg = etree.tostring(root, encoding="unicode")

    def samples(self, left: int, top: int, width: int, height: int) -> Colours:
        """A tile of premultiplied 0xAARRGGBB, with axes (row, column)."""
        view = f'viewBox="{left} {top} {width} {height}" width="{width}" height="{height}"'
        try:
            png = resvg_py.svg_to_bytes(
                f'<svg xmlns="{SVG}" {view}>{self._svg}</svg>',
                dpi=96,
                shape_rendering="crisp_edges",
                skip_system_fonts=not self._has_text,
            )
        except ValueError as error:
            raise InputError(f"cannot draw the SVG: {' '.join(str(error).split())}") from None
        data = Image.open(io.BytesIO(png)).convert("RGBa").tobytes("raw", "BGRa")
        return np.frombuffer(data, "<u4").reshape(height, width)
