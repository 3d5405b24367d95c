"""An SVG's size in pixels, and the SVG made ready to be drawn at a size."""

import math

from lxml import etree

from depixel.errors import InputError
from depixel.write.parse import Element, length, parse, view_box
from depixel.write.raster.normalize import normalize


def asked_size(
    svg: str | bytes, *, upscale: float | None = None, width: int | None = None
) -> tuple[float, float]:
    """The width and height in CSS pixels at which to draw an SVG.

    That is its viewBox times `upscale`, or `width` and a height in proportion, or with neither
    its own size.
    """
    root = parse(svg).root
    across, down = _own_size(root)
    if upscale is not None:
        across, down = (side * upscale for side in _view(root)[2:])
    elif width is not None:
        across, down = width, width * down / across
    if not math.isfinite(across + down):
        raise InputError("the SVG is too large to draw")
    return across, down


def natural_size(
    svg: str | bytes, *, upscale: float | None = None, width: int | None = None
) -> tuple[int, int]:
    """The asked size in whole pixels."""
    across, down = asked_size(svg, upscale=upscale, width=width)
    return max(1, round(across)), max(1, round(down))


def prepared(svg: str | bytes, size: tuple[float, float]) -> bytes:
    """The SVG normalized, with a root that fills whatever viewport of this shape it is given."""
    root = parse(svg).root
    view = _view(root)
    normalize(root)
    root.set("viewBox", " ".join(map(str, view)))
    for name, value in ("x", "0"), ("y", "0"), ("width", "100%"), ("height", "100%"):
        root.set(name, value)
    root.set("overflow", "visible")  # the page's edge is clip enough
    # A margin of less than a pixel would only make the edge of an opaque picture translucent.
    if abs(size[0] * view[3] - size[1] * view[2]) < max(view[2:]):
        root.set("preserveAspectRatio", "none")
    return etree.tostring(root)


def _own_size(root: Element) -> tuple[float, float]:
    """What width and height leave open follows from the viewBox."""
    width, height, view = length(root, "width"), length(root, "height"), view_box(root)
    if width and height:
        return width, height
    if view is None:
        raise InputError("the SVG has no size: give it a viewBox, or a width and a height")
    scale = width / view[2] if width else height / view[3] if height else 1
    return view[2] * scale, view[3] * scale


def _view(root: Element) -> tuple[float, float, float, float]:
    return view_box(root) or (0, 0, *_own_size(root))
