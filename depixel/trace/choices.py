"""The decisions that a hint can overrule, as the tracer takes them now."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Indices
from depixel.bitmap import FALLING, NEITHER, RISING, Bitmap
from depixel.options import Options
from depixel.trace import run_stages
from depixel.trace.crossings import four_cracks
from depixel.trace.stack import MARGIN, WRAP_MARGIN


@dataclass(frozen=True)
class Choices:
    """An entry for each pixel corner, as in a Bitmap; 0 where a hint does nothing."""

    diagonals: Indices
    """FALLING, RISING or NEITHER where four cracks meet."""
    corners: Indices
    """Where a curve passes: 1 if it is sharp, -1 if round. Of two curves, the sharp one counts."""


def choices(bitmap: Bitmap, options: Options) -> Choices:
    """What is decided at each pixel corner, the bitmap's own hints included."""
    height, width = bitmap.pixels.shape[:2]
    if options.curves == "pixels":
        return Choices(*np.zeros((2, height + 1, width + 1), np.intp))
    margin = WRAP_MARGIN if bitmap.border == "wrap" else 0
    stages = run_stages([bitmap.padded(margin, "wrap")], options)
    graph, faces = stages.graph, stages.faces
    joined = np.select([graph.falling, graph.rising], [FALLING, RISING], NEITHER)
    diagonals = (joined * four_cracks(graph)).reshape(-1, graph.stride)[MARGIN - 1 :, MARGIN - 1 :]

    passes = ~faces.on_frame
    passes[stages.splines.ends] = False
    corners = np.zeros_like(diagonals)
    for value, chosen in (-1, passes), (1, passes & (stages.curves.tangent == 0)):
        at = faces.lattice[chosen]
        corners[at.imag.astype(np.intp), at.real.astype(np.intp)] = value
    own = slice(margin, margin + height + 1), slice(margin, margin + width + 1)
    return Choices(diagonals[own], corners[own])
