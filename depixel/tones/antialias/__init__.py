"""Anti-aliased pixels become one crisp edge, placed by their coverage."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from depixel.bitmap import Bitmap
from depixel.kinds import Floats, Pixels
from depixel.options import Options
from depixel.tones.antialias import evidence
from depixel.tones.antialias.canvas import Canvas
from depixel.tones.antialias.edges import place_edges
from depixel.tones.antialias.rendered import Unmixing

# The colours per ink and the flatness from which `auto` acts, and from which `undo` acts on a
# picture that has bare staircases too.
_SURE, _LIKELY = (4, 0.4), (2.5, 0.55)


def undo_antialiasing(
    bitmaps: Sequence[Bitmap], options: Options
) -> tuple[list[Bitmap], list[str]]:
    """The bitmaps of one picture, and a note if `auto` acted."""
    asked = options.antialias == "undo"
    if options.antialias != "keep" and (found := _rendered(bitmaps, asked)):
        canvas = found.canvas
        edges = place_edges(canvas, found.labels, found.mixtures)
        parts = map(canvas.split, (canvas.palette[found.labels], *edges))
        note = "anti-aliasing was made into crisp edges; --antialias keep traces it as it is"
        return list(map(_undone, bitmaps, *parts)), [] if asked else [note]
    return list(bitmaps), []


def _rendered(bitmaps: Sequence[Bitmap], asked: bool) -> Unmixing | None:
    """The picture unmixed, if it is a renderer's."""
    if not bitmaps:
        return None
    signs = evidence.signs(bitmaps)
    if not signs.many_colours or (signs.staircases and not asked):
        return None
    canvas = Canvas.of(bitmaps)
    is_hard = signs.staircases or evidence.has_hard_silhouette(canvas)
    if is_hard and not asked:
        return None
    unmixing = Unmixing(canvas, evidence.shadows(canvas))
    unmixing.solve()
    if asked and not is_hard:
        return unmixing
    colours, flatness = _LIKELY if asked else _SURE
    fits = evidence.colours_per_ink(unmixing) >= colours and evidence.flatness(unmixing) >= flatness
    return unmixing if fits else None


def _undone(bitmap: Bitmap, pixels: Pixels, offsets: Floats, weights: Floats) -> Bitmap:
    if bitmap.border == "join":
        # Tiles that join must keep the outermost pixels that they have in common.
        rim = np.ones(pixels.shape[:2], bool)
        rim[1:-1, 1:-1] = False
        pixels[rim], weights[rim] = bitmap.pixels[rim], 0
        weights[:, -2:, 0] = weights[-2:, :, 1] = 0
    source = bitmap.pixels if bitmap.source is None else bitmap.source
    return replace(bitmap, pixels=pixels, source=source, offsets=offsets, weights=weights)
