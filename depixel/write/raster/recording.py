"""Draws an SVG once, as Cairo commands that can be replayed tile by tile."""

import gc
import math
from itertools import pairwise, takewhile
from typing import Any

import cairocffi as cairo
import numpy as np

from depixel.arrays import Array, Colours
from depixel.write.raster.flatten import flatten
from depixel.write.raster.surface import Surface

_TOLERANCE = 0.1
"""How far a chord may be from its curve, in samples. Cairo's own default."""

_LARGEST_AREA = 2**30
"""Cairo indexes a recording by its shapes' areas, as 32-bit integers, and crashes where they
overflow. A larger picture is recorded small and replayed enlarged."""

_PATHS_AT_ONCE = 64
"""Enough to hide numpy's overhead, and few enough to keep their vertices in the cache."""

_PATH_ITEM = np.dtype([("kind", "i4"), ("length", "i4"), ("padding", "f8"), ("point", "c16")])
"""A move or a line as two of Cairo's cairo_path_data_t: a header and a point."""


class Recording:
    """A prepared SVG drawn at a size in samples."""

    def __init__(self, svg: bytes, size: tuple[int, int]) -> None:
        self._zoom = 1
        while size[0] * size[1] > _LARGEST_AREA * self._zoom**2:
            self._zoom *= 2
        width, height = (side / self._zoom for side in size)
        self._commands = cairo.RecordingSurface(cairo.CONTENT_COLOR_ALPHA, (0, 0, width, height))
        _Flattening(svg, self._commands, (width, height), _TOLERANCE / self._zoom)
        if len(svg) > 2**20:
            gc.collect()  # CairoSVG's tree is full of cycles, and many times the SVG's size

    def samples(self, left: int, top: int, width: int, height: int) -> Colours:
        """A tile of premultiplied 0xAARRGGBB, with axes (row, column)."""
        samples = np.empty((height, width), np.uint32)
        tile = cairo.ImageSurface(cairo.FORMAT_ARGB32, width, height, samples.data.cast("B"))
        context = cairo.Context(tile)
        # With SOURCE, Cairo replays straight onto the tile and not by way of a copy.
        context.set_operator(cairo.OPERATOR_SOURCE)
        context.translate(-left, -top)
        context.scale(self._zoom)
        context.set_source_surface(self._commands)
        context.paint()
        tile.finish()
        return samples


class _Flattening(Surface):
    """Hands Cairo polygons in place of curves, so that shapes meet without pinholes."""

    def __init__(
        self, svg: bytes, target: Any, size: tuple[float, float], tolerance: float
    ) -> None:
        self._tolerance = tolerance
        self._ready: dict[tuple[str, float], Array] = {}
        super().__init__(svg, target, size)

    def draw(self, node: Any) -> None:
        """Cairo keeps a clip that has only level and upright sides as boxes, and version 1.16
        crashes on a tile that lies between them. A diagonal of no area makes it keep a path."""
        super().draw(node)
        context = self.context
        if not self.stroke_and_fill and not node.children and context.has_current_point():
            context.rel_move_to(0, 0)
            context.rel_line_to(*context.device_to_user_distance(1, 1))
            context.close_path()

    def append_path(self, node: Any) -> None:
        """Adds the polygons in one call; cairocffi would make one for each vertex."""
        xx, yx, xy, yy, _, _ = self.context.get_matrix().as_tuple()
        tolerance = self._tolerance / max(math.hypot(xx, yx), math.hypot(xy, yy))
        data = node.get("d", "")
        if (data, tolerance) not in self._ready:
            self._flatten([data, *_next_paths(node)], tolerance)
        items = self._ready.pop((data, tolerance))
        buffer = cairo.ffi.from_buffer("cairo_path_data_t[]", items)
        path = cairo.ffi.new("cairo_path_t *", (cairo.STATUS_SUCCESS, buffer, 2 * len(items)))
        cairo.cairo.cairo_append_path(self.context._pointer, path)

    def _flatten(self, paths: list[str], tolerance: float) -> None:
        paths = [data for data in paths if (data, tolerance) not in self._ready]
        points, moves, starts = flatten(paths, tolerance)
        items = np.empty(len(points), _PATH_ITEM)
        items["kind"], items["length"], items["point"] = cairo.PATH_LINE_TO, 2, points
        items["kind"][moves] = cairo.PATH_MOVE_TO
        for data, (first, last) in zip(paths, pairwise(starts.tolist()), strict=True):
            self._ready[data, tolerance] = items[first:last]


def _next_paths(node: Any) -> list[str]:
    """The data of the paths that will be drawn right after this one, at the same scale."""
    if "transform" in node or node.parent.tag == "use":
        return []
    first = node.element.index + 1
    siblings = node.element.etree_siblings[first : first + _PATHS_AT_ONCE]
    alike = takewhile(lambda path: path.get("d") and not path.get("transform"), siblings)
    return [path.get("d") for path in alike]
