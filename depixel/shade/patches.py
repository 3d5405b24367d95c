"""Shaded regions are gathered into patches, each of which one ramp of colours can paint."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import chunks
from depixel.kinds import Array, Floats, Indices
from depixel.scene import Scene
from depixel.shade.blend import Blend

# A patch keeps to about one square of this side, in pixels, so that a renderer need not go through
# the clip of a whole map for every band.
_BLOCK = 32

# A patch is split if a colour lies further than this from its ramp, in levels of one channel. Less
# makes more patches for little gain: their borders show about as much as the misfit did.
_MISFIT = 4

# A ramp may bend, so it is fitted in stretches: six to the strongest soft edge, of 48 levels.
_STRETCH = 8


@dataclass(frozen=True)
class Patches:
    of_pixels: Indices
    """The patch of each shaded pixel. A region lies in one patch."""
    bases: Floats
    """(patches, 3): the commonest colour."""
    axes: Floats
    """(patches, 3): the way in which the colour mainly changes; its largest channel is 1."""


def patches(scene: Scene, blend: Blend) -> Patches:
    """Start with whole areas, and halve by colour those that one ramp cannot paint.

    That is a patch with a visible edge inside it, or one whose colours vary in two ways.
    """
    regions, first, region = np.unique(blend.regions, return_index=True, return_inverse=True)
    own = blend.colours[first].astype(float)
    a, b = np.searchsorted(regions, blend.parted[:, np.isin(blend.parted, regions).all(axis=0)])
    smooth = np.vstack([blend.sample(pixels, np.zeros(1))[:, 0] for pixels in chunks(len(region))])
    # A pixel that nothing else colours says little about the ramp, and most are such.
    telling = (smooth != own[region]).any(axis=1)
    telling[first] = True
    member, smooth = region[telling], smooth[telling]
    corner = blend.centres[first]
    patch = _numbered(scene.areas[regions], corner.real // _BLOCK, corner.imag // _BLOCK)
    while True:
        group = patch[member]
        axes = _main_axes(group, smooth - means(group, smooth)[group])
        height = along(smooth, axes[group])
        aside = smooth - height[:, None] * axes[group]
        stretch = _numbered(group, height // _STRETCH)
        aside -= means(stretch, aside)[stretch]
        cuts = np.zeros(axes.shape)
        misfits = group[np.abs(aside).max(axis=1) > _MISFIT]
        cuts[misfits] = _main_axes(group, aside)[misfits]
        inner = patch[a] == patch[b]
        split, pair = np.unique(patch[a][inner], return_index=True)
        cuts[split] = (own[a] - own[b])[inner][pair]
        middles = means(patch, own)
        middles[split] = (own[a] + own[b])[inner][pair] / 2
        finer = _numbered(patch, ((own - middles[patch]) * cuts[patch]).sum(axis=1) > 1e-6)
        if finer.max() == patch.max():
            break
        patch = finer
    shade = _numbered(patch, *own.T)
    order = np.lexsort([-np.bincount(shade[region])[shade], patch])
    commonest = order[np.searchsorted(patch[order], np.arange(len(axes)))]
    return Patches(patch[region], own[commonest], axes)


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


def _numbered(*keys: Array) -> Indices:
    """Number the distinct combinations of whole-numbered keys, in order."""
    code = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        whole = key.astype(np.int64)
        code = code * (np.ptp(whole) + 1) + whole - whole.min()
    return np.unique(code, return_inverse=True)[1]
