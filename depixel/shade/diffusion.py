"""Colour spreads between neighbouring samples, as far as each link between them allows."""

from itertools import product

import numpy as np

from depixel.arrays import chunks
from depixel.kinds import Floats, Indices, Mask
from depixel.shade.samples import ZOOM

WIDEST = 1.6
"""The greatest reach, in pixels."""

# Enough rounds to come within a level of the solution at the greatest reach.
_ROUNDS = round(20 * WIDEST)
# Large pictures are solved in blocks, with a margin from beyond which nothing visible arrives.
_BLOCK, _MARGIN = 128 * ZOOM, 10 * ZOOM


def diffuse(colours: Floats, reach: Floats, held: Mask, wraps: bool) -> Floats:
    """Colours (channel, row, column) after spreading twice, which leaves no crease at an edge.

    `reach` (2, row, column) is for the links to the next sample below and on the right, in pixels;
    0 is a barrier. Samples that are `held` keep their colours.
    """
    result = colours.copy()
    height, width = held.shape
    for part in product(chunks(height, _BLOCK), chunks(width, _BLOCK)):
        rows, columns = (
            _around(cut, size, wraps) for cut, size in zip(part, held.shape, strict=True)
        )
        y, x = np.ix_(rows % height, columns % width)
        weights, fixed = (reach[:, y, x] * ZOOM) ** 2, held[y, x]
        if weights.any():
            block = _solve(_solve(colours[:, y, x], weights, fixed), weights, fixed)
            target = result[:, *part]
            top, left = part[0].start - rows[0], part[1].start - columns[0]
            target[:] = block[:, top : top + target.shape[1], left : left + target.shape[2]]
    return result


def _around(cut: slice, size: int, wraps: bool) -> Indices:
    first, last = cut.start - _MARGIN, min(cut.stop, size) + _MARGIN
    return np.arange(first, last) if wraps else np.arange(max(first, 0), min(last, size))


def _solve(colours: Floats, weights: Floats, held: Mask) -> Floats:
    """The u for which u - div(weights * grad u) = colours.

    This is Jacobi's iteration with Chebyshev's acceleration. It treats all samples at once, so the
    result mirrors with the picture.
    """
    stride = held.shape[1]
    down, right = weights.reshape(2, -1).copy()
    right[stride - 1 :: stride] = 0
    links = [(stride, down[:-stride]), (1, right[:-1])]
    total = np.ones(held.size, np.float32)
    for step, weight in links:
        total[step:] += weight
        total[:-step] += weight
    rate = ~held.ravel() / total
    flat = np.ascontiguousarray(colours).reshape(len(colours), -1)
    now, change = flat.copy(), np.zeros_like(flat)
    radius, boost = 1 - 1 / (1 + 4 * (WIDEST * ZOOM) ** 2), 1.0
    for turn in range(_ROUNDS):
        residual = flat - now
        for step, weight in links:
            flow = now[:, step:] - now[:, :-step]
            flow *= weight
            residual[:, :-step] += flow
            residual[:, step:] -= flow
        residual *= rate * boost
        change *= boost - 1
        change += residual
        now += change
        boost = 1 / (1 - radius**2 * (boost if turn else 2) / 4)
    return now.reshape(colours.shape)
