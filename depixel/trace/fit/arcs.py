"""Lines and circles fitted to windows of cracks.

All that a crack says is that the true edge passes between its two pixel centres. A curve crosses
the gate between them at t, from -½ to ½, and for a true edge t is spread evenly, with RMS 0.29.
"""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Array, owners, unit

LINE, CIRCLE = 0, 1

MOST_T = 0.53
"""The largest |t| of a fit that explains its window: ½, and a little for the fit's own error."""

_REWEIGHTINGS = 3
_LEAST_MISS = 0.15  # keeps a crack that one round hit exactly from dropping out of the next


@dataclass(frozen=True)
class Arcs:
    """Fits to windows. The first axis of each array is LINE, CIRCLE."""

    shift: Array
    """For each crack, from its middle to the nearest point of the fit."""
    heading: Array
    """The fit's direction there."""
    worst: Array
    """For each window, the largest |t|."""
    rms: Array


def fit_arcs(middles: Array, steps: Array, starts: Array) -> Arcs:
    """Fit each window of cracks, given by their middles and headings."""
    first, last, window = starts[:-1], starts[1:] - 1, owners(starts)
    count = last - first + 1
    half, quarter = (count - 1) // 2, count // 4
    origin = (middles[first + half] + middles[last - half]) / 2
    axis = unit(middles[last - quarter] - middles[first + quarter])[window]
    local, step = (middles - origin[window]) * axis.conj(), steps * axis.conj()
    # In the window's frame both are v = a + bu + cs, with s = u² + v²; a line has c = 0.
    u, v = local.real, local.imag
    s = u * u + v * v
    terms = np.stack([np.ones_like(u), u, s, v, u * u, u * s, u * v, s * s, s * v])
    weight = np.ones((2, len(u)))
    lawson = 1.0
    for _ in range(_REWEIGHTINGS):
        a, b, c = _solve(np.add.reduceat(weight[:, None] * terms, first, axis=2))[..., window]
        gap = a + b * u + c * s - v
        along, across = 1 - 2 * c * v, b + 2 * c * u
        # How squarely the fit meets each gate; one that it meets backwards is far from crossed.
        square = np.maximum(along * step.real + across * step.imag, 1e-3)
        t = np.abs(gap + c / 4) / square
        # Weighting by the misses approaches the fit whose worst miss is least.
        lawson = lawson * (np.minimum(t, 1) + _LEAST_MISS)
        weight = lawson / (square * square + 0.01)
    slope = np.sqrt(along * along + across * across) + 1e-9
    heading = (along + 1j * across) * axis / slope
    distance = 2 * gap / (slope + np.sqrt(np.maximum(slope * slope - 4 * c * gap, 0)))
    t[square <= 1e-3] = 9
    return Arcs(
        shift=1j * heading * distance,
        heading=heading,
        worst=np.maximum.reduceat(t, first, axis=1),
        rms=np.sqrt(np.add.reduceat(t * t, first, axis=1) / count),
    )


def _solve(moments: Array) -> Array:
    """Least squares for (a, b, c) by elimination, from the weighted sums of the terms."""
    u, s, v, uu, us, uv, ss, sv = (moments[:, 1:] / moments[:, :1]).swapaxes(0, 1)
    # The small ridges make a line of a window that says nothing about slope or curvature.
    uu, us, uv = uu - u * u + 1e-9, us - u * s, uv - u * v
    ss, sv = ss - s * s - us * us / uu + 1e-6, sv - s * v - us * uv / uu
    c = sv / ss
    c[LINE] = 0
    b = (uv - c * us) / uu
    return np.stack([v - b * u - c * s, b, c])
