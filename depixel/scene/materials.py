"""Which colours are shades of one material, judged by the colours alone."""

import numpy as np

from depixel.arrays import Floats, Indices, Pixels, components

# Groups of colours that are nearer than this are one material.
_APART = 18

_LEVELS = np.arange(256) / 255
_LINEAR = np.where(_LEVELS > 0.04045, ((_LEVELS + 0.055) / 1.055) ** 2.4, _LEVELS / 12.92)
# From linear sRGB to XYZ, as shares of white's.
_TO_XYZ = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]])


def materials(palette: Pixels, a: Indices, b: Indices) -> Indices:
    """The material of each colour, given the pairs a-b that touch.

    Groups that touch and are each other's nearest merge, until none is near enough.
    """
    places, group = _places(palette), np.arange(len(palette))
    while True:
        count = np.bincount(group)
        centres = np.array([np.bincount(group, axis) for axis in places.T]) / count
        a, b = a[a != b], b[a != b]
        distance = np.linalg.norm(centres[:, a] - centres[:, b], axis=0)
        nearest = np.full(len(count), float(_APART))
        np.minimum.at(nearest, np.append(a, b), np.tile(distance, 2))
        # Some slack lets the thousands of colours of a photograph merge in a few rounds.
        merging = (distance < _APART) & (distance <= np.minimum(nearest[a], nearest[b]) + 1)
        if not merging.any():
            return group
        merged = components(len(count), a[merging], b[merging])
        group, a, b = merged[group], merged[a], merged[b]


def _places(palette: Pixels) -> Floats:
    """Points from CIELAB, in which light counts for little and hue for much."""
    xyz = _LINEAR[palette[:, :3]] @ _TO_XYZ.T
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    light, alpha = 116 * y - 16, palette[:, 3]
    hue = 60 * np.array([500 * (x - y), 200 * (y - z)]) / (light + 25)
    # Nothing is a shade of transparency.
    return np.column_stack([0.45 * light, *hue, np.where(alpha, alpha / 4, -1000)])
