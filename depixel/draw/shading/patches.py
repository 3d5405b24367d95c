"""Shaded regions are gathered into patches, each of which one ramp of colours can paint."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Array, Floats, Indices
from depixel.draw.shading.samples import ZOOM, Field
from depixel.scene import Scene

# A patch keeps to about one square of this side, in pixels, so that a renderer need not go through
# the clip of a whole map for every band.
_BLOCK = 32

# A patch is split if a colour lies further than this from its ramp, in levels of one channel. Less
# makes more patches for little gain: their borders show about as much as the misfit did.
_MISFIT = 6

# A ramp may bend, so it is fitted in stretches of this many levels.
_STRETCH = 8


@dataclass(frozen=True)
class Patches:
    of_regions: Indices
    """The patch of each region, or -1."""
    bases: Floats
    """(patches, channels): the colour that each is filled with first."""
    axes: Floats
    """(patches, channels): the way in which the colour mainly changes; its largest channel is 1."""


def patches(scene: Scene, field: Field, groups: Indices) -> Patches:
    """Split groups of regions, of which -1 is none, until one ramp can paint each.

    It cannot if there is a visible edge inside, or if the colours vary in two ways.
    """
    chosen = groups[field.regions] >= 0
    regions, first = np.unique(np.where(chosen, field.regions, -1), return_index=True)
    regions, first = regions[regions >= 0], first[regions >= 0]
    central = chosen & (field.places % ZOOM == ZOOM // 2).all(axis=1)
    centres = np.union1d(np.flatnonzero(central), first)
    region = np.searchsorted(regions, field.regions[centres])
    own, smooth = scene.colours[regions, :3].astype(float), field.colours[centres].astype(float)
    # A pixel that nothing else colours says little about the ramp, and most are such.
    telling = (smooth[:, :3] != own[region]).any(axis=1) | np.isin(centres, first)
    member, smooth, opacity = region[telling], smooth[telling, :3], smooth[telling, 3] / 255
    patch = numbered(groups[regions], *(field.places[first] // (_BLOCK * ZOOM)).T)
    patch = parted(scene, regions, own, patch)
    while True:
        group = patch[member]
        axes = _main_axes(group, smooth - means(group, smooth)[group])
        height = along(smooth, axes[group])
        aside = smooth - height[:, None] * axes[group]
        stretch = numbered(group, height // _STRETCH)
        aside -= means(stretch, aside)[stretch]
        cuts = np.zeros(axes.shape)
        misfits = group[np.abs(aside).max(axis=1) * opacity > _MISFIT]
        cuts[misfits] = _main_axes(group, aside)[misfits]
        finer = _halved(patch, own, means(patch, own), cuts)
        if finer.max() == patch.max():
            break
        patch = finer
    shade = numbered(patch, *own.T)
    # Ties go by colour, not by place, so that a mirrored picture has the same bands.
    order = np.lexsort([shade, -np.bincount(shade[region], central[centres])[shade], patch])
    commonest = order[np.searchsorted(patch[order], np.arange(len(axes)))]
    of_regions = np.full(len(scene.colours), -1)
    of_regions[regions] = patch
    return Patches(of_regions, own[commonest], axes)


def parted(scene: Scene, regions: Indices, colours: Floats, group: Indices) -> Indices:
    """Halve groups of `regions` by their `colours`, until none has a visible step inside."""
    sides = scene.regions.reshape(-1, 2)[~scene.soft].T
    a, b = np.searchsorted(regions, sides[:, np.isin(sides, regions).all(axis=0)])
    steps, between = colours[a] - colours[b], (colours[a] + colours[b]) / 2
    while len(inner := np.flatnonzero((group[a] == group[b]) & steps.any(axis=1))):
        split, first = np.unique(group[a[inner]], return_index=True)
        middles, cuts = np.zeros((2, group.max() + 1, colours.shape[1]))
        middles[split], cuts[split] = between[inner[first]], steps[inner[first]]
        group = _halved(group, colours, middles, cuts)
    return group


def _halved(group: Indices, colours: Floats, middles: Floats, cuts: Floats) -> Indices:
    """Split each group by a plane through its middle. Its cut is the plane's normal, or zero."""
    return numbered(group, ((colours - middles[group]) * cuts[group]).sum(axis=1) > 1e-6)


def means(group: Indices, values: Floats, weights: Floats | None = None) -> Floats:
    """The mean row of each group. None may be empty."""
    weights = np.ones(len(group)) if weights is None else weights
    totals = np.column_stack([np.bincount(group, column * weights) for column in values.T])
    result: Floats = totals / np.bincount(group, weights)[:, None]
    return result


def along(colours: Floats, axes: Floats) -> Floats:
    """The multiple of each axis that is nearest to each colour."""
    heights: Floats = (colours * axes).sum(axis=1) / (axes * axes).sum(axis=1)
    return heights


def _main_axes(group: Indices, deviations: Floats) -> Floats:
    """Each group's principal component, with its largest channel 1."""
    products = (deviations[:, :, None] * deviations[:, None]).reshape(-1, 9)
    # A trace of grey settles the axis of a group whose samples are all alike.
    axes = np.linalg.eigh(means(group, products).reshape(-1, 3, 3) + 1e-3)[1][..., -1].round(4)
    scaled: Floats = axes / np.take_along_axis(axes, np.abs(axes).argmax(axis=1)[:, None], axis=1)
    return scaled


def numbered(*keys: Array) -> Indices:
    """Number the distinct combinations of whole-numbered keys, in order."""
    code = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        whole = key.astype(np.int64)
        code = code * (np.ptp(whole) + 1) + whole - whole.min()
    return np.unique(code, return_inverse=True)[1]
