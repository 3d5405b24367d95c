"""The colour that the artist's bands stand for at each pixel, and how closely to keep to it.

A band in the middle of a ramp gains on one side what it loses on the other, so it may blend widely.
A highlight, a crease or a grain of texture only loses, so it blends narrowly. Whatever contrast is
lost all the same is added to the flat colours, and they are blended again.
"""

import numpy as np

from depixel.arrays import Floats, Indices, components
from depixel.draw.shading.pixels import Shaded

# A band's reach, as a multiple of its area over the length of its soft edges: if its neighbours
# are all lighter or all darker, and if they balance.
_DETAIL, _BAND = 0.9, 2.8
# The limits of the reach, in pixels. Translucency is nearly always a blur, with no detail to keep.
_NARROWEST, _NARROWEST_TRANSLUCENT, _WIDEST = 0.25, 0.5, 4.5
# No pixel changes by more levels than this, unless it is a stray dot.
_DRIFT = 17
# Among undone dithering, a region of no more pixels than this is a dot that was missed.
_STRAY = 12
_PASSES = 16


def stray_dots(shaded: Shaded) -> Floats:
    """How surely each pixel is only a trace of dithering, from 0 to 1."""
    if not shaded.is_mixed.any():
        return np.zeros(len(shaded.regions))
    share = _diffused(1.0 * shaded.is_mixed[None], shaded.links, np.array(2.0))[0]
    is_small = np.bincount(shaded.regions)[shaded.regions] <= _STRAY
    return (3 * share).clip(0, 1) * np.where(is_small, 1, 0.2)


def blended(flat: Floats, links: Indices, stray: Floats) -> Floats:
    """Flat colours (channel, pixel) made smooth."""
    least = np.where((flat[3:] < 255).any(axis=0), _NARROWEST_TRANSLUCENT, _NARROWEST)
    reach = _reach(flat, links).clip(np.maximum(least, stray), _WIDEST)
    weights = np.minimum(reach, reach[links]) ** 2
    drift = _diffused(2 * flat - _diffused(flat, links, weights), links, weights) - flat
    allowed = np.maximum(_DRIFT / np.abs(drift).max(axis=0).clip(_DRIFT), stray)
    return flat + drift * allowed


def importance(flat: Floats, links: Indices, patch: Indices, stray: Floats) -> Floats:
    """For each pixel, 1 over the square of the error that would just matter.

    That is about its patch's usual step from shade to shade, so faint texture is kept while the
    ripple that coarse bands leave is not. It is less where bands are thin, as a texture's are.
    """
    steps = np.linalg.norm(flat[:, links] - flat[:, None], axis=0)
    lengths = np.bincount(patch, (steps > 0).sum(axis=0)).clip(1)
    usual = (np.bincount(patch, steps.sum(axis=0)) / lengths).clip(15, 44)
    thickness = (np.bincount(patch) / lengths).clip(0.3, 1)
    return 1 / (usual**2 * thickness**1.5)[patch] / (1 + 20 * stray)


def _reach(flat: Floats, links: Indices) -> Floats:
    """For each pixel, how far its band may blend."""
    steps = flat[:, links] - flat[:, None]
    sizes = np.linalg.norm(steps, axis=0)
    heading, pixel = np.nonzero(sizes[:2] == 0)
    other = links[heading, pixel]
    mutual = links[heading + 2, other] == pixel
    band = components(links.shape[1], pixel[mutual], other[mutual])
    net = np.linalg.norm([np.bincount(band, row) for row in steps.sum(axis=1)], axis=0)
    lopsided = net / (np.bincount(band, sizes.sum(axis=0)) + 1e-9)
    thickness = np.bincount(band) / (np.bincount(band, (sizes > 0).sum(axis=0)) + 1e-9)
    reach = thickness / np.maximum(lopsided / _DETAIL, 1 / _BAND)
    # A third of a band's width is enough to make it even, and more would flatten the ramp.
    return np.minimum(reach, 0.7 + 0.45 * thickness)[band]


def _diffused(colours: Floats, links: Indices, weights: Floats) -> Floats:
    """Solves u - div(weights · grad u) = colours, by Jacobi's passes with momentum. Doing that
    twice leaves little of the pixels' staircases."""
    weights = weights * (links != np.arange(links.shape[1]))
    total = 1 + weights.sum(axis=0)
    momentum = 2 / (1 + np.sqrt(1 - (1 - 1 / total) ** 2))
    shares = weights * (momentum / total)
    for _ in range(2):
        own, before = colours * (momentum / total), colours
        for _ in range(_PASSES):
            around = np.einsum("chp,hp->cp", colours.take(links, axis=1), shares)
            before, colours = colours, own + around + (1 - momentum) * before
    return colours
