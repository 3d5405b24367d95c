"""Smooth colour becomes nested flat shapes, like the contours of a map."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from depixel.arrays import (
    HEADINGS,
    batches,
    components,
    dot,
    owners,
    ranges,
    ring_neighbours,
    starts_of,
    walks,
)
from depixel.kinds import Array, Floats, Indices, Points
from depixel.shade.patches import Patches, along, means
from depixel.shade.samples import ZOOM, Field

# A step from band to band shows only if the bands are wide. So it is chosen to make them this wide,
# in pixels, within these limits, in levels of the channel that changes most.
_WIDTH, _STEPS = 0.17, (2, 6)

# How far a band's outline may stray when it is straightened, in pixels: where it shows, and where
# it runs outside its patch.
_TOLERANCE, _SLACK = 0.1, 0.45

# A sample's place is one number, with this many values for each coordinate.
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
    levels: Indices
    """The colour and the patch of each band, and its level. Above level 1, a band lies on the one
    before it."""


def bands(field: Field, colours: Floats, patches: Patches, finest: float = 0) -> Iterator[Bands]:
    """What to paint over each patch's base colour. It overshoots the patch, and must be clipped.

    `colours` has the channels to be painted, for each of the field's samples. No step is less than
    `finest`. Bands come a few whole patches at a time, since they take much memory on the way.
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
        keys, paint, beside = _overshot(keys[order], colours[own[order]].astype(float))
        points = (keys % _ROW + 1j * (keys // _ROW % _ROW) + complex(*corner + 0.5)) / ZOOM
        yield _contours(patches, points, keys // _ROW**2 + lists.start, paint, beside, finest)


def _beside(keys: Indices) -> Indices:
    """(samples, 4): the sample at each heading, or -1."""
    wanted = keys + _BESIDE[:, None]
    found = np.searchsorted(keys, wanted) % len(keys)
    return np.where(keys[found] == wanted, found, -1).T


def _overshot(keys: Indices, colours: Floats) -> tuple[Indices, Floats, Indices]:
    """The samples with two more rings round each patch, which carry its colours on."""
    for _ in range(2):
        rim = np.flatnonzero((_beside(keys) < 0).any(axis=1))
        steps = np.append(_BESIDE, _BESIDE + np.roll(_BESIDE, 1))
        wanted, weights = (keys[rim] + steps[:, None]).ravel(), np.repeat([1, _FAINT], 4 * len(rim))
        new = np.flatnonzero(keys[np.searchsorted(keys, wanted) % len(keys)] != wanted)
        added, group = np.unique(wanted[new], return_inverse=True)
        at = np.searchsorted(keys, added)
        colours = np.insert(
            colours, at, means(group, colours[rim[new % len(rim)]], weights[new]), 0
        )
        keys = np.insert(keys, at, added)
    return keys, colours.round(3), _beside(keys)


def _steps(patch: Indices, height: Floats, beside: Indices) -> Floats:
    """For each sample, its patch's step from band to band."""
    rises = np.where(beside >= 0, height[beside] - height[:, None], 0)
    slope = np.linalg.norm(rises, axis=1) * ZOOM / 2**0.5
    # The mean slope along the contours, of which steep parts have more.
    typical = np.bincount(patch, slope**2) / (np.bincount(patch, slope) + 1e-9)
    steps: Floats = np.floor(typical * _WIDTH).clip(*_STEPS)[patch]
    return steps


def _contours(
    patches: Patches,
    points: Points,
    patch: Indices,
    colours: Floats,
    beside: Indices,
    finest: float,
) -> Bands:
    axes = patches.axes[patch]
    height = along(colours - patches.bases[patch], axes)
    step = _steps(patch, height, beside).clip(finest)
    height /= step
    # Hollows are treated as hills. The extra entry stands for what lies beyond the samples.
    sign = np.append(np.sign(np.rint(height)), 0)
    level = np.append(np.abs(np.rint(height)).astype(np.intp), 0)
    linked = (sign[beside] == sign[:-1, None]) & (level[:-1, None] > 0)
    sample, heading = np.nonzero(linked[:, :2])
    hill = components(len(points), sample, beside[sample, heading])

    sample, heading, crossed, following = _crossings(level, np.where(linked, beside, -1))
    other = beside[sample, heading]
    inner, outer = sign[sample] * height[sample], sign[sample] * height[other]
    share = np.divide(inner - crossed + 0.5, inner - outer, np.ones(len(inner)), where=other >= 0)
    places = points[sample] + HEADINGS[heading] * share / ZOOM

    # A hill has a band for each level. Its colour is the mean of the samples at that level or, on
    # a slope too steep to have any, that of the next ones up, moved along the axis.
    peaks = np.zeros(hill.max(initial=-1) + 1, np.intp)
    np.maximum.at(peaks, hill, level[:-1])
    first = starts_of(peaks)[hill] - 1
    band, raised = first[sample] + crossed, np.flatnonzero(level)
    moved = (
        colours[sample] + axes[sample] * (sign[sample] * (crossed - inner) * step[sample])[:, None]
    )
    paint = means(
        np.append(band, first[raised] + level[raised]),
        np.vstack([moved, colours[raised]]),
        np.repeat([_FAINT, 1], [len(band), len(raised)]),
    )
    owner = np.empty(len(paint), np.intp)
    owner[band] = patch[sample]

    # Rings come in the order of their first items, so the crossings are sorted by band first.
    by_band = np.argsort(band, kind="stable")
    order, starts = walks(np.argsort(by_band)[following[by_band]])
    order = by_band[order]
    return Bands(
        *_straightened(places[order], starts, np.where(other[order] < 0, _SLACK, _TOLERANCE)),
        bands=band[order[starts[:-1]]],
        colours=np.rint(paint).clip(0, 255).astype(np.uint8),
        patches=owner,
        levels=ranges(np.ones_like(peaks), peaks),
    )


def _crossings(level: Indices, beside: Indices) -> tuple[Indices, Indices, Indices, Indices]:
    """Marching squares for all levels at once: each place where a contour passes between samples.

    Gives the higher sample, the heading to the lower, the contour's level, and the next crossing
    clockwise.
    """
    starts = starts_of(np.maximum(level[:-1, None] - level[beside], 0).ravel())
    slot = owners(starts)
    sample, heading = slot >> 2, slot & 3
    crossed = level[sample] - (np.arange(len(slot)) - starts[slot])
    right = (heading + 1) & 3
    ahead = beside[sample, right]
    beyond = beside[ahead, heading]
    turns = [level[ahead] < crossed, level[beyond] < crossed]
    then = np.select(turns, [sample, ahead], beyond)
    way = np.select(turns, [right, heading], (heading - 1) & 3)
    return sample, heading, crossed, starts[4 * then + way] + level[then] - crossed


def _straightened(points: Points, starts: Indices, room: Floats) -> tuple[Points, Indices]:
    """Drop every other vertex that lies near enough to its neighbours' chord, again and again.

    `room` is how far the outline may stray from each vertex.
    """
    # What is left of the room of the vertices that the line to each vertex has replaced.
    spare = np.full(len(points), np.inf)
    # Fourteen rounds bring a straight run of 128 vertices down to one.
    for turn in range(14 if len(points) else 0):
        before, after = ring_neighbours(starts)
        tried = np.flatnonzero((np.arange(len(points)) - starts[owners(starts)]) % 2 == turn % 2)
        tried = tried[before[tried] < tried]
        chord, arm = points[after[tried]] - points[tried - 1], points[tried] - points[tried - 1]
        nearest = chord * (dot(chord, arm) / (dot(chord, chord) + 1e-12)).clip(0, 1)
        stray = np.abs(arm - nearest)
        # The vertices dropped before lie part of the way along, where the line moves less.
        left = np.minimum(
            room[tried] - stray, np.minimum(spare[tried], spare[after[tried]]) - stray / 2
        )
        spare[after[tried[left > 0]]] = left[left > 0]
        kept = np.ones(len(points), bool)
        kept[tried[left > 0]] = False
        points, room, spare, starts = points[kept], room[kept], spare[kept], starts_of(kept)[starts]
    return points, starts
