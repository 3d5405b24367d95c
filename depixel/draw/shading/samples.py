"""The points at which paint is compared with the colour that is wanted."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from depixel.arrays import (
    HEADINGS,
    Array,
    Colours,
    Floats,
    Indices,
    Mask,
    Points,
    premultiplied,
    starts_of,
    unpacked,
)
from depixel.draw.shading.pixels import OPAQUE, Shaded
from depixel.draw.shading.table import Table

# How many pixels a sample on a side counts for: where a soft edge was cut, where tiles must meet,
# and where a shadow ends.
_CUT, _TILE, _FADE = 0.5, 4.0, 2.0
# A patch is a shadow or a glow if its alpha's standard deviation is this share of its mean. That
# has no detail to keep, and its pixels count for this little, or its rim would come out in lumps.
_BLURRED, _LAX = 0.33, 0.12

ROW = 1 << 21
"""A patch, a row and a column make one key, with this many values for a row or a column."""


@dataclass(frozen=True)
class Samples(Table):
    """Each pixel's centre, the corners where four blend, and the sides where a patch must match
    what lies beyond. They are sorted by key, and a pixel's centre comes first."""

    places: Points
    pixels: Indices
    patches: Indices
    is_corner: Mask
    wanted: Floats
    """(channels, samples), premultiplied. There is no alpha if all are opaque."""
    weights: Floats
    """1 over the square of the error that would just matter."""
    inks: Colours
    """The flat colour at each, which its patch may be painted with."""
    is_mixed: Mask
    """Whether that colour comes of undone dithering, and so is none of the artist's."""

    @cached_property
    def keys(self) -> Indices:
        return key_of(self.patches, self.places)

    @cached_property
    def starts(self) -> Indices:
        """Where each patch's samples start."""
        return starts_of(np.bincount(self.patches))

    @cached_property
    def centres(self) -> Indices:
        """The sample at each pixel's centre."""
        return np.flatnonzero(np.diff(self.keys, prepend=-1))

    @cached_property
    def ceilings(self) -> Floats:
        """Each patch's greatest opacity."""
        return np.maximum.reduceat(unpacked(self.inks)[:, 3], self.starts[:-1]) / 255

    @cached_property
    def grid(self) -> "Grid":
        return Grid(self.keys[self.centres])

    def totals(self, values: Array) -> Array:
        """The sum over each patch, along the last axis."""
        return np.add.reduceat(values, self.starts[:-1], axis=-1)

    def mixable(self, colours: Colours) -> Floats:
        """Colours in the form of `wanted`."""
        return premultiplied(unpacked(colours)).T[: len(self.wanted)].astype(float, order="C")


class Grid:
    """The pixels that samples lie in, given by their keys."""

    def __init__(self, own: Indices) -> None:
        around = own + np.array([-1 - ROW, -ROW, 1 - ROW, -1, 1, ROW - 1, ROW, ROW + 1])[:, None]
        found = np.searchsorted(own, around).clip(max=len(own) - 1)
        self.around = np.where(own[found] == around, found, np.arange(len(own)))
        """(8, pixels): each one's neighbours in its patch, with itself for those that it lacks."""
        self._near = np.sort(np.append(own, around[own[found] != around]))

    def touches(self, keys: Indices) -> Mask:
        """Whether these are the keys of its pixels, or of pixels beside those."""
        return self._near.take(np.searchsorted(self._near, keys), mode="clip") == keys


def key_of(patches: Indices, places: Points) -> Indices:
    x, y = (np.floor(along).astype(np.int64) + ROW // 2 for along in (places.real, places.imag))
    return (patches.astype(np.int64) * ROW + y) * ROW + x


def samples_of(shaded: Shaded, patch: Indices, smooth: Floats, weights: Floats) -> Samples:
    """Given each pixel's patch, the colour that is wanted at its centre, and its weight."""
    own, colours = np.arange(len(patch)), shaded.colours
    is_blurred = _is_blurred(colours, patch)
    weights = weights * np.where(is_blurred, _LAX, 1)
    centres = Samples(
        shaded.centres, own, patch, own < 0, smooth, weights, colours, shaded.is_mixed
    )
    samples = centres.followed_by(
        _corners(centres, shaded.links),
        _sides(centres, shaded.links, shaded.fading & is_blurred),
        *_seams(centres, shaded.links, shaded.facing),
    )
    return samples.picked(np.argsort(samples.keys, kind="stable"))


def _corners(centres: Samples, links: Indices) -> Samples:
    """Without these, thin spots would thread between the centres like scratches."""
    (_, _, west, north), places, patch = links, centres.places, centres.patches
    four = np.array([centres.pixels, west, north, north[west]])
    blend = (west[north] == four[3]) & (places[four[3]] == places - 1 - 1j)
    four = four[:, blend & (patch[four] == patch).all(axis=0)]
    return replace(
        centres.picked(four[0]),
        places=places[four].mean(axis=0),
        is_corner=four[0] >= 0,
        # The median is what the curves leave there: a speck does not reach its corners.
        wanted=np.sort(centres.wanted[:, four], axis=1)[:, 1:3].mean(axis=1),
        weights=centres.weights[four].mean(axis=0),
    )


def _sides(centres: Samples, links: Indices, fades: Mask) -> Samples:
    """Where a shadow ends, and where a soft edge was cut."""
    heading, pixel = np.nonzero(fades | (centres.patches[links] != centres.patches))
    sides, ends = _on_sides(centres, links, heading, pixel), fades[heading, pixel]
    return replace(
        sides,
        wanted=sides.wanted * ~ends,
        weights=sides.weights * np.where(ends, _FADE, _CUT),
        inks=np.where(ends, sides.inks & ~OPAQUE, sides.inks),
    )


def _seams(centres: Samples, links: Indices, facing: Mask) -> Iterator[Samples]:
    """Where tiles must meet: three samples on each side of a pixel."""
    heading, pixel = np.nonzero(facing)
    middles = _on_sides(centres, links, heading, pixel)
    middles = replace(middles, weights=middles.weights * _TILE)
    yield middles
    for along in (heading + 1) % 4, (heading + 3) % 4:
        beside = _on_sides(centres, links, heading, links[along, pixel])
        wanted = (2 * middles.wanted + beside.wanted) / 3
        yield replace(middles, places=middles.places + HEADINGS[along] / 3, wanted=wanted)


def _on_sides(centres: Samples, links: Indices, heading: Indices, pixel: Indices) -> Samples:
    """Samples just inside the middles of some sides, halfway to the colours beyond them."""
    own, beyond = centres.picked(pixel), centres.picked(links[heading, pixel])
    return replace(
        own,
        places=own.places + 0.499 * HEADINGS[heading],
        wanted=(own.wanted + beyond.wanted) / 2,
        inks=np.where(own.inks >= OPAQUE, beyond.inks | OPAQUE, beyond.inks),
        is_mixed=beyond.is_mixed,
    )


def _is_blurred(colours: Colours, patch: Indices) -> Mask:
    """Whether each pixel's patch is a shadow or a glow, which fades out where it ends."""
    alphas, sizes = 1.0 * unpacked(colours)[:, 3], np.bincount(patch)
    means, squares = np.bincount(patch, alphas) / sizes, np.bincount(patch, alphas**2) / sizes
    is_blurred: Mask = squares - means**2 > (_BLURRED * means) ** 2
    return is_blurred[patch]
