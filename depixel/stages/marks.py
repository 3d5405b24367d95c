"""Lines, dots and backdrops as SVG elements, in art pixels, and the documents that hold them.

svgwrite is no longer developed, so no other module uses it.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import svgwrite

from depixel.arrays import Points, chunks
from depixel.colour import hex_of
from depixel.scene import DECIMALS

Mark: TypeAlias = Any
"""An svgwrite element."""

# svgwrite's validator is slow, and rejects valid compact numbers.
_NEW = svgwrite.Drawing(debug=False)

# A tiled renderer skips a short path that lies elsewhere, but strokes all of a long one.
_PER_PATH = 200


class Pen(NamedTuple):
    colour: str
    width: float


def strokes(pen: Pen, spans: Points) -> list[Mark]:
    """Paths through rows of (start, end) or (start, control point, end)."""
    return [
        _NEW.path(_path_data(spans[part]), stroke=pen.colour, stroke_width=pen.width)
        for part in chunks(len(spans), _PER_PATH)
    ]


def _path_data(spans: Points) -> str:
    spans = spans.round(DECIMALS) + 0j  # adding zero turns -0 into 0
    moves = np.append(True, spans[1:, 0] != spans[:-1, -1])
    if spans.shape[1] == 2:
        # Lines are relative, because a few steps recur and so compress well.
        step, spans = "l%.9g %.9g", np.column_stack([spans[:, 0], np.diff(spans).round(DECIMALS)])
    else:
        step = "Q%.9g %.9g %.9g %.9g"
    used = np.ones(spans.shape, bool)
    used[:, 0] = moves
    template = "".join(np.where(moves, "M%.9g %.9g" + step, step).tolist())
    return template % tuple(spans[used].view(float).tolist())


def dots(pen: Pen, points: Points) -> list[Mark]:
    """A disc as wide as the pen at each point: a line of no length, with round caps."""
    points = np.unique(points)
    return strokes(pen, np.column_stack([points, points]))


def layer(*paths: list[Mark]) -> Mark:
    return group(list(chain(*paths)), fill="none", stroke_linecap="round", stroke_linejoin="round")


def group(marks: Sequence[Mark], **attributes: str) -> Mark:
    element = _NEW.g(**attributes)
    element.elements += marks
    return element


def shape(data: str, colour: Sequence[int]) -> Mark:
    """Path data filled with RGBA."""
    opacity = round(colour[3] / 255, 3) if colour[3] < 255 else None
    return _NEW.path(data, fill=hex_of(colour), fill_opacity=opacity)


def document(
    view: Sequence[float], marks: Sequence[Mark], size: tuple[int, int] | None = None
) -> str:
    """A standalone SVG."""
    box = " ".join(map(str, view))
    drawing = svgwrite.Drawing(size=size, viewBox=box, debug=False)
    drawing.elements = list(marks)
    return str(drawing.tostring())
