"""Smooth colour becomes nested flat shapes, like the contours of a map."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from depixel.arrays import HEADINGS, batches, components, starts_of, walks
from depixel.kinds import Array, Floats, Indices, Mask, Points
from depixel.shade.contours import crossings, straightened
from depixel.shade.patches import Patches, along, means
from depixel.shade.samples import ZOOM, Field

STEP = 2
"""From band to band, in levels of the channel that changes most."""

# A step shows only between wide bands. Narrow ones are merged until they are this wide, in pixels,
# or this many levels apart.
_WIDTH, _LARGEST_STEP = 0.2, 8

# How far a band's outline may stray when it is straightened, in pixels: where it shows, and where
# it runs outside its patch.
_TOLERANCE, _SLACK = 0.1, 0.45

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


def bands(field: Field, colours: Floats, patches: Patches, step: int = STEP) -> Iterator[Bands]:
    """What to paint over each patch's base colour. It overshoots the patch, and must be clipped.

    `colours` has the channels to be painted, for each of the field's samples. Bands come a few
    whole patches at a time, since they take much memory on the way.
    """
    patch = patches.of_regions[field.regions]
    inside = np.flatnonzero(patch >= 0)
    inside = inside[np.argsort(patch[inside], kind="stable")]
    corner = field.places.min(axis=0) - ZOOM
    for lists, items, _ in batches(starts_of(np.bincount(patch[inside]))):
        own = inside[items]
        x, y = (field.places[own] - corner).astype(np.int64).T
        keys = ((patch[own] - lists.start) * _ROW + y) * _ROW + x
        order = np.argsort(keys)
        keys, paint, shown = _overshot(keys[order], colours[own[order]].astype(float))
        points = (keys % _ROW + 1j * (keys // _ROW % _ROW) + complex(*corner + 0.5)) / ZOOM
        samples = _Samples(points, keys // _ROW**2 + lists.start, paint, shown, _beside(keys))
        yield _bands(samples, patches, step)


@dataclass(frozen=True)
class _Samples:
    points: Points
    patches: Indices
    colours: Floats
    shown: Mask
    """Whether each is inside its patch."""
    beside: Indices
    """(samples, 4): the sample at each heading, or -1."""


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


def _bands(samples: _Samples, patches: Patches, step: int) -> Bands:
    colours, beside, axes = samples.colours, samples.beside, patches.axes[samples.patches]
    height = along(colours - patches.bases[samples.patches], axes) / step
    # Hollows are treated as hills. The extra entry stands for what lies beyond the samples.
    sign = np.append(np.sign(np.rint(height)), 0)
    level = np.append(np.abs(np.rint(height)).astype(np.intp), 0)
    linked = (sign[beside] == sign[:-1, None]) & (level[:-1, None] > 0)
    sample, heading = np.nonzero(linked[:, :2])
    hill = components(len(height), sample, beside[sample, heading])

    # A hill has a contour for each level.
    peaks = np.zeros(hill.max() + 1, np.intp)
    np.maximum.at(peaks, hill, level[:-1])
    first = starts_of(peaks)[hill] - 1
    sample, heading, crossed, following = crossings(level, np.where(linked, beside, -1))
    contour, raised = first[sample] + crossed, np.flatnonzero(level)
    terrace = first[raised] + level[raised]
    areas = np.bincount(terrace, samples.shown[raised], peaks.sum())
    lengths = np.bincount(contour, samples.shown[sample], peaks.sum())
    drawn, depths = _wide_enough(areas / ZOOM / lengths.clip(1), peaks[peaks > 0], step)
    band = np.cumsum(drawn) - 1

    # Rings come in the order of their first items, so the crossings are sorted by contour first.
    kept = np.flatnonzero(drawn[contour])
    kept = kept[np.argsort(contour[kept], kind="stable")]
    number = np.empty(len(contour), np.intp)
    number[kept] = np.arange(len(kept))
    order, starts = walks(number[following[kept]])
    sample, heading, crossed, contour = (
        a[kept[order]] for a in (sample, heading, crossed, contour)
    )
    other = beside[sample, heading]
    inner, outer = sign[sample] * height[sample], sign[sample] * height[other]
    share = np.divide(inner - crossed + 0.5, inner - outer, np.ones(len(inner)), where=other >= 0)
    places = samples.points[sample] + HEADINGS[heading] * share / ZOOM

    # A band's colour is the mean of its samples or, on a slope too steep to have any, that of the
    # next ones up, moved along the axis.
    moved = colours[sample] + axes[sample] * (sign[sample] * (crossed - inner) * step)[:, None]
    weights = np.append(
        np.full(len(sample), _FAINT), np.where(samples.shown[raised], 1, 10 * _FAINT)
    )
    paint = means(band[np.append(contour, terrace)], np.vstack([moved, colours[raised]]), weights)
    owner = np.empty(len(paint), np.intp)
    owner[band[contour]] = samples.patches[sample]
    return Bands(
        *straightened(places, starts, np.where(other < 0, _SLACK, _TOLERANCE)),
        bands=band[contour[starts[:-1]]],
        colours=np.rint(paint).clip(0, 255).astype(np.uint8),
        patches=owner,
        depths=depths,
    )


def _wide_enough(widths: Floats, peaks: Indices, step: int) -> tuple[Mask, Indices]:
    """Which of each hill's contours to draw, given the mean width from each to the next; and how
    many that are drawn lie below each of those."""
    starts = starts_of(peaks)[:-1]
    shares = np.rint(1000 * (widths / _WIDTH).clip(step / _LARGEST_STEP, 1)).astype(int)
    before = np.cumsum(shares) - shares
    depths = (before - before[starts].repeat(peaks)) // 1000
    drawn = depths != np.roll(depths, 1)
    drawn[starts] = True
    return drawn, depths[drawn]
