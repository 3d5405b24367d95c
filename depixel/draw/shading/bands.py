"""Smooth colour becomes nested flat shapes, like the contours of a map."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from depixel.arrays import (
    HEADINGS,
    Array,
    Floats,
    Indices,
    Mask,
    Points,
    batches,
    components,
    owners,
    starts_of,
    walks,
)
from depixel.draw.shading.contours import crossings, straightened
from depixel.draw.shading.patches import Patches, along, means
from depixel.draw.shading.samples import ZOOM, Field

Steps = tuple[int, int]
"""The least and the greatest step from band to band, in levels of the channel that changes most."""

# A step shows only between wide bands. Narrow ones are merged until they are this many pixels wide.
_WIDTH = 0.2

# How far a band's outline may stray when it is straightened, in pixels: where it shows, and where
# it runs outside its patch.
_TOLERANCE, _SLACK = 0.12, 0.45

# Going round even one sample of a patch, from outside, takes more crossings than this.
_SPECK = 7

# A sample's patch, row and column are one number, with this many values for each.
_ROW = 1 << 21
_BESIDE = np.array([1, _ROW, -1, -_ROW])
# The weight of a value that counts only where there is no other.
_FAINT = 1e-4


@dataclass(frozen=True)
class Bands:
    """Polygons in the order in which they are painted. Holes wind the other way."""

    points: Points
    starts: Indices
    """Where each ring's points start."""
    bands: Indices
    """The band of each ring."""
    colours: Array
    patches: Indices
    depths: Indices
    """Each band's colour, its patch, and how many of the bands just before it lie beneath it."""


