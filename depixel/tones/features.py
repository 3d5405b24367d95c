"""What a picture tells of each pair of colours that touch in it.

It is read as runs of one colour, along the rows and down the columns. Two runs in a row are a step
between their colours, and three show whether a step is carried on, as in a ramp, or undone, as
across a line.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from depixel.arrays import Array, Colours, Floats, Indices, Mask, packed
from depixel.bitmap import Bitmap
from depixel.colour import mixable, occurrences, oklab, pair_keys

# The colour of what lies beyond a scene's edge. No pixel has it: it is clear but not 0.
_BEYOND = 1
# A longer run than this counts as this long.
_LONG = 8
# An outline has at least this many steps to the outside, and this many for each one inwards. This
# share of those lead to a lighter colour.
_SHORTEST, _OUTWARD, _RISING = 8, 0.12, 0.8


@dataclass(frozen=True)
class Pairs:
    """The pairs of colours that touch, neither of them clear."""

    keys: Array
    """In rising order."""
    contacts: Indices
    distances: Floats
    """In Oklab and alpha."""
    on_mix: Mask
    """Whether either colour was made by undoing something."""
    on_outline: Mask
    """Whether the darker colour is one that outlines the sprite."""
    ruled: Floats
    """The share of the contacts that lie inside a straight stretch of their edge."""
    features: Floats
    """(pairs, features), each of a size near 1."""


def touching_pairs(bitmaps: Sequence[Bitmap]) -> Pairs:
    """The pairs of one picture, whose backdrop is clear."""
    steps = _Steps(bitmaps)
    palette, lab, count = steps.palette, steps.lab, len(steps.palette)
    # A way is all the steps from one colour to another. A pair has one up in lightness, one back.
    ways, way = np.unique(steps.own * count + steps.other, return_inverse=True)
    contacts, (first, second) = np.bincount(way), np.divmod(ways, count)
    rise = lab[second, 0] - lab[first, 0]
    up = np.flatnonzero((lab[second, 3] > 0) & np.where(rise, rise > 0, second > first))
    up = up[np.argsort(pair_keys(palette[first[up]], palette[second[up]]))]
    a, b = first[up], second[up]
    back = np.searchsorted(ways, b * count + a)

    of_ways: list[Array] = [np.bincount(way, values) / contacts for values in steps.along_an_edge()]
    of_ways += steps.is_mixed[first], contacts / np.bincount(steps.own)[first]
    of_colours, distances = steps.of_colours(), np.linalg.norm(lab[b] - lab[a], axis=1)
    features = [
        *_differences(palette[a], palette[b]),
        # A straight edge is crossed by rows alone or by columns alone.
        (np.abs(np.bincount(way, steps.axis)) / (contacts + 4))[up],
        *(values[up] for values in of_ways),
        *(values[a] for values in of_colours),
        *(values[back] for values in of_ways),
        *(values[b] for values in of_colours),
        *(np.broadcast_to(value, len(up)) for value in steps.of_the_picture()),
    ]
    keys = pair_keys(palette[a], palette[b])
    return Pairs(
        keys=keys,
        contacts=contacts[up],
        distances=distances,
        on_mix=steps.is_mixed[a] | steps.is_mixed[b],
        on_outline=steps.outlines()[a],
        ruled=occurrences(keys, _ruled(bitmaps)) / contacts[up],
        features=np.array(features, np.float32).T,
    )


def _ruled(bitmaps: Sequence[Bitmap]) -> list[Array]:
    """The keys of the cracks that have the same crack on either side."""
    found = []
    for frame in map(_framed, bitmaps):
        for colours in frame, frame.T:
            same = (colours[:, 1:-1] == colours[:, :-2]) & (colours[:, 1:-1] == colours[:, 2:])
            above, below = colours[:-1, 1:-1], colours[1:, 1:-1]
            ruled = same[:-1] & same[1:] & (above != below)
            found.append(pair_keys(above[ruled], below[ruled]))
    return found


def _differences(darker: Colours, lighter: Colours) -> list[Floats]:
    """How far apart colours are: in all, and in lightness, chroma and hue."""
    a, b = oklab(darker), oklab(lighter)
    gap, chroma = b - a, np.hypot(b[:, 1], b[:, 2]) - np.hypot(a[:, 1], a[:, 2])
    hue = np.sqrt((gap[:, 1] ** 2 + gap[:, 2] ** 2 - chroma**2).clip(0))
    distance = np.linalg.norm(gap, axis=1)
    levels = np.linalg.norm(mixable(darker) - mixable(lighter), axis=1)
    overall = 5 * distance, np.log(distance + 0.01) / 2
    parts = 5 * gap[:, 0], 10 * chroma, 20 * hue, hue / (distance + 0.01)
    return [*overall, *parts, np.log(levels + 1) / 4]


class _Steps:
    """Each step out of a run that is not clear: from `own` to `other`, with `behind` at its back.

    Those three are indices into the palette.
    """

    def __init__(self, bitmaps: Sequence[Bitmap]) -> None:
        frames = [_framed(bitmap) for bitmap in bitmaps]
        line = np.concatenate([f.ravel() for f in frames] + [f.T.ravel() for f in frames])
        starts = np.flatnonzero(np.append(True, line[1:] != line[:-1]))
        self.palette, run = np.unique(line[starts], return_inverse=True)
        self.lab, rgba = oklab(self.palette), mixable(self.palette)
        self.is_outside = self.palette == 0
        sources = [packed(b.pixels if b.source is None else b.source).ravel() for b in bitmaps]
        self.is_mixed = ~np.isin(self.palette, np.concatenate(sources))
        """Whether each colour was made by undoing something."""

        at = np.flatnonzero(self.lab[run, 3] > 0)
        self.own, self.other = np.tile(run[at], 2), run[np.append(at + 1, at - 1)]
        self.behind = np.roll(self.other, len(at))
        self.darker = self.lab[self.own, 0] < self.lab[self.other, 0]
        self.axis = np.tile(np.sign(starts[at] - len(line) / 2), 2)
        self.length = np.tile(np.log(np.minimum(starts[at + 1] - starts[at], _LONG)), 2)

        step, before = rgba[self.other] - rgba[self.own], rgba[self.own] - rgba[self.behind]
        size, is_paint = _dot(step, step) + 1, self.lab[:, 3] > 0
        self.inner, self.distance = is_paint[self.other], np.log(size) / 8
        through = self.inner & is_paint[self.behind]
        cosine = _dot(step, before) / np.sqrt(size * (_dot(before, before) + 1))
        self.onward = through * cosine.clip(0) ** 4
        """How nearly it goes the way of the step before, from 0 to 1."""
        self.even = through / (1 + 20 * _dot(step - before, step - before) / size)
        """How nearly it is that step again."""

    def along_an_edge(self) -> list[Array]:
        """Facts about each step, to be averaged over those between the same two colours."""
        across_a_line, from_outside = self.behind == self.other, self.is_outside[self.behind]
        return [self.length, self.length == 0, self.even, self.onward, across_a_line, from_outside]

    def of_colours(self) -> list[Floats]:
        """Each colour's thickness, its place among its neighbours, and the colour itself."""

        def total(values: Array | None = None) -> Array:
            return np.bincount(self.own, values, len(self.palette))

        perimeter, inward = total().clip(1), total(self.inner).clip(1)
        return [
            *(total(v) / perimeter for v in (self.length, self.is_outside[self.other])),
            *(
                total(v * self.inner) / inward
                for v in (self.darker, self.distance, self.even, self.onward)
            ),
            np.log(perimeter.clip(max=64)) / 3,
            self.lab[:, 0],
            4 * np.hypot(self.lab[:, 1], self.lab[:, 2]),
            self.lab[:, 3],
        ]

    def outlines(self) -> Mask:
        """The colours that run along the silhouette, and are darker than what they hold."""
        outward, inward, rising = (
            np.bincount(self.own, steps, len(self.palette))
            for steps in (self.is_outside[self.other], self.inner, self.inner & self.darker)
        )
        return (outward >= (_OUTWARD * inward).clip(_SHORTEST)) & (rising >= _RISING * inward)

    def of_the_picture(self) -> list[float]:
        """How busy the picture is, and how much of it is ramps."""
        facts = self.length, self.even, self.onward, self.distance
        return [values[self.inner].sum() / max(self.inner.sum(), 1) for values in facts]


def _dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("ij,ij->i", a, b)


def _framed(bitmap: Bitmap) -> Colours:
    """The colours in a frame that parts each row from the next. A tile has a wrapped margin too."""
    colours = np.pad(packed(bitmap.pixels), _LONG * (bitmap.border == "wrap"), "wrap")
    return np.pad(colours, 1, constant_values=_BEYOND * (bitmap.border != "clear"))
