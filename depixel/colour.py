"""Packed colours in the two spaces where they are compared."""

from collections.abc import Sequence

import numpy as np

from depixel.arrays import Array, Colours, Floats, Indices, Pixels, packed, premultiplied, unpacked

_LEVELS = np.arange(256) / 255
LINEAR = np.where(_LEVELS > 0.04045, ((_LEVELS + 0.055) / 1.055) ** 2.4, _LEVELS / 12.92)
"""The light that each level of sRGB gives, from 0 to 1."""

# From Björn Ottosson, "A perceptual color space for image processing", 2020.
_TO_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
)
_TO_LAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
)
# Oklab's cube root sets near-blacks far apart, which no screen does. Stray light mends that.
_FLARE = 0.006


def oklab(colours: Array) -> Floats:
    """(..., 4): lightness, the two axes of hue, and alpha from 0 to 1."""
    rgba = unpacked(colours)
    lab = np.cbrt((LINEAR + _FLARE)[rgba[..., :3]] @ _TO_CONES.T) @ _TO_LAB.T
    return np.concatenate([lab, rgba[..., 3:] / 255], axis=-1)


def mixable(colours: Array) -> Floats:
    """Packed colours, premultiplied."""
    return premultiplied(unpacked(colours))


def squares(steps: Floats) -> Floats:
    """The squared length of each step of colour. A sum along so short an axis would be slow."""
    return np.einsum("...c,...c->...", steps, steps)


def from_premultiplied(colours: Floats) -> Colours:
    straight = colours.astype(float)
    straight[:, :3] *= 255 / straight[:, 3:].clip(1e-6)
    # A half rounds up, whatever error the mixing has left.
    rgba = np.floor(straight + 0.51).clip(0, 255).astype(np.uint8)
    return packed(rgba * (rgba[:, 3:] > 0))


def hex_of(colour: Pixels | Sequence[int]) -> str:
    """As #rrggbb, with no alpha."""
    return f"#{bytes(colour[:3]).hex()}"


def pair_keys(a: Array, b: Array) -> Array:
    """One number for each pair of packed colours, whichever comes first."""
    return np.minimum(a, b).astype(np.uint64) << 32 | np.maximum(a, b)


def pair_colours(keys: Array) -> Colours:
    """(2, pairs): the colours of those pairs."""
    return np.stack([keys >> 32, keys]).astype(np.uint32)


def occurrences(keys: Array, seen: Sequence[Array]) -> Indices:
    """How often each key is in some lists of them."""
    ordered = np.sort(np.concatenate([keys[:0], *seen], axis=None))
    return np.searchsorted(ordered, keys, "right") - np.searchsorted(ordered, keys)
