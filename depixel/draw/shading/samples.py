"""The points at which paint is compared with the colour that is wanted."""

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
        found: Mask = self._near.take(np.searchsorted(self._near, keys), mode="clip") == keys
        return found


def key_of(patches: Indices, places: Points) -> Indices:
    x, y = (np.floor(along).astype(np.int64) + ROW // 2 for along in (places.real, places.imag))
    keys: Indices = (patches.astype(np.int64) * ROW + y) * ROW + x
    return keys


def samples_of(shaded: Shaded, patch: Indices, smooth: Floats, weights: Floats) -> Samples:
    """Given each pixel's patch, the colour that is wanted at its centre, and its weight."""
    own, links, colours = np.arange(len(patch)), shaded.links, shaded.colours
    is_blurred = _is_blurred(colours, patch)
    weights = weights * np.where(is_blurred, _LAX, 1)
    centres = Samples(
        shaded.centres, own, patch, own < 0, smooth, weights, colours, shaded.is_mixed
    )

    # Without corners, thin spots would thread between the centres like scratches. The median of
    # the four pixels is what the curves leave there: a speck does not reach its corners.
    _, _, west, north = links
    four = np.array([own, west, north, north[west]])
    blend = (west[north] == four[3]) & (shaded.centres[four[3]] == shaded.centres - 1 - 1j)
    four = four[:, blend & (patch[four] == patch).all(axis=0)]
    corners = replace(
        centres.picked(four[0]),
        places=shaded.centres[four].mean(axis=0),
        is_corner=four[0] >= 0,
        wanted=np.sort(smooth[:, four], axis=1)[:, 1:3].mean(axis=1),
        weights=weights[four].mean(axis=0),
    )

    fades = shaded.fading & is_blurred
    counts = np.select([fades, shaded.facing, patch[links] != patch], [_FADE, _TILE, _CUT])
    heading, pixel = np.nonzero(counts)
    beyond, shows = links[heading, pixel], ~fades[heading, pixel]
    inks = np.where(colours[pixel] >= OPAQUE, colours[beyond] | OPAQUE, colours[beyond])
    sides = replace(
        centres.picked(pixel),
        places=shaded.centres[pixel] + 0.499 * HEADINGS[heading],
        wanted=(smooth[:, pixel] + smooth[:, beyond]) / 2 * shows,
        weights=weights[pixel] * counts[heading, pixel],
        inks=np.where(shows, inks, inks & ~OPAQUE),
        is_mixed=shaded.is_mixed[beyond],
    )
    # Tiles must also meet between the middles of their pixels' sides.
    (tiled,) = np.nonzero(shaded.facing[heading, pixel] & shows)
    seams, heading, pixel = sides.picked(tiled), heading[tiled], pixel[tiled]
    between = []
    for along in (heading + 1) % 4, (heading + 3) % 4:
        beside = links[along, pixel]
        there = (smooth[:, beside] + smooth[:, links[heading, beside]]) / 2
        places, wanted = seams.places + HEADINGS[along] / 3, (2 * seams.wanted + there) / 3
        between.append(replace(seams, places=places, wanted=wanted))
    samples = centres.followed_by(corners, sides, *between)
    return samples.picked(np.argsort(samples.keys, kind="stable"))


def _is_blurred(colours: Colours, patch: Indices) -> Mask:
    """Whether each pixel's patch is a shadow or a glow, which fades out where it ends."""
    alphas, sizes = 1.0 * unpacked(colours)[:, 3], np.bincount(patch)
    means, squares = np.bincount(patch, alphas) / sizes, np.bincount(patch, alphas**2) / sizes
    is_blurred: Mask = squares - means**2 > (_BLURRED * means) ** 2
    return is_blurred[patch]
