"""Lines, curves and dots as SVG markup, in art pixels."""

from typing import NamedTuple

import numpy as np

from depixel.arrays import Array
from depixel.scene import DECIMALS

# A tiled renderer skips a short path that lies elsewhere, but strokes all of a long one.
_PER_PATH = 200


class Pen(NamedTuple):
    colour: str
    width: float


def strokes(pen: Pen, spans: Array) -> str:
    """Paths through rows of (start, end) or (start, control point, end)."""
    return "".join(_path(pen, spans[at : at + _PER_PATH]) for at in range(0, len(spans), _PER_PATH))


def _path(pen: Pen, spans: Array) -> str:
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
    data = template % tuple(spans[used].view(float).tolist())
    return f'<path stroke="{pen.colour}" stroke-width="{pen.width:g}" d="{data}"/>'


def dots(pen: Pen, points: Array) -> str:
    """A disc as wide as the pen at each point: a line of no length, with round caps."""
    points = np.unique(points)
    return strokes(pen, np.column_stack([points, points]))


def layer(*paths: str) -> str:
    return f'<g fill="none" stroke-linecap="round" stroke-linejoin="round">{"".join(paths)}</g>'
