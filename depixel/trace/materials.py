"""Which edges divide one thing from another, and which are only shading or grain within a thing."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Floats, Indices, Pixels, components, unpacked
from depixel.colour import LINEAR
from depixel.trace.similarity import Graph, is_clear

GRAIN, PART = 0, 1
"""The two lowest ranks of an edge. Then come a faint colour's edge against transparency, and the
solid figure's against either."""

SOLID = 128
"""The least alpha of the solid figure."""

# Touching groups of colours merge in rounds, the nearest first, up to these distances.
_ROUNDS = 9, 19
# A pair may be this much further apart than the nearest, so that long ramps need no more rounds.
_SLACK = 5
# An edge is grain up to these distances: between two materials, as where a ramp had to be cut
# somewhere, and within one, which a ramp may have led all the way from black to white.
_FAINT, _PLAIN = 12, 22

# Added to CIELAB's lightness, or near-blacks would lie far apart.
_FLARE = 30

# From linear sRGB to XYZ, as shares of white's.
_TO_XYZ = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]])


@dataclass(frozen=True)
class Materials:
    """Each bitmap of a stack has its own."""

    colour: Indices
    """For each pixel, its entry in the other arrays."""
    material: Indices
    cover: Indices
    """0 if clear, 1 if faint, 2 if solid."""
    places: Floats

    def rank(self, a: Indices, b: Indices) -> Indices:
        """Of the edges between pairs of pixels."""
        a, b = self.colour[a], self.colour[b]
        limit = np.where(self.material[a] == self.material[b], _PLAIN, _FAINT)
        x, y = self.cover[a], self.cover[b]
        return np.where(x == y, _distance(self.places, a, b) > limit, PART + np.maximum(x, y))


def find_materials(graph: Graph) -> Materials:
    colours, stride = graph.colours, graph.stride
    (across,) = (colours[:-1] != colours[1:]).nonzero()
    (down,) = (colours[:-stride] != colours[stride:]).nonzero()
    starts = np.append(0, across + 1)
    # The margin runs on from one bitmap to the next, so all share its colour.
    owner = graph.stack.owners(starts) * ~is_clear(colours[starts])
    palette, colour = np.unique(owner << 32 | colours[starts], return_inverse=True)
    colour = colour.repeat(np.diff(starts, append=len(colours)))
    rgba = unpacked(palette & 0xFFFFFFFF)
    cover, places = np.searchsorted([1, SOLID], rgba[:, 3], "right"), _places(rgba)

    a, b = colour[np.append(across, down)], colour[np.append(across + 1, down + stride)]
    pairs = np.sort(np.minimum(a, b) << 32 | np.maximum(a, b))
    a, b = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], 1 << 32)
    alike = (cover[a] == cover[b]) & (cover[a] > 0)
    return Materials(colour, _gathered(places, a[alike], b[alike]), cover, places)


def _gathered(places: Floats, a: Indices, b: Indices) -> Indices:
    """The material of each colour, given the pairs a-b that touch."""
    group = np.arange(places.shape[1])
    for limit in _ROUNDS:
        count = np.bincount(group)
        centres = np.array([np.bincount(group, axis) for axis in places]) / count
        x, y = group[a], group[b]
        distance = np.where(x == y, np.inf, _distance(centres, x, y))
        nearest = np.full(len(count), float(limit - _SLACK))
        np.minimum.at(nearest, x, distance)
        np.minimum.at(nearest, y, distance)
        merging = distance < np.minimum(nearest[x], nearest[y]) + _SLACK
        group = components(len(count), x[merging], y[merging])[group]
    return group


def _places(rgba: Pixels) -> Floats:
    """(4, colours): points from CIELAB and alpha. Light counts for little, and hue for much."""
    xyz = _TO_XYZ @ LINEAR[rgba[:, :3].T]
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    # Shade multiplies: so lightness counts by its ratio, and chroma by its share of that.
    light = 116 * y - 16 + _FLARE
    hue = 64 * np.array([500 * (x - y), 200 * (y - z)]) / light
    return np.array([42 * np.log(light), *hue, rgba[:, 3] / 4])


def _distance(places: Floats, a: Indices, b: Indices) -> Floats:
    gap = places.take(a, axis=1) - places.take(b, axis=1)
    return np.sqrt(np.einsum("i...,i...->...", gap, gap))
