"""CairoSVG draws a prepared SVG on a Cairo surface, with its faults and slow spots worked round.

This is the one module that uses CairoSVG. Importing it is slow, and needs `library.has_cairo()`.
"""

from typing import Any

import cairocffi as cairo
import numpy as np
from cairosvg.helpers import size as to_pixels
from cairosvg.helpers import transform
from cairosvg.parser import Node, Tree
from cairosvg.surface import PNGSurface
from cairosvg.url import safe_fetch

from depixel.errors import InputError
from depixel.write.raster.flatten import flatten
from depixel.write.raster.paths import Steps

_EFFECTS = (
    *("stroke", "clip-path", "mask", "filter", "transform-origin"),
    *("marker", "marker-start", "marker-mid", "marker-end"),
)
"""Properties that make a path more than a plain fill."""

_SHAPES = ("path", "rect", "circle", "ellipse", "line", "polygon", "polyline")

_MOST_COPIES = 100_000
"""CairoSVG's own limit on <use>, against files that multiply themselves."""


class Surface(PNGSurface):  # type: ignore[misc]
    """Making one draws the SVG on `target`, at a size in that surface's own units."""

    def __init__(self, svg: bytes, target: Any, size: tuple[float, float]) -> None:
        self._target = target
        # In lower case CairoSVG leaves the keyword to be inherited, as CSS does.
        for paint in b'fill="', b'stroke="':
            svg = svg.replace(paint + b"currentColor", paint + b"currentcolor")
        try:
            tree = Tree(bytestring=svg, url_fetcher=safe_fetch)  # which follows data: URLs only
            elements = reversed(list(tree.element.iter_subtree()))
            self._by_id = {element.id: element for element in elements if element.id}
            with np.errstate(over="raise", invalid="raise"):
                super().__init__(tree, None, dpi=96, output_width=size[0], output_height=size[1])
        except RecursionError:
            cause = "it refers to itself or nests too deeply"
            raise InputError(f"cannot draw the SVG: {cause}") from None
        except MemoryError:
            raise
        except Exception as error:  # CairoSVG validates nothing, so a bad value can raise anything
            cause = " ".join(str(error).split())[:200] or type(error).__name__
            raise InputError(f"cannot draw the SVG: {cause}") from error

    def _create_surface(self, width: float, height: float) -> tuple[Any, float, float]:
        return self._target, width, height

    def set_context_size(self, width: float, height: float, viewbox: Any, tree: Node) -> None:
        """Percentages refer to the viewBox, also where it does not fill its viewport."""
        super().set_context_size(width, height, viewbox, tree)
        self.context_width, self.context_height = tree.image_width, tree.image_height

    def draw(self, node: Node) -> None:
        """CairoSVG's hook for each element."""
        is_hidden = node.get("visibility", "visible") != "visible"
        if node.get("display") == "none" or (is_hidden and node.tag in (*_SHAPES, "image")):
            return
        for paint in "fill", "stroke":
            if node.get(paint) == "currentcolor" and node.tag != "use":
                node[paint] = node.get("color", "black")
        self._make_path(node)
        opacity = float(node.get("opacity", 1))
        is_one_colour = "url(" not in node.get("fill", "")
        if node.tag == "path" and is_one_colour and _lacks(node, _EFFECTS):
            self._fill(node, opacity)
        elif opacity < 1 and self.stroke_and_fill:
            # CairoSVG would fade a fill and its stroke one by one, and a <use> not at all.
            self.context.push_group()
            self._draw_opaque(_changed(node, {"opacity": 1}))
            self.context.pop_group_to_source()
            self.context.paint_with_alpha(opacity)
            self.context.set_source_rgb(0, 0, 0)
        else:
            self._draw_opaque(node)

    def append_path(self, node: Node) -> None:
        """Adds a path element's outline to the context's path."""
        context = self.context
        calls = {"M": context.move_to, "L": context.line_to, "C": context.curve_to}
        for kind, numbers in Steps().read(node.get("d", "")).points():
            calls.get(kind, context.close_path)(*numbers)

    def _fill(self, node: Node, opacity: float) -> None:
        """A plain fill, which nearly all of depixel's shapes are, without CairoSVG's overhead."""
        context = self.context
        context.save()
        transform(self, node.get("transform"))
        if self.stroke_and_fill:
            context.new_path()
        self.append_path(node)
        if self.stroke_and_fill:  # or else the path is part of a clip
            opacity *= float(node.get("fill-opacity", 1))
            context.set_source_rgba(*self.map_color(node.get("fill", "black"), opacity))
            even_odd = node.get("fill-rule") == "evenodd"
            context.set_fill_rule(cairo.FILL_RULE_EVEN_ODD if even_odd else cairo.FILL_RULE_WINDING)
            context.fill()
        context.restore()

    def _draw_opaque(self, node: Node) -> None:
        if node.tag == "use":
            self._copy(node)
        elif node.tag in _SHAPES:
            self._shape(node)
        else:
            node["shape-rendering"] = "crispEdges"  # antialiasing would leave seams
            super().draw(node)

    def _shape(self, node: Node) -> None:
        # CairoSVG sets these only where they are not the default, and so keeps the group's.
        self.context.set_dash([])
        self.context.set_line_cap(cairo.LINE_CAP_BUTT)
        self.context.set_line_join(cairo.LINE_JOIN_MITER)
        # Without antialiasing, a stroke that is thinner than a sample would fall apart.
        is_stroked = not _lacks(node, ("stroke",))
        changes: dict[str, Any] = {"shape-rendering": "auto" if is_stroked else "crispEdges"}
        if node.tag == "path":
            changes |= _plain_path(node)
        order = [word for word in node.get("paint-order", "").split() if word != "markers"]
        if is_stroked and order[:1] == ["stroke"] and self.stroke_and_fill:
            super().draw(_changed(node, changes | {"fill": "none"}))
            changes["stroke"] = "none"
        super().draw(_changed(node, changes))

    def _make_path(self, node: Node) -> None:
        """Makes a path of the shapes that CairoSVG gets wrong: polygons and rounded rectangles."""
        if node.tag in ("polygon", "polyline"):
            node["d"] = "M" + node.get("points", "") + "Z" * (node.tag == "polygon")
            node.tag = "path"
        elif node.tag == "rect" and ("rx" in node or "ry" in node):
            x, width, rx = (to_pixels(self, node.get(name), "x") for name in ("x", "width", "rx"))
            y, height, ry = (to_pixels(self, node.get(name), "y") for name in ("y", "height", "ry"))
            rx, ry = (rx if "rx" in node else ry), (ry if "ry" in node else rx)
            rx, ry = min(rx, width / 2), min(ry, height / 2)
            if rx > 0 and ry > 0:
                arc, across, down = f"a{rx} {ry} 0 0 1 ", width - 2 * rx, height - 2 * ry
                node["d"] = (
                    f"M{x + rx} {y}h{across}{arc}{rx} {ry}v{down}{arc}{-rx} {ry}"
                    f"h{-across}{arc}{-rx} {-ry}v{-down}{arc}{rx} {-ry}Z"
                )
                node.tag = "path"

    def _copy(self, use: Node) -> None:
        """Finds a <use>'s original in an index: CairoSVG searches the whole file every time."""
        original = self._by_id.get((use.get_href() or "")[1:])
        if original is None:
            return
        if original.local_name in ("svg", "symbol"):
            super().draw(_changed(use, {"shape-rendering": "crispEdges"}))
            return
        self.reference_count += 1
        if self.reference_count > _MOST_COPIES:
            raise ValueError(f"it has more than {_MOST_COPIES} copies made with <use>")
        x, y = (to_pixels(self, use.get(axis), axis) for axis in "xy")
        moved = f"{use.get('transform', '')} translate({x} {y})"
        group = _changed(use, {"transform": moved, "width": "1", "height": "1"})
        group.tag, group.children = "g", [Node(original, use.style, use.url_fetcher, parent=use)]
        self._draw_opaque(group)


def _plain_path(node: Node) -> dict[str, Any]:
    """A path's data in the form that CairoSVG reads without fail, and its true bounding box."""
    data = node.get("d", "")
    steps = Steps().read(data).points()
    plain: dict[str, Any] = {"d": "".join(k + " ".join(f"{v:f}" for v in vs) for k, vs in steps)}
    if steps and "url(" in node.get("fill", "") + node.get("stroke", ""):
        corners = flatten([data], 1e-3)[0].view(float).reshape(-1, 2)
        plain["bounding_box"] = (*corners.min(axis=0).tolist(), *np.ptp(corners, axis=0).tolist())
    return plain


def _lacks(node: Node, properties: tuple[str, ...]) -> bool:
    return all(node.get(name, "none") == "none" for name in properties)


def _changed(node: Node, changes: dict[str, Any]) -> Node:
    """A copy with other values. A clip's nodes are drawn many times, so they must not change."""
    copy = dict.__new__(Node)
    copy.__dict__.update(node.__dict__)
    copy.update(node | changes)
    return copy
