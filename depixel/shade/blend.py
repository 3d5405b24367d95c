"""Step 6's smooth colour, sampled round each pixel that has a soft edge in its region."""

from dataclasses import dataclass

import numpy as np

from depixel.kinds import Array, Floats, Indices, Mask, Points
from depixel.scene import OUTSIDE, Scene

_REACH = 2
"""The radius of the paper's Gaussians, in pixels. Their σ is 1."""

# Cutting a Gaussian off at the radius leaves ripples. Lowered so that it ends at this radius
# instead, it has no step and the same spread.
_TAPER = 2.4

WINDOW = (np.arange(-_REACH, _REACH + 1) + 1j * np.arange(-_REACH, _REACH + 1)[:, None]).ravel()
"""The steps from a pixel to those that may colour it."""


@dataclass(frozen=True)
class Blend:
    """The shaded pixels: those of opaque regions that have a soft edge to another."""

    centres: Points
    regions: Indices
    colours: Array
    """(pixels + 1, 3) RGB. The extra entry stands for any pixel that is not shaded."""
    around: Indices
    """(pixels, WINDOW): the shaded pixel at each step, or -1. Each column is contiguous."""
    seen: Mask
    """(pixels, WINDOW): whether the way there crosses no visible edge."""
    parted: Indices
    """(2, pairs): the shaded regions of one area that meet at a visible edge."""

    def sample(self, pixels: Indices | slice, offsets: Array) -> Floats:
        """(pixels, offsets, 3): the colour at each offset from the centre of each pixel."""
        squares = np.abs(WINDOW[:, None] - offsets) ** 2
        weights = np.maximum(np.exp(-squares / 2) - np.exp(-(_TAPER**2) / 2), 0)
        seen, around = self.seen[pixels], self.around[pixels]
        total = np.stack([(channel[around] * seen) @ weights for channel in self.colours.T], -1)
        # Rounding keeps an even colour exactly even.
        means: Floats = np.round(total / (seen @ weights)[..., None], 3)
        return means


def blend(scene: Scene) -> Blend | None:
    """What colours what in a Scene, or None if it has no soft edge between opaque regions."""
    soft, visible = _sides(scene)
    if not len(soft):
        return None
    is_shaded = np.zeros(len(scene.colours) + 1, bool)
    is_shaded[scene.regions[soft]] = True
    grid, origin = _labels(scene, is_shaded)
    labels, stride = grid.ravel(), grid.shape[1]
    here = np.flatnonzero(labels >= 0)
    if not len(here):
        return None
    number = np.full(len(labels), -1, np.int32)
    number[here] = np.arange(len(here))
    around = np.empty((len(WINDOW), len(here)), np.int32).T
    for k, step in enumerate(WINDOW):
        around[:, k] = number[here + int(step.real + stride * step.imag)]
    centres, regions = origin + here % stride + 1j * (here // stride), labels[here]
    parted = scene.regions[np.stack([visible, visible ^ 1])]
    return Blend(
        centres=centres,
        regions=regions,
        colours=scene.colours[np.append(regions, 0), :3],
        around=around,
        seen=_seen(scene, soft, centres, regions, around),
        parted=parted[:, is_shaded[parted].all(axis=0)],
    )


def _sides(scene: Scene) -> tuple[Indices, Indices]:
    """The soft sides between an area's opaque regions, and the visible ones."""
    areas = np.append(np.where(scene.colours[:, 3] == 255, scene.areas, -1), -1)
    a, b = areas[scene.regions.reshape(-1, 2).T]
    inner = np.flatnonzero(((a == b) & (a >= 0)).repeat(2))
    soft = scene.soft[inner >> 1]
    return inner[soft], inner[~soft]


def _labels(scene: Scene, wanted: Mask) -> tuple[Indices, complex]:
    """Each pixel's region if it is wanted, else OUTSIDE, with a margin; and the first's centre."""
    corners = np.array([labels.origin[::-1] for labels in scene.labels])
    ends = corners + [labels.regions.shape for labels in scene.labels]
    first = corners.min(axis=0) - _REACH
    grid = np.full(ends.max(axis=0) + _REACH - first, OUTSIDE)
    for labels, (top, left), (bottom, right) in zip(
        scene.labels, corners - first, ends - first, strict=True
    ):
        np.copyto(grid[top:bottom, left:right], labels.regions, where=wanted[labels.regions])
    return grid, complex(*first[::-1] + 0.5)


def _seen(scene: Scene, soft: Indices, centres: Points, regions: Indices, around: Indices) -> Mask:
    """Which of its WINDOW each pixel reaches by onward steps that cross only soft edges."""
    count, place = len(scene.colours), {step: k for k, step in enumerate(WINDOW.tolist())}
    pairs = np.unique(scene.regions[soft] * count + scene.regions[soft ^ 1])
    # Pixels that touch at a corner are joined if a soft boundary starts between them.
    start = scene.flanks[scene.flank_starts[(soft ^ 1) + 1] - 1]
    across = scene.flanks[scene.flank_starts[soft]] - start
    passable = {}
    for step in 1, -1, 1j, -1j:
        there = around[:, place[step]]
        way = regions[there] == regions
        way[~way] = np.isin((regions * count + regions[there])[~way], pairs)
        passable[step] = way & (there >= 0)
        slant = step * (1 + 1j)
        passable[slant] = np.isin(centres, start[across == slant]) & (around[:, place[slant]] >= 0)
    seen = np.zeros(around.shape[::-1], bool)
    seen[place[0]] = True
    for goal in sorted(place, key=abs)[1:]:
        right, down = np.sign(goal.real), 1j * np.sign(goal.imag)
        for step in {right, down, right + down} - {0}:
            before = place[goal - step]
            seen[place[goal]] |= seen[before] & passable[step][around[:, before]]
    return seen.T
