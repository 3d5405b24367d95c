"""What in-between colours mean: anti-aliasing, ramps and dithering."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from depixel.bitmap import Bitmap
from depixel.colour import pair_keys
from depixel.options import Options
from depixel.tones.antialias import undo_antialiasing
from depixel.tones.dither import blend_dithering
from depixel.tones.materials import Similar, decide_materials


def interpret(
    bitmaps: Sequence[Bitmap], options: Options, blends: Mapping[tuple[int, int], bool]
) -> tuple[list[Bitmap], list[str]]:
    """All frames and cells of one picture, ready to be traced, and notes on what was decided.

    `blends` has the user's word on pairs of packed colours, the lower one first.
    """
    hinted = pair_keys(*np.array(list(blends), np.uint32).reshape(-1, 2).T)
    verdicts = np.array(list(blends.values()), bool)
    results, notes = list(bitmaps), list[str]()
    similar = Similar(hinted[:0], verdicts[:0], options.similarity)
    if options.curves == "fit":
        results, notes = blend_dithering(bitmaps, hinted[~verdicts], options)
        if options.shading != "paper" or options.antialias == "undo":
            results, more = undo_antialiasing(results, options)
            notes += more
        if options.shading == "smooth":
            similar = decide_materials(results, options.similarity)
    similar = similar.overruled(hinted, verdicts)
    return [replace(b, similar=similar) for b in results] if len(similar.keys) else results, notes
