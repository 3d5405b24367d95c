"""Anti-aliased pixels become one crisp edge, placed by their coverage.

`rendered` and `halfway` each explain pixels as mixtures of inks: the first for a renderer's
anti-aliasing, the second for an artist's. A pixel becomes its main ink, and `edges` turns the
rest of its mixture into the place of the edge.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from depixel.arrays import Floats, Indices, Pixels, rim_of
from depixel.bitmap import Bitmap
from depixel.options import Options
from depixel.tones.antialias.detection import unmixed_if_rendered
from depixel.tones.antialias.edges import measured_edges, suggested_edges
from depixel.tones.antialias.halfway import halfway_mixtures
from depixel.tones.antialias.mixtures import main_inks
from depixel.tones.antialias.pixel_list import PixelList

_RENDERED = "anti-aliasing was made into crisp edges; --antialias keep traces it as it is"
_HALFWAY = "the artist's anti-aliasing was made into crisp edges; --shading flat keeps it"


def undo_antialiasing(
    bitmaps: Sequence[Bitmap], options: Options
) -> tuple[list[Bitmap], list[str]]:
    """The bitmaps of one picture, and a note on what was done without being asked for."""
    asked = options.antialias == "undo"
    if bitmaps and options.antialias != "keep" and (found := unmixed_if_rendered(bitmaps, asked)):
        edges = measured_edges(found.image, found.labels, found.mixtures)
        return _undone(bitmaps, found.image, found.labels, *edges), [] if asked else [_RENDERED]
    if bitmaps and (asked or options.shading == "smooth"):
        image = PixelList.of(bitmaps)
        mixtures = halfway_mixtures(image, bold=asked)
        if len(mixed := np.flatnonzero(mixtures.inks[:, 0] != image.colours)):
            labels = image.colours.copy()
            labels[mixed] = main_inks(image, mixtures, mixed)
            edges = suggested_edges(image, labels, mixtures)
            return _undone(bitmaps, image, labels, *edges), [] if asked else [_HALFWAY]
    return list(bitmaps), []


def _undone(
    bitmaps: Sequence[Bitmap], image: PixelList, labels: Indices, offsets: Floats, weights: Floats
) -> list[Bitmap]:
    parts = map(image.split, (image.palette[labels], offsets, weights))
    return list(map(_with_edges, bitmaps, *parts))


def _with_edges(bitmap: Bitmap, pixels: Pixels, offsets: Floats, weights: Floats) -> Bitmap:
    if bitmap.border == "join":
        # Tiles that join must keep the outermost pixels that they have in common.
        rim = rim_of(pixels)
        pixels[rim], weights[rim] = bitmap.pixels[rim], 0
        weights[:, -2:, 0] = weights[-2:, :, 1] = 0
    source = bitmap.pixels if bitmap.source is None else bitmap.source
    return replace(bitmap, pixels=pixels, source=source, offsets=offsets, weights=weights)
