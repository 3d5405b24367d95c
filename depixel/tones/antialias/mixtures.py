"""A pixel's colour as a mixture of up to three inks."""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from depixel.arrays import Floats, Indices
from depixel.tones.antialias.pixel_list import PixelList

NONE = -1
"""In place of an ink."""
WHOLE = 1024
"""A whole pixel. Shares are whole numbers, so that their sums are the same in any order."""

# Mixtures of greys all fit alike. The purest wins, and this is the error that purity is worth.
_PURITY = 1.5
# A line is at least this wide, and covers less than this much of a 3×3 window.
_THINNEST_LINE, _LINE_AREA = 0.5, 3.6


@dataclass(frozen=True, eq=False)
class Mixtures:
    inks: Indices
    """(pixels, 3): places in the palette."""
    shares: Indices
    """(pixels, 3): how much of the pixel each ink covers."""

    @classmethod
    def pure(cls, inks: Indices) -> Self:
        mixtures = cls(np.full((len(inks), 3), NONE, np.int32), np.zeros((len(inks), 3), np.int16))
        mixtures.inks[:, 0], mixtures.shares[:, 0] = inks, WHOLE
        return mixtures

    def put(self, pixels: Indices, others: "Mixtures") -> None:
        self.inks[pixels], self.shares[pixels] = others.inks, others.shares

    def share(self, pixels: Indices, inks: Indices) -> Indices:
        """How much of each pixel the matching ink covers. The two arrays are broadcast."""
        own, shares = self.inks.take(pixels, axis=0), self.shares.take(pixels, axis=0)
        parts = (own == inks[..., None]) * shares
        return parts[..., 0] + parts[..., 1] + parts[..., 2]


def best_mixtures(
    values: Floats, colours: Indices, inks: Indices, prices: Floats
) -> tuple[Mixtures, Floats]:
    """For each colour, the mixture of its row of inks whose error and prices add up to least.

    Also returns that error, as a distance in `values`. NONE must have an infinite price.
    """
    # With the colour as origin, the mixture is the nearest point of a segment or a triangle.
    arms = values[inks] - values[colours][:, None]
    gram = np.einsum("nic,njc->ijn", arms, arms)
    count = inks.shape[1]
    subsets = [
        (*subset, *subset[:1] * (3 - size))
        for size in (1, 2, 3)
        for subset in combinations(range(count), size)
    ]
    i, j, k = np.array(subsets).T
    uu, vv = gram[i, i] - 2 * gram[i, j] + gram[j, j], gram[i, i] - 2 * gram[i, k] + gram[k, k]
    uv = gram[i, i] - gram[i, j] - gram[i, k] + gram[j, k]
    ux, vx = gram[i, i] - gram[i, j], gram[i, i] - gram[i, k]
    # The small term gives a repeated ink no share, and keeps inks in a line solvable.
    uu, vv = uu + 0.01, vv + 0.01
    determinant = uu * vv - uv * uv
    second, third = (ux * vv - vx * uv) / determinant, (vx * uu - ux * uv) / determinant
    errors = np.sqrt(np.maximum(gram[i, i] - second * ux - third * vx, 0))
    price = prices.T
    costs = errors + price[i] + np.where((j != i)[:, None], price[j], 0)
    costs += np.where((k != i)[:, None], price[k], 0)
    costs += _PURITY * (1 - np.maximum(1 - second - third, np.maximum(second, third)))
    costs[(second < -1e-6) | (third < -1e-6) | (second + third > 1)] = np.inf
    best, rows = costs.argmin(axis=0), np.arange(len(colours))
    second, third = second[best, rows], third[best, rows]
    shares = np.rint(WHOLE * np.stack([1 - second - third, second, third], axis=1)).astype(np.int16)
    chosen = inks[rows[:, None], np.array(subsets)[best]]
    error = np.where(np.isfinite(costs[best, rows]), errors[best, rows], np.inf)
    return Mixtures(np.where(shares > 0, chosen, NONE), shares), error


def main_inks(image: PixelList, mixtures: Mixtures, pixels: Indices) -> Indices:
    """The ink that each pixel becomes: its largest, unless a thin line needs the pixel.

    A line that is shared between two rows has most of neither, and would fall apart.
    """
    inks, shares = mixtures.inks[pixels], mixtures.shares[pixels].astype(np.int32)
    window = mixtures.share(image.around[pixels].T[:, :, None], inks).astype(np.int32)
    nearby = window.sum(axis=0)
    on_line = np.zeros(inks.shape, bool)
    grid = window.reshape(3, 3, *inks.shape)
    for before, (one, _, other), after in grid, grid.swapaxes(0, 1):
        is_crest = (shares >= np.maximum(one, other)) & (3 * np.minimum(one, other) < shares)
        goes_on = np.minimum(before.sum(axis=0), after.sum(axis=0)) >= _THINNEST_LINE / 2 * WHOLE
        on_line |= is_crest & goes_on & (one + shares + other >= _THINNEST_LINE * WHOLE)
    on_line &= nearby < _LINE_AREA * WHOLE
    # Of two equal shares the scarcer ink wins, which keeps small things whole.
    score = (shares + WHOLE * on_line) * 16 * WHOLE - nearby
    return inks[np.arange(len(pixels)), score.argmax(axis=1)]
