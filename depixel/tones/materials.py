"""Which colours are shades of one material: one verdict for each pair, from a fitted score."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import log

import numpy as np

from depixel.arrays import packed
from depixel.bitmap import Bitmap
from depixel.kinds import Array, Colours, Floats, Indices, Mask
from depixel.tones.colour import pair_keys
from depixel.tones.features import touching_pairs
from depixel.trace.similarity import are_similar

# What --similarity adds to a score, for each unit of its logarithm.
_SWAY = 6


@dataclass(frozen=True, eq=False)
class Similar:
    """Verdicts on some pairs of colours. The paper's thresholds decide the others."""

    keys: Array
    """The pairs, in rising order."""
    verdicts: Mask
    factor: float

    def __call__(self, a: Colours, b: Colours) -> Mask:
        similar, keys = are_similar(a, b, self.factor), pair_keys(a, b)
        at = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[at] == keys, self.verdicts[at], similar)

    def overruled(self, keys: Array, verdicts: Mask) -> "Similar":
        merged, first = np.unique(np.append(keys, self.keys), return_index=True)
        return Similar(merged, np.append(verdicts, self.verdicts)[first], self.factor)


def materials(bitmaps: Sequence[Bitmap], factor: float) -> Similar:
    """The verdicts for one picture. A `factor` above 1 makes more colours similar."""
    pairs = touching_pairs(bitmaps)
    scores = score(_layers(), pairs.features) + (_SWAY * log(factor) if factor else -np.inf)
    edges = pairs.on_backdrop | (_antialiased(bitmaps, pairs.keys) > pairs.contacts / 2)
    return Similar(pairs.keys, (scores > 0) & ~edges, factor)


def _antialiased(bitmaps: Sequence[Bitmap], keys: Array) -> Indices:
    """How many of each pair's contacts a renderer anti-aliased, which it does only to an edge."""
    found = [keys[:0]]
    for bitmap in bitmaps:
        if bitmap.weights is not None:
            colours, sure = packed(bitmap.pixels), bitmap.weights == 1
            found.append(pair_keys(colours[:, :-1], colours[:, 1:])[sure[:, :-1, 0]])
            found.append(pair_keys(colours[:-1], colours[1:])[sure[:-1, :, 1]])
    seen = np.sort(np.concatenate(found))
    return np.searchsorted(seen, keys, "right") - np.searchsorted(seen, keys)


def score(layers: Sequence[Floats], features: Floats) -> Floats:
    """The log odds that each pair are shades of one material. A layer's last row is its bias."""
    for layer in layers[:-1]:
        features = np.maximum(features @ layer[:-1] + layer[-1], 0)
    scores: Floats = features @ layers[-1][:-1, 0] + layers[-1][-1]
    return scores


@cache
def _layers() -> list[Floats]:
    from depixel.tones.weights import LAYERS

    blocks = LAYERS.split("\n\n")
    return [np.array(b.split(), float).reshape(b.count("\n") + 1, -1) / 1000 for b in blocks]
