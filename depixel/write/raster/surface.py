"""CairoSVG draws what depixel writes on a Cairo surface.

Paths are drawn here, since CairoSVG reads them slowly and lets relative steps drift. This is the
one module that uses CairoSVG. Importing it is slow, and needs `library.has_cairo()`.
"""

from copy import deepcopy
from typing import Any

import cairocffi as cairo
import numpy as np
from cairosvg.defs import gradient_or_pattern
from cairosvg.helpers import paint, transform
from cairosvg.helpers import size as to_pixels
from cairosvg.parser import Node, Tree
from cairosvg.surface import TAGS, PNGSurface
from cairosvg.url import safe_fetch
from lxml import etree

from depixel.errors import InputError
from depixel.write.parse import Element
from depixel.write.raster.document import link_of
from depixel.write.raster.paths import Steps

_MOST_COPIES = 100_000
"""CairoSVG's own limit on <use>, against files that multiply themselves."""

_OF_ANY_GRADIENT = "gradientUnits", "gradientTransform"


class Surface(PNGSurface):  # type: ignore[misc]
    """Making one draws a prepared SVG on `target`, at a size in that surface's own units."""

    stroke_antialias = cairo.ANTIALIAS_DEFAULT
    """Without it, a stroke that is thinner than a sample would fall apart."""

    def __init__(self, root: Element, target: Any, size: tuple[float, float]) -> None:
        self._target = target
        _complete_gradients(root)
        try:
            tree = Tree(bytestring=etree.tostring(root), url_fetcher=safe_fetch)  # opens no file
            elements = reversed(list(tree.element.iter_subtree()))
            self._by_id = {element.id: element for element in elements if element.id}
            with np.errstate(over="raise", invalid="raise"):
                super().__init__(tree, None, dpi=96, output_width=size[0], output_height=size[1])
        except RecursionError:
            cause = "it refers to itself or nests too deeply"
            raise InputError(f"cannot draw the SVG: {cause}") from None
        except (ArithmeticError, ValueError, cairo.CairoError) as error:
            raise InputError(f"cannot draw the SVG: {error}") from None

    def _create_surface(self, width: float, height: float) -> tuple[Any, float, float]:
        return self._target, width, height

    def draw(self, node: Node) -> None:
        """CairoSVG's hook for each element."""
        # The inner <svg> has only definitions, and those were read with the root.
        if node.get("display") == "none" or (node.tag == "svg" and self.parent_node is not None):
            return
        node["shape-rendering"] = "crispEdges"  # antialiasing would leave seams
        if node.tag == "use":
            self._copy(node)
        if node.tag not in ("path", "rect", "ellipse"):
            super().draw(node)
        elif node.get("visibility") != "hidden":
            self._shape(node)

    def append_filled(self, node: Node) -> None:
        """Adds to the context's path the outline of a path element that is filled or clips."""
        self._append_curves(node)

    def _shape(self, node: Node) -> None:
        context, opacity = self.context, float(node.get("opacity", 1))
        context.save()
        transform(self, node.get("transform"))
        if not self.stroke_and_fill:  # it is a clip
            self.append_filled(node)
        else:
            if opacity < 1:
                context.push_group()
            if node.get("fill") != "none":
                self._fill(node)
            if node.get("stroke", "none") != "none":
                self._stroke(node)
            if opacity < 1:
                context.pop_group_to_source()
                context.paint_with_alpha(opacity)
        context.restore()

    def _fill(self, node: Node) -> None:
        context, opacity = self.context, float(node.get("fill-opacity", 1))
        context.new_path()
        (self.append_filled if node.tag == "path" else self._append_curves)(node)
        gradient, colour = paint(node.get("fill", "#000000"))
        if not (gradient and gradient_or_pattern(self, node, gradient, opacity)):
            context.set_source_rgba(*self.map_color(colour, opacity))
        even_odd = node.get("fill-rule") == "evenodd"
        context.set_fill_rule(cairo.FILL_RULE_EVEN_ODD if even_odd else cairo.FILL_RULE_WINDING)
        context.fill()

    def _stroke(self, node: Node) -> None:
        context, opacity = self.context, float(node.get("stroke-opacity", 1))
        context.new_path()
        self._append_curves(node)
        context.set_source_rgba(*self.map_color(node["stroke"], opacity))
        context.set_line_width(to_pixels(self, node.get("stroke-width", "1")))
        cap, join = node.get("stroke-linecap", "butt"), node.get("stroke-linejoin", "miter")
        context.set_line_cap(getattr(cairo, f"LINE_CAP_{cap.upper()}"))
        context.set_line_join(getattr(cairo, f"LINE_JOIN_{join.upper()}"))
        context.set_miter_limit(float(node.get("stroke-miterlimit", 4)))
        context.set_antialias(self.stroke_antialias)
        context.stroke()

    def _append_curves(self, node: Node) -> None:
        if node.tag != "path":
            TAGS[node.tag](self, node)
            return
        context, steps = self.context, Steps().read(node.get("d", ""))
        points = np.array(steps.controls, complex).view(float).reshape(-1, 8).tolist()
        for kind, numbers in zip(steps.kinds, points, strict=True):
            if kind == "C":
                context.curve_to(*numbers[2:])
            elif kind == "Z":
                context.close_path()
            else:
                (context.move_to if kind == "M" else context.line_to)(*numbers[:2])

    def _copy(self, use: Node) -> None:
        """Makes a <use> a group of its original. CairoSVG would search the whole file for it."""
        self.reference_count += 1
        if self.reference_count > _MOST_COPIES:
            raise ValueError(f"it has more than {_MOST_COPIES} copies made with <use>")
        original = Node(self._by_id[use.get_href()[1:]], use.style, use.url_fetcher, parent=use)
        use.tag, use.children = "g", [original]


def _complete_gradients(root: Element) -> None:
    """Copies into a gradient what it takes from another, as Inkscape has those that were edited
    do. CairoSVG loses that at a second use."""
    gradients = list(root.iter("{*}linearGradient", "{*}radialGradient"))
    by_name = {gradient.get("id"): gradient for gradient in reversed(gradients)}
    for gradient in gradients:
        template, seen = by_name.get(link_of(gradient)), {gradient}
        while template is not None and template not in seen:
            for name, value in template.items():
                if template.tag == gradient.tag or name in _OF_ANY_GRADIENT:
                    gradient.set(name, gradient.get(name, value))
            if gradient.find("{*}stop") is None:
                gradient.extend(map(deepcopy, template.iterfind("{*}stop")))
            seen.add(template)
            template = by_name.get(link_of(template))
        etree.strip_attributes(gradient, "{*}href")
