"""The places in one frame that a hint can change, and how each stands now."""

import numpy as np

from depixel.arrays import Pixels, packed
from depixel.bitmap import FALLING, NEITHER, RISING
from depixel.conversion.drawings import Drawing
from depixel.options import Options
from depixel.read.hints import colour_name
from depixel.scene import OUTSIDE, Scene
from depixel.trace.choices import choices

_JOINS = {FALLING: "falling", RISING: "rising", NEITHER: "none"}


def pixel_corners(drawing: Drawing, frame: int, options: Options) -> dict[str, list[object]]:
    """Diagonals and corners, each as x, y and the value that a hint would have to keep it."""
    diagonals: list[object] = []
    corners: list[object] = []
    cells = [cell for cell in drawing.cells if not cell.squares]
    decided = {b: choices(b, options) for b in {cell.frames[frame] for cell in cells}}
    for cell in cells:
        chosen = decided[cell.frames[frame]]
        left, top = (edge - options.padding for edge in cell.origin)
        for y, x in np.argwhere(chosen.diagonals).tolist():
            diagonals.append((left + x, top + y, _JOINS[chosen.diagonals[y, x]]))
        for y, x in np.argwhere(chosen.corners).tolist():
            corners.append((left + x, top + y, bool(chosen.corners[y, x] > 0)))
    return {"diagonals": diagonals, "corners": corners}


def colour_pairs(scene: Scene, pixels: Pixels) -> list[dict[str, object]]:
    """Each two of the source's colours that meet: whether they blend, and the spans between."""
    colours, sides = packed(scene.colours), scene.regions.reshape(-1, 2)
    # A hint cannot name a colour that was mixed from a dither.
    named = np.isin(colours, packed(pixels)) & (scene.colours[:, 3] > 0)
    pairs = np.sort(colours[sides], axis=1)
    usable = (named[sides] & (sides != OUTSIDE)).all(axis=1) & (pairs[:, 0] != pairs[:, 1])
    boundaries: dict[tuple[int, ...], list[int]] = {}
    for boundary in np.flatnonzero(usable).tolist():
        boundaries.setdefault(tuple(pairs[boundary].tolist()), []).append(boundary)
    spans = np.split(np.ascontiguousarray(scene.spans).view(float), scene.span_starts[1:-1])
    return [
        {
            "pair": [colour_name(colour) for colour in pair],
            "blend": bool(scene.soft[own].any()),
            "spans": np.concatenate([spans[boundary] for boundary in own]).round(2).tolist(),
        }
        for pair, own in boundaries.items()
    ]
