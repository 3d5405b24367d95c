"""Long stretches of equal rows or columns are traced short, and then drawn out again.

Only straight lines pass through them, yet each would cost a crack for every pixel.
"""

from dataclasses import replace

import numpy as np

from depixel.arrays import Colours, Floats, Indices, Mask, packed
from depixel.bitmap import Bitmap
from depixel.scene import DECIMALS, Page, Scene

# Lines that are kept at each end of a stretch: further than any curve feels a change.
_KEPT = 256


def shortened(bitmap: Bitmap) -> tuple[Bitmap, tuple[Mask, Mask] | None]:
    """The bitmap without the middles of such stretches, and which rows and columns it kept."""
    hints = bitmap.diagonals, bitmap.corners
    if max(bitmap.pixels.shape) <= 2 * _KEPT or any(each is not None for each in hints):
        return bitmap, None
    colours = packed(bitmap.pixels)
    rows, columns = _near_change(colours), _near_change(colours.T)
    if rows.all() and columns.all():
        return bitmap, None
    kept = np.ix_(rows, columns)
    short = replace(bitmap, pixels=bitmap.pixels[kept], source=None)
    if bitmap.offsets is not None and bitmap.weights is not None:
        # An anti-aliased edge may slope, though its rows are equal.
        if np.count_nonzero(bitmap.weights[kept]) < np.count_nonzero(bitmap.weights):
            return bitmap, None
        short = replace(short, offsets=bitmap.offsets[kept], weights=bitmap.weights[kept])
    return short, (rows, columns)


def drawn_out(scene: Scene, rows: Mask, columns: Mask) -> Scene:
    """The Scene of the whole bitmap, from that of the rows and columns that were kept."""

    def moved(values: Floats, kept: Mask) -> Floats:
        lines = np.flatnonzero(kept)
        line = np.clip(values.astype(np.intp), 0, len(lines) - 1)
        return np.round(values + lines[line] - line, DECIMALS)

    def sources(kept: Mask) -> Indices:
        return np.cumsum(kept) - 1

    spans, gates = (
        moved(points.real, columns) + 1j * moved(points.imag, rows)
        for points in (scene.spans, scene.gates)
    )
    [labels] = scene.labels
    labels = replace(labels, regions=labels.regions[sources(rows)][:, sources(columns)])
    page = Page.whole(len(columns), len(rows))
    return replace(scene, page=page, labels=(labels,), spans=spans, gates=gates)


def _near_change(colours: Colours) -> Mask:
    changes = np.pad((colours[1:] != colours[:-1]).any(axis=1), _KEPT, constant_values=True)
    count = np.append(0, np.cumsum(changes))
    return count[2 * _KEPT :] > count[: -2 * _KEPT]
