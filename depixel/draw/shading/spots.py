"""Soft ellipses over a patch's gradient, for what that cannot hold."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from depixel.arrays import (
    HEADINGS,
    Colours,
    Floats,
    Indices,
    Points,
    owners,
    ranges,
    sorting,
    starts_of,
    unit,
)
from depixel.draw.shading.ovals import Ovals, newton_steps, products, rates
from depixel.draw.shading.pixels import OPAQUE
from depixel.draw.shading.samples import ROW, Samples, key_of
from depixel.draw.shading.table import Table
from depixel.drawing import Gradient, Shape

# A spot's opacity at shares of its radius: a bell, in as few stops as show no ring.
_RADII, _BELL = (0.15, 0.35, 0.7, 0.86, 1), (1, 0.8, 0.24, 0.06, 0)
_FALLS = np.diff(_BELL, prepend=1) / np.diff(_RADII, prepend=0)

# A spot's least radius in pixels, and as a share of its other one.
_LEAST, _THINNEST = 0.85, 0.25
_OPACITIES = 0.02, 0.999

# Some programs ignore clips. So a spot is pushed back, this hard for its length, from each of these
# points of its frame that is over a pixel outside its patch.
_PUSH = 0.025
_PROBES: Points = 0.7 * np.append(HEADINGS, HEADINGS * 1j**0.5)
_PUSHES = rates(_PROBES, unit(_PROBES))


@dataclass(frozen=True)
class Spots(Table):
    """In the order of painting."""

    ovals: Ovals
    patches: Indices
    inks: Colours
    """All opaque. A translucent patch is painted in a group with the opacity of its ceiling."""
    opacities: Floats

    def shapes(self) -> dict[int, list[Shape]]:
        """Each patch's spots, as the Drawing has them."""
        shapes = defaultdict(list)
        columns = self.patches.tolist(), self.inks.tolist(), self.opacities.round(2).tolist()
        for ellipse, patch, ink, opacity in zip(self.ovals.ellipses(), *columns, strict=True):
            shapes[patch].append(Shape(ellipse, _bell(ink), opacity))
        return shapes


NO_SPOTS = Spots(
    Ovals(*np.empty((3, 0), complex)), np.empty(0, int), np.empty(0, np.uint32), np.empty(0)
)


def _bell(ink: int) -> Gradient:
    red, green, blue, _ = ink.to_bytes(4, "little")
    colours = ((red, green, blue, round(255 * opacity)) for opacity in _BELL)
    return Gradient(tuple(zip(_RADII, colours, strict=True)), None)


