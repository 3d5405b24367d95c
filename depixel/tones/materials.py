"""Which colours are shades of one material: one verdict for each pair, from a fitted score."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import log

import numpy as np

from depixel.arrays import Array, Colours, Floats, Indices, Mask, components, packed, unpacked
from depixel.bitmap import Bitmap
from depixel.colour import occurrences, oklab, pair_colours, pair_keys
from depixel.tones.backdrop import without_backdrop
from depixel.tones.features import Pairs, touching_pairs
from depixel.trace.similarity import are_similar

# What --similarity adds to a score, for each unit of its logarithm.
_SWAY = 6
# What a scene takes off each score, and the areas in pixels between which that sets in.
_MOST_CAUTION, _SPRITE_AND_SCENE = 3.5, (64 * 64, 256 * 256)
# What each unit of distance beyond a faint step takes off a score, and how much more at an outline
# and at a ruled edge.
_FAINT, _FAR, _OUTLINE, _RULED = 0.08, 10, 42, 80
# What a full change of hue takes off, and the chroma below which hue hardly shows.
_TURN, _GREY = 5, 0.02
# A pair that scores no lower than this is doubtful. It may be this much further apart than the
# pairs that join its colours.
_DOUBTFUL, _STRETCH = -2.5, 1.3
# Translucent colours are one ink if they differ by less than this in each channel, and a blur if a
# picture has more than this many alphas.
_ONE_INK, _MANY_ALPHAS = 24, 6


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


def decide_materials(bitmaps: Sequence[Bitmap], factor: float) -> Similar:
    """The verdicts for one picture. A `factor` above 1 makes more colours similar."""
    sprites, on_backdrop = without_backdrop(bitmaps)
    pairs = touching_pairs(sprites)
    scores = score(fitted_layers(), pairs.features) - _caution(bitmaps) - _stakes(pairs)
    scores = np.where(_blurred(pairs), scores.clip(_SWAY), scores)
    scores += _SWAY * log(factor) if factor else -np.inf
    antialiased = _antialiased(bitmaps, pairs.keys) > pairs.contacts / 2
    scores[antialiased | np.isin(pairs.keys, on_backdrop)] = -np.inf
    similar = Similar(pairs.keys, (scores > 0) | _bridged(pairs, scores), factor)
    return similar.overruled(on_backdrop, np.zeros(len(on_backdrop), bool))


def _caution(bitmaps: Sequence[Bitmap]) -> float:
    """How much more evidence a large picture needs, since it puts each colour to many uses."""
    area = max(np.count_nonzero(bitmap.pixels[..., 3]) for bitmap in bitmaps)
    return _MOST_CAUTION * float(np.interp(log(area + 1), np.log(_SPRITE_AND_SCENE), [0, 1]))


def _stakes(pairs: Pairs) -> Floats:
    """How much more evidence each pair needs, for what a wrong blend would spoil.

    A missed blend only leaves a band. A wrong one smears, the more the further apart its colours
    are, and worst where it takes away an outline or a bevel, or runs one hue into another.
    """
    price = _FAR + _OUTLINE * pairs.on_outline + _RULED * pairs.ruled
    # An edge of a pixel or two spoils little if it is blended, and is a shard if it is not.
    price *= 1 - 1 / np.sqrt(pairs.contacts)
    a, b = oklab(pair_colours(pairs.keys))[..., 1:3] @ [1, 1j]
    # 0 within one hue, and nearly 1 between opposite hues or from a colour to a grey.
    turn = np.abs(a - b) / (np.abs(a) + np.abs(b) + _GREY)
    return price * (pairs.distances - _FAINT).clip(0) + _TURN * turn**2


def _blurred(pairs: Pairs) -> Mask:
    """The pairs in a soft shadow or a glow, which blend however steeply it fades."""
    ends = unpacked(pair_colours(pairs.keys)).astype(int)
    one_ink = (np.abs(ends[0] - ends[1])[:, :3] < _ONE_INK).all(axis=1)
    fading: Mask = one_ink & (ends[..., 3] < 255).all(axis=0)
    return fading & (len(np.unique(ends[:, fading, 3])) > _MANY_ALPHAS)


def _bridged(pairs: Pairs, scores: Floats) -> Mask:
    """The doubtful pairs that blend by way of others, and are no further apart than those.

    Left as edges, they would be shards in the middle of a gradient. Undone dithering skips tones
    by chance, so a colour that the artist did not use may be any distance from its neighbour.
    """
    colours, ends = np.unique(pair_colours(pairs.keys), return_inverse=True)
    a, b = ends.reshape(2, -1)
    soft, widest = scores > 0, np.zeros(len(colours))
    for end in a, b:
        np.maximum.at(widest, end[soft], pairs.distances[soft])
    material = components(len(colours), a[soft], b[soft])
    near = pairs.distances <= _STRETCH * np.minimum(widest[a], widest[b])
    return (material[a] == material[b]) & (near | pairs.on_mix) & (scores > _DOUBTFUL)


def _antialiased(bitmaps: Sequence[Bitmap], keys: Array) -> Indices:
    """How many of each pair's contacts a renderer anti-aliased, which it does only to an edge."""
    found = []
    for bitmap in bitmaps:
        if bitmap.weights is not None:
            colours, sure = packed(bitmap.pixels), bitmap.weights == 1
            found.append(pair_keys(colours[:, :-1], colours[:, 1:])[sure[:, :-1, 0]])
            found.append(pair_keys(colours[:-1], colours[1:])[sure[:-1, :, 1]])
    return occurrences(keys, found)


def score(layers: Sequence[Floats], features: Floats) -> Floats:
    """The log odds that each pair are shades of one material. A layer's last row is its bias."""
    for layer in layers[:-1]:
        features = np.maximum(features @ layer[:-1] + layer[-1], 0)
    return features @ layers[-1][:-1, 0] + layers[-1][-1]


@cache
def fitted_layers() -> list[Floats]:
    from depixel.tones.network import LAYERS

    blocks = LAYERS.split("\n\n")
    return [np.array(b.split(), float).reshape(b.count("\n") + 1, -1) / 1000 for b in blocks]
