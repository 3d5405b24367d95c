"""Has CairoSVG draw an SVG once, as Cairo commands that can be replayed tile by tile.

Importing this module is slow, and raises OSError without libcairo.
"""

import math
from itertools import pairwise
from typing import Any

import cairocffi as cairo
import numpy as np
from cairosvg.helpers import size as to_pixels
from cairosvg.helpers import transform
from cairosvg.parser import Node, Tree
from cairosvg.surface import PNGSurface
from cairosvg.url import safe_fetch

from depixel.arrays import chunks
from depixel.kinds import Array, Colours
from depixel.raster.flatten import flatten

_TOLERANCE = 0.1
"""How far a chord may be from its curve, in samples. Cairo's own default."""

_EFFECTS = (
    *("stroke", "clip-path", "mask", "filter", "transform-origin"),
    *("marker", "marker-start", "marker-mid", "marker-end"),
)
"""Properties that make an element more than a plain fill or a plain copy."""

_MOST_COPIES = 100_000
"""CairoSVG's own limit on <use>, against files that multiply themselves."""

_PATHS_AT_ONCE = 64
"""Enough to hide numpy's overhead, and few enough to keep their vertices in the cache."""

_PATH_ITEM = np.dtype([("kind", "i4"), ("length", "i4"), ("padding", "f8"), ("point", "c16")])
"""A move or a line as two of Cairo's cairo_path_data_t: a header and a point."""


class Recording(PNGSurface):  # type: ignore[misc]
    """An SVG drawn at a size in samples, without antialiasing, which would leave seams."""

    def __init__(self, svg: bytes, size: tuple[int, int]) -> None:
        tree = Tree(bytestring=svg, url_fetcher=safe_fetch)  # which follows data: URLs only
        self._by_id = {element.id: element for element in tree.element.iter_subtree() if element.id}
        self._all_data = [element.get("d", "") for element in tree.xml_tree.iterfind(".//{*}path")]
        self._paths: dict[tuple[str, float], Array] = {}
        super().__init__(tree, None, dpi=96, output_width=size[0], output_height=size[1])

    def replay(self, left: int, top: int, samples: Colours) -> None:
        """Fills `samples`, (height, width) of uint32, with premultiplied 0xAARRGGBB."""
        height, width = samples.shape
        tile = cairo.ImageSurface(cairo.FORMAT_ARGB32, width, height, samples.data.cast("B"))
        context = cairo.Context(tile)
        # With SOURCE, Cairo replays straight onto the tile and not by way of a copy.
        context.set_operator(cairo.OPERATOR_SOURCE)
        context.set_source_surface(self.cairo, -left, -top)
        context.paint()
        tile.finish()

    def _create_surface(self, width: int, height: int) -> tuple[Any, int, int]:
        surface = cairo.RecordingSurface(cairo.CONTENT_COLOR_ALPHA, (0, 0, width, height))
        return surface, width, height

    def draw(self, node: Node) -> None:
        """CairoSVG's hook for each element. It keeps all but the plain fills and copies."""
        if node.get("display") == "none":
            return
        node["shape-rendering"] = "crispEdges"
        if node.tag == "path" and _is_plain(node) and "a" not in node.get("d", "").lower():
            self._fill(node)
        elif node.tag == "use" and _is_plain(node) and (original := self._original(node)):
            self._copy(node, original)
        else:
            super().draw(node)

    def _fill(self, node: Node) -> None:
        if node.get("visibility", "visible") != "visible":
            return
        context = self.context
        context.save()
        transform(self, node.get("transform"))
        if self.stroke_and_fill:
            context.new_path()
        self._append(node.get("d", ""))
        if self.stroke_and_fill:  # or else the path is part of a clip
            opacity = float(node.get("fill-opacity", 1)) * float(node.get("opacity", 1))
            context.set_source_rgba(*self.map_color(node.get("fill", "black"), opacity))
            even_odd = node.get("fill-rule") == "evenodd"
            context.set_fill_rule(cairo.FILL_RULE_EVEN_ODD if even_odd else cairo.FILL_RULE_WINDING)
            context.fill()
        context.restore()

    def _append(self, data: str) -> None:
        """Adds path data to the context's path in one call; cairocffi would make one a vertex."""
        xx, yx, xy, yy, _, _ = self.context.get_matrix().as_tuple()
        key = data, _TOLERANCE / max(math.hypot(xx, yx), math.hypot(xy, yy))
        if not self._paths:
            # Nearly always the others have this scale too, and numpy is quicker with many at once.
            for part in chunks(len(self._all_data), _PATHS_AT_ONCE):
                self._flatten(self._all_data[part], key[1])
        if key not in self._paths:
            self._flatten([data], key[1])
        items = self._paths[key]
        buffer = cairo.ffi.from_buffer("cairo_path_data_t[]", items)
        path = cairo.ffi.new("cairo_path_t *", (cairo.STATUS_SUCCESS, buffer, 2 * len(items)))
        cairo.cairo.cairo_append_path(self.context._pointer, path)

    def _flatten(self, paths: list[str], tolerance: float) -> None:
        points, moves, starts = flatten(paths, tolerance)
        items = np.empty(len(points), _PATH_ITEM)
        items["kind"], items["length"], items["point"] = cairo.PATH_LINE_TO, 2, points
        items["kind"][moves] = cairo.PATH_MOVE_TO
        for data, (first, last) in zip(paths, pairwise(starts.tolist()), strict=True):
            self._paths[data, tolerance] = items[first:last]

    def _original(self, use: Node) -> Node | None:
        """What a <use> copies, from an index: CairoSVG searches the whole file every time."""
        outside, _, name = (use.get_href() or "").partition("#")
        element = None if outside else self._by_id.get(name)
        if element is None or element.local_name in ("svg", "symbol"):
            return None
        return Node(element, use.style, use.url_fetcher, parent=use)

    def _copy(self, use: Node, original: Node) -> None:
        self.reference_count += 1
        if self.reference_count > _MOST_COPIES:
            raise ValueError(f"it has more than {_MOST_COPIES} copies made with <use>")
        self.context.save()
        transform(self, use.get("transform"))
        x, y = (to_pixels(self, use.get(axis), axis) for axis in "xy")
        self.context.translate(x, y)
        self.draw(original)
        self.context.restore()


def _is_plain(node: Node) -> bool:
    return (
        all(node.get(name, "none") == "none" for name in _EFFECTS)
        and "url(" not in node.get("fill", "")
        and (node.tag == "path" or float(node.get("opacity", 1)) == 1)
    )
