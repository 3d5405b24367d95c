"""How far each sample's colour spreads, and what comes of it.

A band in the middle of a ramp gains on one side what it loses on the other, so it may blend widely.
A highlight, a crease or a grain of texture only loses, so it blends narrowly. Whatever contrast is
lost all the same is added to the flat colours, and they are blended again.
"""

import numpy as np

from depixel.arrays import Floats, Indices, Mask, components, packed
from depixel.draw.shading.diffusion import Links, diffuse, graded
from depixel.draw.shading.samples import ZOOM
from depixel.scene import Scene

# A region's reach, as a multiple of its area over the length of its soft edges: if its neighbours
# are all lighter or all darker, and if they balance.
_DETAIL, _BAND = 0.65, 2.5
# The limits of the reach, in pixels. Translucency is nearly always a blur, with no detail to keep.
_NARROWEST, _NARROWEST_TRANSLUCENT, _WIDEST = 0.15, 0.38, 4.0
# The blend is narrowed round a pixel whose centre would change by more levels than this.
_DRIFT = 24

REACH = round(4 * _WIDEST)
"""Nothing visible arrives from more pixels away than this."""


class Palette:
    """The shaded regions, numbered from 1, and which of them blend. 0 is any other region."""

    def __init__(self, scene: Scene, shaded: Mask) -> None:
        self.regions = np.append(-1, np.flatnonzero(shaded))
        self.numbers = np.append(np.cumsum(shaded) * shaded, 0).astype(np.int32)
        rgba = scene.colours[self.regions]
        rgba[0] = 0
        self.colours = rgba.T.astype(np.float32)
        """(4, numbers), premultiplied."""
        self.colours[:3] *= self.colours[3] / 255
        self.kinds = np.unique(packed(rgba), return_inverse=True)[1]
        """Regions of one colour are of one kind."""
        a, b = self.numbers[scene.regions.reshape(-1, 2)[scene.soft].T]
        own = np.arange(len(rgba))
        self._pairs = np.unique(self._key(np.append(a, own), np.append(b, own)))

    def _key(self, a: Indices, b: Indices) -> Indices:
        a, b = self.kinds[a], self.kinds[b]
        keys: Indices = np.minimum(a, b) << 32 | np.maximum(a, b)
        return keys

    def blend(self, a: Indices, b: Indices) -> Mask:
        """Whether colour passes between samples with these numbers."""
        passes: Mask = a == b
        keys = self._key(a[~passes], b[~passes])
        passes[~passes] = self._pairs.take(np.searchsorted(self._pairs, keys), mode="clip") == keys
        return passes & (a > 0) & (b > 0)


def blended(flat: Floats, held: Mask, image: Indices, parts: Indices, palette: Palette) -> Floats:
    """Flat colours (channel, row, column) made smooth.

    `image` has each sample's number in the palette, and `parts` numbers the pieces that each have
    one reach.
    """
    links = palette.blend(image[:-1], image[1:]), palette.blend(image[:, :-1], image[:, 1:])
    edges = _Edges(image, parts, links, palette)
    least = np.where(palette.colours[3] < 255, _NARROWEST_TRANSLUCENT, _NARROWEST)
    least = least.astype(np.float32)[image]
    reach = np.maximum(graded(edges.reach(), links), least)
    colours = diffuse(flat, reach, links, held)
    centres = np.s_[min(ZOOM // 2, len(image) - 1) :: ZOOM, ZOOM // 2 :: ZOOM]
    own = palette.colours[: len(flat), image[centres]]
    drift = np.abs(colours[:, *centres] - own).max(axis=0)
    if drift.max() > _DRIFT:
        reach[centres] *= (_DRIFT / drift.clip(_DRIFT)) ** 3
        reach = np.maximum(graded(reach, links), least)
        colours = diffuse(flat, reach, links, held)
    return edges.within_range(diffuse(2 * flat - colours, reach, links, held))


class _Edges:
    """The links from one part to another, seen from each end."""

    def __init__(self, image: Indices, parts: Indices, links: Links, palette: Palette) -> None:
        width = image.shape[1]
        rows, columns = np.nonzero(links[1] & (image[:, :-1] != image[:, 1:]))
        upper, left = np.flatnonzero(links[0] & (image[:-1] != image[1:])), rows * width + columns
        one, other = np.append(upper, left), np.append(upper + width, left + 1)
        # The edge of a tile cuts a region in two, which must count as one.
        cut = palette.kinds[image.flat[one]] == palette.kinds[image.flat[other]]
        whole = components(parts.max() + 1, parts.flat[one[cut]], parts.flat[other[cut]])
        here, there = np.append(one[~cut], other[~cut]), np.append(other[~cut], one[~cut])
        self._parts = whole.astype(np.int32)[parts]
        self._owners = self._parts.flat[here]
        self._beyond = palette.colours[:, image.flat[there]]
        self._colours = np.zeros((4, whole.max() + 1), np.float32)
        self._colours[:, self._parts] = palette.colours[:, image]

    def reach(self) -> Floats:
        """For each sample, how far its part may blend."""
        count, steps = self._colours.shape[1], self._beyond - self._colours[:, self._owners]
        net = np.linalg.norm([np.bincount(self._owners, row, count) for row in steps], axis=0)
        lopsided = net / (np.bincount(self._owners, np.linalg.norm(steps, axis=0), count) + 1e-9)
        areas = np.bincount(self._parts.ravel(), minlength=count)
        thickness = areas / ZOOM / (np.bincount(self._owners, minlength=count) + 1e-9)
        reach = thickness / np.maximum(lopsided / _DETAIL, 1 / _BAND)
        # A third of a band's width is enough to make it even, and more would flatten the ramp.
        reach = np.minimum(reach, 0.6 + 0.4 * thickness)
        limited: Floats = reach.clip(_NARROWEST, _WIDEST).astype(np.float32)[self._parts]
        return limited

    def within_range(self, colours: Floats) -> Floats:
        """The colours, kept within the range of the flat ones that they were blended from."""
        area = components(self._colours.shape[1], *self._owners.reshape(2, -1))
        for channel, own in zip(colours, self._colours, strict=False):
            low, high = np.full((2, len(area)), [[255], [0]], np.float32)
            np.minimum.at(low, area, own)
            np.maximum.at(high, area, own)
            channel.clip(low[area][self._parts], high[area][self._parts], out=channel)
        return colours
