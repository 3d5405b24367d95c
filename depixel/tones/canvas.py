"""Wide stretches of empty canvas are left out while tones are decided, as they only cost."""

from dataclasses import replace

import numpy as np

from depixel.arrays import Array, Indices, Mask, packed
from depixel.bitmap import Bitmap

# This many empty rows or columns stay on each side of what is drawn: more than any rule looks at.
_MARGIN = 48
# They go in multiples of this, so that a pattern of dithering keeps its phase.
_PERIOD = 8


class Squeezed:
    """A bitmap with no hints yet, less its needless rows and columns."""

    def __init__(self, whole: Bitmap) -> None:
        self._whole = self.bitmap = whole
        colours = packed(whole.pixels)
        if max(colours.shape) <= 2 * _MARGIN:
            return
        is_drawn = colours != colours[0, 0]
        rows, columns = _needed(is_drawn.any(axis=1)), _needed(is_drawn.any(axis=0))
        self._kept = np.ix_(rows, columns)
        # A scene with a plain sky stays whole, since its size is evidence.
        if 4 * len(rows) * len(columns) < colours.size:
            self.bitmap = replace(whole, pixels=whole.pixels[self._kept])

    def restored(self, decided: Bitmap) -> Bitmap:
        """What was decided of the squeezed bitmap, on the whole canvas."""
        whole = self._whole
        if self.bitmap is whole:
            return decided
        if decided.source is None:
            return replace(whole, similar=decided.similar)
        pixels = whole.pixels.copy()
        pixels[self._kept] = decided.pixels
        offsets, weights = self._spread(decided.offsets), self._spread(decided.weights)
        return replace(
            decided, pixels=pixels, source=whole.pixels, offsets=offsets, weights=weights
        )

    def _spread(self, evidence: Array | None) -> Array | None:
        if evidence is None:
            return None
        spread = np.zeros((*self._whole.pixels.shape[:2], 2), evidence.dtype)
        spread[self._kept] = evidence
        return spread


def _needed(is_drawn: Mask) -> Indices:
    needed = np.ones(len(is_drawn), bool)
    bounds = np.flatnonzero(np.pad(is_drawn, 1, constant_values=True))
    for gap in np.flatnonzero(np.diff(bounds) > 2 * _MARGIN):
        first, last = bounds[gap] + _MARGIN, bounds[gap + 1] - 1 - _MARGIN
        needed[first : last - (last - first) % _PERIOD] = False
    return np.flatnonzero(needed)
