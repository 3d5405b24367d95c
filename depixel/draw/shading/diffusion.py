"""Colour spreads between neighbouring samples, as far as each link between them allows.

Links come in pairs of arrays: to the next sample below, and to the next on the right. Each step
works down the columns and along the rows in both orders, so that results mirror with the picture.
"""

import numpy as np

from depixel.arrays import Floats, Mask
from depixel.draw.shading.samples import ZOOM

Links = tuple[Mask, Mask]

# How quickly the reach may grow with the distance from a narrow blend.
_RECOVERY = 0.4


def graded(reach: Floats, links: Links) -> Floats:
    """Each sample's reach, lowered round the narrow ones so that it does not jump over a link."""

    def down(values: Floats, passes: Mask) -> Floats:
        costs = np.zeros(values.shape, np.float32)
        np.cumsum(np.where(passes, _RECOVERY / ZOOM, values.max()), axis=0, out=costs[1:])
        above = np.minimum.accumulate(values - costs) + costs
        below = np.minimum.accumulate((values + costs)[::-1])[::-1] - costs
        lowest: Floats = np.minimum(above, below)
        return lowest

    vertical, horizontal = links[0], links[1].T
    one = down(down(reach, vertical).T, horizontal).T
    lowest: Floats = np.minimum(one, down(down(reach.T, horizontal).T, vertical))
    return lowest


def diffuse(colours: Floats, reach: Floats, links: Links, held: Mask) -> Floats:
    """Colours (channel, row, column) after spreading twice, which leaves no crease at an edge.

    `reach` is in pixels. Samples that are `held` keep their colours.
    """
    down, across = _Columns(reach, links[0], held), _Columns(reach.T, links[1].T, held.T)
    one, other = colours.transpose(1, 0, 2), colours.transpose(2, 0, 1)
    for _ in range(2):
        one, other = across.spread(down.spread(one).T).T, down.spread(across.spread(other).T).T
    one += other.T
    one /= 2
    return one.transpose(1, 0, 2)


class _Columns:
    """Solves u - (reach² u')' = colours down each column, by Thomas's algorithm."""

    def __init__(self, reach: Floats, passes: Mask, held: Mask) -> None:
        weights = ((reach[1:] + reach[:-1]) * (ZOOM / 2)) ** 2 * passes
        self._above, self._below, self._own = np.zeros((3, *reach.shape), np.float32)
        self._above[1:], self._below[:-1] = weights * ~held[1:], weights * ~held[:-1]
        before = self._own[0].copy()
        for above, below, own in zip(self._above, self._below, self._own, strict=True):
            np.reciprocal(1 + below + above * (1 - before), out=own)
            below *= own
            before = below
        self._above *= self._own

    def spread(self, colours: Floats) -> Floats:
        """The solution, for colours with axes (row, channel, column)."""
        result: Floats = np.multiply(colours, self._own[:, None], order="C")
        for rows, shares in (result, self._above), (result[::-1], self._below[::-1]):
            for before, row, share in zip(rows, rows[1:], shares[1:], strict=False):
                row += share * before
        return result
