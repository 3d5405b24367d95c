"""Draws an SVG once, as Cairo commands that can be replayed tile by tile."""

import gc
import math
from itertools import pairwise
from typing import Any

import cairocffi as cairo
import numpy as np

from depixel.arrays import Array, Colours
from depixel.bezier import flattened
from depixel.write.parse import Element
from depixel.write.raster.paths import Steps
from depixel.write.raster.surface import Surface

_TOLERANCE = 0.1
"""How far a chord may be from its curve, in samples. Cairo's own default."""

_LARGEST_AREA = 2**30
"""Cairo indexes a recording by its shapes' areas, as 32-bit integers, and crashes where they
overflow. A larger picture is recorded small and replayed enlarged."""

_DECIMALS = 8
"""Finer than any file's coordinates, and coarser than the error of summing relative steps."""

_PATHS_AT_ONCE = 64
"""Enough to hide numpy's overhead, and few enough to keep their vertices in the cache."""

_PATH_ITEM = np.dtype([("kind", "i4"), ("length", "i4"), ("padding", "f8"), ("point", "c16")])
"""A move or a line as two of Cairo's cairo_path_data_t: a header and a point."""


class Recording:
    """A prepared SVG drawn at a size in samples."""

    def __init__(self, root: Element, size: tuple[int, int], hard: bool) -> None:
        self._zoom = 1
        while size[0] * size[1] > _LARGEST_AREA * self._zoom**2:
            self._zoom *= 2
        width, height = (side / self._zoom for side in size)
        self._commands = cairo.RecordingSurface(cairo.CONTENT_COLOR_ALPHA, (0, 0, width, height))
        _Flattening(root, self._commands, (width, height), _TOLERANCE / self._zoom, hard)
        if root.xpath("count(//*) > 5000"):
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
    """Hands Cairo polygons to fill in place of curves. It flattens a curve and its reverse a
    little differently, which leaves pinholes between two shapes that share an edge."""

    def __init__(
        self, root: Element, target: Any, size: tuple[float, float], tolerance: float, hard: bool
    ) -> None:
        self._tolerance = tolerance
        self._ready: dict[tuple[str, float], Array] = {}
        self._paths = [path.get("d", "") for path in root.iter("{*}path")]
        self._places = {data: place for place, data in enumerate(self._paths)}
        if hard:
            self.stroke_antialias = cairo.ANTIALIAS_NONE
        super().__init__(root, target, size)

    def append_filled(self, node: Any) -> None:
        """Adds the polygons in one call; cairocffi would make one for each vertex."""
        xx, yx, xy, yy, _, _ = self.context.get_matrix().as_tuple()
        tolerance = self._tolerance / max(math.hypot(xx, yx), math.hypot(xy, yy))
        data = node.get("d", "")
        if (data, tolerance) not in self._ready:
            # Those that follow it in the file are likely to be drawn next, at the same scale.
            first = self._places.get(data, 0)
            following = [] if "transform" in node else self._paths[first : first + _PATHS_AT_ONCE]
            self._flatten([data, *following], tolerance)
        items = self._ready.pop((data, tolerance))
        buffer = cairo.ffi.from_buffer("cairo_path_data_t[]", items)
        path = cairo.ffi.new("cairo_path_t *", (cairo.STATUS_SUCCESS, buffer, 2 * len(items)))
        cairo.cairo.cairo_append_path(self.context._pointer, path)
        if not self.stroke_and_fill and len(items):
            # Cairo keeps a clip with only level and upright sides as boxes, and version 1.16
            # crashes on a tile that lies between them. A diagonal of no area makes it keep a path.
            self.context.rel_move_to(0, 0)
            self.context.rel_line_to(*self.context.device_to_user_distance(1, 1))
            self.context.close_path()

    def _flatten(self, paths: list[str], tolerance: float) -> None:
        paths = [data for data in dict.fromkeys(paths) if (data, tolerance) not in self._ready]
        steps = Steps()
        firsts = [0, *(len(steps.read(data).kinds) for data in paths)]
        cubics = np.array(steps.controls, complex).view(float).round(_DECIMALS).view(complex)
        # Backwards, the start of each chord is the point to draw to.
        points, starts = flattened(cubics[::-1].reshape(-1, 4), tolerance)
        points, starts = points[::-1], len(points) - starts[::-1]
        items = np.empty(len(points), _PATH_ITEM)
        items["kind"], items["length"], items["point"] = cairo.PATH_LINE_TO, 2, points
        items["kind"][starts[:-1][np.array(steps.kinds, "U1") == "M"]] = cairo.PATH_MOVE_TO
        for data, (first, last) in zip(paths, pairwise(starts[firsts].tolist()), strict=True):
            self._ready[data, tolerance] = items[first:last]
