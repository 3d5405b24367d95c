"""What a picture tells of each pair of colours that touch in it.

It is read as runs of one colour, along the rows and down the columns. Two runs in a row are a step
between their colours, and three show whether a step is carried on, as in a ramp, or undone, as
across a line.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from depixel.arrays import packed
from depixel.bitmap import Bitmap
from depixel.kinds import Array, Floats, Indices, Mask
from depixel.tones.colour import oklab, pair_keys, premultiplied

# The colour of what lies beyond a scene's edge. No pixel has it: it is clear but not 0.
_BEYOND = 1
# A longer run than this counts as this long.
_LONG = 8
# An opaque colour is the backdrop if it has this share of the picture's rim.
_BACKDROP = 0.5


@dataclass(frozen=True)
class Pairs:
    """The pairs of colours that touch, neither of them clear."""

    keys: Array
    """In rising order."""
    contacts: Indices
    distances: Floats
    """In Oklab and alpha."""
    on_backdrop: Mask
    features: Floats
    """(pairs, features), each of a size near 1."""


def touching_pairs(bitmaps: Sequence[Bitmap]) -> Pairs:
    line, undone = _lines(bitmaps)
    starts = np.flatnonzero(np.append(True, line[1:] != line[:-1]))
    lengths = np.minimum(np.diff(starts, append=len(line)), _LONG)
    palette, run = np.unique(line[starts], return_inverse=True)
    lab, rgba, count = oklab(palette), premultiplied(palette), len(palette)
    backdrop = palette == _backdrop(bitmaps)
    outside = backdrop | (palette == 0)

    # Each step is taken from both ends: from `own` to `other`, with `behind` at its back.
    middle = np.flatnonzero(lab[run, 3] > 0)
    own, length = np.tile(run[middle], 2), np.tile(lengths[middle], 2)
    other, behind = run[np.append(middle + 1, middle - 1)], run[np.append(middle - 1, middle + 1)]
    step, before = rgba[other] - rgba[own], rgba[own] - rgba[behind]
    inner = (lab[other, 3] > 0) & ~backdrop[other]
    size = np.einsum("ij,ij->i", step, step) + 1
    through = inner & (lab[behind, 3] > 0) & ~backdrop[behind]
    uneven = np.einsum("ij,ij->i", step - before, step - before) / size
    agreement = np.einsum("ij,ij->i", step, before)
    agreement /= np.sqrt(size * (np.einsum("ij,ij->i", before, before) + 1))
    even, onward = through / (1 + 20 * uneven), through * agreement.clip(0) ** 4
    darker = lab[own, 0] < lab[other, 0]
    distance = np.log(size) / 8

    perimeter = np.bincount(own, minlength=count).clip(1)
    inward = np.bincount(own, inner, count).clip(1)
    of_colours = [
        *(np.bincount(own, v, count) / perimeter for v in (np.log(length), outside[other])),
        *(np.bincount(own, v * inner, count) / inward for v in (darker, distance, even, onward)),
        np.log(perimeter.clip(max=64)) / 3,
        lab[:, 0],
        4 * np.hypot(lab[:, 1], lab[:, 2]),
        lab[:, 3],
    ]
    ways, way = np.unique(own * count + other, return_inverse=True)
    contacts, (first, second) = np.bincount(way), np.divmod(ways, count)
    mixed = np.tile(undone[starts[middle]], 2)
    per_step = np.log(length), length == 1, even, onward, behind == other, outside[behind], mixed
    of_ways = np.column_stack(
        [
            *(np.bincount(way, v) / contacts for v in per_step),
            contacts / perimeter[first],
            np.transpose(of_colours)[first],
        ]
    )

    # A pair is its way from the darker colour and its way back.
    gap = lab[second] - lab[first]
    up = np.flatnonzero((lab[second, 3] > 0) & np.where(gap[:, 0], gap[:, 0] > 0, second > first))
    keys = pair_keys(palette[first[up]], palette[second[up]])
    up = up[np.argsort(keys)]
    a, b, gap = first[up], second[up], gap[up]
    back = np.searchsorted(ways, b * count + a)
    distances, chroma = np.linalg.norm(gap, axis=1), (of_colours[-2][b] - of_colours[-2][a]) / 4
    hue = np.sqrt((gap[:, 1] ** 2 + gap[:, 2] ** 2 - chroma**2).clip(0))
    # A straight edge is crossed by rows alone or by columns alone.
    straight = np.abs(np.bincount(way, np.tile(np.sign(starts[middle] - len(line) / 2), 2))) / (
        contacts + 4
    )
    whole = [v[inner].sum() / max(inner.sum(), 1) for v in (np.log(length), even, onward, distance)]
    features = np.column_stack(
        [
            *(5 * distances, np.log(distances + 0.01) / 2, 5 * gap[:, 0], 10 * chroma, 20 * hue),
            hue / (distances + 0.01),
            np.log(np.linalg.norm(rgba[a] - rgba[b], axis=1) + 1) / 4,
            straight[up],
            of_ways[up],
            of_ways[back],
            np.tile(whole, (len(up), 1)),
        ]
    )
    return Pairs(np.sort(keys), contacts[up], distances, backdrop[a] | backdrop[b], features)


def _lines(bitmaps: Sequence[Bitmap]) -> tuple[Array, Array]:
    """All rows and columns end to end with gaps between, and where dithering was undone in them."""
    frames, changes = [], []
    for bitmap in bitmaps:
        colours = packed(bitmap.pixels)
        framed = np.full(np.add(colours.shape, 2), _BEYOND * (bitmap.border != "clear"), np.uint32)
        framed[1:-1, 1:-1] = colours
        changed = np.zeros(framed.shape, bool)
        if bitmap.source is not None:
            changed[1:-1, 1:-1] = colours != packed(bitmap.source)
        frames.append(framed)
        changes.append(changed)
    line, undone = (
        np.concatenate([a.ravel(by) for by in ("C", "F") for a in each])
        for each in (frames, changes)
    )
    return line, undone


def _backdrop(bitmaps: Sequence[Bitmap]) -> int:
    """The colour that the sprites stand on. It is clear unless one colour has most of the rim."""
    framed = [packed(bitmap.pixels) for bitmap in bitmaps if bitmap.border == "extend"]
    if not framed:
        return 0
    rim = np.concatenate([edge for c in framed for edge in (c[0], c[-1], c[:, 0], c[:, -1])])
    colours, counts = np.unique(rim, return_counts=True)
    return int(colours[counts.argmax()]) if counts.max() > _BACKDROP * len(rim) else 0
