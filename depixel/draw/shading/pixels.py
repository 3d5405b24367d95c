"""The pixels of the shaded regions, and which of them blend. Empty canvas is left out."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import HEADINGS, Colours, Indices, Mask, Points, packed
from depixel.draw.shading.table import Table
from depixel.scene import OUTSIDE, Labels, Scene

OPAQUE = np.uint32(255 << 24)
"""The alpha of a packed colour."""


@dataclass(frozen=True)
class Shaded(Table):
    centres: Points
    regions: Indices
    colours: Colours
    is_mixed: Mask
    """Whether each one's colour comes of undone dithering."""
    links: Indices
    """(4, pixels): at each heading, the pixel whose colour runs into this one, or else itself."""
    facing: Mask
    """(4, pixels): the sides on the edge of a tile, which must match a neighbour's."""
    fading: Mask
    """(4, pixels): the sides beside transparency."""


def shaded_pixels(scene: Scene, soft: Mask) -> Shaded | None:
    """The pixels of the regions on either side of the `soft` boundaries, if there are any."""
    colours, sides = packed(scene.colours), scene.regions.reshape(-1, 2)[soft]

    def pairs(a: Indices, b: Indices) -> Indices:
        return colours[a].astype(np.int64) << 32 | colours[b]

    # Regions that meet round a tile's edge have no boundary there, so blending goes by colour.
    blending = np.unique(pairs(sides, sides[:, ::-1]))
    is_shaded = np.bincount(sides.ravel(), minlength=len(colours)) > 0
    may_be_shaded = np.isin(colours, colours[sides])
    is_mixed = ~np.isin(colours, colours if scene.palette is None else packed(scene.palette))
    # A chequer against transparency keeps the artist's colours, and only changes their alpha.
    is_mixed &= colours >= OPAQUE
    is_clear = np.append(scene.colours[:, 3] == 0, False)
    cells, count = [], 0
    for labels in scene.labels:
        chosen = may_be_shaded if labels.border == "wrap" else is_shaded
        if not len(places := np.flatnonzero(chosen[labels.regions])):
            continue
        centres, beside, beyond, facing = _around(labels, places)
        regions = labels.regions.take(places)
        links = np.searchsorted(places, beside).clip(max=len(places) - 1)
        passes = (places[links] == beside) & (beyond != OUTSIDE)
        unlike = passes & (colours[regions] != colours[beyond])
        passes[unlike] = np.isin(pairs(regions, beyond)[unlike], blending)
        if labels.border == "join":
            # An edge is shaded from its own pixels alone, so that it matches any tile that fits.
            passes &= ~np.roll(facing, 2, axis=0) & (facing.sum(axis=0) < 2)
        links = count + np.where(passes, links, np.arange(len(places)))
        own = colours[regions], is_mixed[regions]
        cells.append(Shaded(centres, regions, *own, links, facing, is_clear[beyond]))
        count += len(places)
    return Shaded.followed_by(*cells) if cells else None


def _around(labels: Labels, places: Indices) -> tuple[Points, Indices, Indices, Mask]:
    """Some pixels' centres; and at each heading the next pixel, its region, and whether a tile
    ends there."""
    height, width = labels.regions.shape
    y, x = np.divmod(places, width)
    right, down = x + HEADINGS.real.astype(int)[:, None], y + HEADINGS.imag.astype(int)[:, None]
    past = (right < 0) | (right == width) | (down < 0) | (down == height)
    beside = down % height * width + right % width
    beyond = np.where(past & (labels.border != "wrap"), OUTSIDE, labels.regions.take(beside))
    centres = x + 1j * y + complex(*labels.origin) + (0.5 + 0.5j)
    return centres, beside, beyond, past & (labels.border in ("wrap", "join"))
