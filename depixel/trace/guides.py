"""What the bitmaps know of their edges, looked up for each vertex."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from depixel.arrays import Array, Floats, Indices, Points, unit
from depixel.bitmap import Bitmap
from depixel.trace.cells import Cells
from depixel.trace.faces import Faces
from depixel.trace.similarity import Graph, is_clear
from depixel.trace.splines import Splines

# How far the outlines of tiles that are to join move out, so that isometric diamonds overlap.
_OVERLAP = 0.15


@dataclass(frozen=True)
class Guides:
    """For each vertex, and the crack that leaves it."""

    offset: Floats
    """How far to the right of the crack's middle the true edge crosses its gate."""
    weight: Floats
    """How far that is to be trusted, from 0 to 1."""
    corner: Indices
    """1 where the vertex must be sharp, -1 where it must be round, else 0."""
    swell: Floats
    """How far to the right the finished curve is to move."""


def guides_at(
    bitmaps: Sequence[Bitmap], graph: Graph, cells: Cells, splines: Splines, faces: Faces
) -> Guides:
    def looked_up(field: str, blank: Array, *index: Indices) -> Array:
        return graph.stack.spread([getattr(b, field) for b in bitmaps], blank)[index]

    count, is_crack = len(faces.exit), (faces.exit != 0) & ~faces.on_frame
    right, left = cells.pixel[splines.edge], cells.pixel[splines.edge ^ 1]
    (offset, weight, swell), corner = np.zeros((3, count)), np.zeros(count, np.int8)
    if any(bitmap.weights is not None for bitmap in bitmaps):
        # A gate is stored at the first of its two pixels, and measured from there.
        gate = np.minimum(right, left), (faces.exit.imag == 0).astype(np.intp)
        offset = looked_up("offsets", np.zeros(2), *gate).clip(-0.5, 0.5) * np.sign(right - left)
        weight = looked_up("weights", np.zeros(2), *gate).clip(0, 1) * is_crack
        # A doubted offset is drawn towards the middle, which is all that the crack itself says.
        offset *= 1 - (1 - weight) ** 2
    if any(bitmap.corners is not None for bitmap in bitmaps):
        corner = looked_up("corners", np.array(0, np.int8), cells.corner[splines.node])
    if bitmaps[0].border == "join":
        # Whatever tile is laid next to this one, both reach their edge at a pixel's corner, and
        # square-on.
        on_frame = np.isin(splines.node, splines.node[faces.on_frame])
        pinned = (on_frame | on_frame[splines.after]) & is_crack
        corner[on_frame], offset[pinned], weight[pinned] = 1, 0, 1
        clear = is_clear(graph.colours)
        swell = _OVERLAP * (1 * clear[right] - clear[left]) * is_crack * ~on_frame
    return Guides(offset, weight, corner, swell)


def swollen(splines: Splines, points: Points, guides: Guides) -> Points:
    """The control points, moved by the swell. Ends stay, or they would part from each other."""
    along = unit(points[splines.after] - points[splines.before])
    along[splines.ends] = 0
    return points + 1j * guides.swell * along
