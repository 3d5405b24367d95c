"""What a Bitmap knows of its edges, looked up for each vertex."""

from dataclasses import dataclass

import numpy as np

from depixel.bitmap import Bitmap
from depixel.kinds import Array, Floats, Indices, Points
from depixel.trace.faces import Faces


@dataclass(frozen=True)
class Evidence:
    """For each vertex, and the crack that leaves it."""

    shift: Points
    """From the crack's middle, along its gate, to the true edge."""
    weight: Floats
    """How far that is to be trusted, from 0 to 1."""
    corner: Indices
    """1 where the vertex must be sharp, -1 where it must be round, else 0."""


def evidence_at(bitmap: Bitmap, faces: Faces) -> Evidence:
    upright, count = faces.exit.real == 0, len(faces.exit)
    shift, weight, corner = np.zeros(count, complex), np.zeros(count), np.zeros(count, np.intp)
    if bitmap.offsets is not None and bitmap.weights is not None:
        # A gate is stored at the pixel to its left, or above it.
        across, kind = np.where(upright, 1, 1j), (np.arange(count), 1 - upright)
        pixel = faces.middles - across / 2
        shift = across * _at(bitmap.offsets, pixel)[kind].clip(-0.5, 0.5)
        weight = _at(bitmap.weights, pixel)[kind].clip(0, 1) * (faces.exit != 0) * ~faces.on_frame
    if bitmap.corners is not None:
        corner = _at(bitmap.corners, faces.lattice)
    return Evidence(shift, weight, corner)


def _at(image: Array, points: Points) -> Array:
    """The entry of the pixel that each point is in; 0 beyond the picture."""
    rows, columns = (np.floor(axis).astype(np.intp) + 1 for axis in (points.imag, points.real))
    found: Array = np.pad(image, [(1, 1)] * 2 + [(0, 0)] * (image.ndim - 2))[rows, columns]
    return found
