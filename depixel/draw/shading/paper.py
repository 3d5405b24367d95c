"""The paper's step 6: a point's colour is a Gaussian mean of the pixels that it can see."""

import numpy as np

from depixel.arrays import Indices, Mask, Points, chunks
from depixel.draw.shading.samples import NO_FIELD, ZOOM, Field
from depixel.scene import OUTSIDE, Scene

_REACH = 2
"""The radius of the paper's Gaussians, in pixels. Their σ is 1."""

# Cutting a Gaussian off at the radius leaves ripples. Lowered so that it ends at this radius
# instead, it has no step and the same spread.
_TAPER = 2.4

_WINDOW = (np.arange(-_REACH, _REACH + 1) + 1j * np.arange(-_REACH, _REACH + 1)[:, None]).ravel()
"""The steps from a pixel to those that may colour it."""


def paper_field(scene: Scene, shaded: Mask) -> Field:
    """The smooth colour of the `shaded` regions, which are opaque, over their pixels' squares."""
    is_shaded = np.append(shaded, False)
    grid, origin = _labels(scene, is_shaded)
    labels, stride = grid.ravel(), grid.shape[1]
    here = np.flatnonzero(labels >= 0)
    if not len(here):
        return NO_FIELD
    number = np.full(len(labels), -1, np.int32)
    number[here] = np.arange(len(here))
    around = np.empty((len(_WINDOW), len(here)), np.int32).T
    for k, step in enumerate(_WINDOW):
        around[:, k] = number[here + int(step.real + stride * step.imag)]
    centres, regions = origin + here % stride + 1j * (here // stride), labels[here]
    soft = scene.soft & is_shaded[scene.regions.reshape(-1, 2)].all(axis=1)
    seen = _seen(scene, np.flatnonzero(soft.repeat(2)), centres, regions, around)

    steps = (np.arange(ZOOM) + 0.5) / ZOOM - 0.5
    offsets = (steps + 1j * steps[:, None]).ravel()
    squares = np.abs(_WINDOW[:, None] - offsets) ** 2
    weights = np.maximum(np.exp(-squares / 2) - np.exp(-(_TAPER**2) / 2), 0)
    colours = np.empty((len(here), len(offsets), 4), np.float32)
    for part in chunks(len(here)):
        shares = seen[part, :, None] * weights
        near = scene.colours[regions[around[part]]]
        colours[part] = shares.swapaxes(1, 2) @ near / shares.sum(axis=1)[..., None]
    places = ((centres[:, None] + offsets) * ZOOM).view(float).reshape(-1, 2)
    # Rounding keeps an even colour exactly even.
    return Field(
        np.floor(places).astype(np.int32),
        regions.repeat(len(offsets)),
        colours.reshape(-1, 4).round(2),
    )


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
    """Which of its _WINDOW each pixel reaches by onward steps that cross only soft edges."""
    count, place = len(scene.colours), {step: k for k, step in enumerate(_WINDOW.tolist())}
    pairs = np.unique(scene.regions[soft] * count + scene.regions[soft ^ 1])
    # Pixels that touch at a corner are joined if a soft boundary starts between them.
    start, across = scene.gates[soft].T
    across = across - start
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