class Overlay:
    """Spots over the samples' base colours. It has a term for each sample within each spot."""

    def __init__(self, spots: Spots, samples: Samples, base: Floats) -> None:
        spot, sample = _in_boxes(spots, samples)
        within = spots.ovals.inward(spot, samples.places[sample])
        inside = np.flatnonzero(np.abs(within) < 0.999)
        counts = np.bincount(spot[inside], minlength=len(spots.inks))
        self.spots = spots if counts.all() else spots.picked(np.flatnonzero(counts))
        self._samples, self._sample, self._within = samples, sample[inside], within[inside]
        self._starts = starts_of(counts[counts > 0])
        self._spot, self._weights = owners(self._starts), samples.weights[self._sample]
        self._bell = np.interp(np.abs(self._within), _RADII, _BELL)
        self._alphas = self._bell * self.spots.opacities[self._spot]
        self.lay_over(base)

    def lay_over(self, base: Floats) -> None:
        """Paints all terms at once: each adds its colour, times its alpha, times what the later
        ones at its sample let through. With the terms in that order, both are running sums."""
        order, sample = sorting(self._sample), self._sample
        rank = np.empty_like(order)
        rank[order] = np.arange(len(order))
        starts = starts_of(np.bincount(sample, minlength=base.shape[1]))
        logs = _running(np.log1p(-self._alphas), order)
        self.through = np.exp(np.diff(logs[starts]))
        """The share of each sample's base colour that still shows."""
        self._seen = np.exp(logs[starts[sample + 1]] - logs[rank + 1])
        inks = self._mixable(self.spots.inks, self.spots.patches).take(self._spot, axis=1)
        inks *= self._seen
        paint = _running(inks * self._alphas, order)
        first = base * self.through - paint.take(starts[:-1], axis=1)
        self.colours = first + paint.take(starts[1:], axis=1)
        # What lies beneath each term, as much of it as the later ones let through.
        self._beneath = (first.take(sample, axis=1) + paint.take(rank, axis=1)) / (1 - self._alphas)
        # How each term's sample changes with its alpha, and how it ought to change.
        self._effects = inks - self._beneath
        self._misses = (self._samples.wanted - self.colours).take(sample, axis=1)

    def worth(self, tolerance: float) -> Floats:
        """How much the error would grow without each spot, less this much for each sample in it."""
        change = self._effects * self._alphas
        gains = (change * (2 * self._misses + change)).sum(axis=0)
        # A faint spot that is long and thin looks like a scratch, so it has more to make up for.
        long, short = self.spots.ovals.radii
        costs = tolerance * self._totals(self._bell) * (1 + (long / short - 1) / short)
        return self._totals(self._weights * gains) - costs

    def moved(self, pace: float = 1) -> Spots:
        """The spots, this share of a step nearer to what is wanted."""
        spots, effects, radii = self.spots, self._effects, np.abs(self._within)
        slopes = _FALLS[np.searchsorted(_RADII, radii)] * spots.opacities[self._spot]
        rows = np.vstack([rates(self._within, self._within / (radii + 1e-9)) * slopes, self._bell])
        # All move at once, so where they overlap each must leave some of the error to the others.
        strengths = (effects**2).sum(axis=0)
        shares = np.sqrt(strengths) * (self._bell + 0.2) + 1e-3
        crowds = np.sqrt(np.bincount(self._sample, shares)[self._sample] / shares)
        matrices = products(rows, self._weights * strengths * crowds, self._starts)
        pulls = self._totals(rows * (self._weights * (effects * self._misses).sum(axis=0)))
        probes = key_of(spots.patches, spots.ovals.outward(_PROBES[:, None]))
        spills = _PUSHES @ ~self._samples.grid.touches(probes)
        pulls[:5] += _PUSH * spills * spots.opacities * spots.ovals.radii[0] ** 2
        steps = pace * newton_steps(matrices, pulls)
        opacities = (spots.opacities + steps[5]).clip(*_OPACITIES)
        ovals = spots.ovals.changed(steps, _LEAST, _THINNEST)
        return replace(spots, ovals=ovals, opacities=opacities)

    def recoloured(self) -> Spots:
        """Each spot in the best of the colours that it lies on, at the best opacity for that."""
        spots, samples = self.spots, self._samples
        # At opacity o, a colour c adds o (c · cover - beneath) to what would be there without it.
        cover, beneath = self._bell * self._seen, self._bell * self._beneath
        lack = (self._misses + self._effects * self._alphas) * self._weights
        terms = np.flatnonzero(~samples.is_corner[self._sample])
        offered = self._spot[terms] << 32 | samples.inks[self._sample[terms]] | OPAQUE
        has = np.flatnonzero(spots.inks)
        offered = np.unique(np.append(offered, has << 32 | spots.inks[has]))
        spot, inks = offered >> 32, offered.astype(np.uint32)
        colours = self._mixable(inks, spots.patches[spot])

        def totals(values: Floats) -> Floats:
            return self._totals(values).take(spot, axis=-1)

        pulls = (colours * totals(lack * cover) - totals(lack * beneath)).sum(axis=0)
        sizes = colours**2 * totals(self._weights * cover**2) + totals(self._weights * beneath**2)
        sizes = (sizes - 2 * colours * totals(self._weights * cover * beneath)).sum(axis=0)
        opacities = (pulls / (sizes + 1e-6)).clip(*_OPACITIES)
        gains = opacities * (2 * pulls - opacities * sizes)
        gains *= np.where(np.isin(inks, samples.inks[samples.is_mixed] | OPAQUE), 0.8, 1)
        # Of colours that do equally well, the lowest number wins, wherever it lies.
        best = np.lexsort([-gains.round(4), spot])[np.flatnonzero(np.diff(spot, prepend=-1))]
        return replace(spots.picked(spot[best]), inks=inks[best], opacities=opacities[best])

    def _mixable(self, inks: Colours, patches: Indices) -> Floats:
        return self._samples.mixable(inks) * self._samples.ceilings[patches]

    def _totals(self, values: Floats) -> Floats:
        """The sum over each spot, along the last axis."""
        return np.add.reduceat(values, self._starts[:-1], axis=-1)


def _running(values: Floats, order: Indices) -> Floats:
    """The sums of the first 0, 1, 2... values in this order, along the last axis."""
    totals = np.zeros((*values.shape[:-1], len(order) + 1))
    np.cumsum(values.take(order, axis=-1), axis=-1, out=totals[..., 1:])
    return totals


def _in_boxes(spots: Spots, samples: Samples) -> tuple[Indices, Indices]:
    """Each spot with each of its patch's samples whose pixel touches its bounding box."""
    ovals = spots.ovals
    reach = np.abs(ovals.alphas - ovals.betas) + 1j * np.abs(ovals.alphas + ovals.betas)
    reach *= np.multiply(*ovals.radii)
    first, last = (key_of(spots.patches, ovals.centres + sign * reach) for sign in (-1, 1))
    rows, columns = np.divmod(last - first, ROW)
    spot = np.arange(len(rows)).repeat(rows + 1)
    left = first[spot] + ranges(0 * rows, rows + 1) * ROW
    starts, ends = np.searchsorted(samples.keys, [left, left + columns[spot] + 1])
    return spot.repeat(ends - starts), ranges(starts, ends - starts)