def bands(field: Field, colours: Floats, patches: Patches, steps: Steps) -> Iterator[Bands]:
    """What to paint over each patch's base colour. It overshoots the patch, and must be clipped.

    `colours` has the channels to be painted, for each of the field's samples. Bands come a few
    whole patches at a time, since they take much memory on the way.
    """
    patch = patches.of_regions[field.regions]
    corner = field.places.min(axis=0) - ZOOM
    tinted = (patch >= 0) & (np.abs(colours - patches.bases.astype(np.float32)[patch]) > 0.5).any(
        axis=1
    )
    inside = np.flatnonzero((patch >= 0) & _near((field.places - corner) // ZOOM, tinted))
    if not len(inside):
        return
    inside = inside[np.argsort(patch[inside], kind="stable")]
    for lists, items, _ in batches(starts_of(np.bincount(patch[inside]))):
        own = inside[items]
        x, y = (field.places[own] - corner).astype(np.int64).T
        keys = ((patch[own] - lists.start) * _ROW + y) * _ROW + x
        order = np.argsort(keys)
        keys, paint, shown = _overshot(keys[order], colours[own[order]].astype(float))
        points = (keys % _ROW + 1j * (keys // _ROW % _ROW) + complex(*corner + 0.5)) / ZOOM
        samples = _Samples(points, keys // _ROW**2 + lists.start, paint, shown, _beside(keys))
        yield _bands(samples, patches, steps)


@dataclass(frozen=True)
class _Samples:
    points: Points
    patches: Indices
    colours: Floats
    shown: Mask
    """Whether each is inside its patch."""
    beside: Indices
    """(samples, 4): the sample at each heading, or -1."""


def _near(pixels: Indices, chosen: Mask) -> Mask:
    """The samples that are in or next to the pixel (x, y) of a chosen one."""
    grid = np.zeros(pixels.max(axis=0) + 2, bool)
    grid[*pixels[chosen].T] = True
    for axis in 0, 1:
        grid = grid | np.roll(grid, 1, axis) | np.roll(grid, -1, axis)
    near: Mask = grid[*pixels.T]
    return near


def _beside(keys: Indices) -> Indices:
    wanted = keys + _BESIDE[:, None]
    found = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[found] == wanted, found, -1).T


def _overshot(keys: Indices, colours: Floats) -> tuple[Indices, Floats, Mask]:
    """The samples with two more rings round each patch, which carry its colours on."""
    shown, beside = np.ones(len(keys), bool), _beside(keys)
    rim = np.flatnonzero((beside < 0).any(axis=1))
    # The first ring carries the slope on too, or there would be a step from patch to patch.
    behind = np.roll(beside[rim].T, 2, axis=0)
    slopes = (colours[rim] - colours[behind]) * (behind >= 0)[..., None]
    carried = colours[rim] + np.vstack([slopes, slopes + np.roll(slopes, 1, axis=0)])
    steps = np.append(_BESIDE, _BESIDE + np.roll(_BESIDE, 1))[:, None]
    for _ in range(2):
        wanted = keys[rim] + steps
        way, near = np.nonzero(keys.take(np.searchsorted(keys, wanted), mode="clip") != wanted)
        added, group = np.unique(wanted[way, near], return_inverse=True)
        ring = means(group, carried[way, near], np.where(way < 4, 1, _FAINT)).round(3)
        at = np.searchsorted(keys, added)
        keys, colours = np.insert(keys, at, added), np.insert(colours, at, ring, axis=0)
        shown, rim = np.insert(shown, at, False), at + np.arange(len(at))
        carried = np.broadcast_to(ring, (len(steps), *ring.shape))
    return keys, colours, shown


class _Relief:
    """Samples as a landscape: height is colour along the patch's axis, in steps from its base.

    Hollows are treated as hills. A hill has a contour for each level, and they are numbered hill
    by hill from the bottom up.
    """

    def __init__(self, samples: _Samples, patches: Patches, step: int) -> None:
        beside, axes = samples.beside, patches.axes[samples.patches]
        height = along(samples.colours - patches.bases[samples.patches], axes) / step
        # The extra entry stands for what lies beyond the samples.
        sign = np.append(np.sign(np.rint(height)), 0)
        level = np.append(np.abs(np.rint(height)).astype(np.intp), 0)
        linked = (sign[beside] == sign[:-1, None]) & (level[:-1, None] > 0)
        sample, heading = np.nonzero(linked[:, :2])
        hill = components(len(height), sample, beside[sample, heading])
        peaks = np.zeros(hill.max() + 1, np.intp)
        np.maximum.at(peaks, hill, level[:-1])
        first = starts_of(peaks)[hill] - 1

        self.hills = owners(starts_of(peaks))
        """The hill of each contour."""
        self.raised = np.flatnonzero((level[:-1] > 0) & samples.shown)
        self.terraces = first[self.raised] + level[self.raised]
        """The samples that show and are on a hill, and the highest contour round each."""

        # The rest is for each crossing of a contour, from a higher sample to a lower one.
        self.higher, heading, crossed, self.following = crossings(
            level, np.where(linked, beside, -1)
        )
        self.lower, self.contours = beside[self.higher, heading], first[self.higher] + crossed
        inner, outer = sign[self.higher] * height[np.stack([self.higher, self.lower])]
        share = np.divide(
            inner - crossed + 0.5, inner - outer, np.ones(len(inner)), where=self.lower >= 0
        )
        self.places = samples.points[self.higher] + HEADINGS[heading] * share / ZOOM
        self.visible = np.append(samples.shown, False)[
            np.where(share < 0.5, self.higher, self.lower)
        ]
        self.drops = sign[self.higher] * (inner - crossed) * step
        """How far along the axis the higher sample is from the middle of the contour's band."""


def _bands(samples: _Samples, patches: Patches, steps: Steps) -> Bands:
    relief = _Relief(samples, patches, steps[0])
    areas = np.bincount(relief.terraces, minlength=len(relief.hills))
    lengths = np.bincount(relief.contours[relief.visible], minlength=len(relief.hills))
    drawn, depths = _worth_drawing(areas / ZOOM, lengths, relief.hills, steps)
    band, kept = np.cumsum(drawn) - 1, np.flatnonzero(drawn[relief.contours])
    edge, edge_band = relief.higher[kept], band[relief.contours[kept]]
    owner = np.empty(len(depths), np.intp)
    owner[edge_band] = samples.patches[edge]

    # A band's colour is the mean of its samples or, on a slope too steep to have any, that of the
    # next ones up, moved along the axis.
    moved = samples.colours[edge] - patches.axes[samples.patches[edge]] * relief.drops[kept, None]
    paint = means(
        np.append(edge_band, band[relief.terraces]),
        np.vstack([moved, samples.colours[relief.raised]]),
        np.repeat([_FAINT, 1], [len(edge), len(relief.raised)]),
    )
    order, starts = _rings(relief, kept)
    shows = np.append(samples.shown, False)[np.stack([relief.higher, relief.lower])[:, order]].any(
        axis=0
    )
    room = np.select([relief.lower[order] < 0, shows], [_SLACK, _TOLERANCE], _SLACK / 2)
    return Bands(
        *straightened(relief.places[order], starts, room),
        bands=band[relief.contours[order[starts[:-1]]]],
        colours=np.rint(paint).clip(0, 255).astype(np.uint8),
        patches=owner,
        depths=depths,
    )


def _rings(relief: _Relief, kept: Indices) -> tuple[Indices, Indices]:
    """Some contours' crossings in order round each ring, and the rings' starts."""
    # Rings come in the order of their first items, so the crossings are sorted by contour first.
    kept = kept[np.argsort(relief.contours[kept], kind="stable")]
    number = np.empty(len(relief.contours), np.intp)
    number[kept] = np.arange(len(kept))
    order, starts = walks(number[relief.following[kept]])
    order, sizes = kept[order], np.diff(starts)
    # A short ring that nowhere enters the patch is a speck beside it.
    matters = (sizes > _SPECK) | (np.bincount(owners(starts), relief.visible[order]) > 0)
    return order[matters.repeat(sizes)], starts_of(sizes[matters])


def _worth_drawing(
    areas: Floats, lengths: Indices, hills: Indices, steps: Steps
) -> tuple[Mask, Indices]:
    """Which contours to draw, and how many that are drawn lie below each of those.

    `areas` over `lengths` is the mean width from each contour to the next, inside the patch.
    """
    seen = np.flatnonzero((areas > 0) | (lengths > 0))
    widths = areas[seen] / lengths[seen].clip(1)
    shares = np.rint(1000 * (widths / _WIDTH).clip(steps[0] / steps[1], 1)).astype(int)
    before, lowest = np.cumsum(shares) - shares, np.diff(hills[seen], prepend=-1) > 0
    depths = (before - np.maximum.accumulate(before * lowest)) // 1000
    chosen = lowest | (np.diff(depths, prepend=0) > 0)
    drawn = np.zeros(len(hills), bool)
    drawn[seen[chosen]] = True
    return drawn, depths[chosen]
