"""What in-between colours mean: anti-aliasing, ramps and dithering."""

from collections.abc import Mapping, Sequence

from depixel.bitmap import Bitmap
from depixel.options import Options
from depixel.tones.antialias import undo_antialiasing


def interpret(
    bitmaps: Sequence[Bitmap], options: Options, blends: Mapping[tuple[int, int], bool]
) -> tuple[list[Bitmap], list[str]]:
    """All frames and cells of one picture, ready to be traced, and notes on what was decided.

    `blends` has the user's word on pairs of packed colours, the lower one first.
    """
    if options.curves != "fit":
        return list(bitmaps), []
    return undo_antialiasing(bitmaps, options)
