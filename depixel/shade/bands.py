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
    ring_neighbours,
    starts_of,
    walks,
)
from depixel.kinds import Array, Floats, Indices, Mask, Points
from depixel.shade.blend import WINDOW, Blend
from depixel.shade.patches import Patches, along, means

STEP = 2
"""From band to band, in levels of the channel that changes most. A point is then at most one
level from its band's middle."""

# How far a band's outline may stray when it is straightened, in pixels. At the steepest soft edge,
# some 20 levels a pixel, that is one step.
_TOLERANCE = 0.1

_TOUCHING = np.abs(WINDOW) < 2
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
    """The colour and the patch of each band."""


def bands(blend: Blend, patches: Patches) -> Iterator[Bands]:
    """What to paint over each patch's base colour. It overshoots the patch, and must be clipped.

    It comes a few whole patches at a time, since a pixel takes over a kilobyte on the way.
    """
    inside, rim = _tinted(blend, patches)
    order = np.argsort(patches.of_pixels[inside], kind="stable")
    for _, items, _ in batches(starts_of(np.bincount(patches.of_pixels[inside]))):
        pixels = inside[order[items]]
        yield _contours(patches, *_samples(blend, patches.of_pixels, pixels, pixels[rim[pixels]]))


def _tinted(blend: Blend, patches: Patches) -> tuple[Indices, Mask]:
    """The pixels in and beside those that are not their patch's base colour, and for every pixel
    whether it is on its patch's rim."""
    patch = np.append(patches.of_pixels, -1)
    colours, bases = blend.colours, patches.bases.astype(np.uint8)[patches.of_pixels]
    tinted = np.zeros(len(patch), bool)
    for there, seen in zip(blend.around.T, blend.seen.T, strict=True):
        tinted[:-1] |= seen & (colours[there] != bases).any(axis=1)
    near, rim = np.zeros((2, len(bases)), bool)
    for step in np.flatnonzero(_TOUCHING):
        there = blend.around[:, step]
        alike = patch[there] == patches.of_pixels
        near |= alike & tinted[there]
        rim |= ~alike
    return np.flatnonzero(near), rim


def _contours(
    patches: Patches, points: Points, patch: Indices, colours: Floats, beside: Indices
) -> Bands:
    axes = patches.axes[patch]
    height = along(colours - patches.bases[patch], axes) / STEP
    # Hollows are treated as hills. The extra entry stands for what lies beyond the samples.
    sign = np.append(np.sign(np.rint(height)), 0)
    level = np.append(np.abs(np.rint(height)).astype(np.intp), 0)
    linked = (sign[beside] == sign[:-1, None]) & (level[:-1, None] > 0)
    sample, heading = np.nonzero(linked[:, :2])
    hill = components(len(points), sample, beside[sample, heading])

    sample, heading, crossed, following = _crossings(level, np.where(linked, beside, -1))
    other = beside[sample, heading]
    inner, outer = sign[sample] * height[sample], sign[sample] * height[other]
    share = np.divide(inner - crossed + 0.5, inner - outer, np.zeros(len(inner)), where=other >= 0)
    places = points[sample] + HEADINGS[heading] * share / 2

    # A hill has a band for each level. Its colour is the mean of the samples at that level or, on
    # a slope too steep to have any, that of the next ones up, moved along the axis.
    peaks = np.zeros(hill.max(initial=-1) + 1, np.intp)
    np.maximum.at(peaks, hill, level[:-1])
    first = starts_of(peaks)[hill] - 1
    band, raised = first[sample] + crossed, np.flatnonzero(level)
    moved = colours[sample] + axes[sample] * (sign[sample] * (crossed - inner) * STEP)[:, None]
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
        *_straightened(places[order], starts),
        bands=band[order[starts[:-1]]],
        colours=np.rint(paint).clip(0, 255).astype(np.uint8),
        patches=owner,
    )


def _samples(
    blend: Blend, patch: Indices, inside: Indices, rim: Indices
) -> tuple[Points, Indices, Floats, Indices]:
    """The colour at every half pixel of some pixels, and a little beyond those on a rim.

    Gives the places, their patches, the colours, and the sample at each heading or -1. Samples go
    as far as the centres of the pixels next to a patch, which its outline never passes.
    """
    parts = [(inside, WINDOW[_TOUCHING] / 2, 1), (rim, WINDOW[~_TOUCHING] / 2, _FAINT)]
    points = np.concatenate([(blend.centres[p, None] + at).ravel() for p, at, _ in parts])
    owner = np.concatenate([patch[p].repeat(len(at)) for p, at, _ in parts])
    colours = np.vstack([blend.sample(p, at).reshape(-1, 3) for p, at, _ in parts])
    weights = np.concatenate([np.full(len(p) * len(at), weight) for p, at, weight in parts])

    # One key holds patch, row and column, with 20 bits for each coordinate.
    row = 1 << 20
    keys = owner * row**2 + (2 * (points.imag * row + points.real)).astype(np.int64)
    keys, first, group = np.unique(keys, return_index=True, return_inverse=True)
    wanted = keys + np.array([[1], [row], [-1], [-row]])
    found = np.searchsorted(keys, wanted) % max(len(keys), 1)
    beside = np.where(keys[found] == wanted, found, -1).T
    return points[first], owner[first], means(group, colours, weights).round(3), beside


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


def _straightened(points: Points, starts: Indices) -> tuple[Points, Indices]:
    """Drop every other vertex that lies near enough to its neighbours' chord, again and again."""
    error = np.zeros(len(points))
    # Twelve rounds bring a straight run of 64 vertices down to one.
    for turn in range(12 if len(points) else 0):
        before, after = ring_neighbours(starts)
        tried = np.flatnonzero((np.arange(len(points)) - starts[owners(starts)]) % 2 == turn % 2)
        tried = tried[before[tried] < tried]
        chord, arm = points[after[tried]] - points[tried - 1], points[tried] - points[tried - 1]
        nearest = chord * (dot(chord, arm) / (dot(chord, chord) + 1e-12)).clip(0, 1)
        stray = np.abs(arm - nearest) + np.maximum(error[tried], error[after[tried]])
        dropped = stray < _TOLERANCE
        error[after[tried[dropped]]] = stray[dropped]
        kept = np.ones(len(points), bool)
        kept[tried[dropped]] = False
        points, error, starts = points[kept], error[kept], starts_of(kept)[starts]
    return points, starts
