"""Lines and circles fitted to windows of cracks.

All that a crack says is that the true edge passes between its two pixel centres. A curve crosses
the gate between them at t, from -½ to ½, and for a true edge t is spread evenly, with RMS 0.29.
"""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Floats, Indices, Points, unit

LINE, CIRCLE = 0, 1

_LEAST_MISS = 0.2  # keeps a crack that the first fit hit exactly from dropping out of the second


@dataclass(frozen=True)
class Arcs:
    """Fits to windows. The first axis of each array is LINE, CIRCLE."""

    distance: Floats
    """For each crack, how far to the right of its middle the fit passes."""
    heading: Points
    """The fit's direction there."""
    worst: Floats
    """For each window, the largest |t|."""
    rms: Floats


def fit_arcs(middles: Points, steps: Points, starts: Indices) -> Arcs:
    """Fit each window of cracks, given by their middles and headings."""
    first, last = starts[:-1], starts[1:] - 1
    count = last - first + 1
    half, quarter = (count - 1) // 2, count // 4
    origin = (middles[first + half] + middles[last - half]) / 2
    axis = unit(middles[last - quarter] - middles[first + quarter])
    # Axes: fit, crack, window. A narrow window is filled up with its last crack, at no weight.
    place = np.arange(count.max(initial=1))[:, None]
    at, used = np.minimum(first + place, last), 1.0 * (place < count)
    local, step = (middles[at] - origin) * axis.conj(), steps[at] * axis.conj()
    # In the window's frame both are v = a + bu + cs, with s = u² + v²; a line has c = 0.
    u, v, step_u, step_v = np.array([local.real, local.imag, step.real, step.imag])
    s = u * u + v * v
    terms = np.array([used, u, s, v, u * u, u * s, u * v, s * s, s * v])
    # How a fit's gradient lies along a crack is linear in b and c as well.
    turned = 2 * (u * step_v - v * step_u)
    moments = np.einsum("cw,tcw->tw", used, terms)[None].repeat(2, axis=0)
    for is_first in True, False:
        a, b, c = _solve(moments)[:, :, None]
        gap = a + b * u + c * s - v
        # How squarely the fit meets each gate; one that it meets backwards is far from crossed.
        square = np.maximum(step_u + b * step_v + c * turned, 1e-3)
        t = np.abs(gap + 0.25 * c) / square
        if is_first:
            # Weighting by the misses approaches the fit whose worst miss is least.
            weight = used * (np.minimum(t, 1) + _LEAST_MISS) / (square * square + 0.01)
            moments = np.einsum("fcw,tcw->ftw", weight, terms)
    along, across = 1 - 2 * c * v, b + 2 * c * u
    slope = np.sqrt(along * along + across * across) + 1e-9
    heading = np.empty(slope.shape, complex)
    heading.real, heading.imag = along / slope, across / slope
    heading *= axis
    distance = 2 * gap / (slope + np.sqrt(np.maximum(slope * slope - 4 * c * gap, 0)))
    t[square <= 1e-3] = 9
    cracks = np.arange(at.size).reshape(at.shape).T[used.T > 0]
    return Arcs(
        distance=distance.reshape(2, -1).take(cracks, axis=1),
        heading=heading.reshape(2, -1).take(cracks, axis=1),
        worst=t.max(axis=1),
        rms=np.sqrt((t * t * used).sum(axis=1) / count),
    )


def _solve(moments: Floats) -> Floats:
    """Least squares for (a, b, c) by elimination, from the weighted sums of the terms."""
    u, s, v, uu, us, uv, ss, sv = (moments[:, 1:] / moments[:, :1]).swapaxes(0, 1)
    # The small ridges make a line of a window that says nothing about slope or curvature.
    uu, us, uv = uu - u * u + 1e-9, us - u * s, uv - u * v
    ss, sv = ss - s * s - us * us / uu + 1e-6, sv - s * v - us * uv / uu
    c = sv / ss
    c[LINE] = 0
    b = (uv - c * us) / uu
    return np.array([v - b * u - c * s, b, c])
