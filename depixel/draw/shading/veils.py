"""Smooth translucency, as nested layers that each add some opacity."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from depixel.arrays import Floats, Indices, Mask, components
from depixel.draw.shading.bands import Bands, bands
from depixel.draw.shading.patches import Patches, means, numbered, parted
from depixel.draw.shading.samples import Field
from depixel.scene import Scene

# Renderers round after each layer, and with finer steps than this the errors would add up.
_STEPS = 5, 10

# A veil has one colour if that is nowhere more than this many levels out.
_PLAIN = 6


def veils(scene: Scene, field: Field, translucent: Mask) -> Patches:
    """The translucent areas over which alpha is smooth. Each one's base is its least alpha."""
    sides = scene.regions.reshape(-1, 2)[scene.soft]
    area = components(len(translucent), *sides[translucent[sides].all(axis=1)].T)
    regions = np.flatnonzero(translucent)
    veil = np.full(len(translucent), -1)
    alphas = scene.colours[regions, 3:].astype(float)
    veil[regions] = parted(scene, regions, alphas, numbered(area[regions]))
    least = np.full(veil.max() + 2, 255.0)
    np.minimum.at(least, veil[field.regions], field.colours[:, 3])
    return Patches(veil, least[:-1, None].round(), np.ones((len(least) - 1, 1)))


def tints(field: Field, found: Patches) -> tuple[Floats, Mask]:
    """Each veil's mean colour, and whether that would be a visibly wrong colour for part of it."""
    veil = found.of_regions[field.regions]
    colours, alphas, veil = (
        field.colours[veil >= 0, :3],
        field.colours[veil >= 0, 3],
        veil[veil >= 0],
    )
    middle = means(veil, colours, alphas + 1e-3)
    wrong = np.abs(colours - middle[veil]).max(axis=1) * alphas > 255 * _PLAIN
    return middle, np.bincount(veil, wrong) > 0


def layers(field: Field, found: Patches) -> Iterator[Bands]:
    """The bands of alpha. Each one's colour is the opacity that it adds to those beneath it."""
    for batch in bands(field, field.colours[:, 3:], found, _STEPS):
        yield replace(batch, colours=_added(batch, found)[:, None])


def _added(batch: Bands, found: Patches) -> Indices:
    added = np.zeros(len(batch.colours), int)
    reached = found.bases[batch.patches, 0]
    for depth in range(batch.depths.max(initial=-1) + 1):
        band = np.flatnonzero(batch.depths == depth)
        below = reached[band - (depth > 0)]
        added[band] = np.rint(255 * (batch.colours[band, 0] - below) / (255.01 - below)).clip(
            0, 255
        )
        reached[band] = below + added[band] * (1 - below / 255)
    return added
