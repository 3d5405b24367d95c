"""Bézier curves: their points and parts, a step in fitting them, and cubics as chords."""

import math

import numpy as np

from depixel.arrays import Floats, Indices, Points, owners, starts_of

_MOST_CHORDS = 1024
"""For one curve: enough for a bend across the largest PNG, and a bound for absurd coordinates."""


def blossom(curves: Points, *times: Floats) -> Points:
    """De Casteljau's steps, each at its own time: a point of each Bézier curve if all the times are
    t, and a control point of its part from s to t if some are s."""
    for time in times:
        curves = (1 - time) * curves[:-1] + time * curves[1:]
    return curves[0]


def handle_changes(u: Points, v: Points, misses: Points, run: Indices, damping: float) -> Floats:
    """(2, cubics): the multiples of u and v, each handle's effect, that best mend some misses.

    Those have axes (sample, column), and `run` has each column's cubic. Only imaginary parts, which
    are across the curve, count. The handles can nearly undo each other, and `damping` stops that.
    """
    a, b, w = np.array([u.imag, v.imag, misses.imag])
    products = a * a, a * b, b * b, a * w, b * w
    aa, ab, bb, aw, bw = np.array([np.bincount(run, each.sum(axis=0)) for each in products])
    aa, bb = aa + damping, bb + damping
    return np.array([aw * bb - bw * ab, bw * aa - aw * ab]) / (aa * bb - ab * ab)


def flattened(cubics: Points, sag: float, longest: float = math.inf) -> tuple[Points, Indices]:
    """The start of each chord along rows of four control points, and each row's first chord.

    A chord is within `sag` of its curve, and no longer than `longest`. A curve and its reverse
    give exactly the same vertices, since each sum here reads the same backwards.
    """
    a, b, c, d = cubics.T
    speed = 3 * np.abs(np.diff(cubics)).max(axis=1)
    bend = np.maximum(abs(a + c - 2 * b), abs(b + d - 2 * c))
    wangs_bound = np.sqrt(0.75 * bend / sag).clip(1, _MOST_CHORDS)
    counts = np.ceil(np.maximum(speed / longest, wangs_bound) - 1e-9).astype(int)
    starts = starts_of(counts)
    a, b, c, d = cubics.repeat(counts, axis=0).T
    chords = counts.repeat(counts)
    done = np.arange(len(chords)) - starts[owners(starts)]
    s, t = (chords - done) / chords, done / chords
    return (s * s * s * a + t * t * t * d) + 3 * (s * t) * (s * b + t * c), starts
