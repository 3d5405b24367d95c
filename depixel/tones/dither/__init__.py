"""Dithering becomes the colour between.

`dots` finds the patterns, `area` the colours and pixels that belong to them, and `mixing` the tone
that each of those pixels stands for.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from depixel.arrays import Array, Colours, Indices, packed, unpacked
from depixel.bitmap import Bitmap
from depixel.options import Options
from depixel.tones.dither.area import Ramps, with_rim
from depixel.tones.dither.dots import INSIDE, SURROUNDINGS, dithering, may_be_dithered
from depixel.tones.dither.mixing import mixed, with_edges

_NOTE = "dithering was blended; --dither keep traces it as shapes"


def blend_dithering(
    bitmaps: Sequence[Bitmap], apart: Array, options: Options
) -> tuple[list[Bitmap], list[str]]:
    """The bitmaps of one picture, and a note on what was done without being asked for.

    `apart` has the keys of pairs of colours that must not mix.
    """
    asked, flat = options.dither == "undo", options.shading == "flat"
    # These promise a result in certain colours, and the paper's blur is to be the paper's.
    fixed = options.edges == "hard" or (flat and options.colors) or options.shading == "paper"
    if options.dither == "keep" or (fixed and not asked):
        return list(bitmaps), []
    found = [_dots(bitmap, asked, flat) for bitmap in bitmaps]
    if not any(len(dots) for _, dots, _ in found):
        return list(bitmaps), []
    ramps, results = Ramps.of(found, apart), []
    for bitmap, (colours, dots, _) in zip(bitmaps, found, strict=True):
        result = colours[INSIDE]
        if len(dots):
            result = mixed(colours, with_rim(colours, dots, ramps), ramps, flat)[INSIDE]
        if bitmap.border == "join":
            result = with_edges(result, colours[INSIDE], ramps)
        same = np.array_equal(result, colours[INSIDE])
        results.append(
            bitmap if same else replace(bitmap, pixels=unpacked(result), source=bitmap.pixels)
        )
    return results, [] if asked or results == list(bitmaps) else [_NOTE]


def _dots(bitmap: Bitmap, asked: bool, flat: bool) -> tuple[Colours, Indices, Colours]:
    """The colours with a margin, the places of the dots among them, and their grounds."""
    own, border = packed(bitmap.pixels), bitmap.border
    # A reflection about the last pixel carries a chequer on.
    beyond: Literal["wrap", "reflect"] = "wrap" if border == "wrap" else "reflect"
    colours = np.pad(own, SURROUNDINGS, "constant" if border == "clear" else beyond)
    real = np.pad(np.ones(own.shape, bool), SURROUNDINGS, constant_values=border == "wrap")
    if flat and not asked and not may_be_dithered(colours, real):
        return colours, np.empty(0, np.intp), np.empty((4, 0), np.uint32)
    return colours, *dithering(colours, real, asked, flat)
