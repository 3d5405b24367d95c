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
    """Fits to windows. Arrays have the axes (LINE or CIRCLE, crack, window), or some of them.

    A window has its own frame, with u along it and v to the right. In that frame a fit is the curve
    v = a + bu + c(u² + v²), and a line has c = 0.
    """

    axis: Points
    """The direction of u."""
    u: Floats
    v: Floats
    """The middles of the cracks."""
    b: Floats
    c: Floats
    gap: Floats
    """By how much each middle fails the fit's equation."""
    worst: Floats
    """The largest |t| of each fit."""
    rms: Floats

    def shifts(self, weights: Floats) -> Points:
        """From each crack's middle to the nearest points of its two fits, weighted and added."""
        twice_c = 2 * self.c
        along, across = 1 - twice_c * self.v, self.b + twice_c * self.u
        square = along * along + across * across
        # This form of the distance to a circle stays exact as the circle becomes a line.
        root = np.sqrt(square * np.maximum(square - 2 * twice_c * self.gap, 0))
        scale = 2 * weights[:, None] * self.gap / (square + root + 1e-18)
        shift = np.empty(self.u.shape, complex)
        shift.real, shift.imag = (np.einsum("fcw,fcw->cw", scale, way) for way in (along, across))
        return shift * (1j * self.axis)

    def lines(self) -> tuple[Points, Points]:
        """Each line's direction, and the way to it from the middle of its window's first crack."""
        slope = 1 + 1j * self.b[LINE, 0]
        heading = self.axis * unit(slope)
        return heading, 1j * heading * self.gap[LINE, 0] / np.abs(slope)


def fit_arcs(middles: Points, steps: Points, widths: Indices) -> Arcs:
    """Fit windows, given by their cracks' middles and headings, with axes (crack, window).

    What fills a narrow window's column beyond its width is ignored.
    """
    window, last = np.arange(len(widths)), widths - 1
    half, quarter = last // 2, widths // 4
    origin = (middles[half, window] + middles[last - half, window]) / 2
    axis = unit(middles[last - quarter, window] - middles[quarter, window])
    local, step = (middles - origin) * axis.conj(), steps * axis.conj()
    terms = np.empty((9, *middles.shape))
    used, u, s, v = terms[:4]
    used[:] = np.arange(len(middles))[:, None] < widths
    u[:], v[:] = local.real * used, local.imag * used
    s[:] = u * u + v * v
    terms[4:7], terms[7:] = u * terms[1:4], s * terms[2:4]
    # How a fit's gradient lies along a crack is linear in b and c as well.
    step_u, step_v = step.real.copy(), step.imag.copy()
    turned = 2 * (u * step_v - v * step_u)
    moments = terms.sum(axis=1)[:, None].repeat(2, axis=1)
    for is_first in True, False:
        fit = _solve(moments)
        b, c = fit[1:, :, None]
        gap = np.einsum("tfw,tcw->fcw", fit, terms[:3]) - v
        # How squarely the fit meets each gate; one that it meets backwards is far from crossed.
        square = np.maximum(step_u + b * step_v + c * turned, 1e-3)
        t = np.abs(gap + 0.25 * c) / square
        if is_first:
            # Weighting by the misses approaches the fit whose worst miss is least.
            weight = (np.minimum(t, 1) + _LEAST_MISS) / (square * square + 0.01)
            moments = np.einsum("fcw,tcw->tfw", weight, terms)
    t[square <= 1e-3] = 9
    t *= used
    rms = np.sqrt(np.einsum("fcw,fcw->fw", t, t) / widths)
    return Arcs(axis, u, v, b, c, gap, t.max(axis=1), rms)


def _solve(moments: Floats) -> Floats:
    """Least squares for (a, b, c) by elimination, from weighted sums. s is u² + v²."""
    u, s, v, uu, us, uv, ss, sv = moments[1:] / moments[0]
    # The small ridges make a line of a window that says nothing about slope or curvature.
    uu, us, uv = uu - u * u + 1e-9, us - u * s, uv - u * v
    ratio = us / uu
    c = (sv - s * v - ratio * uv) / (ss - s * s - ratio * us + 1e-6)
    c[LINE] = 0
    b = (uv - c * us) / uu
    return np.array([v - b * u - c * s, b, c])
